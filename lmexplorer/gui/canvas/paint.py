"""Paints a drawing's shapes with Qt."""

from collections.abc import Iterable
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QFontMetricsF, QPainter, QPainterPath, QPen, QPolygonF
from PySide6.QtWidgets import QApplication

from lmexplorer.figures.drawing.drawing import Drawing
from lmexplorer.figures.drawing.geometry import Rect
from lmexplorer.figures.drawing.shapes import BASELINE, Box, Clip, Polygon, Shape, Stroke, TextShape
from lmexplorer.gui import theme

_MEASURED_AT = 100


def new_drawing() -> Drawing:
    return Drawing(theme.palette(), QFontInfo(QApplication.font()).pixelSize(), _measure)


def qt_rect(rect: Rect) -> QRectF:
    return QRectF(rect.left, rect.top, rect.width, rect.height)


@lru_cache(512)
def pen(colour: str | None, width: float, dash: tuple[float, ...] = ()) -> QPen:
    if colour is None:
        return QPen(Qt.PenStyle.NoPen)
    result = QPen(QColor(colour), width, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.RoundJoin)
    if dash:
        result.setDashPattern(dash)
    return result


@lru_cache(256)
def _font(size: float, bold: bool) -> QFont:
    font = QApplication.font()
    font.setPointSizeF(size * 72 / QApplication.primaryScreen().logicalDotsPerInch())
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    # Unhinted text is as wide as its size says, so each text is measured only once.
    font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    return font


@lru_cache(50_000)
def _advance(text: str, size: float, bold: bool) -> float:
    return QFontMetricsF(_font(size, bold)).horizontalAdvance(text)


def _measure(text: str, bold: bool) -> float:
    return _advance(text, _MEASURED_AT, bold) / _MEASURED_AT


def paint(painter: QPainter, shapes: Iterable[Shape]) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for shape in shapes:
        if isinstance(shape, TextShape):
            _write(painter, shape)
        elif isinstance(shape, Stroke):
            painter.strokePath(_path(shape), pen(shape.colour, shape.width, shape.dash))
        elif isinstance(shape, Box):
            painter.setPen(pen(shape.edge, shape.width))
            painter.setBrush(QColor(shape.fill) if shape.fill else Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(qt_rect(shape.rect), shape.radius, shape.radius)
        elif isinstance(shape, Polygon):
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(shape.fill))
            painter.drawPolygon(QPolygonF([QPointF(x, y) for x, y in shape.points]))
        elif isinstance(shape, Clip) and shape.rect:
            painter.setClipRect(qt_rect(shape.rect).toRect())
        elif isinstance(shape, Clip):
            painter.setClipping(False)
    painter.restore()


def _path(stroke: Stroke) -> QPainterPath:
    points = stroke.points
    if not stroke.curved and stroke.width <= 1.1:  # hairlines are sharp in the middle of a pixel
        points = [(x // 1 + 0.5, y // 1 + 0.5) for x, y in points]
    path = QPainterPath(QPointF(*points[0]))
    if stroke.curved:
        path.cubicTo(*points[1], *points[2], *points[3])
    else:
        path.lineTo(*points[1])
    return path


def _write(painter: QPainter, text: TextShape) -> None:
    size = max(round(text.size), 1)
    painter.setFont(_font(size, text.bold))
    painter.setPen(pen(text.colour, 1))
    x, y = -text.anchor * _advance(text.text, size, text.bold) if text.anchor else 0, BASELINE * size
    if not text.angle:
        painter.drawText(QPointF(text.x + x, text.y + y), text.text)
        return
    painter.save()
    painter.translate(text.x, text.y)
    painter.rotate(-text.angle)
    painter.drawText(QPointF(x, y), text.text)
    painter.restore()
