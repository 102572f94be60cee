"""A Markov chain whose states can be dragged."""

from dataclasses import replace

from PySide6.QtCore import QPointF
from PySide6.QtGui import QMouseEvent

from lmexplorer.figures.drawing.graph import draw_graph
from lmexplorer.figures.drawing.sheet import Rect, Sheet
from lmexplorer.figures.spec import Figure
from lmexplorer.gui.canvas.zoomable import Zoomable


class GraphCanvas(Zoomable):
    def __init__(self) -> None:
        super().__init__()
        self._pills: list[Rect] = []
        self._scale = 1.0
        self._held: int | None = None

    def show_figure(self, figure: Figure) -> None:
        self._held = None
        super().show_figure(figure)

    def draw(self, sheet: Sheet, rect: Rect) -> None:
        scale = None if self._held is None else self._scale
        self.frame, self._scale, self._pills = draw_graph(sheet, self.figure, rect, scale)

    def drag(self, start: QPointF, end: QPointF, first: bool) -> None:
        if first:
            under = [index for index, pill in enumerate(self._pills) if pill.holds(start.x(), start.y())]
            self._held = under[-1] if under else None
        if self._held is None:
            super().drag(start, end, first)
            return
        centre = QPointF(*self._pills[self._held].centre) + end - start
        x, y = self.frame.data_at(centre.x(), centre.y())
        nodes = list(self.figure.nodes)
        nodes[self._held] = replace(nodes[self._held], x=x, y=y)
        self.adjust(replace(self.figure, nodes=tuple(nodes), window=self.frame.window))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._held = None
        super().mouseReleaseEvent(event)
