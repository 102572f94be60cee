"""Two widgets that share a row where there is room, to leave the figure more height."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QLayout, QSizePolicy, QWidget

_GAP_BESIDE, _GAP_ABOVE = 28, 4


class FoldingRow(QWidget):
    """`second` takes the width that `first` leaves, or goes above it if that is under `letters` letters."""

    def __init__(self, first: QWidget, second: QWidget, letters: int) -> None:
        super().__init__()
        self._first, self._second, self._letters = first, second, letters
        self._box = QBoxLayout(QBoxLayout.Direction.LeftToRight, self)
        self._box.setContentsMargins(0, 0, 0, 0)
        self._box.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self._box.addWidget(first)
        self._box.addWidget(second, 1)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def minimumSizeHint(self) -> QSize:
        """That of the folded row, or the window could never get narrow enough to fold it."""
        width = max(each.minimumSizeHint().width() for each in (self._first, self._second))
        return QSize(width, self.sizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        needed = self._first.sizeHint().width() + self._letters * self.fontMetrics().averageCharWidth()
        directions = QBoxLayout.Direction
        is_wide = self.width() >= needed
        self._box.setDirection(directions.LeftToRight if is_wide else directions.BottomToTop)
        self._box.setSpacing(_GAP_BESIDE if is_wide else _GAP_ABOVE)
