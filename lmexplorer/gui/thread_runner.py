"""Short array work beside the window, where sending its data to a worker would take longer than the work.

NumPy lets go of the interpreter, so the window stays free.
"""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

_Result = TypeVar("_Result")


class ThreadRunner(QObject):
    """One piece of work at a time. Of those that are asked for meanwhile, only the last is done."""

    _finished = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._thread = ThreadPoolExecutor(1)
        self._running: tuple[Future[Any], Callable[[Any], object]] | None = None
        self._next: tuple[Callable[[], Any], Callable[[Any], object]] | None = None
        self._finished.connect(self.collect, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._running is not None

    def run(self, work: Callable[[], _Result], then: Callable[[_Result], object], seconds: float = 0) -> None:
        """`then` gets the result in the window's thread. If the work starts now, wait up to `seconds`."""
        if self._running:
            self._next = work, then
        else:
            self._running = self._thread.submit(work), then
            self._running[0].add_done_callback(self._announce)
            wait([self._running[0]], seconds)

    def collect(self) -> None:
        """Hand over the result now, if it is ready."""
        if self._running is None or not self._running[0].done():
            return
        (finished, then), following = self._running, self._next
        self.cancel()
        if following:
            self.run(*following)
        then(finished.result())

    def cancel(self) -> None:
        """No result of what has been asked for will land."""
        if self._running:
            self._running[0].cancel()
        self._running = self._next = None

    def _announce(self, _: Future[Any]) -> None:
        with suppress(RuntimeError):  # the window has been closed
            self._finished.emit()
