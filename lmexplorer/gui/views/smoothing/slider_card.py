"""One model's sliders, with what they lead to."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QGridLayout

from lmexplorer.gui import theme
from lmexplorer.gui.widgets.editors import SliderEditor
from lmexplorer.gui.widgets.parts import ElidedLabel, button, column, label, row, tip
from lmexplorer.topics.smoothing.sliders import SliderSetting


class SliderCard(QFrame):
    moved = Signal(object, float)
    """A `SliderSetting`, and its new value."""
    reset = Signal()
    kept = Signal()

    def __init__(self, settings: Sequence[SliderSetting], wide: bool) -> None:
        super().__init__()
        self.setObjectName("card")
        self.fields, self._style, self._moving = [setting.field for setting in settings], 0, -1
        self.title, self.readout = ElidedLabel(bold=True), ElidedLabel()
        self.undo = button("Reset", self.reset.emit, "Go back to the settings that it started with.")
        self.keep = button("To shelf", self.kept.emit, "Put it on the shelf with these settings.")
        self.sliders, grid = [SliderEditor(setting.field) for setting in settings], QGridLayout()
        grid.setVerticalSpacing(0)
        grid.setHorizontalSpacing(8)
        for i, (setting, slider) in enumerate(zip(settings, self.sliders, strict=True)):
            line, place = (0, 2 * i) if wide else (i, 0)
            grid.addWidget(label(setting.field.label, quiet=True), line, place)
            grid.addWidget(slider, line, place + 1)
            grid.setColumnStretch(place + 1, 1)
            slider.control.setMinimumWidth(50)
            slider.changed.connect(partial(self._moved, i, setting))
        self.summary = ElidedLabel(quiet=True) if wide else label(quiet=True, wrap=True)
        head = row(self.title, self.undo, self.keep, spacing=4)
        self.setLayout(column(head, self.summary, self.readout, grid, margin=5, spacing=1))
        if wide:
            self.title.hide()
            head.insertWidget(0, self.summary, 2)
            head.insertWidget(0, self.readout, 1)
        self.setContentsMargins(8, 0, 0, 0)
        theme.notifier().changed.connect(self._restyle)
        self._restyle()

    def set_title(self, title: str, style: int, summary: str) -> None:
        self.title.setText(title)
        self.title.setToolTip(tip(title))
        self.summary.setText(summary)
        self.keep.setAccessibleName(f"Put {title} on the shelf")
        if style != self._style:
            self._style = style
            self._restyle()

    def set_readout(self, text: str, meaning: str) -> None:
        self.readout.setText(text)
        self.readout.setToolTip(tip(meaning))

    def set_values(self, settings: Sequence[SliderSetting], adjusted: bool) -> None:
        """The slider that made the change stays where the user has it."""
        for i, (setting, slider) in enumerate(zip(settings, self.sliders, strict=True)):
            if not (adjusted and i == self._moving):
                slider.blockSignals(True)
                slider.set_value(setting.value)
                slider.blockSignals(False)
        self._moving = -1

    def _moved(self, index: int, setting: SliderSetting) -> None:
        self._moving = index
        self.moved.emit(setting, self.sliders[index].value())

    def _restyle(self) -> None:
        colours = theme.palette()
        self.setStyleSheet(
            f"#card {{ background: {colours.paper}; border-left: 5px solid {colours.colour(self._style)}; }}"
            "QPushButton { padding: 1px 6px; }"
        )
