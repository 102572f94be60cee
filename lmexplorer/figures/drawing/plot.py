"""Lays out a plot: its ranges, lines and points, and the labels that must keep clear of each other."""

import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from lmexplorer.figures.drawing.axes import Span, draw_axes, fixed_span, scaled
from lmexplorer.figures.drawing.bars import BarChart
from lmexplorer.figures.drawing.drawing import SMALL, Drawing
from lmexplorer.figures.drawing.free_space import FreeSpace
from lmexplorer.figures.drawing.geometry import Frame, Rect
from lmexplorer.figures.drawing.heading import draw_legend, has_markers, line_dash
from lmexplorer.figures.drawing.layers import Band, Curve, Dots, Layer
from lmexplorer.figures.drawing.shapes import Box, DataLayers, Stroke
from lmexplorer.figures.palette import dash, marker
from lmexplorer.figures.spec import Axis, Bars, Line, Mark, Plot, Points, Rule, at, shown

_MOST_LABELS = 400
_MOST_DOTS_KEPT_CLEAR = 300
_MOST_LABELS_KEPT_CLEAR = 150
_CROWD = 2000  # points, beyond which those that hide each other are not drawn


class PlacedSeries(NamedTuple):
    """A line or points, with their places along the axes."""

    series: Line | Points
    x: np.ndarray
    y: np.ndarray
    band: np.ndarray  # (2, n), or empty


def draw_plot(drawing: Drawing, plot: Plot, rect: Rect) -> Frame:
    rect = draw_legend(drawing, plot, rect)
    bars = BarChart(plot)
    traces = [
        PlacedSeries(s, scaled(s.x, plot.x.log), scaled(s.y, plot.y.log), scaled(_band(s), plot.y.log))
        for s in plot.series
        if not isinstance(s, Bars) and len(s.x)
    ]
    frame = draw_axes(drawing, rect, plot.x, plot.y, _spans(drawing, plot, rect, bars, traces), grid=True)
    layers = bars.layers(drawing, frame) + [layer for t in traces for layer in _layers(drawing, frame, t)]
    drawing.add(DataLayers(frame, layers))

    space = FreeSpace(frame.rect, drawing.em)
    bars.annotate(drawing, space)
    for trace in traces:
        _annotate(drawing, plot, frame, space, trace)
    # Lines go first, so that no label is struck through; then the marks have first choice of what is left.
    ruled = [(rule, _draw_rule(drawing, plot, frame, space, rule)) for rule in plot.rules]
    dots = _note_points(drawing, frame, space, traces)
    rings = [(mark, _draw_ring(drawing, plot, frame, space, mark)) for mark in plot.marks]
    for mark, ring in rings:
        colour = drawing.palette.colour(mark.style)
        for gap in (0.9, 1.6, 2.6):
            if ring and _label(drawing, space, *ring.centre, mark.label, colour, gap * drawing.em, dots):
                break
    for rule, spots in ruled:
        colour = drawing.palette.colour(rule.style)
        for x, y in spots:
            if _label(drawing, space, x, y, rule.label, colour, 0.4 * drawing.em):
                break
    _label_points(drawing, frame, space, traces, dots)
    return frame


def _band(series: Line | Points) -> object:
    return series.band if isinstance(series, Line) and series.band is not None else ()


def _spans(
    drawing: Drawing, plot: Plot, rect: Rect, bars: BarChart, traces: list[PlacedSeries]
) -> tuple[Span, Span]:
    def span(name: Literal["x", "y"], axis: Axis, places: list[np.ndarray], length: float) -> Span:
        if fixed := fixed_span(axis):
            return fixed
        guides = [rule.value for rule in plot.rules if rule.axis == name]
        places.append(scaled(guides + [mark.x if name == "x" else mark.y for mark in plot.marks], axis.log))
        grounded = bool(bars.series) and (name == "x") == bars.flat
        if bars.series:
            places += (
                [bars.starts.ravel(), bars.ends.ravel()] if grounded else [np.array([0, bars.count]) - 0.5]
            )
        every = np.concatenate(places)
        finite = every[np.isfinite(every)]
        low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
        if grounded and axis.log:
            low = math.floor(low - 0.1)
        elif high - low <= 1e-9 * abs(high):
            pad = 1 if axis.integer or axis.log else abs(high) / 10 or 1
            low, high = low if grounded else low - pad, high + pad
        margin = (high - low) * min(
            0.03 + (bars.text_room(drawing) * 1.4 if grounded else drawing.em) / length, 0.6
        )
        beyond = (high - low) * 0.15 if np.isposinf(every).any() else 0  # room for the marks of infinity
        return low if grounded and (axis.log or low == 0) else low - margin, high + margin + beyond

    heights = [part.ravel() for trace in traces for part in (trace.y, trace.band)]
    return span("x", plot.x, [t.x for t in traces], rect.width), span("y", plot.y, heights, rect.height)


