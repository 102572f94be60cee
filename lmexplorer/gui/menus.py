"""The menus and their shortcuts."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from lmexplorer.core.files import bundled
from lmexplorer.gui import theme
from lmexplorer.gui.lessons import KEYS
from lmexplorer.gui.preferences import preferences, recent_files
from lmexplorer.gui.views.tabs import TABS
from lmexplorer.gui.widgets.parts import tell
from lmexplorer.project.lessons.script import lessons
from lmexplorer.project.saving import SUFFIX
from lmexplorer.text.loading import Source

if TYPE_CHECKING:
    from lmexplorer.gui.window import Window

_Key = QKeySequence.StandardKey


def _add(menu: QMenu, text: str, act: Callable[[], object], keys: str | _Key = "") -> QAction:
    action = menu.addAction(text)
    action.setShortcut(QKeySequence(keys))
    action.triggered.connect(lambda: act())
    return action


def add_menus(window: Window) -> None:
    bar = window.menuBar()
    _file(bar.addMenu("&File"), window)
    _models(bar.addMenu("&Models"), window)
    _view(bar.addMenu("&View"), window)
    _lessons(bar.addMenu("&Lessons"), window)
    helping = bar.addMenu("&Help")
    _add(helping, "&Keyboard shortcuts", lambda: tell(window, _resource("shortcuts.txt")), _Key.HelpContents)
    _add(
        helping,
        "&About lmexplorer",
        lambda: tell(window, f"lmexplorer {version('lmexplorer')}\n\n{_resource('about.txt')}"),
    )


def _resource(name: str) -> str:
    return (bundled("resources") / name).read_text("utf-8").strip()


def _file(menu: QMenu, window: Window) -> None:
    projects = window.projects
    _add(menu, "&Open a corpus…", window.corpus.choose, _Key.Open)
    _add(menu, "Paste a &text…", lambda: window.corpus.choose(Source(pasted="")), "Ctrl+Shift+V")
    _add(
        menu,
        "Open a &project…",
        partial(projects.choose, "Open a project", f"Projects (*{SUFFIX})"),
        "Ctrl+Shift+O",
    )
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
    _add(menu, "&Export the figure…", window.export.export_main, "Ctrl+Shift+E")
    _add(menu, "A&dd the figure to the report", window.export.collect_main, "Ctrl+R")
    _add(menu, "&Report…", window.export.show_report, "Ctrl+Shift+R")
    menu.addSeparator()
    _add(menu, "&Quit", window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)


def _models(menu: QMenu, window: Window) -> None:
    session = window.session
    _add(menu, "&Add a model…", window.shelf.add_model, "Ctrl+M")
    _add(menu, "&Import a saved model or an ARPA file…", window.shelf.import_model)
    _add(menu, "&Retrain those that are out of date", lambda: session.shelf.retrain_stale(), "F5")
    undo = _add(menu, "&Undo remove", lambda: session.shelf.undo_remove())
    menu.aboutToShow.connect(lambda: undo.setEnabled(bool(session.project.removed)))


def _lessons(menu: QMenu, window: Window) -> None:
    course = window.course
    within = [
        _add(menu, "&Next step", partial(course.turn, 1), KEYS["next"]),
        _add(menu, "&Previous step", partial(course.turn, -1), KEYS["back"]),
        _add(menu, "&Start this step afresh", course.restart, KEYS["restart"]),
        _add(menu, "&Leave the lesson", window.session.show_own_project, KEYS["leave"]),
    ]
    rule = menu.insertSeparator(within[0])

    def list_lessons() -> None:
        """When they are first wanted, so that starting the window does not read them."""
        menu.aboutToShow.disconnect(list_lessons)
        for number, lesson in enumerate(lessons().values(), 1):
            text = f"{'&' * (number < 10)}{number}. {lesson.title}"
            menu.insertAction(rule, _add(menu, text, partial(course.begin, lesson)))

    def enable() -> None:
        for action in within:
            action.setEnabled(course.lesson is not None)

    menu.aboutToShow.connect(list_lessons)
    course.moved.connect(enable)
    enable()


def _view(menu: QMenu, window: Window) -> None:
    for number, (tab, title) in enumerate(TABS.items(), 1):
        _add(menu, title, partial(window.tabs.go, tab), f"Ctrl+{number}")
    _add(menu, "Next page", partial(window.tabs.turn, 1), "Ctrl+PgDown")
    _add(menu, "Previous page", partial(window.tabs.turn, -1), "Ctrl+PgUp")
    menu.addSeparator()
    _add(menu, "Go to the &context", window.context.setFocus, "Ctrl+L")
    _add(menu, "Go to the &figure", window.go_figure, "Ctrl+G")
    _add(menu, "Go to the &typing pane", window.go_typing, "Ctrl+T")
    menu.addSeparator()
    for dock, keys in ((window.sidebar, "F9"), (window.why_dock, "F10"), (window.typing_dock, "F12")):
        dock.toggleViewAction().setShortcut(QKeySequence(keys))
        menu.addAction(dock.toggleViewAction())
    _add(menu, "&Reset the layout", window.reset_layout)
    menu.addSeparator()

    def prefer(name: str, value: str) -> None:
        preferences().setValue(name, value)
        window.apply_theme()

    themes, group = menu.addMenu("T&heme"), QActionGroup(menu)
    for name, title in (("system", "Follow the &system"), ("light", "&Light"), ("dark", "&Dark")):
        action = group.addAction(_add(themes, title, partial(prefer, "theme", name)))
        action.setCheckable(True)
        action.setChecked(theme.mode() == name)
    large = _add(
        menu, "&Large type, for a projector", lambda: prefer("large", "yes" * large.isChecked()), "F11"
    )
    large.setCheckable(True)
    large.setChecked(theme.is_large())
