"""What ties lessons to the rest of the window: their files, the editor's dock, and a question's page."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QDockWidget, QMainWindow, QWidget
from shiboken6 import isValid

from lmexplorer.figures.spec import Figure
from lmexplorer.gui.dialogs.files import choose_files
from lmexplorer.gui.export.button import ExportButton
from lmexplorer.gui.lessons.cover import Cover
from lmexplorer.gui.lessons.panel import LessonPanel
from lmexplorer.gui.preferences import recent_files
from lmexplorer.gui.services import Services
from lmexplorer.gui.widgets.parts import ask
from lmexplorer.project.lessons import files, resuming
from lmexplorer.project.project import Recording

if TYPE_CHECKING:
    from lmexplorer.gui.lessons.editor import LessonEditor

_RETRY_MS = 50
_NARROWEST_PAGE = 500
_EDITOR = "Your lesson"


class LessonActions(QObject):
    room_wanted = Signal()
    """The editor's dock is to be shown."""

    def __init__(
        self, window: QMainWindow, panel: LessonPanel, export: ExportButton, shelf: QWidget, why: QDockWidget
    ) -> None:
        super().__init__(window)
        self.window, self._panel, self._export, self._why = window, panel, export, why
        self.services: Services = export.services
        self.session, self.tabs, self.player = self.services.session, export.tabs, panel.player
        self._page_cover = Cover(self.tabs.stack, "This view is hidden until you have tried the question.")
        self._shelf_cover = Cover(shelf, "The models are hidden too.")
        self.editor: LessonEditor | None = None
        self.dock = QDockWidget(_EDITOR, window)
        self.dock.setObjectName(_EDITOR)
        self.dock.setProperty("home", Qt.DockWidgetArea.RightDockWidgetArea)
        self.dock.setFeatures(QDockWidget.DockWidgetFeature.DockWidgetClosable)
        window.addDockWidget(self.dock.property("home"), self.dock)
        self.dock.hide()
        self.dock.visibilityChanged.connect(self._keep_window_width)
        self._runner = self.services.jobs.runner(self)
        self._project = self.session.own_project
        self._opened: tuple[Path, Recording] | None = None
        """The last file that was opened as a student does."""
        self.session.project_changed.connect(self._project_changed)
        self.session.lesson_chosen.connect(self.open)
        self.player.figures = self._step_figures
        self.player.moved.connect(self._update_covers)
        self.player.moved.connect(self._keep_place)
        self.tabs.turned.connect(self._update_covers)
        panel.refreshed.connect(self._update_covers)
        panel.question.answered.connect(self._return_to_step)
        panel.question.explain.connect(self.services.explain)
        panel.question.hand_in.connect(self._hand_in)
        # A project that is opened by a double click may be there before the window is.
        if self._project.has_file:
            QTimer.singleShot(0, self, self._show_unfinished_lesson)

    def choose(self, to_edit: bool = False) -> None:
        patterns = f"Lessons (*{files.SUFFIX});;All files (*)"
        title = "Edit a lesson" if to_edit else "Open a lesson"
        choose_files(self.window, title, lambda paths: self.open(paths[0], to_edit), patterns)

    def open(self, path: Path, to_edit: bool = False) -> None:
        def opened(recording: Recording) -> None:
            self.services.status.emit("")
            self.session.opened.emit(path)
            if to_edit:
                self._when_idle(lambda: self._offer_to_edit(recording))
            else:
                self._when_idle(lambda: self._begin(path, recording))

        self.services.status.emit(f"Opening {path.name}…")
        self._runner.run(files.load, path, done=opened, failed=self._failed)

    def add_step(self) -> None:
        self.show_editor().add_step()

    def show_editor(self) -> "LessonEditor":
        from lmexplorer.gui.lessons.editor import LessonEditor  # late, since few ever write a lesson

        if self.editor is None:
            self.editor = LessonEditor(self.services, self.tabs, self.player)
            self.editor.picker.switched.connect(self._picking_switched)
            self.dock.setWidget(self.editor)
        if self.dock.isHidden():
            self.room_wanted.emit()
        self.dock.raise_()
        return self.editor

    def _begin(self, path: Path, recording: Recording) -> None:
        step_index = resuming.kept_step(self.session.own_project, path, len(recording.lesson.steps))
        self._opened = path, recording
        self.player.begin(recording.lesson, recording.scenes, step_index)

    def _keep_place(self) -> None:
        if self._opened is None:
            return
        path, recording = self._opened
        if self.player.lesson is recording.lesson:
            resuming.keep_place(self.session.own_project, path, self.player.step_index)
        else:
            self._opened = None
            resuming.forget_place(self.session.own_project)

    def _resume(self) -> None:
        if not (name := resuming.lesson_name(self._project)):
            return
        if path := resuming.find_lesson(self._project, recent_files()):
            self.open(path)
        else:
            self.services.status.emit(f"Your answers are here. To go on with the lesson, open {name}.")

    def _keep_window_width(self) -> None:
        """A page is wide until it has hidden its spare controls, and would push the editor off the screen."""
        # The dock also hides as the window is destroyed.
        if isValid(self.window) and (centre := self.window.centralWidget()):
            centre.setMinimumWidth(0 if self.dock.isHidden() else _NARROWEST_PAGE)

    def _is_on_step_page(self) -> bool:
        return self.player.lesson is not None and self.tabs.page.name == self.player.step.page

    def _step_figures(self) -> list[Figure]:
        page = self.tabs.page
        if not (self._is_on_step_page() and page.is_drawn):
            return []
        return [*page.figures(), *page.figures_on_screen()]

    def _return_to_step(self) -> None:
        """Its figure goes into the report with the answer."""
        if not self._is_on_step_page():
            self.tabs.go(self.player.step.page)
        self._panel.quiz.report_figure()

    def _hand_in(self) -> None:
        self._panel.quiz.complete_report()
        self._export.show_report()

    def _update_covers(self) -> None:
        """The lecturer must see a number to pick it."""
        quiz, is_picking = self._panel.quiz, self.editor is not None and self.editor.picker.is_on
        is_covered = quiz.hides_page and self._is_on_step_page() and not is_picking
        self._page_cover.set_on(is_covered)
        self._export.setEnabled(not is_covered)
        self._shelf_cover.set_on(quiz.hides_shelf and not is_picking)

    def _picking_switched(self, on: bool) -> None:
        self._update_covers()
        if on and not self._why.isHidden():
            self._why.raise_()
        else:
            self.dock.raise_()
        self.services.status.emit("Click a number. Esc cancels." if on else "")

    def _failed(self, problem: str) -> None:
        self.services.status.emit("")
        self.session.failed.emit(problem)

    def _when_idle(self, then: Callable[[], None]) -> None:
        """A lesson would cut short the opening of the user's own corpus."""
        if self.session.loading and not self.session.in_lesson:
            QTimer.singleShot(_RETRY_MS, self, lambda: self._when_idle(then))
        else:
            then()

    def _offer_to_edit(self, recording: Recording) -> None:
        def edit() -> None:
            self.player.begin(recording.lesson, recording.scenes, is_preview=True)
            editor = self.show_editor()
            editor.recorder.take_up(recording)
            editor.reload()

        own = self.session.own_project.recording
        if own and own.lesson.steps:
            question = f"This project holds a lesson of {len(own.lesson.steps)} steps that you are writing."
            ask(self.window, f"{question} Replace it?", {"Replace": edit, "Cancel": None})
        else:
            edit()

    def _project_changed(self) -> None:
        if self._project is not self.session.own_project:
            self._project = self.session.own_project
            self._show_unfinished_lesson()

    def _show_unfinished_lesson(self) -> None:
        """One that the project's owner was writing, or doing, when they saved it."""
        if self._project.recording:
            self.show_editor()
        self._resume()
