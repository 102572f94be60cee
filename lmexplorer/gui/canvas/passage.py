"""Shaded text that scrolls."""

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QPainter

from lmexplorer.figures.drawing.passage import Flow
from lmexplorer.figures.drawing.sheet import Rect, Sheet
from lmexplorer.gui.canvas.base import Canvas
from lmexplorer.gui.canvas.paint import paint


class PassageCanvas(Canvas):
    def __init__(self) -> None:
        super().__init__()
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self._flow: Flow | None = None

    def draw(self, sheet: Sheet, rect: Rect) -> None:
        self._flow = Flow(sheet, self.figure, rect)
        self.setSceneRect(0, 0, self.viewport().width(), self._flow.bottom + sheet.em)

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        super().drawBackground(painter, rect)
        if self._flow:
            in_sight = self.sheet.blank()
            self._flow.draw(in_sight, rect.top(), rect.bottom() + 2 * in_sight.em)
            paint(painter, in_sight.shapes)
