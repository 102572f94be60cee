"""A Markov chain whose states can be dragged."""

from dataclasses import replace

from PySide6.QtCore import QPointF, Signal
from PySide6.QtGui import QMouseEvent

from lmexplorer.figures.drawing.drawing import Drawing
from lmexplorer.figures.drawing.geometry import Rect
from lmexplorer.figures.drawing.graph import GraphLayout, draw_graph
from lmexplorer.figures.spec import Figure, Graph
from lmexplorer.gui.canvas.zoomable import ZoomableCanvas

_LEAST_COLUMN, _LEAST_ROW = 7.5, 2.0  # ems


class GraphCanvas(ZoomableCanvas):
    moved = Signal(object)
    """The graph, once a node has been dragged."""

    def __init__(self) -> None:
        super().__init__()
        self._pills: list[Rect] = []
        self._placed: GraphLayout | None = None
        self._drawn_in: object = None
        self._held: int | None = None
        self._dragging = False

    def show_figure(self, figure: Figure) -> None:
        self._held = self._placed = None
        super().show_figure(figure)

    def clear(self) -> None:
        super().clear()
        self._placed = None

    def follow(self, graph: Graph) -> None:
        """Show a later version of the graph in the same view. Its columns and rows are a unit apart.

        New nodes outside it widen the view, and once that would crowd them, pan it.
        """
        known, (left, top, right, bottom) = {node.key for node in self.figure.nodes}, self.frame.window
        new, rect, em = (
            [node for node in graph.nodes if node.key not in known],
            self.frame.rect,
            self.drawing.em,
        )
        left, right = _reaching(left, right, [node.x for node in new], rect.width / (_LEAST_COLUMN * em))
        top, bottom = _reaching(top, bottom, [node.y for node in new], rect.height / (_LEAST_ROW * em))
        self._given, self.figure = graph, replace(graph, window=(left, top, right, bottom))
        self._reset.setVisible(not all(Rect(left, top, right, bottom).holds(n.x, n.y) for n in graph.nodes))
        self.redraw()

    def draw(self, drawing: Drawing, rect: Rect) -> None:
        window, kept = self.figure.window or self.frame.window, None
        if self._placed and (self._dragging or (rect, drawing.em, window) == self._drawn_in):
            kept = self._placed._replace(frame=self.frame._replace(window=window))
        self._placed = draw_graph(drawing, self.figure, rect, kept, self._dragging and kept is not None)
        self.frame, _, self._pills = self._placed
        self._drawn_in = rect, drawing.em, self.frame.window

    def drag(self, start: QPointF, end: QPointF, first: bool) -> None:
        self._dragging = True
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
        held, self._held, self._dragging = self._held, None, False
        super().mouseReleaseEvent(event)
        if held is not None:
            self.moved.emit(self.figure)


def _reaching(low: float, high: float, values: list[float], longest: float) -> tuple[float, float]:
    """The range stretched to take in some values, and then cut to length at its other end."""
    start, end = min([low, *values]), max([high, *values])
    length = min(end - start, max(round(longest), high - low))
    return (start, start + length) if start < low else (end - length, end)
