"""The menus and their shortcuts."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QAbstractButton, QDockWidget, QMainWindow, QMenu

from lmexplorer.core.files import bundled
from lmexplorer.gui import theme
from lmexplorer.gui.export.button import ExportButton
from lmexplorer.gui.help.dock import HelpDock
from lmexplorer.gui.key_names import shortcut
from lmexplorer.gui.lessons.actions import LessonActions
from lmexplorer.gui.lessons.panel import KEYS
from lmexplorer.gui.preferences import preferences, recent_files
from lmexplorer.gui.projects import ProjectActions
from lmexplorer.gui.sidebar.corpus import CorpusPanel
from lmexplorer.gui.sidebar.shelf import ShelfPanel
from lmexplorer.gui.views.tabs import TABS, Tabs
from lmexplorer.gui.widgets.parts import tell
from lmexplorer.manual.glossary import GLOSSARY
from lmexplorer.manual.views import MENUS
from lmexplorer.project.lessons.lesson import lessons
from lmexplorer.project.lessons.player import LessonPlayer
from lmexplorer.project.session import Session
from lmexplorer.project.storage.saving import SUFFIX
from lmexplorer.text.loading import Source

_Key = QKeySequence.StandardKey


@dataclass(frozen=True)
class MenuTargets:
    """The parts and actions of the window that its menus reach."""

    session: Session
    projects: ProjectActions
    corpus: CorpusPanel
    shelf: ShelfPanel
    export: ExportButton
    tabs: Tabs
    help_dock: HelpDock
    lesson_player: LessonPlayer
    lessons: LessonActions
    lessons_button: QAbstractButton
    docks: dict[str, QDockWidget]
    """By the key that shows or hides each."""
    focus_context: Callable[[], None]
    focus_figure: Callable[[], None]
    focus_search: Callable[[], None]
    focus_typing: Callable[[], None]
    reset_layout: Callable[[], None]
    apply_theme: Callable[[], None]


def _add(menu: QMenu, text: str, act: Callable[[], object], keys: str | _Key = "") -> QAction:
    action = menu.addAction(text)
    action.setShortcut(QKeySequence(keys))
    action.triggered.connect(lambda: act())
    return action


def add_menus(window: QMainWindow, targets: MenuTargets) -> None:
    bar = window.menuBar()
    _fill_file_menu(bar.addMenu("&File"), window, targets)
    _fill_models_menu(bar.addMenu("&Models"), targets)
    _fill_view_menu(bar.addMenu("&View"), targets)
    _fill_lessons_menu(bar.addMenu("&Lessons"), targets)
    _fill_help_menu(bar.addMenu("&Help"), window, targets)


def _fill_help_menu(menu: QMenu, window: QMainWindow, targets: MenuTargets) -> None:
    dock = targets.help_dock
    _add(menu, "&Search", targets.focus_search, "Ctrl+K")
    _add(menu, "&What this page shows", dock.explain_page, "F1")
    menu.addSeparator()
    _add(menu, "The &first hour", partial(dock.open, "tutorial.md"))
    _add(menu, "&Manual", dock.open_manual)
    _add(menu, "&Glossary", partial(dock.open_manual, GLOSSARY))
    _add(menu, "&Keyboard shortcuts", partial(dock.open_manual, MENUS))
    menu.addSeparator()
    _add(menu, "&About lmexplorer", lambda: tell(window, _about()))


def _about() -> str:
    from importlib.metadata import version  # slow to import

    about = (bundled("resources") / "about.txt").read_text("utf-8").strip()
    return f"lmexplorer {version('lmexplorer')}\n\n{about}"


def _fill_file_menu(menu: QMenu, window: QMainWindow, targets: MenuTargets) -> None:
    projects = targets.projects
    _add(menu, "&Open a corpus…", targets.corpus.choose, _Key.Open)
    _add(menu, "Paste a &text…", lambda: targets.corpus.choose(Source(pasted="")), "Ctrl+Shift+V")
    _add(
        menu,
        "Open a &project…",
        partial(projects.choose, "Open a project", f"Projects (*{SUFFIX})"),
        "Ctrl+Shift+O",
    )
    _add(menu, "Open a &lesson…", targets.lessons.choose)
    recent = menu.addMenu("Open re&cent")

    def list_recent() -> None:
        recent.clear()
        for path in recent_files():
            _add(recent, str(path).replace("&", "&&"), partial(projects.open, path))
        recent.setEnabled(not recent.isEmpty())

    menu.aboutToShow.connect(list_recent)
    menu.addSeparator()
    _add(menu, "&Save the project", projects.save, _Key.Save)
    _add(menu, "Save the project &as…", projects.save_as, "Ctrl+Shift+S")
    menu.addSeparator()
    # On Linux a text box keeps Ctrl+E for itself.
    _add(menu, "&Export the figure…", targets.export.export_main, "Ctrl+Shift+E")
    _add(menu, "A&dd the figure to the report", targets.export.collect_main, "Ctrl+R")
    _add(menu, "&Report…", targets.export.show_report, "Ctrl+Shift+R")
    menu.addSeparator()
    _add(menu, "&Quit", window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)


def _edit_count_table(tabs: Tabs) -> None:
    from lmexplorer.gui.views.smoothing.tables import TablesPage

    tabs.go(TablesPage.name)
    assert isinstance(tabs.page, TablesPage)
    tabs.page.edit_table()


def _fill_models_menu(menu: QMenu, targets: MenuTargets) -> None:
    session = targets.session
    _add(menu, "&Add a model…", targets.shelf.add_model, shortcut("Ctrl+M"))
    _add(menu, "&Import a saved model or an ARPA file…", targets.shelf.import_model)
    _add(menu, "Type or open a &count table…", partial(_edit_count_table, targets.tabs))
    _add(menu, "&Retrain those that are out of date", lambda: session.shelf.retrain_stale(), "F5")
    _add(menu, "Train the &same models on this corpus", targets.shelf.train_same)
    _add(menu, "Compare characters, subwords and &words", targets.shelf.compare_tokens)
    undo = _add(menu, "&Undo remove", lambda: session.corpora.undo_remove())
    menu.aboutToShow.connect(lambda: undo.setEnabled(bool(session.project.removed)))


def _fill_lessons_menu(menu: QMenu, targets: MenuTargets) -> None:
    player = targets.lesson_player
    within = [
        _add(menu, "&Next step", partial(player.move_by, 1), KEYS["next"]),
        _add(menu, "&Previous step", partial(player.move_by, -1), KEYS["back"]),
        _add(menu, "&Start this step afresh", player.restart, KEYS["restart"]),
        _add(menu, "&Leave the lesson", targets.session.show_own_project, KEYS["leave"]),
    ]
    rule = menu.insertSeparator(within[0])
    menu.addSeparator()
    _add(menu, "&Open a lesson's file…", targets.lessons.choose)
    _add(menu, "&Add this view as a step of your own lesson", targets.lessons.add_step, "Ctrl+Shift+A")
    _add(menu, "&Write your own lesson or homework", targets.lessons.show_editor)
    _add(menu, "&Edit a lesson's file…", partial(targets.lessons.choose, to_edit=True))

    def list_lessons() -> None:
        """When they are first wanted, so that starting the window does not read them."""
        menu.aboutToShow.disconnect(list_lessons)
        for number, lesson in enumerate(lessons().values(), 1):
            text = f"{number}. {lesson.title}"
            if number < 10:
                text = f"&{text}"  # its digit is its key
            menu.insertAction(rule, _add(menu, text, partial(player.begin, lesson)))

    def enable() -> None:
        for action in within:
            action.setEnabled(player.lesson is not None)

    menu.aboutToShow.connect(list_lessons)
    button = targets.lessons_button
    button.clicked.connect(lambda: menu.popup(button.mapToGlobal(button.rect().topLeft())))
    player.moved.connect(enable)
    enable()


def _fill_view_menu(menu: QMenu, targets: MenuTargets) -> None:
    for number, (tab, title) in enumerate(TABS.items(), 1):
        _add(menu, title, partial(targets.tabs.go, tab), f"Ctrl+{number}")
    _add(menu, "Next page", partial(targets.tabs.turn, 1), "Ctrl+PgDown")
    _add(menu, "Previous page", partial(targets.tabs.turn, -1), "Ctrl+PgUp")
    menu.addSeparator()
    _add(menu, "Go to the &context", targets.focus_context, "Ctrl+L")
    _add(menu, "Go to the &figure", targets.focus_figure, "Ctrl+G")
    _add(menu, "Go to the &typing pane", targets.focus_typing, "Ctrl+T")
    menu.addSeparator()
    for keys, dock in targets.docks.items():
        dock.toggleViewAction().setShortcut(QKeySequence(keys))
        menu.addAction(dock.toggleViewAction())
    _add(menu, "&Reset the layout", targets.reset_layout)
    menu.addSeparator()

    def prefer(name: str, value: str) -> None:
        preferences().setValue(name, value)
        targets.apply_theme()

    themes, group = menu.addMenu("T&heme"), QActionGroup(menu)
    for name, title in (("system", "Follow the &system"), ("light", "&Light"), ("dark", "&Dark")):
        action = group.addAction(_add(themes, title, partial(prefer, "theme", name)))
        action.setCheckable(True)
        action.setChecked(theme.mode() == name)
    large = _add(
        menu,
        "&Large type, for a projector",
        lambda: prefer("large", "yes" if large.isChecked() else ""),
        shortcut("F11"),
    )
    large.setCheckable(True)
    large.setChecked(theme.is_large())
