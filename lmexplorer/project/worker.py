"""The far side of a job: a spawned process that runs one function after another."""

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
from lmexplorer.project import parcels, scratch

_REPORT_EVERY = 0.05
_NICE = 10


class _Reporter(Monitor):
    def __init__(self, pipe: Connection, owner: Path, cancelled: threading.Event) -> None:
        self.pipe, self.owner, self.cancelled = pipe, owner, cancelled
        self.reported = 0.0

    def progress(self, fraction: float, message: str = "") -> None:
        if self.cancelled.is_set():
            raise Cancelled
        if (now := time.monotonic()) - self.reported >= _REPORT_EVERY:
            self.reported = now
            self.pipe.send(("progress", (float(fraction), message)))

    def notice(self, message: str) -> None:
        self.pipe.send(("notice", message))

    def publish(self, partial: object) -> None:
        self.pipe.send(("partial", parcels.pack(partial, self.owner)))


def _listen(pipe: Connection, orders: SimpleQueue[tuple[str, _Reporter]]) -> None:
    cancelled = threading.Event()
    try:
        while True:
            if (order := pipe.recv()) is None:
                cancelled.set()
            else:
                cancelled = threading.Event()
                orders.put((order[0], _Reporter(pipe, order[1], cancelled)))
    finally:
        # The pipe closes when the window goes, even if it was killed.
        os._exit(0)


def _run(parcel: str, reporter: _Reporter) -> tuple[str, object]:
    try:
        function, args = parcels.unpack(parcel)
        result = function(*args, monitor=reporter)
        # Nothing needs no parcel, so a file that was saved is reported as saved even if scratch is full.
        return "done", None if result is None else parcels.pack(result, reporter.owner)
    except Cancelled:
        return "failed", ("Cancelled.", "")
    except UserError as error:
        return "failed", (str(error), "")
    except MemoryError:
        return "failed", ("There is not enough memory for this.", "")
    except OSError as error:
        return "failed", (f"{error.strerror or error}: {error.filename or reporter.owner.parent}.", "")
    except Exception as error:
        return "failed", (f"Unexpected {type(error).__name__}: {error}", traceback.format_exc())


def _give_way() -> None:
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
    files.draft_listeners.append(partial(scratch.note_draft, folder))
    # Ctrl+C in a terminal reaches every process; the window decides what happens.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _give_way()
    orders: SimpleQueue[tuple[str, _Reporter]] = SimpleQueue()
    threading.Thread(target=_listen, args=(pipe, orders), daemon=True).start()
    while True:
        pipe.send(_run(*orders.get()))
