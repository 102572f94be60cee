"""Lays out running text with a shade behind each token."""

import math
import unicodedata

import numpy as np

from lmexplorer.figures.drawing.drawing import Drawing
from lmexplorer.figures.drawing.geometry import Rect
from lmexplorer.figures.drawing.heading import draw_colour_scale, shares, value_range
from lmexplorer.figures.drawing.shapes import Box, Stroke
from lmexplorer.figures.spec import Passage, at, shown

_SIZE = 1.1
_DEEPEST = 0.62  # of the full colour, so that the text can always be read


class PassageLayout:
    """A passage broken into lines. Only the part that is in sight need be drawn."""

    def __init__(self, drawing: Drawing, passage: Passage, rect: Rect) -> None:
        self.passage, self.palette = passage, drawing.palette
        self._given, self._unknown = set(passage.given), set(passage.unknown)
        values = np.asarray(passage.values, float)
        low, high = value_range(values, passage.log, passage.limits)
        self.signed = low < 0
        if self.signed:
            low, high = -max(-low, high), max(-low, high)
        self.ends = low, high
        self.shares = shares(values, passage.log, self.ends)
        if passage.label:
            ends = (shown(end, passage.format) for end in self.ends)
            rect = draw_colour_scale(drawing, rect, self._colour, next(ends), next(ends), passage.label)

        pad, gap = (0.36 * drawing.em, 0.14 * drawing.em) if passage.spaced else (0.06 * drawing.em, 0)
        joined = set(passage.joined)
        if joined:  # a gap is then a space of the text
            pad, gap = 0.1 * drawing.em, 0.4 * drawing.em
        widths = {token: drawing.width(token, _SIZE) + pad for token in set(passage.tokens)}
        x, y, height, spots = 0.0, rect.top + 0.3 * drawing.em, 1.6 * drawing.em, []
        aheads = _widths_of_words(passage, widths)
        for index, (token, ahead) in enumerate(zip(passage.tokens, aheads, strict=True)):
            if index in joined and x:
                x -= gap
            width = 0 if token == "\n" else min(widths[token], rect.width)
            if x + (ahead if width < ahead < rect.width / 2 else width) > rect.width and token != "\n":
                x, y = 0, y + 1.2 * height
            spots.append((x, y, x + width, y + height))
            x, y = (0, y + 1.35 * height) if token == "\n" else (x + width + gap, y)
        self.rects = np.array(spots).reshape(-1, 4)
        sides = self.rects[:, ::2]
        self.rects[:, ::2] = rect.right - sides[:, ::-1] if _reads_leftwards(passage) else rect.left + sides
        self.bottom = float(self.rects[:, 3].max(initial=rect.top))

        def tip(index: int) -> str:
            value = shown(values[index], passage.format)
            return at(passage.tips, index) or f"{passage.tokens[index]}: {value} {passage.label}"

        drawing.target(self.rects, lambda index: at(passage.keys, index), tip, lambda index: (0, index))

    def draw(self, drawing: Drawing, top: float, bottom: float) -> int:
        """Draw the lines that end between two heights, and return how many tokens that reaches."""
        first, last = np.searchsorted(self.rects[:, 3], [top, bottom]).tolist()
        for index in range(first, last):
            rect, share = Rect(*self.rects[index].tolist()), float(self.shares[index])
            if not rect.width:
                continue
            if not math.isnan(share):
                drawing.add(
                    Box(rect, self._colour(share), radius=0.25 * drawing.em if self.passage.spaced else 0)
                )
            token = drawing.elide(self.passage.tokens[index], rect.width, _SIZE)
            colour = self.palette.muted if index in self._given else self.palette.ink
            drawing.write(*rect.centre, token, colour=colour, size=_SIZE, anchor=0.5)
            if index in self._unknown:
                inset, y = min(0.18 * drawing.em, rect.width / 8), rect.bottom - 0.16 * drawing.em
                drawing.add(
                    Stroke([(rect.left + inset, y), (rect.right - inset, y)], colour, 1.2 * drawing.hair)
                )
        return int(last)

    def _colour(self, share: float) -> str:
        share = 2 * share - 1 if self.signed else share
        colour = self.palette.colour(self.passage.styles[1 if share > 0 else 0])
        return self.palette.tint(colour, abs(share) * _DEEPEST)


def _widths_of_words(passage: Passage, widths: dict[str, float]) -> list[float]:
    """At a token that begins a word, the width up to the next such, which keeps a word on one line."""
    found, word = [0.0] * len(passage.tokens), 0.0
    joined = set(passage.joined)
    if passage.spaced and not joined:
        return found
    for index, token in reversed(list(enumerate(passage.tokens))):
        word = 0.0 if token == "\n" else word + widths[token]
        begins_word = index not in joined if joined else token.startswith(" ")
        if begins_word:
            found[index], word = word, 0.0
    return found


def _reads_leftwards(passage: Passage) -> bool:
    directions = [unicodedata.bidirectional(token[0]) for token in passage.tokens[:50] if token]
    return directions.count("R") + directions.count("AL") > directions.count("L")
