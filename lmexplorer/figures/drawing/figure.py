"""Lays out any figure, with its title, in a rectangle of a page."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lmexplorer.core import formats
from lmexplorer.figures.drawing.graph import draw_graph
from lmexplorer.figures.drawing.heading import draw_heading, value_range
from lmexplorer.figures.drawing.heatmap import draw_heat_map
from lmexplorer.figures.drawing.passage import Flow
from lmexplorer.figures.drawing.plot import draw_plot
from lmexplorer.figures.drawing.sheet import SMALL, Rect, Sheet
from lmexplorer.figures.drawing.table import draw_table
from lmexplorer.figures.spec import Figure, Graph, HeatMap, Panels, Passage, Plot, Table


class Drawn(NamedTuple):
    bottom: float
    rest: Table | Passage | None = None
    """What did not fit."""


def flows(figure: Figure) -> bool:
    """Whether a figure's height comes from its contents."""
    return isinstance(figure, Table | Passage)


def length(figure: Figure) -> int:
    """The rows of a table, or the tokens of a passage."""
    return len(figure) if isinstance(figure, Table) else len(getattr(figure, "tokens", ()))


def draw_figure(sheet: Sheet, figure: Figure, rect: Rect) -> Drawn:
    rect = draw_heading(sheet, figure, rect)
    match figure:
        case Plot():
            draw_plot(sheet, figure, rect)
        case HeatMap():
            draw_heat_map(sheet, figure, rect)
        case Graph():
            draw_graph(sheet, figure, rect)
        case Panels():
            _draw_panels(sheet, figure, rect)
        case Table():
            bottom, count = draw_table(sheet, figure, rect)
            rows = figure.row_array[count:]
            return Drawn(bottom, replace(figure, order=rows, title="", subtitle="") if len(rows) else None)
        case Passage():
            flow = Flow(sheet, figure, rect)
            count = flow.draw(sheet, rect.top, rect.bottom)
            if count == len(figure.tokens):
                return Drawn(flow.bottom)
            limits = value_range(np.asarray(figure.values, float), figure.log, figure.limits)
            rest = replace(figure, tokens=figure.tokens[count:], values=figure.values[count:], limits=limits)
            return Drawn(rect.bottom, replace(rest, title="", subtitle=""))
    return Drawn(rect.bottom)


def own_up(sheet: Sheet, drawn: Drawn, rect: Rect) -> float:
    """Say under a figure how much of it was left out, and return the new bottom."""
    if drawn.rest is None:
        return drawn.bottom
    unit = "rows" if isinstance(drawn.rest, Table) else "tokens"
    note = f"… and {formats.count(length(drawn.rest))} more {unit}"
    sheet.write(rect.left, drawn.bottom + 0.9 * sheet.em, note, sheet.palette.muted, size=SMALL)
    return drawn.bottom + 1.6 * sheet.em


def _draw_panels(sheet: Sheet, panels: Panels, rect: Rect) -> None:
    (rows, columns), gap = panels.shape, 1.2 * sheet.em
    width, height = (rect.width + gap) / columns, (rect.height + gap) / rows
    for number, figure in enumerate(panels.figures):
        left, top = rect.left + number % columns * width, rect.top + number // columns * height
        cell = Rect(left, top, left + width, top + height).inset(0, 0, gap, gap * (1 + flows(figure)))
        own_up(sheet, draw_figure(sheet.scaled(0.9), figure, cell), cell)
