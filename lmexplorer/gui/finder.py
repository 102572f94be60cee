"""macOS hands over a file that was double-clicked as an event, not on the command line."""

import sys
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QFileOpenEvent


class FinderFiles(QObject):
    """An event filter for the application, which passes each such file to `open_file`."""

    def __init__(self, open_file: Callable[[Path], object], parent: QObject) -> None:
        super().__init__(parent)
        self._open_file = open_file
        # macOS also takes the words of the command line for files, and sends each once.
        self._arguments = {Path(word).resolve() for word in sys.orig_argv}

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QFileOpenEvent) or not event.file():
            return False
        path = Path(event.file()).resolve()
        if path in self._arguments:
            self._arguments.remove(path)
        else:
            self._open_file(path)
        return True
