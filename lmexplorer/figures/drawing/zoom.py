"""Zooming and panning make a new figure, so that an export shows what the screen does."""

from dataclasses import replace

from lmexplorer.figures.drawing.geometry import Frame, Rect
from lmexplorer.figures.drawing.heatmap import whole
from lmexplorer.figures.spec import Axis, Bars, Figure, Graph, HeatMap, Plot


def showing(figure: Figure, frame: Frame, part: Rect) -> Figure:
    """The figure with `part` of the drawing enlarged to fill the frame."""
    left, top = frame.data_at(part.left, part.top)
    right, bottom = frame.data_at(part.right, part.bottom)
    if any(not 1e-7 * max(abs(a), 1e-30) < abs(b - a) < 1e30 for a, b in ((left, right), (top, bottom))):
        return figure
    if isinstance(figure, Graph):
        return replace(figure, window=(left, top, right, bottom))
    if isinstance(figure, HeatMap):
        left, right = _within(left, right, whole(figure).width)
        top, bottom = _within(top, bottom, whole(figure).height)
        return replace(figure, window=(left, top, right, bottom))
    assert isinstance(figure, Plot)
    flat = bool(len(figure.y.categories))
    if not any(isinstance(series, Bars) for series in figure.series):
        y = _limited(figure.y, top, bottom) if flat else _limited(figure.y, bottom, top)
        return replace(figure, x=_limited(figure.x, left, right), y=y)
    # Bars keep their feet, or their lengths would mislead.
    if flat:
        return replace(figure, x=_limited(figure.x, frame.window[0], frame.window[0] + right - left))
    return replace(figure, y=_limited(figure.y, frame.window[3], frame.window[3] + top - bottom))


def _within(low: float, high: float, count: float) -> tuple[float, float]:
    length = min(max(high - low, 1), count)
    low = min(max(low, -0.5), count - 0.5 - length)
    return low, low + length


def _limited(axis: Axis, low: float, high: float) -> Axis:
    if len(axis.categories):
        return replace(axis, limits=_within(low, high, len(axis.categories)))
    if axis.log:
        return replace(axis, limits=(10**low, 10**high)) if max(abs(low), abs(high)) < 300 else axis
    return replace(axis, limits=(low, high))
