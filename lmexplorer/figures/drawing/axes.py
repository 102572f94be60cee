"""Scales, ticks, grid lines and the names along a plot's edges."""

import math
from typing import Any, NamedTuple

import numpy as np

from lmexplorer.figures.drawing.drawing import SMALL, Drawing
from lmexplorer.figures.drawing.geometry import Frame, Rect
from lmexplorer.figures.drawing.shapes import Stroke
from lmexplorer.figures.spec import Axis, at

Span = tuple[float, float]
_ROW, _SMALLEST_NAME = 1.05, 0.65  # of the type's size
_SMALLEST_LEVEL_NAME = 0.75
_SLANT = 40  # degrees, for names that do not fit upright
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class AxisTick(NamedTuple):
    place: float
    text: str


def scaled(values: Any, log: bool) -> np.ndarray:
    """Places along an axis. On a log axis, zero is infinitely far down."""
    numbers = np.asarray(values, float)
    with np.errstate(divide="ignore"):
        return np.log10(np.maximum(numbers, 0)) if log else numbers


def fixed_span(axis: Axis) -> Span | None:
    """The stretch that an axis shows, unless that is left to the data."""
    if axis.limits is not None:
        low, high = scaled(axis.limits, axis.log).tolist()
        if math.isfinite(high - low) and low != high:
            return low, high
    return (-0.5, len(axis.categories) - 0.5) if len(axis.categories) else None


def ticks(axis: Axis, span: Span, most: float) -> list[AxisTick]:
    """Round values within `span`, about `most` of them at most."""
    low, high = sorted(span)
    most = max(most, 2)
    if len(axis.categories):
        shown = range(max(0, math.ceil(low)), min(len(axis.categories), math.floor(high) + 1))
        return [
            AxisTick(index, axis.categories[index]) for index in shown[:: math.ceil(len(shown) / most) or 1]
        ]
    if not axis.log:
        return [
            AxisTick(value, _written(value, axis)) for value in _round_values(low, high, most, axis.integer)
        ]
    if high - low < 0.9:
        values = _round_values(10**low, 10**high, most, axis.integer)
    else:
        stride = math.ceil((high - low) / most)
        digits = (1, 2, 5) if high - low < 1.7 or high - low < min(most / 3, 3) else (1,)
        powers = [power for power in range(math.floor(low), math.ceil(high) + 1) if power % stride == 0]
        values = [float(f"{digit}e{power}") for power in powers for digit in digits]
    places = [(math.log10(value), value) for value in values if 0 < value < math.inf]
    powers_of_ten = high - low > 2 and (low < -4.5 or high > 7) and not axis.percent
    return [
        AxisTick(place, "10" + str(round(place)).translate(_RAISED))
        if powers_of_ten and abs(place - round(place)) < 1e-9
        else AxisTick(place, _written(value, axis))
        for place, value in places
        if low - 1e-9 <= place <= high + 1e-9 and not (axis.integer and value < 1)
    ]


def _round_values(low: float, high: float, most: float, integer: bool) -> list[float]:
    smallest = 1 if integer else 1e-300
    least = max((high - low) / most, smallest)
    unit = 10.0 ** math.floor(math.log10(least))
    step = next(unit * digit for digit in (1, 2, 5, 10) if unit * digit >= least * 0.999)
    steps = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    if len(steps) < 2 and least > smallest and most < 10:
        return _round_values(low, high, 1.5 * most, integer)  # one tick gives no scale
    return [n * step for n in steps]


def _written(value: float, axis: Axis) -> str:
    text = f"{value * 100:,.10g}%" if axis.percent else f"{value:,.10g}"
    return text.replace("e-0", "e-").replace("-", "−")


