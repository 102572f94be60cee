"""A page in two halves: a trial on the left, and the data and its score on the right."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QEvent
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QComboBox, QLineEdit, QSizePolicy, QWidget

from lmexplorer.gui.views.page import BasePage, OptionsT
from lmexplorer.gui.widgets.parts import button, column, label, named, row, set_role, tip

_LONGEST_NOTE = 400
_BOTH_HALVES = 46
"""The width that they need, in lines of type."""


class TrialPage(BasePage[OptionsT]):
    uses_context = False

    def build(self) -> None:
        self.scores, self.note = self.new_canvas(), label(quiet=True, wrap=True)
        self.data = named(QComboBox(), "Data", "A bundled example, or your own files.")
        self.data.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.data.activated.connect(lambda i: self._choices[i]())
        self._choices: list[Callable[[], object]] = []
        self.data_row, side = row(label("Data"), self.data), QWidget()
        self.data_row.setStretch(1, 1)
        self.side = column(self.data_row, self.scores, self.note, spacing=6)
        side.setLayout(self.side)
        self.body.removeWidget(self.canvas)
        self.halves = halves = row(self.canvas, side)
        for i, (half, share) in enumerate(((self.canvas, 8), (side, 5))):
            half.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
            halves.setStretch(i, share)
        self.body.addLayout(halves, 1)
        # The typed text takes whatever room the other controls leave.
        self.controls.setStretch(0, 1)
        self.line: QLineEdit = self.bar.editors["text"].control
        self._half = side
        self.flip = button(
            "Score", self._arrange, "Show the data and the held-out score in place of the trial."
        )
        self.flip.setCheckable(True)
        self.controls.addWidget(self.flip)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange and self.isVisible():
            self._arrange()

    def _arrange(self) -> None:
        """A narrow page shows one half at a time."""
        wide = self.width() >= _BOTH_HALVES * self.fontMetrics().height()
        self.flip.setVisible(not wide)
        self.canvas.setVisible(wide or not self.flip.isChecked())
        self._half.setVisible(wide or self.flip.isChecked())

    def offer(self, choices: Mapping[str, Callable[[], object]], current: str) -> None:
        """Fill the list of data."""
        self.data.clear()
        self.data.addItems(list(choices))
        self.data.setCurrentText(current)
        self._choices = list(choices.values())

    def remark(self, text: str, problem: bool = False) -> None:
        self.note.setText(text if len(text) < _LONGEST_NOTE else f"{text[:_LONGEST_NOTE]}…")
        self.note.setToolTip(tip(text))
        set_role(self.note, "error" if problem else "muted")
        self.note.setVisible(bool(text))
