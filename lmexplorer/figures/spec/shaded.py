"""Figures that show values as colours: a matrix, the links between tokens, and running text."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from lmexplorer.figures.palette import ACCENT, HIGHLIGHT
from lmexplorer.figures.spec.base import Figure
from lmexplorer.figures.spec.values import Format, Numbers, Viewport


@dataclass(frozen=True, repr=False)
class HeatMap(Figure):
    """`values`, `texts`, `keys` and `tips` are indexed by row, then column."""

    rows: Sequence[str]
    columns: Sequence[str]
    values: Sequence[Numbers] | np.ndarray
    _: KW_ONLY
    row_label: str = ""
    column_label: str = ""
    format: Format = "number"
    texts: Sequence[Sequence[str]] = ()
    """In place of the formatted values. Either is written only where there is room."""
    log: bool = False
    limits: tuple[float, float] | None = None
    """The ends of the colour scale, so that two maps can share one."""
    highlighted: Sequence[tuple[int, int]] = ()
    keys: Sequence[Sequence[Any]] = ()
    tips: Sequence[Sequence[str]] = ()
    window: Viewport | None = None
    """The columns and rows that are shown. None shows them all."""
    scale_label: str = ""
    """What the colours mean."""
    shorten: bool = False
    """For `texts` that are words: one that is too long is cut short, so that the others stay legible."""
    thumbnails: np.ndarray | None = None
    """(row, column, n, n): a small matrix to draw in each cell, in place of its value."""


@dataclass(frozen=True, repr=False)
class Links(Figure):
    """Weights from each token of a sentence to itself and earlier ones: arcs above it, a matrix below."""

    tokens: Sequence[str]
    weights: np.ndarray
    """(from, to), between 0 and 1."""
    _: KW_ONLY
    arcs: bool = True
    matrix: bool = True
    label: str = "Weight"
    given: Sequence[int] = ()
    """The places of tokens that only lead in to the text. They and the arcs to them are grey."""
    focus: int | None = None
    """The place of a token whose arcs and row stand out."""
    keys: Sequence[Any] = ()


@dataclass(frozen=True, repr=False)
class Passage(Figure):
    """Running text, each token shaded by its value. The token "\\n" ends a line, and NaN is not shaded."""

    tokens: Sequence[str]
    values: Numbers
    _: KW_ONLY
    label: str = ""
    """What the values are, for the colour scale. Without a label there is no scale."""
    format: Format = "number"
    limits: tuple[float, float] | None = None
    log: bool = False
    styles: tuple[int, int] = (ACCENT, HIGHLIGHT)
    """The colours of values below zero and above it."""
    spaced: bool = True
    """False for characters."""
    joined: Sequence[int] = ()
    """For a text that is quoted: the places of the tokens that have no space before them."""
    given: Sequence[int] = ()
    """The places of tokens that only lead in to the text. They are grey."""
    unknown: Sequence[int] = ()
    """The places of tokens that a model does not know. They are underlined."""
    keys: Sequence[Any] = ()
    tips: Sequence[str] = ()
