"""Bars: side by side or stacked, upright or flat, on a linear or a log axis."""

import numpy as np

from lmexplorer.figures.drawing.axes import scaled
from lmexplorer.figures.drawing.drawing import Drawing
from lmexplorer.figures.drawing.free_space import FreeSpace
from lmexplorer.figures.drawing.geometry import Frame, Rect
from lmexplorer.figures.drawing.layers import Blocks, Layer
from lmexplorer.figures.palette import ink_on
from lmexplorer.figures.spec import Bars, Plot, at, shown

TEXT_SIZE = 0.82


class BarChart:
    """The bar series of a plot."""

    def __init__(self, plot: Plot) -> None:
        self.series = [series for series in plot.series if isinstance(series, Bars) and len(series.values)]
        self._columns = {id(series): column for column, series in enumerate(plot.series)}
        self.flat, self.stacked = bool(len(plot.y.categories)), plot.stacked
        self.names, self.axis = (plot.y, plot.x) if self.flat else (plot.x, plot.y)
        self.count = max((len(series.values) for series in self.series), default=0)
        values = np.full((len(self.series), self.count), np.nan)
        for row, series in zip(values, self.series, strict=True):
            row[: len(series.values)] = series.values
        starts = np.zeros_like(values)
        if plot.stacked:  # gains pile up from zero, and losses down
            for part in (np.where(values > 0, values, 0), np.where(values < 0, values, 0)):
                starts[1:] += np.where(part != 0, np.cumsum(part, 0) - np.nan_to_num(part), 0)[1:]
        self.values = values
        self.starts, self.ends = scaled(starts, self.axis.log), scaled(starts + values, self.axis.log)
        self._rects: list[np.ndarray] = []

    def text_room(self, drawing: Drawing) -> float:
        """The length to leave after the longest bar."""
        texts = [text for series in self.series for text in series.texts if not self.stacked]
        if not texts:
            return 0
        return (drawing.width(max(texts, key=len), TEXT_SIZE) if self.flat else drawing.em) + 0.5 * drawing.em

    def layers(self, drawing: Drawing, frame: Frame) -> list[Layer]:
        left, top, right, bottom = frame.window
        low, high = sorted((left, right) if self.flat else (top, bottom))
        pitch = abs(frame.rect.height / (bottom - top) if self.flat else frame.rect.width / (right - left))
        abreast = 1 if self.stacked else max(len(self.series), 1)
        slot = min(0.78 / abreast, (2.4 if self.flat else 5) * drawing.em / pitch)
        half = slot * (0.46 if abreast > 1 else 0.5)
        layers: list[Layer] = []
        for number, series in enumerate(self.series):
            middle = np.arange(self.count) + (number % abreast - (abreast - 1) / 2) * slot
            start, end = np.clip([self.starts[number], self.ends[number]], low, high)
            corners = np.column_stack([middle - half, start, middle + half, end])
            corners = corners[:, [1, 0, 3, 2]] if self.flat else corners
            styles = np.array([at(series.styles, index, series.style) for index in range(self.count)])
            for style in set(styles.tolist()):
                colour = drawing.palette.colour(style)
                chosen = corners[(styles == style) & np.isfinite(end) & (start != end)]
                fill, edge = (drawing.palette.tint(colour, 0.15), colour) if series.hollow else (colour, None)
                if len(chosen):
                    layers.append(Blocks(chosen, fill, edge, 1.2 * drawing.hair))
            x, y = (np.sort(side) for side in frame.place(corners[:, ::2], corners[:, 1::2]))
            self._rects.append(np.column_stack([x[:, 0], y[:, 0], x[:, 1], y[:, 1]]))
        return layers

    def annotate(self, drawing: Drawing, space: FreeSpace) -> None:
        """Write the values, and let the bars be pointed at."""
        for series, rects, values in zip(self.series, self._rects, self.values, strict=True):
            for index in np.flatnonzero(~np.isnan(rects).any(1)).tolist():
                rect, endless = Rect(*rects[index].tolist()), np.isinf(values[index])
                if text := shown(values[index]) if endless else at(series.texts, index):
                    fill = drawing.palette.colour(at(series.styles, index, series.style))
                    negative, ink = values[index] < 0, drawing.palette.ink if series.hollow else ink_on(fill)
                    if self.stacked or endless or not self._write(drawing, space, rect, text, "", negative):
                        self._write(drawing, space, rect, text, ink, negative)
            self._offer(drawing, series, rects)

    def _write(
        self, drawing: Drawing, space: FreeSpace, bar: Rect, text: str, inside: str, negative: bool
    ) -> bool:
        """Beside the bar, or `inside` it in that colour, if there is room."""
        size = min(TEXT_SIZE, bar.height / drawing.em * 1.15) if self.flat else TEXT_SIZE
        width, height, gap = drawing.width(text, size), size * drawing.em, 0.3 * drawing.em
        x, y = bar.centre
        if inside:
            fits = width + gap < bar.width and height <= 1.16 * bar.height and size > 0.68
        elif self.flat:
            x = bar.left - gap - width / 2 if negative else bar.right + gap + width / 2
            fits = size > 0.68
        else:
            y = bar.bottom + gap + height / 2 if negative else bar.top - gap - height / 2
            fits = width < bar.width * (1.2 if len(self.series) == 1 else 1.05)
        spot = Rect.around(x, y, width, height)
        if not (fits and space.rect.grown(gap).holds(np.array(spot[::2]), np.array(spot[1::2])).all()):
            return False
        space.take(spot)
        drawing.write(x, y, text, inside or drawing.palette.muted, size=size, anchor=0.5)
        return True

    def _offer(self, drawing: Drawing, series: Bars, rects: np.ndarray) -> None:
        rects = rects.copy()
        # Even a bar of no length can be clicked.
        if self.flat and not self.stacked:
            rects[:, 2] = np.maximum(rects[:, 2], rects[:, 0] + 2 * drawing.em)
        elif not self.stacked:
            rects[:, 1] = np.minimum(rects[:, 1], rects[:, 3] - 1.5 * drawing.em)

        def tip(index: int) -> str:
            value = f"{at(self.names.categories, index, index)}: {shown(series.values[index])}"
            return at(series.tips, index) or f"{series.label}\n{value}".strip()

        column = self._columns[id(series)]
        drawing.target(rects, lambda index: at(series.keys, index), tip, lambda index: (column, index))
