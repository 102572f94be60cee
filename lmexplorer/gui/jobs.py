"""Jobs, as the window sees them."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, QTimer

from lmexplorer.project.jobs import Args, Job, JobFunction, Pool, Result, ignore

_POLL_MS = 8


class JobPoller(QObject):
    """Polls a pool from the event loop for as long as it has work."""

    def __init__(self, pool: Pool, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.pool = pool
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)
        pool.submitted.connect(self._wake)
        self._wake()

    def runner(self, parent: QObject) -> "JobRunner":
        return JobRunner(self.pool, parent)

    def _wake(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _poll(self) -> None:
        self.pool.poll()
        if not self.pool.busy:
            self._timer.stop()


class JobRunner:
    """One job at a time for one widget. A newer request replaces an older, so a stale result never lands."""

    def __init__(self, pool: Pool, parent: QObject) -> None:
        self._pool = pool
        self._job: Job | None = None
        parent.destroyed.connect(lambda: self.cancel())

    @property
    def busy(self) -> bool:
        return self._job is not None

    def run(
        self,
        function: JobFunction[*Args, Result],
        *args: *Args,
        done: Callable[[Result], object],
        failed: Callable[[str], object],
        progress: Callable[[Job[Result]], object] = ignore,
        partial: Callable[[Any], object] = ignore,
        notice: Callable[[str], object] = ignore,
        slow: bool = False,
    ) -> None:
        """Call `function(*args, monitor=...)` in a worker. The callbacks are those of a `Job`."""

        def on_done(result: Result) -> None:
            self._job = None
            done(result)

        def on_failure(message: str) -> None:
            self._job = None
            failed(message)

        self.cancel()
        self._job = Job(function, args, on_done, on_failure, progress, partial, notice, slow)
        self._pool.submit(self._job)

    def cancel(self) -> None:
        if self._job:
            self._job.cancel()
            self._job = None
