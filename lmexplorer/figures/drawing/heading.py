"""What stands above a figure's data, and so never covers it: title, legend and colour scale."""

from collections.abc import Callable

import numpy as np

from lmexplorer.figures.drawing.axes import scaled
from lmexplorer.figures.drawing.drawing import SMALL, Drawing
from lmexplorer.figures.drawing.geometry import Rect
from lmexplorer.figures.drawing.shapes import Box, Stroke
from lmexplorer.figures.palette import dash, marker
from lmexplorer.figures.spec import Bars, Figure, Line, Plot, Series


def draw_heading(drawing: Drawing, figure: Figure, rect: Rect) -> Rect:
    """Write the title and subtitle, and return the room under them."""
    used = drawing.paragraph(rect, figure.title, drawing.palette.ink, 1.15, bold=True)
    used += drawing.paragraph(rect.inset(0, used, 0, 0), figure.subtitle, drawing.palette.muted, 0.95)
    drawing.target([rect._replace(bottom=rect.top + used)], lambda _: None, lambda _: figure.caption)
    return rect.inset(0, used and used + 0.5 * drawing.em, 0, 0)


def line_dash(line: Line) -> tuple[float, ...]:
    return dash(line.style if line.dashed is None else int(line.dashed))


def has_markers(line: Line) -> bool:
    return len(line.x) == 1 or (line.markers and len(line.x) <= 40)


def draw_legend(drawing: Drawing, plot: Plot, rect: Rect) -> Rect:
    em, named = drawing.em, [series for series in plot.series if series.label and plot.legend]
    x, y = rect.left, rect.top + 0.7 * em
    for series in named:
        swatch = (2.3 if isinstance(series, Line) else 0.85) * em
        label = drawing.elide(series.label, rect.width - swatch - 0.4 * em, 0.95)
        width = swatch + 0.4 * em + drawing.width(label, 0.95)
        if x > rect.left and x + width > rect.right:
            x, y = rect.left, y + 1.4 * em
        _swatch(drawing, series, Rect(x, y - 0.425 * em, x + swatch, y + 0.425 * em))
        drawing.write(x + swatch + 0.4 * em, y, label, size=0.95)
        x += width + 1.3 * em
    return rect.inset(0, y + em - rect.top, 0, 0) if named else rect


def _swatch(drawing: Drawing, series: Series, rect: Rect) -> None:
    colour, (x, y) = drawing.palette.colour(series.style), rect.centre
    if isinstance(series, Bars):
        fill = drawing.palette.tint(colour, 0.15) if series.hollow else colour
        drawing.add(Box(rect, fill, colour, drawing.hair, 0.15 * drawing.em))
        return
    if isinstance(series, Line):
        drawing.add(Stroke([(rect.left, y), (rect.right, y)], colour, 2 * drawing.hair, line_dash(series)))
    if not isinstance(series, Line) or has_markers(series):
        drawing.mark(x, y, marker(series.style), colour, 0.6)


def value_range(values: np.ndarray, log: bool, limits: tuple[float, float] | None) -> tuple[float, float]:
    """The ends of a colour scale: those given, or those of the values that it can show."""
    usable = values[np.isfinite(scaled(values, log))]
    if limits is not None and np.isfinite(scaled(limits, log)).all():
        return limits
    if not usable.size:
        return (0.1, 1) if log else (0, 1)
    return float(usable.min() if log else min(usable.min(), 0)), float(usable.max())


def shares(values: np.ndarray, log: bool, ends: tuple[float, float]) -> np.ndarray:
    """How far along a colour scale each value lies, from 0 to 1."""
    low, high = scaled(ends, log)
    low = low if high > low else high - 1
    return np.clip((scaled(values, log) - low) / (high - low), 0, 1)


def draw_colour_scale(
    drawing: Drawing, rect: Rect, colour: Callable[[float], str], low: str, high: str, label: str
) -> Rect:
    em, steps, muted = drawing.em, 24, drawing.palette.muted
    x, y = rect.left + drawing.width(low, SMALL) + 0.4 * em, rect.top + 0.7 * em
    end = x + min(8 * em, rect.width / 3)
    drawing.write(rect.left, y, low, muted, size=SMALL)
    for step in range(steps):  # each runs to the end, so that no seams show
        strip = Rect(x + (end - x) * step / steps, y - 0.3 * em, end, y + 0.3 * em)
        drawing.add(Box(strip, colour(step / (steps - 1))))
    text = drawing.elide(f"{high}   {label}".strip(), rect.right - end - 0.4 * em, SMALL)
    drawing.write(end + 0.4 * em, y, text, muted, size=SMALL)
    return rect.inset(0, 1.7 * em, 0, 0)