def draw_axes(drawing: Drawing, rect: Rect, x: Axis, y: Axis, spans: tuple[Span, Span], grid: bool) -> Frame:
    """Write both axes inside `rect`, and return the frame that is left for the data."""
    em, palette = drawing.em, drawing.palette
    (left, right), (low, high) = spans
    window = (left, low, right, high) if len(y.categories) else (left, high, right, low)
    left_label, foot_label = (1.7 * em if axis.label else 0 for axis in (y, x))

    def rows(height: float) -> list[AxisTick]:
        return ticks(y, spans[1], height / em / (_ROW * size if len(y.categories) else 3.2))

    size = SMALL
    if len(y.categories):
        # Names shrink a little before any is left out.
        foot = _foot(drawing, x, spans[0], 0.6 * rect.width, 0.25 * rect.height).depth
        fitting = (rect.height - foot_label - foot - 2.4 * em) / (_ROW * em * max(abs(high - low), 1))
        size = min(fitting, 1) if fitting >= _SMALLEST_NAME else 1
    names = min(drawing.widest((tick.text for tick in rows(rect.height)), size), 0.35 * rect.width)
    inner = rect.inset(left_label + names + 0.6 * em, 0.5 * em, 1.2 * em, foot_label + 1.7 * em)
    columns, foot_size, turn, depth = _foot(drawing, x, spans[0], inner.width, 0.25 * rect.height)
    if turn:  # the first name may reach out past the left edge
        reach = drawing.width(columns[0].text, foot_size) * math.cos(math.radians(turn))
        reach -= inner.width / len(columns) / 2
        inner = inner.inset(max(0, rect.left + reach - inner.left), 0, 0, depth)
    frame = Frame(inner, window)

    spots, shown = [], rows(inner.height)
    for tick in shown:
        _, level = frame.place(0, tick.place)
        if grid and not len(y.categories):
            drawing.add(Stroke([(inner.left, level), (inner.right, level)], palette.grid, drawing.hair))
        colour = palette.ink if len(y.categories) else palette.muted
        text, end = drawing.elide(tick.text, names + 0.4 * em, size), inner.left - 0.5 * em
        drawing.write(end, level, text, colour, size=size, anchor=1)
        spots.append((end - names - 0.2 * em, level - 0.7 * em, end + 0.3 * em, level + 0.7 * em))
    _offer(drawing, y, shown, spots)

    spots = []
    for tick in columns:
        across, _ = frame.place(tick.place, 0)
        if grid and not len(x.categories):
            drawing.add(Stroke([(across, inner.top), (across, inner.bottom)], palette.grid, drawing.hair))
        colour = palette.ink if len(x.categories) else palette.muted
        if turn:
            drawing.write(
                across, inner.bottom + 0.6 * em, tick.text, colour, size=foot_size, anchor=1, angle=turn
            )
        elif across + drawing.width(tick.text, foot_size) / 2 < rect.right + 0.6 * em:
            drawing.write(across, inner.bottom + em, tick.text, colour, size=foot_size, anchor=0.5)
        half = inner.width / len(columns) / 2
        spots.append((across - half, inner.bottom + 1, across + half, inner.bottom + 1.7 * em + depth))
    _offer(drawing, x, columns, spots)

    if grid:
        corner = (inner.left, inner.top) if len(y.categories) else (inner.right, inner.bottom)
        drawing.add(Stroke([(inner.left, inner.bottom), corner], palette.faint, drawing.hair))
    middle, level = inner.centre
    y_length = min(drawing.width(y.label) + 1, rect.height)
    for axis, spot, length, angle in (
        (x, (middle, rect.bottom - 0.7 * em), rect.width, 0),
        (y, (rect.left + 0.6 * em, max(level, rect.top + y_length / 2)), y_length, 90),
    ):
        drawing.write(*spot, drawing.elide(axis.label, length), palette.muted, anchor=0.5, angle=angle)
    return frame


class _Foot(NamedTuple):
    """How the names along the foot of a plot are set."""

    ticks: list[AxisTick]
    size: float
    angle: float = 0
    depth: float = 0
    """The further height that they need if they are turned."""


def _foot(drawing: Drawing, axis: Axis, span: Span, width: float, most_depth: float) -> _Foot:
    """Names are set level, then slanted, then on end and smaller, before any is left out."""
    if not len(axis.categories):
        found = ticks(axis, span, width / drawing.em / 5)
        needed = drawing.widest((tick.text for tick in found), SMALL) + 1.5 * drawing.em
        return _Foot(found if needed * len(found) < width else ticks(axis, span, width / needed - 1), SMALL)
    found = ticks(axis, span, width / drawing.em / (_ROW * _SMALLEST_NAME))
    pitch = width / max(len(found), 1) / drawing.em
    widest = drawing.widest(tick.text for tick in found) / drawing.em
    for size in (1, SMALL, _SMALLEST_LEVEL_NAME):
        if not found or size * (widest + 0.4) < pitch:
            return _Foot(found, size)
    size, angle = (SMALL, _SLANT) if pitch >= 1.3 else (min(SMALL, pitch / _ROW), 90)
    sine = math.sin(math.radians(angle))
    longest = min(drawing.widest((tick.text for tick in found), size), most_depth / sine)
    found = [tick._replace(text=drawing.elide(tick.text, longest, size)) for tick in found]
    return _Foot(found, size, angle, max(longest * sine - 0.4 * drawing.em, 1))


def _offer(drawing: Drawing, axis: Axis, shown: list[AxisTick], spots: list[Any]) -> None:
    if len(axis.categories):
        index = [int(tick.place) for tick in shown]
        drawing.target(spots, lambda i: at(axis.keys, index[i]), lambda i: axis.categories[index[i]])
