"""Keeping a copy of unsaved work, for the next start to offer after a crash."""

import time
from contextlib import suppress

from lmexplorer.project import saving
from lmexplorer.project.jobs import Job
from lmexplorer.project.session import Session

_PAUSE_FACTOR = 20  # of the time that the last copy took, so that a huge project leaves the disk free


class Autosave:
    def __init__(self, session: Session) -> None:
        self.session = session
        self._copied: object = None
        self._not_before = 0.0
        self._failing = False

    def check(self) -> None:
        """Call every few seconds."""
        project, path = self.session.own_project, self.session.pool.working_folder.recovery
        if not project.unsaved:
            # Windows refuses while a virus scanner has the file open; the next check gets it.
            with suppress(OSError):
                path.unlink()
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

        self._not_before = float("inf")
        job = Job(saving.save, (saving.snapshot(project), path), done=end, failed=end)
        self.session.pool.submit(job)
