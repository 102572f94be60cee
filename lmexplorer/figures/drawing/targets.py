"""Finds what the pointer is on, and where an arrow key leads."""

from typing import Any, NamedTuple

import numpy as np

from lmexplorer.figures.drawing.drawing import Targets
from lmexplorer.figures.drawing.geometry import Rect

_TOWARDS_BAR = [(0, 0), (1, 0), (2, 0), (3, 0), (4, 0), (0, 0.7), (0, 1.4)]


class Hit(NamedTuple):
    rect: Rect
    key: Any
    tip: str
    cell: tuple[int, int] | None = None


def _hit(group: Targets, index: int) -> Hit:
    cell = group.cell(index) if group.cell else None
    return Hit(Rect(*group.rects[index].tolist()), group.key(index), group.tip(index), cell)


def _offsets(rects: np.ndarray, x: float, y: float) -> np.ndarray:
    return (rects[:, :2] + rects[:, 2:]) / 2 - (x, y)


def hit_at(targets: list[Targets], x: float, y: float) -> Hit | None:
    """The target under a point: one that can be clicked if there is one, and of those the nearest."""
    found = []
    for group in reversed(targets):
        under = np.flatnonzero(Rect(*group.rects.T).holds(x, y))
        if under.size:
            distances = np.hypot(*_offsets(group.rects[under], x, y).T)
            found.append((distances.min(), _hit(group, int(under[distances.argmin()]))))
    return min(found, key=lambda pair: (pair[1].key is None, pair[0]))[1] if found else None


def number_at(targets: list[Targets], x: float, y: float, em: float) -> Hit | None:
    """The target with a number that is under a point, or whose value is written there, beyond its end."""
    numbered = [group for group in targets if group.cell]
    for left, down in _TOWARDS_BAR:
        if hit := hit_at(numbered, x - left * em, y + down * em):
            return hit
    return None


def hit_towards(targets: list[Targets], start: Rect, step: tuple[int, int]) -> Hit | None:
    """The nearest clickable target in the direction of `step`, or in any direction if that is (0, 0)."""
    found = []
    for group in targets:
        offsets = _offsets(group.rects, *start.centre)
        ahead = offsets @ step
        # Targets that overlap sideways, as bars of different lengths do, count as straight ahead.
        apart = np.maximum(np.maximum(group.rects[:, :2] - start[2:], start[:2] - group.rects[:, 2:]), 0)
        aside = (4 * apart + 0.05 * np.abs(offsets)) @ np.abs(step[::-1])
        costs = np.where(ahead > 0.5, ahead + aside, np.nan) if any(step) else np.hypot(*offsets.T)
        nearest = costs.argsort()[: np.isfinite(costs).sum()].tolist()
        if (index := next((i for i in nearest if group.key(i) is not None), None)) is not None:
            found.append((costs[index], _hit(group, index)))
    return min(found, key=lambda pair: pair[0])[1] if found else None
