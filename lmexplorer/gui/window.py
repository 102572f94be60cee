"""The main window: where each part goes, and how the parts reach each other."""

import traceback
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QByteArray, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QDockWidget, QLineEdit, QMainWindow, QMessageBox, QToolButton, QWidget

from lmexplorer.gui import theme
from lmexplorer.gui.dialogs.concordance import ConcordanceWindow
from lmexplorer.gui.export.button import ExportButton
from lmexplorer.gui.help.dock import HelpDock
from lmexplorer.gui.help.search_box import SearchBox
from lmexplorer.gui.key_names import with_native_keys
from lmexplorer.gui.lessons.actions import LessonActions
from lmexplorer.gui.lessons.panel import LessonPanel
from lmexplorer.gui.menus import MenuTargets, add_menus
from lmexplorer.gui.preferences import preferences
from lmexplorer.gui.projects import ProjectActions
from lmexplorer.gui.services import Services
from lmexplorer.gui.sidebar.corpus import CorpusPanel
from lmexplorer.gui.sidebar.shelf import ShelfPanel
from lmexplorer.gui.typing_dock import TypingDockRule
from lmexplorer.gui.views.keyboard.pane import TypingPane
from lmexplorer.gui.views.tabs import Tabs
from lmexplorer.gui.why import WhyPanel
from lmexplorer.gui.widgets.focus import step_focus
from lmexplorer.gui.widgets.parts import ask, column, label, named, row, set_role, tell
from lmexplorer.project.lessons.player import LessonPlayer
from lmexplorer.project.session import Session
from lmexplorer.text.loading import Source
from lmexplorer.topics.named_model import Probability

_SIZE = (1366, 740)
_STATUS_MS = 12_000
_LETTERS_FOR_THREE_COLUMNS = 150
_LINES_FOR_TYPING_PANE = 34
_Area = Qt.DockWidgetArea


