"""Lays out a heat map."""

import numpy as np

from lmexplorer.figures.drawing.axes import draw_axes
from lmexplorer.figures.drawing.drawing import SMALL, Drawing
from lmexplorer.figures.drawing.geometry import Frame, Rect
from lmexplorer.figures.drawing.heading import draw_colour_scale, shares, value_range
from lmexplorer.figures.drawing.layers import Cells
from lmexplorer.figures.drawing.shapes import Box, Clip, DataLayers, Stroke
from lmexplorer.figures.palette import channels, ink_on
from lmexplorer.figures.spec import Axis, HeatMap, at, shown

_SHADES = 64


def whole(heat: HeatMap) -> Rect:
    return Rect(-0.5, -0.5, max(len(heat.columns), 1) - 0.5, max(len(heat.rows), 1) - 0.5)


def draw_heat_map(drawing: Drawing, heat: HeatMap, rect: Rect) -> Frame:
    palette, count = drawing.palette, len(heat.columns)
    values = np.asarray(heat.values, float).reshape(len(heat.rows), count)
    ends = value_range(values, heat.log, heat.limits)
    low, high = (shown(end, heat.format) for end in ends)
    rect = draw_colour_scale(drawing, rect, palette.heat, low, high, "log scale" if heat.log else "")
    window = Rect(*heat.window or whole(heat))
    x, y = Axis(heat.column_label, categories=heat.columns), Axis(heat.row_label, categories=heat.rows)
    frame = draw_axes(drawing, rect, x, y, (window[::2], window[1::2]), grid=False)
    if not values.size:
        return frame

    fills = [palette.heat(shade / _SHADES) for shade in range(_SHADES + 1)]
    strength = np.nan_to_num(shares(values, heat.log, ends))
    if heat.log:  # the least value must still differ from zero
        strength = np.where(values > 0, 0.08 + 0.92 * strength, 0)
    shades = np.rint(strength * _SHADES).astype(int)
    drawing.add(DataLayers(frame, [Cells(np.array([channels(fill) for fill in fills], np.uint8)[shades])]))

    inner = frame.rect
    width, height = inner.width / window.width, inner.height / window.height
    across, down = frame.place(np.arange(count), np.arange(len(heat.rows)))
    drawing.add(Clip(inner))
    if min(width, height) > 0.6 * drawing.em:
        seams = [[(x, inner.top), (x, inner.bottom)] for x in (across + width / 2).tolist()]
        seams += [[(inner.left, y), (inner.right, y)] for y in (down + height / 2).tolist()]
        drawing.add(*(Stroke(seam, palette.paper, drawing.hair) for seam in seams))
    rows, columns = np.nonzero(inner.holds(across, down[:, None]))
    x_at, y_at = across[columns], down[rows]

    def text(cell: int) -> str:
        row, column = rows[cell], columns[cell]
        return heat.texts[row][column] if len(heat.texts) else shown(values[row, column], heat.format)

    if height > 0.95 * drawing.em and width > 1.2 * drawing.em:
        texts = [text(cell) for cell in range(len(rows))]
        size = min(SMALL, (width - 0.3 * drawing.em) / (drawing.widest(texts) or 1))
        for cell, shade in enumerate(shades[rows, columns].tolist() if size > 0.6 else ()):
            colour = ink_on(fills[shade]) if shade else palette.muted
            drawing.write(x_at[cell], y_at[cell], texts[cell], colour, size=size, anchor=0.5)
    for row, column in heat.highlighted:
        outline = Rect.around(across[column], down[row], width, height).grown(-drawing.hair)
        drawing.add(Box(outline, None, palette.highlight, 2 * drawing.hair))
    drawing.add(Clip(None))

    def tip(cell: int) -> str:
        row, column = rows[cell], columns[cell]
        return (
            at(at(heat.tips, row, ()), column) or f"{heat.rows[row]} → {heat.columns[column]}: {text(cell)}"
        )

    rects = np.column_stack([x_at - width / 2, y_at - height / 2, x_at + width / 2, y_at + height / 2])
    drawing.target(rects, lambda cell: at(at(heat.keys, rows[cell], ()), columns[cell]), tip)
    return frame
