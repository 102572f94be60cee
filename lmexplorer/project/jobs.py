"""Jobs: plain functions, run in spawned processes, with progress and cancelling."""

import itertools
import multiprocessing
import os
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

from lmexplorer.project import parcels, worker
from lmexplorer.project.events import Event
from lmexplorer.project.scratch import Scratch

_GRACE = 0.5  # seconds that a cancelled job has to stop by itself before its worker is killed
_IDLE_WORKERS = 2
# Slow jobs have places of their own, so that a view or an n-gram never queues behind a neural model.
_PLACES = {False: 3, True: max(2, (os.cpu_count() or 2) // 2)}
_numbers = itertools.count(1)


def _ignore(*_: object) -> None:
    pass


@dataclass(eq=False)
class Job:
    """A call of `function(*args, monitor=...)`. Callbacks run in `Pool.poll`, and never after `cancel`."""

    function: Callable[..., Any]
    args: tuple[Any, ...]
    done: Callable[[Any], object] = _ignore
    failed: Callable[[str], object] = _ignore
    progress: Callable[["Job"], object] = _ignore
    partial: Callable[[Any], object] = _ignore
    notice: Callable[[str], object] = _ignore
    slow: bool = False

    name: str = field(default_factory=lambda: str(next(_numbers)), init=False)
    fraction: float = field(default=0.0, init=False)
    message: str = field(default="", init=False)
    started: float | None = field(default=None, init=False)
    cancelled: float | None = field(default=None, init=False)

    def cancel(self) -> None:
        self.cancelled = self.cancelled or time.monotonic()

    @property
    def seconds_left(self) -> float | None:
        if self.started is None or self.fraction < 0.02:
            return None
        return (time.monotonic() - self.started) * max(1 - self.fraction, 0) / self.fraction


class _Worker:
    def __init__(self, folder: Path) -> None:
        spawn = multiprocessing.get_context("spawn")
        self.pipe, far_end = spawn.Pipe()
        self.process = spawn.Process(target=worker.serve, args=(far_end, folder), daemon=True)
        self.process.start()
        far_end.close()
        self.job: Job | None = None
        self.told_to_stop = False
        self.published: list[str] = []
        """Parcels of partial results that have been delivered and are still on disk."""

    def send(self, order: object) -> None:
        # A dead worker is noticed, and its job failed, when its pipe is next read.
        with suppress(OSError):
            self.pipe.send(order)


class Pool:
    """Warm workers and a queue. Nothing here blocks: whoever owns the pool calls `poll` often."""

    def __init__(self) -> None:
        parcels.allow_many_maps()
        self.scratch = Scratch()
        self.submitted = Event()
        self.crashed = Event()
        """A job raised an unexpected error: emits the message and the traceback."""
        self._workers: list[_Worker] = []
        self._dying: list[BaseProcess] = []
        self._queue: list[Job] = []

    @property
    def busy(self) -> bool:
        return bool(self._queue or self._running())

    def process_of(self, job: Job) -> int | None:
        return next((each.process.pid for each in self._workers if each.job is job), None)

    def submit(self, job: Job) -> Job:
        self._queue.append(job)
        self._start_jobs()
        self.submitted.emit()
        return job

    def poll(self) -> None:
        for each in tuple(self._workers):
            self._attend(each)
        self._start_jobs()
        for spare in [each for each in self._workers if each.job is None][_IDLE_WORKERS:]:
            self._dismiss(spare)

    def warm_up(self) -> None:
        """Have an idle worker ready for the next click."""
        for dead in [each for each in self._workers if not (each.job or each.process.is_alive())]:
            self._dismiss(dead)
        if all(each.job for each in self._workers):
            self._workers.append(_Worker(self.scratch.folder))

    def close(self) -> None:
        self._queue.clear()
        for each in tuple(self._workers):
            self._dismiss(each)
        for process in self._dying:
            process.join()
        self.scratch.close()

    def _running(self) -> list[Job]:
        return [each.job for each in self._workers if each.job]

    def _dismiss(self, each: _Worker) -> None:
        self._workers.remove(each)
        each.job = None
        each.process.kill()
        # Not waited for here: freeing gigabytes takes the system a while.
        self._dying = [process for process in (*self._dying, each.process) if process.is_alive()]
        each.pipe.close()
        self._tidy()

    def _tidy(self) -> None:
        parcels.discard_unused(self.scratch.parcels, {job.name for job in self._running()})

    def _start_jobs(self) -> None:
        self._queue = [job for job in self._queue if not job.cancelled]
        for job in tuple(self._queue):
            taken = sum(other.slow == job.slow for other in self._running())
            if taken < _PLACES[job.slow] and job in self._queue:
                self._queue.remove(job)
                self._start(job)

    def _start(self, job: Job) -> None:
        owner = self.scratch.parcels / job.name
        try:
            self.warm_up()
            parcel = parcels.pack((job.function, job.args), owner)
        except OSError as error:
            job.failed(f"Cannot start work in {self.scratch.folder}: {error.strerror or error}.")
            return
        except Exception as error:
            self._fail(job, f"Unexpected {type(error).__name__}: {error}", traceback.format_exc())
            return
        idle = next(each for each in self._workers if each.job is None)
        idle.job, idle.told_to_stop, job.started = job, False, time.monotonic()
        idle.send((parcel, owner))

    def _attend(self, each: _Worker) -> None:
        # A callback may poll again from a dialog's event loop, so nothing is assumed after calling one.
        while not each.pipe.closed:
            try:
                if not each.pipe.poll():
                    break
                kind, body = each.pipe.recv()
            except (EOFError, OSError):
                self._mourn(each)
                return
            self._deliver(each, kind, body)
        if each.job and each.job.cancelled:
            if time.monotonic() - each.job.cancelled > _GRACE:
                self._dismiss(each)
            elif not each.told_to_stop:
                each.told_to_stop = True
                each.send(None)

    def _mourn(self, each: _Worker) -> None:
        job = each.job
        each.process.join(0.05)
        code = each.process.exitcode or 0
        self._dismiss(each)
        if job and not job.cancelled:
            how = f"was killed (signal {-code})" if code < 0 else f"stopped (exit status {code})"
            job.failed(f"The worker process {how}; the computer may have run out of memory.")

    def _deliver(self, each: _Worker, kind: str, body: Any) -> None:
        job = each.job
        assert job is not None
        parcel = body if kind in ("done", "partial") else None
        if parcel and not job.cancelled:
            try:
                body = parcels.unpack(parcel)
            except OSError as error:
                self._dismiss(each)
                job.failed(f"Cannot take in the result of the work: {error.strerror or error}.")
                return
        if kind == "partial":
            # Or a long training run would fill the disk with its old checkpoints.
            each.published = [path for path in (*each.published, str(parcel)) if not parcels.discard(path)]
        elif kind in ("done", "failed"):
            each.job = None
            self._tidy()
        if job.cancelled:
            return
        if kind == "progress":
            job.fraction, job.message = body
            job.progress(job)
        elif kind == "failed":
            self._fail(job, *body)
        else:
            getattr(job, kind)(body)

    def _fail(self, job: Job, message: str, details: str) -> None:
        job.failed(message)
        if details:
            self.crashed.emit(message, details)
