"""A worker: a spawned process that runs one job after another."""

import os
import signal
import sys
import threading
import time
import traceback
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from queue import SimpleQueue

import psutil

from lmexplorer.core import files
from lmexplorer.core.errors import Cancelled, UserError
from lmexplorer.core.monitor import Monitor
from lmexplorer.project.workers import messages, transfer, working_folder

_SECONDS_BETWEEN_REPORTS = 0.05
_NICE = 10


class _PipeMonitor(Monitor):
    """Passes what a job reports on to the window."""

    def __init__(self, pipe: Connection, prefix: Path, cancelled: threading.Event) -> None:
        self.pipe, self.prefix, self.cancelled = pipe, prefix, cancelled
        self.reported = 0.0

    def progress(self, fraction: float, message: str = "") -> None:
        if self.cancelled.is_set():
            raise Cancelled
        if (now := time.monotonic()) - self.reported >= _SECONDS_BETWEEN_REPORTS:
            self.reported = now
            self.pipe.send(messages.JobProgress(float(fraction), message))

    def notice(self, message: str) -> None:
        self.pipe.send(messages.JobNotice(message))

    def publish(self, partial: object) -> None:
        self.pipe.send(messages.PartialResult(transfer.pack(partial, self.prefix)))


def _listen(pipe: Connection, jobs: SimpleQueue[tuple[str, _PipeMonitor]]) -> None:
    cancelled = threading.Event()
    try:
        while True:
            message = pipe.recv()
            if isinstance(message, messages.StartJob):
                cancelled = threading.Event()
                jobs.put((message.call_file, _PipeMonitor(pipe, message.prefix, cancelled)))
            else:
                cancelled.set()
    finally:
        # The pipe closes when the window goes, even if it was killed.
        os._exit(0)


def _run(call_file: str, monitor: _PipeMonitor) -> messages.JobDone | messages.JobFailed:
    try:
        function, args = transfer.unpack(call_file)
        result = function(*args, monitor=monitor)
        if result is None:
            # No transfer file is made, so a save is reported as done even if the working folder is full.
            return messages.JobDone(None)
        return messages.JobDone(transfer.pack(result, monitor.prefix))
    except Cancelled:
        return messages.JobFailed("Cancelled.")
    except UserError as error:
        return messages.JobFailed(str(error))
    except MemoryError:
        return messages.JobFailed("There is not enough memory for this.")
    except OSError as error:
        return messages.JobFailed(f"{error.strerror or error}: {error.filename or monitor.prefix.parent}.")
    except Exception as error:
        return messages.JobFailed(f"Unexpected {type(error).__name__}: {error}", traceback.format_exc())


def _lower_priority() -> None:
    """The window comes first when cores are short."""
    with suppress(OSError, psutil.Error):
        if sys.platform == "win32":
            psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
        elif sys.platform == "linux":
            # Priority goes by thread here, and BLAS has started its own. A batch thread that wakes
            # does not take the core from a keystroke.
            for thread in psutil.Process().threads():
                os.sched_setscheduler(thread.id, os.SCHED_BATCH, os.sched_param(0))
                os.setpriority(os.PRIO_PROCESS, thread.id, _NICE)
        else:
            os.nice(_NICE)


def serve(pipe: Connection, folder: Path) -> None:
    files.draft_listeners.append(partial(working_folder.note_draft, folder))
    # Ctrl+C in a terminal reaches every process; the window decides what happens.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _lower_priority()
    transfer.allow_many_maps()
    jobs: SimpleQueue[tuple[str, _PipeMonitor]] = SimpleQueue()
    threading.Thread(target=_listen, args=(pipe, jobs), daemon=True).start()
    while True:
        pipe.send(_run(*jobs.get()))
