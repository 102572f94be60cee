"""The main window: where each part goes, and how the parts reach each other."""

import traceback
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QDockWidget, QLineEdit, QMainWindow, QMessageBox, QToolButton, QWidget

from lmexplorer.gui import theme
from lmexplorer.gui.dialogs.concordance import ConcordanceWindow
from lmexplorer.gui.dock_layout import DockLayout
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
from lmexplorer.gui.views.keyboard.pane import TypingPane
from lmexplorer.gui.views.tabs import Tabs
from lmexplorer.gui.why import WhyPanel
from lmexplorer.gui.widgets.focus import step_focus
from lmexplorer.gui.widgets.parts import ask, column, label, named, row, set_role, tell
from lmexplorer.project.lessons.player import LessonPlayer
from lmexplorer.project.session import Session
from lmexplorer.text.loading import Source
from lmexplorer.topics.named_model import Probability

_STATUS_MS = 12_000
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
        self.concordance = ConcordanceWindow(self, services)
        self.projects = ProjectActions(self, session)
        self.lessons = LessonActions(self, self.lesson, self.export, self.shelf, self.why_dock)
        self.setCorner(Qt.Corner.BottomLeftCorner, _Area.LeftDockWidgetArea)
        self.setCorner(Qt.Corner.BottomRightCorner, _Area.RightDockWidgetArea)
        self.lessons_button = self._lessons_button()
        passing = (self.why_dock, self.help)
        self.docks = DockLayout(self, services, self.sidebar, self.typing_dock, passing, self.lessons.dock)
        add_menus(self, self._menu_targets())
        self.docks.restore()

        self.context.textChanged.connect(session.set_context)
        session.context_changed.connect(self._show_context)
        self.tabs.turned.connect(self._arrange_for_page)
        session.failed.connect(self.show_problem)
        session.pool.crashed.connect(self._report_crash)
        self.lesson_player.moved.connect(self._arrange_for_lesson)
        self.help.room_wanted.connect(lambda: self.docks.open_at_right(self.help, 0.29))
        self.lessons.room_wanted.connect(lambda: self.docks.open_at_right(self.lessons.dock, 0.24))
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

    def focus_typing(self) -> None:
        self.docks.typing_rule.want(True)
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
            reset_layout=self.docks.reset,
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

    def _show_context(self) -> None:
        if self.context.text() != self.session.project.context:
            self.context.setText(self.session.project.context)

    def _arrange_for_page(self) -> None:
        self.docks.typing_rule.turn_to(self.tabs.page.name)
        set_role(self.context, "" if self.tabs.page.uses_context else "idle")
        self.corpus.set_in_use(self.tabs.page.uses_corpus)

    def _arrange_for_lesson(self) -> None:
        """A lesson takes the room of the corpus summary and the typing pane, and then gives it back."""
        teaching = self.lesson_player.lesson is not None
        if teaching and not self.docks.in_lesson:
            self.docks.begin_lesson()
            self.statusBar().addWidget(self.lesson.reminder, 1)
            self.statusBar().clearMessage()
            self.lesson.reminder.show()
        elif not teaching and self.docks.in_lesson:
            self.docks.end_lesson()
            self.statusBar().removeWidget(self.lesson.reminder)
        self.corpus.setVisible(not teaching)
        self.lessons_button.setVisible(not teaching)
        self.why_dock.hide()

    def _explain(self, key: Probability) -> None:
        self.why.explain(key)
        if self.why_dock.isHidden():
            self.docks.open_at_right(self.why_dock, 0.25)
        self.why_dock.raise_()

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
        self.docks.save()
        self.concordance.close()
