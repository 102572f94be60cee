"""A drop-down list whose long names never widen the window."""

from PySide6.QtWidgets import QComboBox

from lmexplorer.gui.widgets.parts import tip

NARROW = 3
"""Characters, at the least."""


def narrow_picker(name: str, tooltip: str) -> QComboBox:
    picker = QComboBox(accessibleName=name, toolTip=tip(tooltip), minimumContentsLength=NARROW)
    picker.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return picker
