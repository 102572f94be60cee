"""Finds places for labels where nothing else is drawn."""

from collections.abc import Iterable

import numpy as np

from lmexplorer.figures.drawing.geometry import Rect


class FreeSpace:
    """Keeps labels apart, with a coarse bitmap of the places that are taken."""

    def __init__(self, rect: Rect, em: float) -> None:
        # Wide labels in a small window can leave a plot less than no room.
        rect = Rect(rect.left, rect.top, max(rect.right, rect.left), max(rect.bottom, rect.top))
        self.rect, self.cell = rect, em / 6
        self.taken = np.zeros((int(rect.height / self.cell) + 1, int(rect.width / self.cell) + 1), bool)

    def take(self, rect: Rect) -> None:
        self._under(rect)[:] = True

    def take_points(self, x: np.ndarray, y: np.ndarray) -> None:
        self.taken[self._cells(x, y)] |= self.rect.holds(x, y)

    def is_taken(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Whether each point is taken, or lies outside."""
        return self.taken[self._cells(x, y)] | ~self.rect.holds(x, y)

    def is_free(self, rect: Rect) -> bool:
        inside = self.rect.holds(rect.left, rect.top) and self.rect.holds(rect.right, rect.bottom)
        return inside and not np.count_nonzero(self._under(rect))

    def claim(self, choices: Iterable[Rect]) -> Rect | None:
        """Take the first of these places that is free."""
        for rect in choices:
            if self.is_free(rect):
                self.take(rect)
                return rect
        return None

    def _cells(self, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        rows = np.clip(y - self.rect.top, 0, self.rect.height) / self.cell
        columns = np.clip(x - self.rect.left, 0, self.rect.width) / self.cell
        return rows.astype(int), columns.astype(int)

    def _under(self, rect: Rect) -> np.ndarray:
        x, y, cell = self.rect.left, self.rect.top, self.cell
        rows = slice(max(0, int((rect.top - y) / cell)), max(0, int((rect.bottom - y) / cell) + 1))
        columns = slice(max(0, int((rect.left - x) / cell)), max(0, int((rect.right - x) / cell) + 1))
        return self.taken[rows, columns]
