"""A figure once it is laid out: shapes for Qt or matplotlib to paint, and the places that can be clicked."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import regex

from lmexplorer.figures.drawing.geometry import Rect
from lmexplorer.figures.drawing.layers import OUTLINES
from lmexplorer.figures.drawing.shapes import Polygon, Shape, TextShape
from lmexplorer.figures.palette import Palette
from lmexplorer.figures.printable import printable

SMALL = 0.88
"""The size of ticks and notes, as a share of the type size."""
_WIDE = r"\p{Han}\p{Hiragana}\p{Katakana}"
# A line may end after a space or after a Chinese or Japanese character, but not before a closing sign.
_UNBROKEN = regex.compile(
    rf"(?:[\p{{Ps}}\p{{Pi}}]*[{_WIDE}][\p{{Pe}}\p{{Pf}}\p{{Po}}\p{{M}}\u30fc]*|[^\s{_WIDE}]+)\s*"
)
CellIndex = Callable[[int], tuple[int, int]]
"""Gives the column and the row of a target's number, as `figures.cells` counts them."""


class Targets(NamedTuple):
    """Things to point at. Where they overlap, those added later win."""

    rects: np.ndarray  # (n, 4)
    key: Callable[[int], Any]
    tip: Callable[[int], str]
    cell: CellIndex | None = None


@dataclass
class Drawing:
    palette: Palette
    em: float
    """The type size, to which every other length is tied."""
    measure: Callable[[str, bool], float]
    """The width of plain or bold text whose size is 1."""
    shapes: list[Shape] = field(default_factory=list)
    targets: list[Targets] = field(default_factory=list)

    def scaled(self, factor: float) -> Drawing:
        """The same drawing, with type of another size."""
        return replace(self, em=self.em * factor)

    def blank(self) -> Drawing:
        return replace(self, shapes=[], targets=[])

    @property
    def hair(self) -> float:
        """The width of a thin line."""
        return self.em / 13

    def add(self, *shapes: Shape) -> None:
        self.shapes.extend(shapes)

    def target(
        self, rects: Any, key: Callable[[int], Any], tip: Callable[[int], str], cell: CellIndex | None = None
    ) -> None:
        """Make rectangles clickable. The functions are called with the number of the one pointed at."""
        self.targets.append(Targets(np.array(rects, float).reshape(-1, 4), key, tip, cell))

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
            self.add(TextShape(x, y, printable(text), colour, size * self.em, anchor, bold, angle))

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
            for word in _UNBROKEN.findall(paragraph):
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
        # A letter keeps its accents and vowel signs.
        ends = [letter.end() for letter in regex.finditer(r"\X", text[: length + 8])]
        return text[: max((end for end in ends if end <= length), default=length)]
