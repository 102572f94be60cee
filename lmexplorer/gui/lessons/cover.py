"""Keeping out of sight what would give an answer away, while it goes on working underneath."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QWidget

from lmexplorer.gui.widgets.parts import column, label


class Cover(QWidget):
    def __init__(self, covered: QWidget, text: str) -> None:
        super().__init__(covered)
        self.covered = covered
        self.setAutoFillBackground(True)
        sentence = label(text, quiet=True, wrap=True)
        sentence.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(column(sentence, margin=16))
        covered.installEventFilter(self)
        self.hide()

    def set_on(self, on: bool) -> None:
        if on:
            self.setGeometry(self.covered.rect())
            self.raise_()
        if on == self.isHidden():
            self.setVisible(on)
            self.covered.setEnabled(not on)  # or the keyboard would reach under it

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.setGeometry(self.covered.rect())
        return False
