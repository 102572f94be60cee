"""Opening and saving projects, and not losing work on the way."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from lmexplorer.gui.dialogs.files import choose_files, choose_target
from lmexplorer.gui.preferences import remember_file
from lmexplorer.gui.widgets.parts import ask
from lmexplorer.project.lessons import resuming
from lmexplorer.project.session import Session
from lmexplorer.project.storage import saving
from lmexplorer.project.storage.autosave import Autosave

_AUTOSAVE_MS = 4000


class ProjectActions(QObject):
    """Asks the user whatever the session needs to know in order to open, save and close."""

    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self.window, self.session = window, session
        self._closing = self._close_when_saved = False
        self._close_timer = QTimer(self, singleShot=True)
        self._close_timer.timeout.connect(window.close)
        self._autosave = Autosave(session)
        timer = QTimer(self, interval=_AUTOSAVE_MS)
        timer.timeout.connect(self._autosave.check)
        timer.start()
        session.activity_changed.connect(self._activity_changed)
        session.shelf_changed.connect(self._activity_changed)
        session.opened.connect(remember_file)
        session.failed.connect(self._stay_open)
        session.save_conflict.connect(self._ask_about_conflict)
        session.ask_to_save = self._ask_to_save
        self._activity_changed()

    def open(self, *paths: Path) -> None:
        if saving.is_project(paths[0]):
            self._ask_to_save(lambda: self.session.open(*paths))
        else:
            self.session.open(*paths)

    def choose(self, title: str, patterns: str) -> None:
        choose_files(self.window, title, lambda paths: self.open(*paths), f"{patterns};;All files (*)")

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        if path := self.session.own_project.path:
            self.session.save(path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        project = self.session.own_project
        name = Path(project.path or (project.corpus.name if project.corpus else "project")).stem
        if not project.path and (lesson := resuming.lesson_name(project)):
            name = f"{Path(lesson).stem} answers"
        choose_target(
            self.window,
            "Save the project",
            name,
            "Projects",
            saving.SUFFIX,
            lambda path: self.session.save(path, then),
        )

    def may_close(self) -> bool:
        """If not yet, the window is closed again once the user has answered or the save has ended."""
        if self.session.writer.busy:
            self._close_when_saved = True
            return False
        if self._closing or not self.session.own_project.unsaved:
            return True
        self._ask_to_save(self._close)
        return False

    def offer_recovery(self) -> None:
        if abandoned := self.session.pool.working_folder.clear_abandoned():
            path = abandoned[0]
            answers = {
                "Recover": lambda: self.session.open_project(path, recovered=True),
                "Discard": lambda: path.unlink(missing_ok=True),
                "Ask next time": None,
            }
            ask(
                self.window,
                "lmexplorer did not close properly, and there is unsaved work to recover.",
                answers,
            )

    def _close(self) -> None:
        self._closing = True
        self.window.close()

    def _ask_to_save(self, go_on: Callable[[], None]) -> None:
        if self.session.own_project.unsaved:
            answers = {"Save": lambda: self.save(go_on), "Don't save": go_on, "Cancel": None}
            question = "Save the changes to this project first?"
            if resuming.lesson_name(self.session.own_project):
                question = "Save your answers and your own work first? The saved project opens at this step."
            ask(self.window, question, answers)
        else:
            go_on()

    def _ask_about_conflict(self, conflict: str, path: Path, then: Callable[[], object]) -> None:
        overwrite = "Replace it" if path.exists() else "Save it there again"
        answers = {
            "Save as…": lambda: self.save_as(then),
            overwrite: lambda: self.session.save(path, then, overwrite=True),
            "Cancel": None,
        }
        ask(self.window, conflict, answers)

    def _stay_open(self, problem: str) -> None:
        """A write that fails must be read about, so it calls off a close that was waiting for it."""
        self._close_when_saved = False
        self._close_timer.stop()

    def _activity_changed(self) -> None:
        project = self.session.own_project
        name = project.path.name if project.path else "Untitled"
        activity = " (saving…)" if self.session.writer.busy else ""
        title = f"{name}[*]{activity} – lmexplorer"
        # This runs at every keystroke, and telling the window system takes a millisecond.
        if (title, project.unsaved) != (self.window.windowTitle(), self.window.isWindowModified()):
            self.window.setWindowTitle(title)
            self.window.setWindowModified(project.unsaved)
        if self._close_when_saved and not self.session.writer.busy:
            self._close_when_saved = False
            self._close_timer.start()
