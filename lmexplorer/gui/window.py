"""The main window: where each part goes, and how the parts reach each other."""

import traceback
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QByteArray, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QDockWidget, QLineEdit, QMainWindow, QMessageBox, QWidget

from lmexplorer.gui import theme
from lmexplorer.gui.dialogs.concordance import ConcordanceWindow
from lmexplorer.gui.exports import ExportButton
from lmexplorer.gui.lessons import LessonPanel
from lmexplorer.gui.menus import add_menus
from lmexplorer.gui.preferences import preferences
from lmexplorer.gui.projects import Projects
from lmexplorer.gui.services import Services
from lmexplorer.gui.sidebar.corpus import CorpusPanel
from lmexplorer.gui.sidebar.shelf import ShelfPanel
from lmexplorer.gui.views.keyboard.pane import TypingPane
from lmexplorer.gui.views.tabs import Tabs
from lmexplorer.gui.why import WhyPanel
from lmexplorer.gui.widgets.focus import step_focus
from lmexplorer.gui.widgets.parts import ask, column, label, named, row, set_role, tell
from lmexplorer.project.lessons.course import Course
from lmexplorer.project.session import Session
from lmexplorer.text.loading import Source
from lmexplorer.topics.named_model import Probability

_SIZE = (1366, 740)
_STATUS_MS = 12_000
_THREE_COLUMNS = 150  # letters
_ROOM_TO_TYPE = 34  # lines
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
        self.course = Course(session)
        self.lesson = LessonPanel(self.course)
        self._before_lesson: QByteArray | None = None
        self._gave_way, self._large = False, theme.is_large()
        side = QWidget()
        side.setLayout(panels := column(self.lesson, self.corpus, self.shelf, margin=10, spacing=14))
        panels.setStretchFactor(self.shelf, 1)
        self.sidebar = self._dock("Corpus and models", _Area.LeftDockWidgetArea, side, titled=False)
        self.context = QLineEdit(placeholderText="The start of a sentence", clearButtonEnabled=True)
        named(self.context, "Context", "The words so far, which every view shares (Ctrl+L).")
        self.tabs = Tabs(services)
        self.export = ExportButton(services, self.tabs)
        self.centre = QWidget()
        self.setCentralWidget(self.centre)
        top = row(label("Context"), self.context, self.export)
        self.centre.setLayout(column(top, self.tabs, margin=8, spacing=4))
        self.why = WhyPanel(services)
        self.why_dock = self._dock("Why?", _Area.RightDockWidgetArea, self.why)
        self.typing = TypingPane(services)
        self.typing_dock = self._dock("Typing pane", _Area.BottomDockWidgetArea, self.typing, titled=False)
        self.concordance = ConcordanceWindow(self, services)
        self.projects = Projects(self, session)
        self.setCorner(Qt.Corner.BottomLeftCorner, _Area.LeftDockWidgetArea)
        self.setCorner(Qt.Corner.BottomRightCorner, _Area.RightDockWidgetArea)
        add_menus(self)
        self.reset_layout()
        self._restore_layout()

        self.context.textChanged.connect(session.set_context)
        session.context_changed.connect(self._show_context)
        self.tabs.turned.connect(self._fade_context)
        session.failed.connect(self.complain)
        session.pool.crashed.connect(self._report_crash)
        theme.notifier().changed.connect(self._retype)
        self.course.moved.connect(self._make_room)
        self.why_dock.visibilityChanged.connect(self._give_way)
        session.corpus_changed.connect(self.why_dock.hide)
        self.tabs.turned.connect(self.why_dock.hide)
        self.tabs.turned.connect(self.why.clear)
        services.explain.connect(self._explain)
        services.concordance.connect(self.concordance.look_up)
        services.status.connect(lambda message: self.statusBar().showMessage(message, _STATUS_MS))
        self.statusBar().setSizeGripEnabled(False)
        self._show_context()
        self._fade_context()
        self.context.setFocus()
        QTimer.singleShot(0, self, self.projects.offer_recovery)

    def apply_theme(self) -> None:
        theme.apply(str(preferences().value("theme", "system")), preferences().value("large") == "yes")

    def reset_layout(self) -> None:
        for dock in self.findChildren(QDockWidget):
            dock.setFloating(False)
            self.addDockWidget(dock.property("home"), dock)
        self.sidebar.show()
        self.typing_dock.show()
        self.why_dock.hide()
        self.resize(*_SIZE)
        self._fit_sidebar()
        self.resizeDocks([self.typing_dock], [self.typing.sizeHint().height()], Qt.Orientation.Vertical)

    def go_figure(self) -> None:
        parts = self.tabs.page.canvas.findChildren(QWidget)
        if takers := [w for w in parts if w.isVisible() and w.focusPolicy() & Qt.FocusPolicy.TabFocus]:
            takers[0].setFocus()

    def go_typing(self) -> None:
        self.typing_dock.show()
        self.typing.setFocus()

    def complain(self, message: str) -> None:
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

    def _show_context(self) -> None:
        if self.context.text() != self.session.project.context:
            self.context.setText(self.session.project.context)

    def _fade_context(self) -> None:
        set_role(self.context, "" if self.tabs.page.uses_context else "idle")

    def _make_room(self) -> None:
        """A lesson takes the room of the corpus summary and the typing pane, and then gives it back."""
        teaching = self.course.lesson is not None
        if teaching and self._before_lesson is None:
            self._before_lesson = self.saveState()
            self.typing_dock.hide()
            self.sidebar.show()
            self._fit_sidebar()
            self.statusBar().addWidget(self.lesson.reminder, 1)
            self.statusBar().clearMessage()
            self.lesson.reminder.show()
        elif not teaching and self._before_lesson is not None:
            self.restoreState(self._before_lesson)
            self._before_lesson = None
            self.statusBar().removeWidget(self.lesson.reminder)
        self.corpus.setVisible(not teaching)
        self.why_dock.hide()

    def _retype(self) -> None:
        if self._large == theme.is_large():
            return
        self._large = theme.is_large()
        self._give_way()
        self._fit_sidebar()
        if not self.course.lesson:
            short = self._large and self.height() < _ROOM_TO_TYPE * self.fontMetrics().height()
            self.typing_dock.setVisible(not short)
            self.services.status.emit("Ctrl+T brings back the typing pane." * short)

    def _give_way(self) -> None:
        """Where three columns would squeeze the page, "Why?" takes the sidebar's room until it is closed."""
        narrow = self.width() < _THREE_COLUMNS * self.fontMetrics().averageCharWidth()
        crowded = narrow and not (
            self.why_dock.isHidden() or self.why_dock.isFloating() or self.course.lesson
        )
        if crowded and not self.sidebar.isHidden():
            self._gave_way = True
            self.sidebar.hide()
            self.services.status.emit("Close “Why?” (F10) to see the corpus and models again.")
        elif self._gave_way and not crowded:
            self._gave_way = False
            self.sidebar.show()
            self.statusBar().clearMessage()

    def _fit_sidebar(self) -> None:
        letters = 34 if theme.is_large() else 42 if self.course.lesson else 38
        width = self.fontMetrics().averageCharWidth() * letters
        self.resizeDocks([self.sidebar], [width], Qt.Orientation.Horizontal)

    def _explain(self, key: Probability) -> None:
        self.why.explain(key)
        if self.why_dock.isHidden():
            self.why_dock.show()
            self.resizeDocks([self.why_dock], [self.width() // 4], Qt.Orientation.Horizontal)
        self.why_dock.raise_()

    def focusNextPrevChild(self, forwards: bool) -> bool:
        parts = [self.lesson, self.corpus, self.shelf, self.centre, self.why, self.typing]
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
        preferences().setValue("layout", self._before_lesson or self.saveState())
        self.concordance.close()