def _layers(drawing: Drawing, frame: Frame, trace: PlacedSeries) -> Iterator[Layer]:
    series, x, y, band = trace
    colour, shape = drawing.palette.colour(series.style), marker(series.style)
    finite = np.isfinite(x) & np.isfinite(y)
    if isinstance(series, Points):
        kept = np.flatnonzero(frame.rect.holds(*frame.place(x, y)))
        if len(kept) > _CROWD:
            kept = kept[np.unique(_cells(frame, x[kept], y[kept], drawing.em / 5), return_index=True)[1]]
        size, opacity = (0.6, 0.9) if len(kept) < 100 else (0.42, 0.65) if len(kept) < 1500 else (0.3, 0.5)
        yield Dots(x[kept], y[kept], colour, shape, size * drawing.em, opacity)
        chosen = [index for index in series.highlighted if finite[index]]
        yield Dots(x[chosen], y[chosen], drawing.palette.highlight, shape, 0.7 * drawing.em)
        return
    if band.size and (known := np.isfinite(band).all(0) & np.isfinite(x)).any():
        yield Band(x[known], band[0, known], band[1, known], colour, 0.16)
    if has_markers(series):
        yield Dots(x[finite], y[finite], colour, shape, 0.6 * drawing.em)
    x, y = np.where(finite, [x, y], np.nan)
    if len(x) > _CROWD:
        moved = np.diff(_cells(frame, x, y, drawing.em / 20), prepend=np.nan) != 0
        moved[-1] = True
        x, y = x[moved], y[moved]
    if finite.any():
        yield Curve(x, y, colour, 2 * drawing.hair, line_dash(series))


def _cells(frame: Frame, x: np.ndarray, y: np.ndarray, side: float) -> np.ndarray:
    across, down = frame.place(x, y)
    return np.floor(across / side) * 1e6 + np.floor(down / side)


def _annotate(drawing: Drawing, plot: Plot, frame: Frame, space: FreeSpace, trace: PlacedSeries) -> None:
    """Mark the values that lie infinitely far off, and let every point be pointed at."""
    series, rect, em = trace.series, frame.rect, drawing.em
    colour = drawing.palette.colour(series.style)
    x, y = frame.place(trace.x, trace.y)
    off = np.flatnonzero(np.isinf(x) | np.isinf(y))[:100]
    x[off] = np.nan_to_num(x[off], nan=np.nan, posinf=rect.right - em, neginf=rect.left + em)
    y[off] = np.nan_to_num(y[off], nan=np.nan, posinf=rect.bottom - 0.6 * em, neginf=rect.top + 0.6 * em)
    for index in off[rect.holds(x[off], y[off])].tolist():
        value = (series.y if np.isinf(trace.y[index]) else series.x)[index]
        # Series that are infinite at the same place stand one under another.
        step = em if y[index] < rect.centre[1] else -em
        spot = space.claim(Rect.around(x[index], y[index] + n * step, 0.7 * em, 0.7 * em) for n in range(8))
        x[index], y[index] = spot.centre if spot else (x[index], y[index])
        drawing.mark(x[index], y[index], "triangle" if value > 0 else "down", colour, 0.6)
        drawing.write(x[index] + 0.55 * em, y[index], shown(value), colour, bold=True)
    seen = np.flatnonzero(rect.holds(x, y))
    x, y = x[seen], y[seen]
    if isinstance(series, Line) and 1 < len(x) < _CROWD:
        along = np.linspace(0, len(x) - 1, _CROWD)
        space.take_points(*(np.interp(along, np.arange(len(x)), side) for side in (x, y)))
    elif isinstance(series, Line):
        space.take_points(x, y)

    def tip(number: int) -> str:
        index = seen[number]
        name = at(series.texts, index) if isinstance(series, Points) else ""
        lines = [name or series.label, _reading(plot.x, series.x[index]), _reading(plot.y, series.y[index])]
        return at(series.tips, index) or "\n".join(lines).strip()

    rects = np.column_stack([x, y, x, y]) + np.array([-1, -1, 1, 1]) * 0.55 * em
    column = [id(each) for each in plot.series].index(id(series))
    drawing.target(rects, lambda n: at(series.keys, seen[n]), tip, lambda n: (column, int(seen[n])))


def _reading(axis: Axis, value: float) -> str:
    text = shown(value, "percent" if axis.percent else "number")
    if len(axis.categories) and math.isfinite(value):
        text = at(axis.categories, round(value), text)
    return f"{axis.label}: {text}" if axis.label else text


