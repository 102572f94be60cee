"""Drop-down lists whose long names end in "…" rather than widening the window."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QComboBox, QStyle, QStyleOptionComboBox, QStylePainter

from lmexplorer.core.store import Record
from lmexplorer.gui.widgets.parts import named
from lmexplorer.project.project import CorpusReading
from lmexplorer.topics.named_model import NamedModel

NARROW = 3
"""Characters, at the least."""


class Picker(QComboBox):
    def __init__(self, name: str, tooltip: str, letters: int = NARROW) -> None:
        super().__init__(minimumContentsLength=letters)
        named(self, name, tooltip)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)

    def offer(self, labels: list[str], wanted: str) -> None:
        """Show `wanted`, or else the first."""
        if labels != [self.itemText(i) for i in range(self.count())]:
            self.clear()
            self.addItems(labels)
        self.setCurrentIndex(labels.index(wanted) if wanted in labels else 0)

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


class SavedPicker(Picker):
    """Its choice is kept in the project, and is picked again whenever it is on offer."""

    picked = Signal()

    def __init__(self, name: str, tooltip: str, letters: int, state: Callable[[], Record], key: str) -> None:
        """`state` gives the record in which the chosen label is kept, under `key`."""
        super().__init__(name, tooltip, letters)
        self._state, self.key = state, key
        self.textActivated.connect(self._activated)

    @property
    def wanted(self) -> str:
        return str(self._state().get(self.key) or "")

    def want(self, label: str) -> None:
        self._state()[self.key] = label

    def _activated(self, label: str) -> None:
        self.want(label)
        self.picked.emit()


class ReadingPicker(SavedPicker):
    """For the pages that can show the models of only one corpus, in one kind of token.

    It is in sight only while the ticked models differ in those.
    """

    def __init__(self, state: Callable[[], Record]) -> None:
        about = "The ticked models differ in corpus or tokens. Whose to show."
        super().__init__("Corpus", about, 20, state, "reading")
        self.hide()

    def pick(self, readings: Sequence[CorpusReading]) -> CorpusReading:
        """Offer these, and return the chosen one."""
        labels = [reading.label for reading in readings]
        self.offer(labels, self.wanted)
        self.setVisible(len(labels) > 1)
        return readings[self.currentIndex()]


class ModelPicker(SavedPicker):
    """For the places that can show only one model."""

    def __init__(self, tooltip: str, state: Callable[[], Record], key: str = "model") -> None:
        super().__init__("Model", tooltip, 22, state, key)

    def pick(self, named_models: Sequence[NamedModel], usual: str = "") -> NamedModel:
        """Offer these, and return the chosen one. `usual` is the label to take until the user has chosen."""
        self.offer([named_model.label for named_model in named_models], self.wanted or usual)
        return named_models[self.currentIndex()]
