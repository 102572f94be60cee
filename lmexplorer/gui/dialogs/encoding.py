"""Asking which encoding a file has, by showing a few of its words in each."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QRadioButton, QWidget

from lmexplorer.gui.widgets.parts import column, label
from lmexplorer.text.readers.decoding import UncertainEncoding


class EncodingQuestion(QWidget):
    answered = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.heading = label(bold=True, wrap=True)
        self.utf8, self.legacy = QRadioButton("UTF-8"), QRadioButton("An old encoding")
        self._guess = ""
        self.utf8.clicked.connect(lambda: self.answered.emit("utf-8"))
        self.legacy.clicked.connect(lambda: self.answered.emit(self._guess))
        self.setLayout(column(self.heading, self.utf8, self.legacy, spacing=2))
        self.hide()

    def ask(self, doubt: UncertainEncoding) -> None:
        """Show the question, with UTF-8 chosen."""

        def passage(encoding: str) -> str:
            # A button takes a single ampersand for the mark of a shortcut.
            return doubt.passage.decode(encoding, "replace").replace("&", "&&")

        self._guess = doubt.guess
        question = "Which of these reads rightly?" if doubt.guess else "Does this read rightly?"
        self.heading.setText(f"The encoding of {Path(doubt.name).name} is in doubt. {question}")
        self.utf8.setText(f"UTF-8, with its bad bytes replaced:  {passage('utf-8')}")
        self.legacy.setVisible(bool(doubt.guess))
        if doubt.guess:
            self.legacy.setText(f"{doubt.guess}:  {passage(doubt.guess)}")
        self.show()
        self.utf8.click()
