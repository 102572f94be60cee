"""Lays out any figure, with its title, in a rectangle of a page."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lmexplorer.core import formats
from lmexplorer.figures.drawing.drawing import SMALL, Drawing
from lmexplorer.figures.drawing.geometry import Rect
from lmexplorer.figures.drawing.graph import draw_graph
from lmexplorer.figures.drawing.heading import draw_heading, value_range
from lmexplorer.figures.drawing.heatmap import draw_heat_map
from lmexplorer.figures.drawing.links import draw_links
from lmexplorer.figures.drawing.passage import PassageLayout
from lmexplorer.figures.drawing.plot import draw_plot
from lmexplorer.figures.drawing.table import draw_table
from lmexplorer.figures.spec import Figure, Graph, HeatMap, Links, Panels, Passage, Plot, Table

_NEW_LINE = "\n"


class DrawResult(NamedTuple):
    """Where a figure ended on its page."""

    bottom: float
    rest: Table | Passage | None = None
    """What did not fit."""


def sets_own_height(figure: Figure) -> bool:
    """Whether a figure's height comes from its contents."""
    return isinstance(figure, Table | Passage)


def item_count(figure: Figure) -> int:
    """The rows of a table, or the tokens of a passage."""
    if isinstance(figure, Table):
        return len(figure)
    return len(figure.tokens) if isinstance(figure, Passage) else 0


def draw_figure(drawing: Drawing, figure: Figure, rect: Rect) -> DrawResult:
    rect = draw_heading(drawing, figure, rect)
    match figure:
        case Plot():
            draw_plot(drawing, figure, rect)
        case HeatMap():
            draw_heat_map(drawing, figure, rect)
        case Links():
            draw_links(drawing, figure, rect)
        case Graph():
            draw_graph(drawing, figure, rect)
        case Panels():
            _draw_panels(drawing, figure, rect)
        case Table():
            bottom, count = draw_table(drawing, figure, rect)
            rows = figure.row_array[count:]
            return DrawResult(
                bottom, replace(figure, order=rows, title="", subtitle="") if len(rows) else None
            )
        case Passage():
            return _draw_passage(drawing, figure, rect)
    return DrawResult(rect.bottom)


def _draw_passage(drawing: Drawing, passage: Passage, rect: Rect) -> DrawResult:
    # Every page has the same colour scale, and lays out no more tokens than could fit on it.
    limits = value_range(np.asarray(passage.values, float), passage.log, passage.limits)
    most = int(4 * rect.width * rect.height / drawing.em**2) + 1
    first = replace(passage, tokens=passage.tokens[:most], values=passage.values[:most], limits=limits)
    layout = PassageLayout(drawing, first, rect)
    count = layout.draw(drawing, rect.top, rect.bottom)
    if count == len(passage.tokens):
        return DrawResult(layout.bottom)
    rest = replace(
        passage,
        tokens=passage.tokens[count:],
        values=passage.values[count:],
        limits=limits,
        given=_places_after(count, passage.given),
        unknown=_places_after(count, passage.unknown),
        joined=_places_after(count, passage.joined),
        title="",
        subtitle="",
    )
    return DrawResult(rect.bottom, rest)


def _places_after(count: int, places: Sequence[int]) -> list[int]:
    """Their places once the first `count` tokens are gone."""
    return [place - count for place in places if place >= count]


def note_left_out(drawing: Drawing, drawn: DrawResult, rect: Rect) -> float:
    """Say under a figure how much of it was left out, and return the new bottom."""
    if drawn.rest is None:
        return drawn.bottom
    if isinstance(drawn.rest, Table):
        note = f"… and {formats.count(len(drawn.rest))} more rows"
    else:
        note = f"… and {formats.count(sum(token != _NEW_LINE for token in drawn.rest.tokens))} more tokens"
    drawing.write(rect.left, drawn.bottom + 0.9 * drawing.em, note, drawing.palette.muted, size=SMALL)
    return drawn.bottom + 1.6 * drawing.em


def _draw_panels(drawing: Drawing, panels: Panels, rect: Rect) -> None:
    (rows, columns), gap = panels.shape, 1.2 * drawing.em
    width, height = (rect.width + gap) / columns, (rect.height + gap) / rows
    for number, figure in enumerate(panels.figures):
        left, top = rect.left + number % columns * width, rect.top + number // columns * height
        cell = Rect(left, top, left + width, top + height).inset(
            0, 0, gap, 2 * gap if sets_own_height(figure) else gap
        )
        note_left_out(drawing, draw_figure(drawing.scaled(0.9), figure, cell), cell)
