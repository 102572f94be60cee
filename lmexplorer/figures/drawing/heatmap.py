"""Lays out a heat map."""

import numpy as np

from lmexplorer.figures.drawing.axes import draw_axes
from lmexplorer.figures.drawing.drawing import SMALL, Drawing
from lmexplorer.figures.drawing.geometry import Frame, Rect
from lmexplorer.figures.drawing.heading import draw_colour_scale, shares, value_range
from lmexplorer.figures.drawing.layers import Blocks, Cells, Layer
from lmexplorer.figures.drawing.shapes import Box, Clip, DataLayers, Stroke
from lmexplorer.figures.palette import channels, ink_on
from lmexplorer.figures.spec import Axis, HeatMap, at, shown

_SHADES = 64
_THUMBNAIL_SHADES = 12
_THUMBNAIL_SIDE = 0.88  # of its cell
_SMALLEST_WORD = 0.62  # of the type size


def whole(heat: HeatMap) -> Rect:
    return Rect(-0.5, -0.5, max(len(heat.columns), 1) - 0.5, max(len(heat.rows), 1) - 0.5)


def draw_heat_map(drawing: Drawing, heat: HeatMap, rect: Rect) -> Frame:
    palette, count = drawing.palette, len(heat.columns)
    values = np.asarray(heat.values, float).reshape(len(heat.rows), count)
    ends = value_range(values, heat.log, heat.limits)
    low, high = (shown(end, heat.format).replace(".0%", "%") for end in ends)
    label = heat.scale_label or ("log scale" if heat.log else "")
    rect = draw_colour_scale(drawing, rect, palette.heat, low, high, label)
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
    layers: list[Layer]
    if heat.thumbnails is None:
        layers = [Cells(np.array([channels(fill) for fill in fills], np.uint8)[shades])]
    else:
        layers = _thumbnails(drawing, shares(heat.thumbnails, heat.log, ends))
    drawing.add(DataLayers(frame, layers))

    inner = frame.rect
    width, height = inner.width / window.width, inner.height / window.height
    across, down = frame.place(np.arange(count), np.arange(len(heat.rows)))
    drawing.add(Clip(inner))
    if heat.thumbnails is None and min(width, height) > 0.6 * drawing.em:
        seams = [[(x, inner.top), (x, inner.bottom)] for x in (across + width / 2).tolist()]
        seams += [[(inner.left, y), (inner.right, y)] for y in (down + height / 2).tolist()]
        drawing.add(*(Stroke(seam, palette.paper, drawing.hair) for seam in seams))
    rows, columns = np.nonzero(inner.holds(across, down[:, None]))
    x_at, y_at = across[columns], down[rows]

    def text(cell: int) -> str:
        row, column = rows[cell], columns[cell]
        return heat.texts[row][column] if len(heat.texts) else shown(values[row, column], heat.format)

    if heat.thumbnails is None and height > 0.95 * drawing.em and width > 1.2 * drawing.em:
        texts = [text(cell) for cell in range(len(rows))]
        size = min(SMALL, (width - 0.3 * drawing.em) / (drawing.widest(texts) or 1))
        if heat.shorten:
            usual = float(np.quantile([drawing.width(each) for each in texts] or [0], 0.95))
            size = min(SMALL, max((width - 0.3 * drawing.em) / (usual or 1), _SMALLEST_WORD))
            texts = [drawing.elide(each, width - 0.3 * drawing.em, size) for each in texts]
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
    drawing.target(
        rects,
        lambda cell: at(at(heat.keys, rows[cell], ()), columns[cell]),
        tip,
        lambda cell: (int(columns[cell]), int(rows[cell])),
    )
    return frame


def _thumbnails(drawing: Drawing, strengths: np.ndarray) -> list[Layer]:
    """Blocks, so that an export stays sharp. There are few, as the palest are left to the background."""
    palette, half, step = drawing.palette, _THUMBNAIL_SIDE / 2, _THUMBNAIL_SIDE / strengths.shape[-1]
    rows, columns = np.indices(strengths.shape[:2]).reshape(2, -1)
    backgrounds = np.column_stack([columns - half, rows - half, columns + half, rows + half])
    layers: list[Layer] = [Blocks(backgrounds, palette.heat(0.04), None, 0)]
    shades = np.rint(strengths * _THUMBNAIL_SHADES)
    for shade in range(1, _THUMBNAIL_SHADES + 1):
        row, column, down, across = np.nonzero(shades == shade)
        if len(row):
            left, top = column - half + across * step, row - half + down * step
            corners = np.column_stack([left, top, left + step, top + step])
            layers.append(Blocks(corners, palette.heat(shade / _THUMBNAIL_SHADES), None, 0))
    return layers
