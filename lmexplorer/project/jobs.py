"""Jobs: plain functions, run in spawned processes, with progress and cancelling."""

import itertools
import os
import time
import traceback
from collections.abc import Callable
from multiprocessing.process import BaseProcess
from typing import Any, Generic, Protocol, TypeVar, TypeVarTuple

from lmexplorer.core.monitor import Monitor
from lmexplorer.project.events import Event
from lmexplorer.project.workers import messages, transfer
from lmexplorer.project.workers.process import WorkerProcess
from lmexplorer.project.workers.working_folder import WorkingFolder

_SECONDS_TO_STOP = 0.5  # a cancelled job that has not stopped by then has its worker killed
_IDLE_WORKERS = 2
# Slow jobs are limited apart from quick ones, so that a view never queues behind a neural model.
_SECONDS_TO_READ = 0.02  # at a time, or a job that reports faster than we read would freeze the window
_MOST_QUICK_JOBS = 3
_MOST_SLOW_JOBS = max(2, (os.cpu_count() or 2) // 2)
_job_numbers = itertools.count(1)

Args = TypeVarTuple("Args")
Result = TypeVar("Result")
Result_co = TypeVar("Result_co", covariant=True)


class JobFunction(Protocol[*Args, Result_co]):
    """A module-level function that takes its arguments and then a parameter named `monitor`."""

    def __call__(self, *args: *Args, monitor: Monitor) -> Result_co: ...


def ignore(*_: object) -> None:
    """The callback for what nobody needs to hear."""


class Job(Generic[Result]):
    """A call of `function(*args, monitor=...)` in a worker.

    `done` is given the result and `failed` a message for the user. `progress`, `partial` and `notice` hear
    what the function tells its monitor. All of them run in `Pool.poll`, and never after `cancel`.
    """

    def __init__(
        self,
        function: JobFunction[*Args, Result],
        args: tuple[*Args],
        done: Callable[[Result], object] = ignore,
        failed: Callable[[str], object] = ignore,
        progress: Callable[["Job[Result]"], object] = ignore,
        partial: Callable[[Any], object] = ignore,
        notice: Callable[[str], object] = ignore,
        slow: bool = False,
    ) -> None:
        self.function: Callable[..., Result] = function
        self.args: tuple[object, ...] = args
        self.done, self.failed = done, failed
        self.progress, self.partial, self.notice = progress, partial, notice
        self.slow = slow

        self.name = str(next(_job_numbers))
        self.fraction = 0.0
        self.message = ""
        self.started: float | None = None
        self.cancelled: float | None = None

    def cancel(self) -> None:
        self.cancelled = self.cancelled or time.monotonic()

    @property
    def seconds_left(self) -> float | None:
        if self.started is None or self.fraction < 0.02:
            return None
        return (time.monotonic() - self.started) * max(1 - self.fraction, 0) / self.fraction


class _Worker:
    def __init__(self, started: WorkerProcess) -> None:
        self.process, self.pipe, self.send = started.process, started.pipe, started.send
        self.job: Job | None = None
        self.told_to_stop = False
        self.last_read = 0.0
        self.partial_files: list[str] = []
        """Transfer files of partial results that have been delivered and are still on disk."""


class Pool:
    """Warm workers and a queue. Nothing here blocks: whoever owns the pool calls `poll` often."""

    def __init__(self, folder: WorkingFolder | None = None, first: WorkerProcess | None = None) -> None:
        """`first` is a worker that has already been started in `folder`."""
        transfer.allow_many_maps()
        self.working_folder = folder or WorkingFolder()
        self.submitted = Event[()]()
        self.crashed = Event[str, str]()
        """A job raised an unexpected error: emits the message and the traceback."""
        self._workers: list[_Worker] = [_Worker(first)] if first else []
        self._dying: list[BaseProcess] = []
        self._queue: list[Job] = []

    @property
    def busy(self) -> bool:
        return bool(self._queue or self._running())

    def process_of(self, job: Job) -> int | None:
        return next((each.process.pid for each in self._workers if each.job is job), None)

    def submit(self, job: Job[Result]) -> Job[Result]:
        self._queue.append(job)
        self._start_jobs()
        self.submitted.emit()
        return job

    def poll(self) -> None:
        until = time.monotonic() + _SECONDS_TO_READ
        # Whoever has waited longest comes first, since the time may not last for all.
        for each in sorted(self._workers, key=lambda each: each.last_read):
            self._read_messages(each, until)
        self._start_jobs()
        for spare in [each for each in self._workers if each.job is None][_IDLE_WORKERS:]:
            self._end_worker(spare)

    def warm_up(self) -> None:
        """Have an idle worker ready for the next click."""
        for dead in [each for each in self._workers if not (each.job or each.process.is_alive())]:
            self._end_worker(dead)
        if all(each.job for each in self._workers):
            self._workers.append(_Worker(WorkerProcess(self.working_folder.folder)))

    def end_idle_workers(self) -> None:
        """They keep the last texts and networks that they were sent, in case the next job wants those."""
        for idle in [each for each in self._workers if each.job is None]:
            self._end_worker(idle)

    def close(self) -> None:
        self._queue.clear()
        for each in tuple(self._workers):
            self._end_worker(each)
        for process in self._dying:
            process.join()
        self.working_folder.close()

    def _running(self) -> list[Job]:
        return [each.job for each in self._workers if each.job]

    def _end_worker(self, each: _Worker) -> None:
        self._workers.remove(each)
        each.job = None
        each.process.kill()
        # Not waited for here: freeing gigabytes takes the system a while.
        self._dying = [process for process in (*self._dying, each.process) if process.is_alive()]
        each.pipe.close()
        self._delete_unused_files()

    def _delete_unused_files(self) -> None:
        transfer.discard_unused(self.working_folder.transfers, {job.name for job in self._running()})

    def _start_jobs(self) -> None:
        self._queue = [job for job in self._queue if not job.cancelled]
        for job in tuple(self._queue):
            taken = sum(other.slow == job.slow for other in self._running())
            limit = _MOST_SLOW_JOBS if job.slow else _MOST_QUICK_JOBS
            if taken < limit and job in self._queue:
                self._queue.remove(job)
                self._start(job)

    def _start(self, job: Job) -> None:
        prefix = self.working_folder.transfers / job.name
        try:
            self.warm_up()
            call_file = transfer.pack((job.function, job.args), prefix)
        except OSError as error:
            job.failed(f"Cannot start work in {self.working_folder.folder}: {error.strerror or error}.")
            return
        except Exception as error:
            self._fail(job, f"Unexpected {type(error).__name__}: {error}", traceback.format_exc())
            return
        idle = next(each for each in self._workers if each.job is None)
        idle.job, idle.told_to_stop, job.started = job, False, time.monotonic()
        idle.send(messages.StartJob(call_file, prefix))

    def _read_messages(self, each: _Worker, until: float) -> None:
        # A callback may poll again from a dialog's event loop, so nothing is assumed after calling one.
        while not each.pipe.closed and time.monotonic() < until:
            try:
                if not each.pipe.poll():
                    break
                message = each.pipe.recv()
            except (EOFError, OSError):
                self._worker_died(each)
                return
            each.last_read = time.monotonic()
            self._deliver(each, message)
        if each.job and each.job.cancelled:
            if time.monotonic() - each.job.cancelled > _SECONDS_TO_STOP:
                self._end_worker(each)
            elif not each.told_to_stop:
                each.told_to_stop = True
                each.send(messages.CancelJob())

    def _worker_died(self, each: _Worker) -> None:
        job = each.job
        each.process.join(0.05)
        code = each.process.exitcode or 0
        self._end_worker(each)
        if job and not job.cancelled:
            how = f"was killed (signal {-code})" if code < 0 else f"stopped (exit status {code})"
            job.failed(f"The worker process {how}; the computer may have run out of memory.")

    def _deliver(self, each: _Worker, message: messages.FromWorker) -> None:
        job = each.job
        assert job is not None
        value: Any = None
        if not job.cancelled and isinstance(message, messages.JobDone | messages.PartialResult):
            try:
                value = transfer.unpack(message.file) if message.file else None
            except OSError as error:
                self._end_worker(each)
                job.failed(f"Cannot take in the result of the work: {error.strerror or error}.")
                return

        if isinstance(message, messages.PartialResult):
            # Deleted as they go, or a long training run would fill the disk with its old checkpoints.
            files = [*each.partial_files, message.file]
            each.partial_files = [path for path in files if not transfer.discard(path)]
        elif isinstance(message, messages.JobDone | messages.JobFailed):
            each.job = None
            self._delete_unused_files()
        if job.cancelled:
            return

        match message:
            case messages.JobProgress():
                job.fraction, job.message = message.fraction, message.message
                job.progress(job)
            case messages.JobNotice():
                job.notice(message.message)
            case messages.PartialResult():
                job.partial(value)
            case messages.JobDone():
                job.done(value)
            case messages.JobFailed():
                self._fail(job, message.message, message.traceback)

    def _fail(self, job: Job, message: str, details: str) -> None:
        job.failed(message)
        if details:
            self.crashed.emit(message, details)
