"""A sheet collects shapes for Qt or matplotlib to paint. Lengths are pixels or points, with y downwards."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from lmexplorer.figures.drawing.layers import OUTLINES, Layer
from lmexplorer.figures.palette import Palette
from lmexplorer.figures.spec import Window

SMALL = 0.88
"""The size of ticks and notes, as a share of the type size."""
BASELINE = 0.36
"""How far a baseline lies under the middle of its text, as a share of the type size."""
_CONTROL_PICTURES = {code: 0x2400 + code for code in range(32)} | {ord("\n"): " ", ord("\t"): " "}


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
    """Shows a window on the data in a rectangle of the sheet."""

    rect: Rect
    window: Window

    def place(self, x: Any, y: Any) -> tuple[Any, Any]:
        left, top, right, bottom = self.window
        return (
            self.rect.left + (x - left) / (right - left) * self.rect.width,
            self.rect.top + (y - top) / (bottom - top) * self.rect.height,
        )

    def data_at(self, x: float, y: float) -> tuple[float, float]:
        return Frame(Rect(*self.window), self.rect).place(x, y)


class Box(NamedTuple):
    rect: Rect
    fill: str | None
    edge: str | None = None
    width: float = 0
    radius: float = 0


class Stroke(NamedTuple):
    points: Sequence[Sequence[float]]
    colour: str
    width: float
    dash: tuple[float, ...] = ()
    curved: bool = False
    """The points are the four of a cubic Bézier curve."""


class Polygon(NamedTuple):
    points: Sequence[Sequence[float]]
    fill: str


class Text(NamedTuple):
    """`anchor` is how far along the text x lies, from 0 to 1. y is the text's middle."""

    x: float
    y: float
    text: str
    colour: str
    size: float
    anchor: float
    bold: bool
    angle: float


class Clip(NamedTuple):
    """Confines the shapes that follow."""

    rect: Rect | None


class Data(NamedTuple):
    """The series of a plot, which the plotting library draws."""

    frame: Frame
    layers: list[Layer]


class Targets(NamedTuple):
    """Things to point at. Where they overlap, those added later win."""

    rects: np.ndarray  # (n, 4)
    key: Callable[[int], Any]
    tip: Callable[[int], str]


Shape = Box | Stroke | Polygon | Text | Clip | Data


def printable(text: str) -> str:
    return text.translate(_CONTROL_PICTURES)


@dataclass
class Sheet:
    palette: Palette
    em: float
    """The type size, to which every other length is tied."""
    measure: Callable[[str, bool], float]
    """The width of plain or bold text whose size is 1."""
    shapes: list[Shape] = field(default_factory=list)
    targets: list[Targets] = field(default_factory=list)

    def scaled(self, factor: float) -> Sheet:
        """The same sheet, with type of another size."""
        return replace(self, em=self.em * factor)

    def blank(self) -> Sheet:
        return replace(self, shapes=[], targets=[])

    @property
    def hair(self) -> float:
        return self.em / 13

    def add(self, *shapes: Shape) -> None:
        self.shapes.extend(shapes)

    def target(self, rects: Any, key: Callable[[int], Any], tip: Callable[[int], str]) -> None:
        self.targets.append(Targets(np.array(rects, float).reshape(-1, 4), key, tip))

    def write(
        self,
        x: float,
        y: float,
        text: str,
        colour: str = "",
        *,
        size: float = 1,
        anchor: float = 0,
        bold: bool = False,
        angle: float = 0,
    ) -> None:
        if text:
            colour = colour or self.palette.ink
            self.add(Text(x, y, printable(text), colour, size * self.em, anchor, bold, angle))

    def paragraph(self, rect: Rect, text: str, colour: str, size: float, bold: bool = False) -> float:
        """Write wrapped text from the top of `rect`, and return its height."""
        lines, pitch = self.wrap(text, rect.width, size, bold), 1.4 * size * self.em
        for number, line in enumerate(lines):
            self.write(rect.left, rect.top + (number + 0.5) * pitch, line, colour, size=size, bold=bold)
        return len(lines) * pitch

    def mark(self, x: float, y: float, marker: str, colour: str, size: float) -> None:
        self.add(Polygon((OUTLINES[marker] * size * self.em + (x, y)).tolist(), colour))

    def width(self, text: str, size: float = 1, bold: bool = False) -> float:
        return self.measure(printable(text), bold) * size * self.em if text else 0

    def widest(self, texts: Iterable[str], size: float = 1) -> float:
        return max((self.width(text, size) for text in texts), default=0)

    def elide(self, text: str, width: float, size: float = 1) -> str:
        if self.width(text, size) <= width + 0.01:
            return text
        return self._head(text, width - self.width("…", size), size, False) + "…"

    def wrap(self, text: str, width: float, size: float = 1, bold: bool = False) -> list[str]:
        lines = []
        for paragraph in text.splitlines():
            if len(paragraph) < 80 and self.width(paragraph, size, bold) <= width + 0.01:
                lines.append(paragraph)
                continue
            line, used = "", 0.0
            for word in re.findall(r"\S+\s*", paragraph):
                if line and used + self.width(word.rstrip(), size, bold) > width + 0.01:
                    lines.append(line.rstrip())
                    line, used = "", 0.0
                while len(word.rstrip()) > 1 and self.width(word.rstrip(), size, bold) > width + 0.01:
                    lines.append(self._head(word, width, size, bold))
                    word = word[len(lines[-1]) :]
                line, used = line + word, used + self.width(word, size, bold)
            lines.append(line.rstrip())
        return lines

    def _head(self, text: str, width: float, size: float, bold: bool) -> str:
        """About as much of the start of `text` as fits, and at least one character."""
        length = max(1, int(len(text) * width / max(self.width(text, size, bold), 1e-9)))
        while length > 1 and self.width(text[:length], size, bold) > width:
            length -= 1
        return text[:length]


class Room:
    """Keeps labels apart, with a coarse bitmap of the places that are taken."""

    def __init__(self, rect: Rect, em: float) -> None:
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
