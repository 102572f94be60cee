"""Rectangles, and the mapping from data to them. Lengths are pixels or points, with y downwards."""

from __future__ import annotations

from typing import Any, NamedTuple

from lmexplorer.figures.spec import Viewport


class Rect(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, x: float, y: float, width: float, height: float) -> Rect:
        return cls(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def grown(self, by: float) -> Rect:
        return Rect(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def inset(self, left: float, top: float, right: float, bottom: float) -> Rect:
        """What is left inside these margins, which is never nothing."""
        x, y = self.left + left, self.top + top
        return Rect(x, y, max(self.right - right, x + 1), max(self.bottom - bottom, y + 1))

    def holds(self, x: Any, y: Any) -> Any:
        return (x >= self.left) & (x <= self.right) & (y >= self.top) & (y <= self.bottom)


class Frame(NamedTuple):
    """Shows a window on the data in a rectangle of the drawing."""

    rect: Rect
    window: Viewport

    def place(self, x: Any, y: Any) -> tuple[Any, Any]:
        left, top, right, bottom = self.window
        return (
            self.rect.left + (x - left) / (right - left) * self.rect.width,
            self.rect.top + (y - top) / (bottom - top) * self.rect.height,
        )

    def data_at(self, x: float, y: float) -> tuple[float, float]:
        return Frame(Rect(*self.window), self.rect).place(x, y)
