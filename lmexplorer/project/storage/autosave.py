"""Keeping a copy of unsaved work, for the next start to offer after a crash."""

import math
import shutil
import threading
import time
import uuid
from contextlib import suppress
from pathlib import Path
from weakref import WeakKeyDictionary

from lmexplorer.models.base import Model
from lmexplorer.project.jobs import Job
from lmexplorer.project.project import Project
from lmexplorer.project.session import Session
from lmexplorer.project.storage import recovery_pieces, saving
from lmexplorer.project.storage.recovery_pieces import Piece

_PAUSE_FACTOR = 20  # of the time that the last copy took, so that a huge project leaves the disk free


class Autosave:
    def __init__(self, session: Session) -> None:
        self.session = session
        self._copied: object = None
        self._not_before = 0.0
        self._failing = False
        self._names: WeakKeyDictionary[Piece, tuple[str, str]] = WeakKeyDictionary()

    def check(self) -> None:
        """Call every few seconds."""
        project, path = self.session.own_project, self.session.pool.working_folder.recovery
        if not project.unsaved:
            # Windows refuses while a virus scanner has the file open; the next check gets it.
            with suppress(OSError):
                path.unlink()
            if self._not_before < math.inf:  # no copy is being written
                _delete_in_background(recovery_pieces.folder_of(path))
            self._copied = None
            return
        if (began := time.monotonic()) < self._not_before:
            return
        version = (id(project), project.revision, [id(entry.model) for entry in project.entries])
        if version == self._copied:
            return

        def end(problem: str | None) -> None:
            now = time.monotonic()
            self._copied = None if problem else version
            if problem and not self._failing:
                self.session.failed.emit(
                    f"Unsaved work is no longer being copied in case of a crash, so save it soon. {problem}"
                )
            self._failing = bool(problem)
            self._not_before = now + _PAUSE_FACTOR * (now - (job.started or began))

        self._not_before = math.inf
        snapshot = saving.snapshot(project)
        job = Job(saving.save_recovery_copy, (snapshot, path, self._name_pieces(snapshot)), end, end)
        self.session.pool.submit(job)

    def _name_pieces(self, project: Project) -> dict[Piece, str]:
        """A file name for each, which stays the same from copy to copy."""
        projects = [project, *(project.recording.scenes.values() if project.recording else ())]
        pieces: list[Piece | None] = [entry.corpus for each in projects for entry in each.corpora]
        for entry in (entry for each in projects for entry in each.with_removed()):
            pieces += [entry.model, entry.model.vocabulary if entry.model else None]
            pieces += [text.vocabulary for text in (entry.training_text, entry.training_text_before) if text]
        names = {}
        for piece in pieces:
            if piece is not None:
                # All that ever changes in a model is its caption, when its corpus is renamed.
                caption = piece.training.corpus if isinstance(piece, Model) else ""
                if piece not in self._names or self._names[piece][0] != caption:
                    self._names[piece] = (caption, uuid.uuid4().hex)
                names[piece] = self._names[piece][1]
        return names


def _delete_in_background(folder: Path) -> None:
    """Deleting large files would stall the window. The folder is moved aside, out of the next copy's way."""
    with suppress(OSError):
        moved = folder.rename(folder.with_name(uuid.uuid4().hex))
        threading.Thread(target=shutil.rmtree, args=(moved, True)).start()