class Window(QMainWindow):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.setWindowIcon(theme.icon())
        self.setAcceptDrops(True)
        self.apply_theme()
        self.services = services = Services(session, self)
        self._crash: QMessageBox | None = None

        self.corpus, self.shelf = CorpusPanel(services), ShelfPanel(services)
        self.lesson_player = LessonPlayer(session)
        self.lesson = LessonPanel(self.lesson_player)
        self._layout_before_lesson: QByteArray | None = None
        self._sidebar_hidden_for_why, self._large = False, theme.is_large()
        side = QWidget()
        side.setLayout(panels := column(self.lesson, self.corpus, self.shelf, margin=10, spacing=14))
        panels.setStretchFactor(self.shelf, 1)
        self.sidebar = self._dock("Corpus and models", _Area.LeftDockWidgetArea, side, titled=False)
        self.context = QLineEdit(placeholderText="The start of a sentence", clearButtonEnabled=True)
        named(
            self.context, "Context", with_native_keys("The words so far, which every view shares (Ctrl+L).")
        )
        beside_tabs = QWidget()
        self.tabs = Tabs(services, beside_tabs)
        self.export = ExportButton(services, self.tabs)
        self.centre = QWidget()
        self.setCentralWidget(self.centre)
        beside_tabs.setLayout(row(label("Context"), self.context, self.export))
        self.centre.setLayout(column(self.tabs, margin=6))
        self.why = WhyPanel(services)
        self.why_dock = self._dock("Why?", _Area.RightDockWidgetArea, self.why)
        self.help = HelpDock(self, self.tabs)
        self.search = SearchBox(self, services, self.help)
        self.typing = TypingPane(services)
        self.typing_dock = self._dock("Typing pane", _Area.BottomDockWidgetArea, self.typing, titled=False)
        self._typing_rule = TypingDockRule(self.typing_dock)
        self.concordance = ConcordanceWindow(self, services)
        self.projects = ProjectActions(self, session)
        self.lessons = LessonActions(self, self.lesson, self.export, self.shelf, self.why_dock)
        self.setCorner(Qt.Corner.BottomLeftCorner, _Area.LeftDockWidgetArea)
        self.setCorner(Qt.Corner.BottomRightCorner, _Area.RightDockWidgetArea)
        self.lessons_button = self._lessons_button()
        self._sidebar_width_before_why = 0
        add_menus(self, self._menu_targets())
        self.reset_layout()
        self._restore_layout()

        self.context.textChanged.connect(session.set_context)
        session.context_changed.connect(self._show_context)
        self.tabs.turned.connect(self._arrange_for_page)
        session.failed.connect(self.show_problem)
        session.pool.crashed.connect(self._report_crash)
        theme.notifier().changed.connect(self._arrange_for_type_size)
        self.lesson_player.moved.connect(self._arrange_for_lesson)
        self.why_dock.visibilityChanged.connect(self._arrange_for_why)
        self.help.visibilityChanged.connect(self._arrange_for_why)
        self.help.room_wanted.connect(lambda: self._open_at_right(self.help, 0.29))
        self.lessons.dock.visibilityChanged.connect(self._arrange_for_why)
        self.lessons.room_wanted.connect(lambda: self._open_at_right(self.lessons.dock, 0.24))
        session.corpus_changed.connect(self.why_dock.hide)
        self.tabs.turned.connect(self.why_dock.hide)
        self.tabs.turned.connect(self.why.clear)
        services.explain.connect(self._explain)
        services.concordance.connect(self.concordance.look_up)
        services.status.connect(lambda message: self.statusBar().showMessage(message, _STATUS_MS))
        self.statusBar().setSizeGripEnabled(False)
        self._show_context()
        self._arrange_for_page()
        self.context.setFocus()
        QTimer.singleShot(0, self, self.projects.offer_recovery)

    def apply_theme(self) -> None:
        theme.apply(str(preferences().value("theme", "system")), preferences().value("large") == "yes")

    def reset_layout(self) -> None:
        for dock in self.findChildren(QDockWidget):
            dock.setFloating(False)
            self.addDockWidget(dock.property("home"), dock)
        self.sidebar.show()
        self._typing_rule.reset()
        self.why_dock.hide()
        self.help.hide()
        self.resize(*_SIZE)
        self._fit_sidebar()
        self.resizeDocks([self.typing_dock], [self.typing.sizeHint().height()], Qt.Orientation.Vertical)

    def focus_typing(self) -> None:
        self._typing_rule.want(True)
        self.typing.setFocus()

    def show_problem(self, message: str) -> None:
        tell(self, message)

    def report_exception(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        self._report_crash(
            f"{kind.__name__}: {error}", "".join(traceback.format_exception(kind, error, trace))
        )

    def _report_crash(self, message: str, details: str) -> None:
        # One at a time: an error in painting would otherwise bury the window in dialogs.
        if self._crash is None:
            text = f"Something went wrong, but your work is still here.\n\n{message}"
            self._crash = ask(self, text, {"Carry on": None}, details)
            self._crash.finished.connect(lambda: setattr(self, "_crash", None))

    def _lessons_button(self) -> QToolButton:
        button = QToolButton(autoRaise=True)
        button.setText("New here? Take a guided lesson")
        button.setStyleSheet("padding: 0 6px; color: palette(link);")
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the keyboard has the Lessons menu
        self.statusBar().addPermanentWidget(button)
        return button

    def _menu_targets(self) -> MenuTargets:
        return MenuTargets(
            session=self.session,
            projects=self.projects,
            corpus=self.corpus,
            shelf=self.shelf,
            export=self.export,
            tabs=self.tabs,
            help_dock=self.help,
            lesson_player=self.lesson_player,
            lessons=self.lessons,
            lessons_button=self.lessons_button,
            docks={"F9": self.sidebar, "F10": self.why_dock, "F12": self.typing_dock},
            focus_context=self.context.setFocus,
            focus_figure=self.tabs.focus_figure,
            focus_search=self.search.begin,
            focus_typing=self.focus_typing,
            reset_layout=self.reset_layout,
            apply_theme=self.apply_theme,
        )

    def _dock(
        self, title: str, area: Qt.DockWidgetArea, content: QWidget, titled: bool = True
    ) -> QDockWidget:
        dock = QDockWidget(title, self)
        dock.setObjectName(title)
        dock.setWidget(content)
        dock.setProperty("home", area)
        if not titled:
            dock.setTitleBarWidget(QWidget())
        self.addDockWidget(area, dock)
        return dock

    def _restore_layout(self) -> None:
        for name, restore in (("geometry", self.restoreGeometry), ("layout", self.restoreState)):
            if isinstance(saved := preferences().value(name), QByteArray):
                restore(saved)
        self.why_dock.hide()
        self.help.hide()
        self.lessons.dock.hide()

    def _show_context(self) -> None:
        if self.context.text() != self.session.project.context:
            self.context.setText(self.session.project.context)

    def _arrange_for_page(self) -> None:
        self._typing_rule.turn_to(self.tabs.page.name)
        set_role(self.context, "" if self.tabs.page.uses_context else "idle")
        self.corpus.set_in_use(self.tabs.page.uses_corpus)

    def _arrange_for_lesson(self) -> None:
        """A lesson takes the room of the corpus summary and the typing pane, and then gives it back."""
        teaching = self.lesson_player.lesson is not None
        if teaching and self._layout_before_lesson is None:
            self._layout_before_lesson = self.saveState()
            self._typing_rule.give_way(True)
            self.sidebar.show()
            self._fit_sidebar()
            self.statusBar().addWidget(self.lesson.reminder, 1)
            self.statusBar().clearMessage()
            self.lesson.reminder.show()
        elif not teaching and self._layout_before_lesson is not None:
            is_editing = not self.lessons.dock.isHidden()
            self.restoreState(self._layout_before_lesson)
            self.lessons.dock.setVisible(is_editing)
            self._layout_before_lesson = None
            self._typing_rule.give_way(self._is_short())
            self.statusBar().removeWidget(self.lesson.reminder)
        self.corpus.setVisible(not teaching)
        self.lessons_button.setVisible(not teaching)
        self.why_dock.hide()

    def _arrange_for_type_size(self) -> None:
        if self._large == theme.is_large():
            return
        self._large = theme.is_large()
        self._arrange_for_why()
        self._fit_sidebar()
        if not self.lesson_player.lesson:
            short = self._is_short()
            self._typing_rule.give_way(short)
            self.services.status.emit(
                with_native_keys("Ctrl+T brings back the typing pane.") if short else ""
            )

    def _is_short(self) -> bool:
        return self._large and self.height() < _LINES_FOR_TYPING_PANE * self.fontMetrics().height()

    def _arrange_for_why(self) -> None:
        self._make_room_for(self._docks_at_right())

    def _make_room_for(self, at_right: list[QDockWidget]) -> None:
        """Where three columns are too many, "Why?" or help takes the sidebar's room for a while."""
        narrow = self.width() < _LETTERS_FOR_THREE_COLUMNS * self.fontMetrics().averageCharWidth()
        crowded = narrow and bool(at_right) and not self.lesson_player.lesson
        if crowded and not self.sidebar.isHidden():
            self._sidebar_hidden_for_why = True
            self.sidebar.hide()
            self.services.status.emit(
                f"Close “{at_right[0].windowTitle()}” to see the corpus and models again."
            )
        elif self._sidebar_hidden_for_why and not crowded:
            self._sidebar_hidden_for_why = False
            self.sidebar.show()
            self.statusBar().clearMessage()
        if not at_right and self._sidebar_width_before_why:
            # Beside "Why?", a wide page pushes the sidebar in, and Qt would leave it so.
            self.resizeDocks([self.sidebar], [self._sidebar_width_before_why], Qt.Orientation.Horizontal)
            self._sidebar_width_before_why = 0

    def _fit_sidebar(self) -> None:
        self._sidebar_width_before_why = 0
        if theme.is_large():
            letters = 34
        elif self.lesson_player.lesson:
            letters = 42
        else:
            letters = 38
        width = self.fontMetrics().averageCharWidth() * letters
        self.resizeDocks([self.sidebar], [width], Qt.Orientation.Horizontal)

    def _explain(self, key: Probability) -> None:
        self.why.explain(key)
        if self.why_dock.isHidden():
            self._open_at_right(self.why_dock, 0.25)
        self.why_dock.raise_()

    def _docks_at_right(self) -> list[QDockWidget]:
        docks = (self.why_dock, self.help, self.lessons.dock)
        return [dock for dock in docks if not (dock.isHidden() or dock.isFloating())]

    def _open_at_right(self, dock: QDockWidget, share: float) -> None:
        """“Why?”, help and the lesson editor take turns in one column: half of it is too little."""
        others = self._docks_at_right()
        if not others:
            self._sidebar_width_before_why = self.sidebar.width()
        elif not dock.isFloating():
            self.tabifyDockWidget(others[0], dock)
        if not dock.isFloating():
            self._make_room_for([dock])  # first, or Qt would widen the window to hold all three
        dock.show()
        if not others:
            self.resizeDocks([dock], [int(self.width() * share)], Qt.Orientation.Horizontal)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        parts = [
            self.lesson,
            self.corpus,
            self.shelf,
            self.centre,
            self.why,
            self.help,
            self.lessons.dock,
            self.typing,
        ]
        return step_focus(parts, forwards) or super().focusNextPrevChild(forwards)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        dropped = event.mimeData()
        if paths := [Path(url.toLocalFile()) for url in dropped.urls() if url.isLocalFile()]:
            self.projects.open(*paths)
        else:
            self.corpus.choose(Source(pasted=dropped.text()))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.projects.may_close():
            event.ignore()
            return
        self.why_dock.hide()
        preferences().setValue("geometry", self.saveGeometry())
        preferences().setValue("layout", self._layout_before_lesson or self.saveState())
        self._typing_rule.save()
        self.concordance.close()
