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
        left, top, right, bottom = self.frame.window
        self._box.setGeometry(qt_rect(self.frame.rect).adjusted(0, 0, -0.5, -0.5))
        self._box.invertX(left > right)
        self._box.invertY(top < bottom)
        self._box.setRange(xRange=(left, right), yRange=(top, bottom), padding=0)
        self._box.updateMatrix()
        layers = [
            layer for shape in drawing.shapes if isinstance(shape, DataLayers) for layer in shape.layers
        ]
        self._show_layers(layers)

    def _show_layers(self, layers: list[Layer]) -> None:
        ratio, bars = self.devicePixelRatioF(), [layer for layer in layers if isinstance(layer, Blocks)]
        has_bars = [isinstance(item, pg.BarGraphItem) for item in self._items]
        if has_bars == [True] * len(bars) and len(bars) == len(layers):
            # A slider redraws its bars at every step, and changing an item is quicker than replacing it.
            for item, layer in zip(self._items, bars, strict=True):
                item.setOpts(**_bar_options(layer, ratio))
            return
        for item in self._items:
            self._box.removeItem(item)
        self._items = [_item(layer, ratio) for layer in layers]
        for item in self._items:
            self._box.addItem(item, ignoreBounds=True)


def _line(colour: str | None, width: float, ratio: float, dash: tuple[float, ...] = ()) -> QPen:
    result = QPen(pen(colour, width * ratio, dash))  # a cosmetic pen counts the screen's own pixels
    result.setCosmetic(True)
    return result


def _bar_options(layer: Blocks, ratio: float) -> dict[str, Any]:
    corners = dict(zip(("x0", "y0", "x1", "y1"), layer.corners.T, strict=True))
    return corners | {"brush": layer.fill, "pen": _line(layer.edge, layer.width, ratio)}


def _item(layer: Layer, ratio: float) -> Any:
    if isinstance(layer, Blocks):
        return pg.BarGraphItem(**_bar_options(layer, ratio))
    if isinstance(layer, Curve):
        curve = pg.PlotCurveItem(
            layer.x,
            layer.y,
            pen=_line(layer.colour, layer.width, ratio, layer.dash),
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
        band.setPen(_line(None, 0, ratio))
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
