"""One stacked bar with its key, small enough for a side panel."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from lmexplorer.core import formats
from lmexplorer.gui import theme


class ShareBar(QWidget):
    def __init__(self) -> None:
        super().__init__(accessibleName="Shares")
        self._shares: list[tuple[str, float]] = []
        self._style = 0

    def set_shares(self, shares: Sequence[tuple[str, float]], style: int) -> None:
        total = sum(value for _, value in shares)
        self._shares = [(name, value / total) for name, value in shares] if total > 0 else []
        self._style = style
        self.setAccessibleDescription(", ".join(f"{n} {formats.percent(share)}" for n, share in self._shares))
        self.setFixedHeight(self.fontMetrics().height() * (len(self._shares) + 1) + 6)
        self.setVisible(len(self._shares) > 1)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, colours, metrics = QPainter(self), theme.palette(), self.fontMetrics()
        line, left = metrics.height(), 0.0
        for i, (name, share) in enumerate(self._shares):
            fill = QColor(
                colours.tint(colours.colour(self._style), 1 - 0.82 * i / max(len(self._shares) - 1, 1))
            )
            width = share * self.width()
            painter.fillRect(QRectF(left, 0, max(width - 1, 0), line), fill)
            left += width
            key = QRectF(line, line * (i + 1) + 6, self.width() - line, line)
            painter.fillRect(QRectF(0, key.top() + line * 0.2, line * 0.6, line * 0.6), fill)
            room = int(key.width()) - metrics.horizontalAdvance("100.0% ")
            painter.drawText(key, metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, room))
            painter.drawText(key, Qt.AlignmentFlag.AlignRight, formats.percent(share))
