"""A widget for each type of declared setting."""

import math
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QGridLayout,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QSpinBox,
    QWidget,
)

from lmexplorer.core.settings import AUTO, Field
from lmexplorer.gui.widgets.parts import label, tip


class SettingEditor(QWidget):
    """Edits one field. `control` is the widget that takes the focus."""

    changed = Signal()
    control: Any

    def __init__(self, field: Field) -> None:
        super().__init__()
        self.field = field
        self.grid = QGridLayout(self)
        self.grid.setContentsMargins(0, 0, 0, 0)
        self.build()
        self.grid.addWidget(self.control, 0, 0)
        self.setFocusProxy(self.control)
        self.control.setAccessibleName(field.label)
        self.setToolTip(tip(field.help))

    def build(self) -> None:
        raise NotImplementedError

    def value(self) -> Any:
        """As entered; `Field.parse` checks it."""
        raise NotImplementedError

    def set_value(self, value: Any) -> None:
        raise NotImplementedError


class CheckBoxEditor(SettingEditor):
    def build(self) -> None:
        self.control = QCheckBox(self.field.label)
        self.control.toggled.connect(self.changed)

    def value(self) -> bool:
        return bool(self.control.isChecked())

    def set_value(self, value: bool) -> None:
        self.control.setChecked(value)


class CheckBoxesEditor(SettingEditor):
    def build(self) -> None:
        self.boxes = {choice: QCheckBox(choice) for choice in self.field.choices}
        self.control = next(iter(self.boxes.values()))
        for i, box in enumerate(self.boxes.values()):
            box.toggled.connect(self.changed)
            if i:
                self.grid.addWidget(box, *divmod(i, 2))

    def value(self) -> list[str]:
        return [choice for choice, box in self.boxes.items() if box.isChecked()]

    def set_value(self, value: tuple[str, ...]) -> None:
        for choice, box in self.boxes.items():
            box.setChecked(choice in value)


class ChoiceEditor(SettingEditor):
    def build(self) -> None:
        self.control = QComboBox()
        if self.field.optional:
            self.control.addItem(AUTO)
        self.control.addItems(list(self.field.choices))
        self.control.currentIndexChanged.connect(self.changed)

    def value(self) -> str:
        return str(self.control.currentText())

    def set_value(self, value: str | None) -> None:
        self.control.setCurrentText(self.field.show(value))


class IntegerEditor(SettingEditor):
    _LARGEST = 2**31 - 1

    def build(self) -> None:
        low, high = self.field.low or 0, min(self.field.high or self._LARGEST, self._LARGEST)
        self.control = QSpinBox(minimum=int(low), maximum=int(high))
        if self.field.optional:
            # One step below the range stands for “auto”.
            self.control.setMinimum(int(low) - 1)
            self.control.setSpecialValueText(AUTO)
        self.control.valueChanged.connect(self.changed)

    def value(self) -> int | None:
        is_auto = self.field.optional and self.control.value() == self.control.minimum()
        return None if is_auto else int(self.control.value())

    def set_value(self, value: int | None) -> None:
        self.control.setValue(self.control.minimum() if value is None else value)


class LineEditor(SettingEditor):
    def build(self) -> None:
        self.control = QLineEdit(placeholderText=AUTO if self.field.optional else "", maxLength=1_000_000)
        self.control.textChanged.connect(self.changed)

    def value(self) -> str:
        return str(self.control.text())

    def set_value(self, value: Any) -> None:
        self.control.setText("" if value is None else self.field.show(value))


class MultilineEditor(SettingEditor):
    def build(self) -> None:
        self.control = QPlainTextEdit(tabChangesFocus=True)
        self.control.setFixedHeight(self.control.fontMetrics().lineSpacing() * 4 + 12)
        self.control.textChanged.connect(self.changed)

    def value(self) -> str:
        return str(self.control.toPlainText())

    def set_value(self, value: str) -> None:
        self.control.setPlainText(value)


class SliderEditor(SettingEditor):
    """For a number with both bounds, where dragging it should move a picture."""

    _STEPS = 200

    def build(self) -> None:
        field = self.field
        assert field.low is not None and field.high is not None
        self._scale = math.log if field.log else float
        low = field.low
        if field.log and low == 0:
            # A logarithmic slider cannot reach zero, so it stops six powers of ten below its top.
            low = field.high * 1e-6
        self._low = self._scale(low)
        self._span = self._scale(field.high) - self._low
        self._value: Any = field.default
        steps = int(self._span) if field.type is int and not field.log else self._STEPS
        self.control = QSlider(Qt.Orientation.Horizontal)
        self.control.setMaximum(steps)
        self.control.setPageStep(max(steps // 10, 1))
        self.control.setMinimumWidth(110)
        self.control.valueChanged.connect(self._moved)
        self._readout = label("")
        self._readout.setMinimumWidth(self.fontMetrics().horizontalAdvance("0.00000"))
        self.grid.addWidget(self._readout, 0, 1)

    def _moved(self, position: int) -> None:
        scaled = self._low + self._span * position / self.control.maximum()
        number = math.exp(scaled) if self.field.log else scaled
        self._show(round(number) if self.field.type is int else float(f"{number:.3g}"))
        self.changed.emit()

    def _show(self, value: float | None) -> None:
        self._value = value
        self._readout.setText(f"{value:.3g}" if isinstance(value, float) else self.field.show(value))

    def value(self) -> Any:
        return self._value

    def set_value(self, value: float | None) -> None:
        if value:
            self.control.blockSignals(True)
            self.control.setValue(
                round((self._scale(value) - self._low) / self._span * self.control.maximum())
            )
            self.control.blockSignals(False)
        elif value == 0:
            self.control.setSliderPosition(0)
        self._show(value)


def editor_for(field: Field, sliders: bool = False) -> SettingEditor:
    if field.choices:
        return CheckBoxesEditor(field) if field.many else ChoiceEditor(field)
    if field.type is bool:
        return CheckBoxEditor(field)
    if field.type is int and not field.many:
        fits_a_spin_box = field.high is None or field.high < 2**31
        return IntegerEditor(field) if fits_a_spin_box else LineEditor(field)
    if sliders and field.numeric and field.low is not None and field.high is not None:
        return SliderEditor(field)
    return MultilineEditor(field) if field.multiline else LineEditor(field)