def _label(
    drawing: Drawing,
    space: FreeSpace,
    x: float,
    y: float,
    text: str,
    colour: str,
    gap: float,
    dots: FreeSpace | None = None,
) -> bool:
    """Write `text` on the first side of a point where there is room, and if it can, where no `dots` are."""
    width, height = drawing.width(text, SMALL) + 0.2 * drawing.em, 1.05 * drawing.em
    sides = ((1, 0), (0, -1), (-1, 0), (0, 1), (1, -0.8), (-1, -0.8), (1, 0.8), (-1, 0.8))
    spots = [
        Rect.around(x + dx * (gap + width / 2), y + dy * (gap + height / 2), width, height)
        for dx, dy in sides
    ]
    spot = space.claim(sorted(spots, key=lambda rect: not dots.is_free(rect)) if dots else spots)
    if spot:
        drawing.write(*spot.centre, text, colour, size=SMALL, anchor=0.5)
    return spot is not None


def _draw_ring(drawing: Drawing, plot: Plot, frame: Frame, space: FreeSpace, mark: Mark) -> Rect | None:
    """Returns where it is, if it is in sight."""
    x, y = map(float, frame.place(scaled(mark.x, plot.x.log), scaled(mark.y, plot.y.log)))
    if not frame.rect.holds(x, y):
        return None
    ring = Rect.around(x, y, 1.25 * drawing.em, 1.25 * drawing.em)
    drawing.add(Box(ring, None, drawing.palette.colour(mark.style), 1.8 * drawing.hair, ring.width / 2))
    space.take(ring)
    if mark.key is not None:
        drawing.target([ring], lambda _: mark.key, lambda _: mark.label)
    return ring


def _draw_rule(drawing: Drawing, plot: Plot, frame: Frame, space: FreeSpace, rule: Rule) -> np.ndarray:
    """Returns the places along it where its label may go."""
    rect, colour = frame.rect, drawing.palette.colour(rule.style)
    x, y = map(float, frame.place(scaled(rule.value, plot.x.log), scaled(rule.value, plot.y.log)))
    ends = [(x, rect.top), (x, rect.bottom)] if rule.axis == "x" else [(rect.right, y), (rect.left, y)]
    if not rect.grown(0.01).holds(*ends[0]):
        return np.zeros((0, 2))
    drawing.add(Stroke(ends, colour, 1.2 * drawing.hair, dash(1)))
    space.take(Rect(*np.min(ends, 0), *np.max(ends, 0)))
    return np.linspace(ends[0], ends[1], 24)[1:]


def _note_points(drawing: Drawing, frame: Frame, space: FreeSpace, traces: list[PlacedSeries]) -> FreeSpace:
    """Keep labels off the highlighted points. Returns where all the points are, which labels try to avoid."""
    dots = FreeSpace(space.rect, drawing.em)
    for series, across, down, _ in traces:
        if isinstance(series, Points) and len(series.texts):
            x, y = frame.place(across, down)
            seen = frame.rect.holds(x, y)
            dots.take_points(x[seen], y[seen])
            for i in series.highlighted:
                if seen[i]:
                    space.take(Rect.around(x[i], y[i], 0.45 * drawing.em, 0.45 * drawing.em))
    return dots


def _label_points(
    drawing: Drawing, frame: Frame, space: FreeSpace, traces: list[PlacedSeries], dots: FreeSpace
) -> None:
    wanted, of_named_series, dot = [], [], 0.4 * drawing.em
    for series, across, down, _ in traces:
        if isinstance(series, Points) and len(series.texts):
            x, y = frame.place(across, down)
            seen = frame.rect.holds(x, y)
            plain = [i for i in np.flatnonzero(seen).tolist() if series.texts[i]][:_MOST_LABELS]
            chosen = [i for i in series.highlighted if seen[i] and series.texts[i]]
            if plain:
                of_named_series += np.column_stack([x, y])[seen][: _MOST_DOTS_KEPT_CLEAR + 1].tolist()
            order = enumerate(dict.fromkeys(chosen + plain))
            wanted += [(n >= len(chosen), n, float(x[i]), float(y[i]), series.texts[i]) for n, i in order]
    # No label covers one of those points, unless they are so many that few labels would find a place.
    if len(of_named_series) <= _MOST_DOTS_KEPT_CLEAR and len(wanted) <= _MOST_LABELS_KEPT_CLEAR:
        for x, y in of_named_series:
            space.take(Rect.around(x, y, dot, dot))
    for is_plain, _, x, y, text in sorted(wanted):
        colour = drawing.palette.ink if is_plain else drawing.palette.highlight
        if _label(drawing, space, x, y, text, colour, 1.2 * dot, dots):
            space.take(Rect.around(x, y, dot, dot))
