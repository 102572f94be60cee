"""A drop-down list whose long names never widen the window."""

from PySide6.QtWidgets import QComboBox

from lmexplorer.gui.widgets.parts import named

NARROW = 3
"""Characters, at the least."""


def narrow_picker(name: str, tooltip: str) -> QComboBox:
    picker = named(QComboBox(minimumContentsLength=NARROW), name, tooltip)
    picker.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return picker
