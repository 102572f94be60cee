"""Jobs, as the window sees them."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, QTimer

from lmexplorer.project.jobs import Job, Pool

_POLL_MS = 8


class Jobs(QObject):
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
        function: Callable[..., Any],
        *args: Any,
        done: Callable[[Any], object],
        failed: Callable[[str], object],
        **options: Any,
    ) -> None:
        """Call `function(*args, monitor=...)` in a worker. `options` are the further fields of a `Job`."""

        def ending(callback: Callable[[Any], object]) -> Callable[[Any], None]:
            def end(outcome: object) -> None:
                self._job = None
                callback(outcome)

            return end

        self.cancel()
        self._job = Job(function, args, ending(done), ending(failed), **options)
        self._pool.submit(self._job)

    def cancel(self) -> None:
        if self._job:
            self._job.cancel()
            self._job = None
