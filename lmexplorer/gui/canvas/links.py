"""A sentence with arcs between its tokens, and the same weights as a matrix."""

from lmexplorer.figures.drawing.drawing import Drawing
from lmexplorer.figures.drawing.geometry import Rect
from lmexplorer.figures.drawing.links import draw_links
from lmexplorer.gui.canvas.base import Canvas


class LinksCanvas(Canvas):
    def draw(self, drawing: Drawing, rect: Rect) -> None:
        draw_links(drawing, self.figure, rect)
