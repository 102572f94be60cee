"""Starting a worker. This imports little, so that the first can start while the window is still importing."""

import multiprocessing
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from lmexplorer.project.workers import messages


def _serve(pipe: Connection, folder: Path) -> None:
    from lmexplorer.project.workers import worker

    worker.serve(pipe, folder)


class WorkerProcess:
    def __init__(self, folder: Path) -> None:
        spawn = multiprocessing.get_context("spawn")
        self.pipe, far_end = spawn.Pipe()
        self.process = spawn.Process(target=_serve, args=(far_end, folder), daemon=True)
        self.process.start()
        far_end.close()

    def send(self, message: messages.StartJob | messages.CancelJob) -> None:
        # A dead worker is noticed, and its job failed, when its pipe is next read.
        with suppress(OSError):
            self.pipe.send(message)
