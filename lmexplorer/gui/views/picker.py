"""Choosing one model, for the places that can show only one."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox

from lmexplorer.figures.subject import Subject
from lmexplorer.gui.widgets.parts import named


class ModelPicker(QComboBox):
    picked = Signal()

    def __init__(self, tooltip: str = "Which of the ticked models to show.") -> None:
        super().__init__()
        named(self, "Model", tooltip)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(22)
        self.wanted = ""
        """The label that the user last chose. It is picked again whenever it is on offer."""
        self.textActivated.connect(self._activated)

    def pick(self, subjects: Sequence[Subject]) -> Subject:
        """Offer these, and return the chosen one."""
        labels = [subject.label for subject in subjects]
        if labels != [self.itemText(i) for i in range(self.count())]:
            self.clear()
            self.addItems(labels)
        self.setCurrentIndex(labels.index(self.wanted) if self.wanted in labels else 0)
        return subjects[self.currentIndex()]

    def _activated(self, label: str) -> None:
        self.wanted = label
        self.picked.emit()
