"""A canvas that the wheel or + and − zoom, and that a drag pans."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QPushButton

from lmexplorer.figures.drawing.geometry import Frame, Rect
from lmexplorer.figures.drawing.zoom import showing
from lmexplorer.figures.spec import Figure
from lmexplorer.gui import theme
from lmexplorer.gui.canvas.base import Canvas
from lmexplorer.gui.widgets.parts import tip

_NOTCH = 1.2
_ZOOM_KEYS = {"+": _NOTCH, "=": _NOTCH, "-": 1 / _NOTCH}


class ZoomableCanvas(Canvas):
    def __init__(self) -> None:
        super().__init__()
        self.frame = Frame(Rect(0, 0, 1, 1), (0, 0, 1, 1))
        self._given = Figure()
        self._reset = QPushButton("Reset view", self)
        self._reset.setToolTip(tip("Undo zooming and dragging (0, or a double click)"))
        self._reset.setAutoDefault(False)
        self._reset.clicked.connect(self.reset)
        self._reset.hide()

    def show_figure(self, figure: Figure) -> None:
        self._given = figure
        self._reset.hide()
        super().show_figure(figure)

    def clear(self) -> None:
        super().clear()
        self._given = Figure()

    def reset(self) -> None:
        self.show_figure(self._given)

    def adjust(self, figure: Figure) -> None:
        """Show the figure as the user has changed it."""
        self.figure = figure
        self._reset.show()
        self.redraw()

    def zoom(self, factor: float, x: float, y: float) -> None:
        left, top, right, bottom = self.frame.rect
        sides = zip((left, top, right, bottom), (x, y, x, y), strict=True)
        part = Rect(*(fixed + (side - fixed) / factor for side, fixed in sides))
        self.adjust(showing(self.figure, self.frame, part))

    def drag(self, start: QPointF, end: QPointF, first: bool) -> None:
        (left, top, right, bottom), x, y = self.frame.rect, start.x() - end.x(), start.y() - end.y()
        self.adjust(showing(self.figure, self.frame, Rect(left + x, top + y, right + x, bottom + y)))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if notches := event.angleDelta().y() / 120:
            self.zoom(_NOTCH**notches, event.position().x(), event.position().y())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        hit = self.hit(event.position())
        if hit is None or hit.key is None:
            self.reset()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text() in _ZOOM_KEYS:
            self.zoom(_ZOOM_KEYS[event.text()], *(self._focused or self.frame).rect.centre)
        elif event.key() == Qt.Key.Key_0:
            self.reset()
        else:
            super().keyPressEvent(event)

    def redraw(self) -> None:
        super().redraw()
        self._reset.adjustSize()
        self._reset.move(self.width() - self._reset.width() - theme.GAP, theme.GAP)
