"""Shaded text that scrolls."""

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QPainter

from lmexplorer.figures.drawing.drawing import Drawing
from lmexplorer.figures.drawing.geometry import Rect
from lmexplorer.figures.drawing.passage import PassageLayout
from lmexplorer.gui.canvas.base import Canvas
from lmexplorer.gui.canvas.paint import paint


class PassageCanvas(Canvas):
    def __init__(self) -> None:
        super().__init__()
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self._layout: PassageLayout | None = None

    def draw(self, drawing: Drawing, rect: Rect) -> None:
        self._layout = PassageLayout(drawing, self.figure, rect)
        self.setSceneRect(0, 0, self.viewport().width(), self._layout.bottom + drawing.em)

    def clear(self) -> None:
        super().clear()
        self._layout = None

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        super().drawBackground(painter, rect)
        if self._layout:
            in_sight = self.drawing.blank()
            self._layout.draw(in_sight, rect.top(), rect.bottom() + 2 * in_sight.em)
            paint(painter, in_sight.shapes)
