"""What pyqtgraph or matplotlib is asked to plot. Logarithms have been taken, and no value is infinite."""

from typing import NamedTuple

import numpy as np


def _outline(radii: list[float], repeats: int, turn: float = 0) -> np.ndarray:
    corners = len(radii) * repeats
    angles = np.radians(turn) + np.arange(corners) * 2 * np.pi / corners
    return np.tile(radii, repeats)[:, None] * np.column_stack([np.sin(angles), -np.cos(angles)])


OUTLINES = {
    "circle": _outline([0.5], 24),
    "square": _outline([0.64], 4, 45),
    "triangle": _outline([0.68], 3),
    "diamond": _outline([0.65], 4),
    "down": _outline([0.68], 3, 180),
    "plus": _outline([0.62, 0.62, 0.24], 4, -15),
    "cross": _outline([0.62, 0.62, 0.24], 4, 30),
    "star": _outline([0.75, 0.33], 5),
}
"""Markers of size 1 that look equally heavy, with y downwards."""


class Blocks(NamedTuple):
    corners: np.ndarray  # (n, 4): x0, y0, x1, y1
    fill: str
    edge: str | None
    width: float


class Curve(NamedTuple):
    x: np.ndarray
    y: np.ndarray
    colour: str
    width: float
    dash: tuple[float, ...]


class Band(NamedTuple):
    x: np.ndarray
    low: np.ndarray
    high: np.ndarray
    colour: str
    opacity: float


class Dots(NamedTuple):
    x: np.ndarray
    y: np.ndarray
    colour: str
    marker: str
    size: float
    opacity: float = 1


class Cells(NamedTuple):
    colours: np.ndarray  # (rows, columns, 3) bytes, centred on whole coordinates


Layer = Blocks | Curve | Band | Dots | Cells
