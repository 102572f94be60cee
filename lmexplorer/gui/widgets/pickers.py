"""Drop-down lists whose long names end in "…" rather than widening the window."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QComboBox, QStyle, QStyleOptionComboBox, QStylePainter

from lmexplorer.gui.widgets.parts import named
from lmexplorer.topics.named_model import NamedModel

NARROW = 3
"""Characters, at the least."""


class Picker(QComboBox):
    def __init__(self, name: str, tooltip: str, letters: int = NARROW) -> None:
        super().__init__(minimumContentsLength=letters)
        named(self, name, tooltip)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)

    def paintEvent(self, event: QPaintEvent) -> None:
        self.initStyleOption(option := QStyleOptionComboBox())
        box, field = QStyle.ComplexControl.CC_ComboBox, QStyle.SubControl.SC_ComboBoxEditField
        room = self.style().subControlRect(box, option, field, self).width()
        option.currentText = self.fontMetrics().elidedText(
            option.currentText, Qt.TextElideMode.ElideRight, room
        )
        painter = QStylePainter(self)
        painter.drawComplexControl(box, option)
        painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)
        painter.end()

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 2 * self.fontMetrics().height())
        super().showPopup()


class ModelPicker(Picker):
    """For the places that can show only one model."""

    picked = Signal()

    def __init__(self, tooltip: str = "Which of the ticked models to show.") -> None:
        super().__init__("Model", tooltip, letters=22)
        self.wanted = ""
        """The label that the user last chose. It is picked again whenever it is on offer."""
        self.textActivated.connect(self._activated)

    def pick(self, named_models: Sequence[NamedModel]) -> NamedModel:
        """Offer these, and return the chosen one."""
        labels = [named_model.label for named_model in named_models]
        if labels != [self.itemText(i) for i in range(self.count())]:
            self.clear()
            self.addItems(labels)
        self.setCurrentIndex(labels.index(self.wanted) if self.wanted in labels else 0)
        return named_models[self.currentIndex()]

    def _activated(self, label: str) -> None:
        self.wanted = label
        self.picked.emit()
