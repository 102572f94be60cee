"""Keeping a copy of unsaved work, for the next start to offer after a crash."""

import time
from contextlib import suppress

from lmexplorer.project import saving
from lmexplorer.project.jobs import Job
from lmexplorer.project.session import Session

_REST = 20  # times as long as the last copy took, so that a huge project does not keep the disk busy


class Autosave:
    def __init__(self, session: Session) -> None:
        self.session = session
        self._copied: object = None
        self._not_before = 0.0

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
            self._not_before = now + _REST * (now - (job.started or began))

        self._not_before = float("inf")
        job = Job(saving.save, (saving.snapshot(project), path), done=end, failed=end)
        self.session.pool.submit(job)
