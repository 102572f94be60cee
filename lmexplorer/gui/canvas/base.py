"""What every drawn figure shares: painting, tooltips, clicks and the keyboard."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QApplication, QGraphicsView, QToolTip

from lmexplorer.figures.drawing.drawing import Drawing
from lmexplorer.figures.drawing.geometry import Rect
from lmexplorer.figures.drawing.heading import draw_heading
from lmexplorer.figures.drawing.shapes import Box, DataLayers
from lmexplorer.figures.drawing.targets import Hit, hit_at, hit_towards, number_at
from lmexplorer.figures.spec import Figure
from lmexplorer.gui import theme
from lmexplorer.gui.canvas.paint import new_drawing, paint, qt_rect
from lmexplorer.gui.widgets.parts import tip

_STEPS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)


class Canvas(pg.GraphicsView):
    """Paints what a subclass lays out in `draw`. The scene's units are pixels."""

    clicked = Signal(object)

    def __init__(self) -> None:
        super().__init__(background=None)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        self.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.setSceneRect(0, 0, 1, 1)  # a scene that followed its items would scroll
        self.setMouseTracking(True)
        self.setAcceptDrops(False)  # so that dropped files reach the window
        self.figure: Any = Figure()
        self.drawing = new_drawing()
        self._hovered: Hit | None = None
        self._focused: Hit | None = None
        self._pressed: QPointF | None = None
        self._dragged = False
        self._drawn_size = QSize()
        theme.notifier().changed.connect(self.redraw)

    def show_figure(self, figure: Figure) -> None:
        self.figure = figure
        self.setAccessibleName(figure.title or "Figure")
        self.setAccessibleDescription(figure.caption)
        self.redraw()

    def clear(self) -> None:
        self.figure, self.drawing = Figure(), new_drawing()
        self._hovered = self._focused = None

    def redraw(self) -> None:
        if type(self.figure) is Figure:
            return
        self.drawing, page = new_drawing(), Rect(0, 0, self.viewport().width(), self.viewport().height())
        margin, self._drawn_size = self.drawing.em, self.viewport().size()
        rect = page.inset(margin, 0.7 * margin, margin, 0.7 * margin)
        self.draw(self.drawing, draw_heading(self.drawing, self.figure, rect))
        self._hovered = None
        self._focused = self._focused and hit_towards(self.drawing.targets, self._focused.rect, (0, 0))
        self.viewport().update()

    def draw(self, drawing: Drawing, rect: Rect) -> None:
        raise NotImplementedError

    def drag(self, start: QPointF, end: QPointF, first: bool) -> None:
        """The pointer has moved with its button down."""

    def hit(self, position: QPointF) -> Hit | None:
        point = self.mapToScene(position.toPoint())
        return hit_at(self.drawing.targets, point.x(), point.y())

    def number_hit(self, position: QPointF | None) -> Hit | None:
        """The number at a position; or without one, what the arrow keys have reached."""
        if position is None:
            return self._focused
        point = self.mapToScene(position.toPoint())
        return number_at(self.drawing.targets, point.x(), point.y(), self.drawing.em)

    def _data_index(self) -> int:
        return next(
            (index for index, shape in enumerate(self.drawing.shapes) if isinstance(shape, DataLayers)), 0
        )

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        painter.fillRect(rect, QColor(self.drawing.palette.paper))
        paint(painter, self.drawing.shapes[: self._data_index()])

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        paint(painter, self.drawing.shapes[self._data_index() :])
        palette = self.drawing.palette
        for hit, colour, width in ((self._hovered, palette.muted, 1), (self._focused, palette.ink, 2)):
            if hit:
                paint(painter, [Box(hit.rect.grown(1.5), None, colour, width, 4)])

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        if event:  # pyqtgraph passes None while it sets itself up, and would rescale the scene
            QGraphicsView.resizeEvent(self, event)
            if self.viewport().size() != self._drawn_size:
                self.redraw()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            hit = self.hit(QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), tip(hit.tip if hit else ""), self)
            return True
        if event.type() == QEvent.Type.Leave:
            self._hover(None)
        return super().viewportEvent(event)

    def _hover(self, hit: Hit | None) -> None:
        hit = hit if hit and hit.key is not None else None
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if hit else Qt.CursorShape.ArrowCursor)
        if (hit and hit.rect) != (self._hovered and self._hovered.rect):
            self._hovered = hit
            self.viewport().update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed, self._dragged, self._focused = event.position(), False, None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The first click may have changed the figure, so the second must not land on another thing."""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        here = event.position()
        if self._pressed is None:
            self._hover(self.hit(here))
        elif self._dragged or (here - self._pressed).manhattanLength() >= QApplication.startDragDistance():
            self.drag(self._pressed, here, not self._dragged)
            self._pressed, self._dragged = here, True

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, self._pressed = self._pressed, None
        if pressed is not None and not self._dragged and (hit := self.hit(pressed)) and hit.key is not None:
            self.clicked.emit(hit.key)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _STEPS:
            start, step = (
                (self._focused.rect, _STEPS[event.key()]) if self._focused else (Rect(0, 0, 0, 0), (0, 0))
            )
            if hit := hit_towards(self.drawing.targets, start, step):
                self._focused = hit
                self.ensureVisible(qt_rect(hit.rect), 0, 20)
                self.setAccessibleDescription(hit.tip)
                self.viewport().update()
                return
        if event.key() in ENTER and self._focused:
            self.clicked.emit(self._focused.key)
        else:
            QGraphicsView.keyPressEvent(self, event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._focused = None
        self.viewport().update()
        super().focusOutEvent(event)
