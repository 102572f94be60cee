"""Lays out a table as a picture, ruled as in a book."""

import math
from dataclasses import replace

import numpy as np

from lmexplorer.figures.drawing.drawing import Drawing
from lmexplorer.figures.drawing.geometry import Rect
from lmexplorer.figures.drawing.shapes import Box, Stroke
from lmexplorer.figures.palette import marker
from lmexplorer.figures.spec import Table, at

_ANCHORS = {"left": 0.0, "centre": 0.5, "right": 1.0}
_GUTTER = 1.1  # ems
_LEAST_LEGIBLE_SCALE = 0.8


def draw_table(drawing: Drawing, table: Table, rect: Rect) -> tuple[float, int]:
    """Draw the rows that fit. Return where they end, and how many they are."""
    if not table.columns:
        return rect.top, 0
    rows = list(table.row_numbers[: int(rect.height / drawing.em) + 1])
    texts = [[column.text(row) for row in rows] for column in table.columns]
    indent = 1.1 if len(table.styles) else 0
    full, least = np.array(
        [_widths(drawing, column.name, cells) for column, cells in zip(table.columns, texts, strict=True)]
    ).T
    fixed = (_GUTTER * len(full) + indent) * drawing.em
    # Long cells wrap. If that is not enough, the type shrinks.
    scale = min(1, rect.width / (least.sum() + fixed))
    spare = rect.width / scale - fixed - least.sum()
    widths = scale * (least + (full - least) * min(1, spare / max((full - least).sum(), 1e-9))) + 0.01
    drawing = drawing.scaled(scale)
    palette, em = drawing.palette, drawing.em
    gutter = (rect.width - indent * em - widths.sum()) / max(len(widths), 2)
    edge = _GUTTER * em / 2
    gutter += (gutter - 2 * edge) / max(len(widths) - 1, 1)
    lefts = rect.left + edge + indent * em + np.r_[0, np.cumsum(widths + gutter)[:-1]]

    def rule(y: float, width: float) -> None:
        drawing.add(Stroke([(rect.left, y), (rect.right, y)], palette.ink, width * drawing.hair))

    def line(top: float, cells: list[str], row: int | None) -> float:
        """The height of the row, which is drawn only if it fits."""
        bold = row is None
        wrapped = [drawing.wrap(cell, width, 1, bold) for cell, width in zip(cells, widths, strict=True)]
        height = (0.45 + 1.3 * max(1, *map(len, wrapped))) * em
        if top + height > rect.bottom:
            return 0
        if row in table.highlighted:
            drawing.add(
                Box(Rect(rect.left, top, rect.right, top + height), palette.tint(palette.accent, 0.12))
            )
        if row is not None and (style := at(table.styles, row)) is not None:
            drawing.mark(
                rect.left + edge + 0.3 * em, top + 0.88 * em, marker(style), palette.colour(style), 0.6
            )
        for column, left, width, lines in zip(table.columns, lefts, widths, wrapped, strict=True):
            anchor = _ANCHORS[column.side]
            for number, text in enumerate(lines):
                drawing.write(
                    left + anchor * width, top + (0.88 + 1.3 * number) * em, text, anchor=anchor, bold=bold
                )
        return height

    rule(rect.top, 1.3)
    y, count = rect.top + line(rect.top, [column.name for column in table.columns], None), 0
    rule(y, 0.7)
    while count < len(rows) and (height := line(y, [cells[count] for cells in texts], rows[count])):
        y, count = y + height, count + 1
    rule(y, 1.3)
    return y, count


def split_wide(drawing: Drawing, table: Table, width: float) -> list[Table]:
    """Parts to set one under another, where the type would get too small. Each has the first column."""
    needs = [
        _widths(drawing, column.name, [column.text(row) for row in table.row_numbers])[1]
        + _GUTTER * drawing.em
        for column in table.columns
    ]
    room = width / _LEAST_LEGIBLE_SCALE
    if sum(needs) <= room or needs[0] > room / 2:
        return [table]
    count = min(math.ceil(sum(needs[1:]) / (room - needs[0])), len(needs) - 1)
    groups = np.array_split(np.arange(1, len(needs)), count)
    return [replace(table, columns=[table.columns[place] for place in (0, *group)]) for group in groups]


def _widths(drawing: Drawing, name: str, cells: list[str]) -> tuple[float, float]:
    """A column's width with nothing wrapped, and the least that it can do with."""
    body = drawing.widest(cells)
    word = max((drawing.width(word, bold=True) for word in name.split()), default=0)
    return max(body, drawing.width(name, bold=True)), max(min(body, 12 * drawing.em), word)
