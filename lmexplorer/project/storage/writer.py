"""Writing files in workers: the project, and whatever else the user has asked for."""

from collections.abc import Callable
from pathlib import Path

from lmexplorer.core import store
from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT
from lmexplorer.project.jobs import Args, Job, JobFunction, Pool
from lmexplorer.project.project import Project
from lmexplorer.project.storage import saving


class Writer:
    """`changed` is called when writing begins or ends, and `saved` with the path of a saved project."""

    def __init__(
        self,
        pool: Pool,
        changed: Callable[[], None],
        saved: Callable[[Path], None],
        failed: Callable[[str], None],
    ) -> None:
        self.pool, self._changed, self._saved, self._failed = pool, changed, saved, failed
        self.saving: Job | None = None
        self._writes = 0

    @property
    def busy(self) -> bool:
        """Whether quitting now would cut short a file that the user has asked for."""
        return bool(self.saving or self._writes)

    def save(self, project: Project, path: Path, then: Callable[[], object]) -> None:
        """Save the project as it is now. Later changes leave it unsaved."""
        revision, snapshot = project.revision, saving.snapshot(project)

        def end(problem: str | None) -> None:
            self.saving = None
            if problem and job.started is None:
                # No worker can be reached, as when the working folder is full. Stalling beats losing work.
                try:
                    saving.save(snapshot, path, SILENT)
                    problem = None
                except UserError as error:
                    problem = str(error)
            if not problem:
                project.path, project.saved_revision = path, revision
                project.checksum = store.checksum_of(path)
                self._saved(path)
            self._changed()
            if problem:
                self._failed(problem)
            else:
                then()

        if self.saving:
            self._failed("The project is still being saved. Try again in a moment.")
            return
        project.has_file = True
        job = self.saving = Job(saving.save, (snapshot, path), done=end, failed=end)
        self.pool.submit(job)
        self._changed()

    def write(
        self,
        function: JobFunction[*Args, None],
        *args: *Args,
        then: Callable[[], object],
        failed: Callable[[str], object] | None = None,
    ) -> None:
        """Run a job that writes a file. It outlives whoever asked for it, and the window waits for it."""

        def end(problem: str | None) -> None:
            self._writes -= 1
            self._changed()
            if problem:
                (failed or self._failed)(problem)
            else:
                then()

        self._writes += 1
        self.pool.submit(Job(function, args, done=end, failed=end))
        self._changed()
