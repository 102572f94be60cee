"""The typing pane."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from lmexplorer.gui.bench import Bench
from lmexplorer.gui.widgets.parts import column


class TypingPane(QWidget):
    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self.editor = QPlainTextEdit(placeholderText="Type here…")
        self.setFocusProxy(self.editor)
        self.setLayout(column(self.editor, margin=8))

    def sizeHint(self) -> QSize:
        return QSize(700, 104)
