"""Plots and heat maps. pyqtgraph draws the data, between the drawing's axes and its labels."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsPathItem

from lmexplorer.figures.drawing.drawing import Drawing
from lmexplorer.figures.drawing.geometry import Rect
from lmexplorer.figures.drawing.heatmap import draw_heat_map
from lmexplorer.figures.drawing.layers import OUTLINES, Band, Blocks, Curve, Dots, Layer
from lmexplorer.figures.drawing.plot import draw_plot
from lmexplorer.figures.drawing.shapes import DataLayers
from lmexplorer.figures.spec import HeatMap
from lmexplorer.gui.canvas.paint import pen, qt_rect
from lmexplorer.gui.canvas.zoomable import ZoomableCanvas

_CROP = 1.4  # pyqtgraph crops a marker to its size, and our corners reach further


class PlotCanvas(ZoomableCanvas):
    def __init__(self) -> None:
        super().__init__()
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._box = pg.ViewBox(enableMouse=False, enableMenu=False, defaultPadding=0)
        self._box.disableAutoRange()
        self.scene().addItem(self._box)
        self._items: list[Any] = []
        self.on_drag: Callable[[Any, float], object] | None = None
        """If set, a drag does not pan: this gets the key that was grabbed, and the pointer's height."""
        self._held: Any = None

    def drag(self, start: QPointF, end: QPointF, first: bool) -> None:
        if self.on_drag is None:
            super().drag(start, end, first)
            return
        if first:
            self._held = (hit := self.hit(start)) and hit.key
        if self._held is not None:
            self.on_drag(self._held, self.frame.data_at(end.x(), end.y())[1])

    def draw(self, drawing: Drawing, rect: Rect) -> None:
        figure = self.figure
        if isinstance(figure, HeatMap):
            self.frame = draw_heat_map(drawing, figure, rect)
        else:
            self.frame = draw_plot(drawing, figure, rect)
        for item in self._items:
            self._box.removeItem(item)
        left, top, right, bottom = self.frame.window
        self._box.setGeometry(qt_rect(self.frame.rect).adjusted(0, 0, -0.5, -0.5))
        self._box.invertX(left > right)
        self._box.invertY(top < bottom)
        self._box.setRange(xRange=(left, right), yRange=(top, bottom), padding=0)
        self._box.updateMatrix()
        layers = [
            layer for shape in drawing.shapes if isinstance(shape, DataLayers) for layer in shape.layers
        ]
        self._items = [_item(layer, self.devicePixelRatioF()) for layer in layers]
        for item in self._items:
            self._box.addItem(item, ignoreBounds=True)


def _item(layer: Layer, ratio: float) -> Any:
    def line(colour: str | None, width: float, dash: tuple[float, ...] = ()) -> QPen:
        result = QPen(pen(colour, width * ratio, dash))  # a cosmetic pen counts the screen's own pixels
        result.setCosmetic(True)
        return result

    if isinstance(layer, Blocks):
        x0, y0, x1, y1 = layer.corners.T
        return pg.BarGraphItem(
            x0=x0, y0=y0, x1=x1, y1=y1, brush=layer.fill, pen=line(layer.edge, layer.width)
        )
    if isinstance(layer, Curve):
        curve = pg.PlotCurveItem(
            layer.x,
            layer.y,
            pen=line(layer.colour, layer.width, layer.dash),
            connect="finite",
            antialias=True,
        )
        curve.setSegmentedLineMode("off")
        return curve
    if isinstance(layer, Dots):
        look = {"symbol": _symbol(layer.marker), "size": layer.size * _CROP, "brush": _translucent(layer)}
        return pg.ScatterPlotItem(x=layer.x, y=layer.y, pen=None, antialias=True, **look)
    if isinstance(layer, Band):
        outline = np.r_[layer.x, layer.x[::-1]], np.r_[layer.low, layer.high[::-1]]
        band = QGraphicsPathItem(pg.arrayToQPath(*outline))
        band.setPen(line(None, 0))
        band.setBrush(_translucent(layer))
        return band
    rows, columns, _ = layer.colours.shape
    rect = QRectF(-0.5, -0.5, columns, rows)
    return pg.ImageItem(layer.colours, axisOrder="row-major", autoLevels=False, rect=rect)


def _translucent(layer: Band | Dots) -> QColor:
    colour = QColor(layer.colour)
    colour.setAlphaF(layer.opacity)
    return colour


@cache
def _symbol(marker: str) -> QPainterPath:
    path: QPainterPath = pg.arrayToQPath(*(OUTLINES[marker] / _CROP).T)
    path.closeSubpath()
    return path
