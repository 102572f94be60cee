"""Figures as plain data. The window draws them, `export` writes them, and the same data gives the CSV.

All text is shown as it is, never as markup. Wherever there are `keys` or `tips`, there is one for each bar,
point, cell or token, or none at all. A key is anything that can be pickled; it comes back when its item
is clicked, and an item whose key is None cannot be clicked. A `style` is explained in `palette`.
"""

import math
import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from itertools import pairwise
from typing import Any, ClassVar, Literal, Protocol

import numpy as np

from lmexplorer.core import formats
from lmexplorer.core.errors import UserError
from lmexplorer.core.files import PathLike
from lmexplorer.figures.palette import ACCENT, GREY, HIGHLIGHT

Numbers = Sequence[float] | np.ndarray
Viewport = tuple[float, float, float, float]
"""Left, top, right, bottom."""
Format = Literal[
    "text", "number", "count", "probability", "perplexity", "bits", "percent", "size", "duration"
]
"""How values are shown: as they are, to four digits, or by that function of `core.formats`."""
_WRITERS: dict[Format, Callable[[float], str]] = {
    "count": formats.count,
    "probability": formats.probability,
    "perplexity": formats.perplexity,
    "bits": formats.bits,
    "percent": formats.percent,
    "size": formats.size,
    "duration": formats.duration,
}


class Output(Protocol):
    """Turns figures into files, notebook cells and data frames. `output.py` is the one that does."""

    def save(self, figure: "Figure", path: PathLike, options: dict[str, Any]) -> None: ...
    def svg(self, figure: "Figure") -> str | None: ...
    def html(self, figure: "Figure") -> str | None: ...
    def text(self, figure: "Figure") -> str: ...
    def table(self, figure: "Figure") -> "Table": ...
    def data_frame(self, figure: "Figure") -> Any: ...


@dataclass(frozen=True, kw_only=True, repr=False)
class Figure:
    """What every kind of figure has."""

    output: ClassVar[Output]
    """Set when the package is imported. Drawing depends on this file, so this file cannot import it."""

    title: str = ""
    subtitle: str = ""
    """A quiet line under the title, on screen and in exports."""
    caption: str = ""
    """Corpus, split, conventions and settings: under an export, and the title's tooltip on screen."""
    data: "Table | None" = None
    """The numbers to export, where those that are drawn would not be what the title promises."""
    whole: "Callable[..., Figure] | None" = None
    """Set on a figure that shows only a part, such as one page of a text. An export calls it, with the
    keyword `monitor`, for all of it. It goes to a worker, so it must be a `partial` of a plain function."""

    def save(self, path: PathLike, **options: Any) -> None:
        """Write a .png, .svg or .pdf picture, or the numbers as .csv, .md or .tex.

        The options are `size` ("one column", "full page" or "slide") and the fields of `Page`: `width`,
        `height`, `unit`, `dpi`, `type_size`, `title`, `show_title`, `show_caption` and `greyscale`.
        """
        self.output.save(self, path, options)

    def to_table(self) -> "Table":
        """The numbers behind the figure."""
        return self.output.table(self)

    def to_pandas(self) -> Any:
        """The numbers behind the figure, as a pandas DataFrame."""
        return self.output.data_frame(self)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {textwrap.shorten(self.title, 80, placeholder='…')!r}>"

    def _repr_svg_(self) -> str | None:
        return self.output.svg(self)

    def _repr_html_(self) -> str | None:
        return self.output.html(self)


@dataclass(frozen=True)
class Axis:
    label: str = ""
    _: KW_ONLY
    log: bool = False
    limits: tuple[float, float] | None = None
    categories: Sequence[str] = ()
    """Names at 0, 1, 2... On the y axis they run downwards, and bars lie flat."""
    keys: Sequence[Any] = ()
    """For clicks on the names."""
    integer: bool = False
    percent: bool = False
    """Values are shares, and ticks are written as percentages."""


@dataclass(frozen=True, kw_only=True)
class Series:
    label: str = ""
    """Its name in the legend, if any."""
    style: int = ACCENT
    keys: Sequence[Any] = ()
    tips: Sequence[str] = ()


@dataclass(frozen=True)
class Bars(Series):
    """A bar for each category. Several series stand side by side, unless the plot is `stacked`."""

    values: Numbers
    _: KW_ONLY
    texts: Sequence[str] = ()
    """Written at the ends of the bars (inside stacked ones), where there is room."""
    styles: Sequence[int] = ()
    """A style for each bar, in place of the series' own."""
    hollow: bool = False


@dataclass(frozen=True)
class Line(Series):
    """NaN leaves a gap. An infinite value is marked as such at the top of the plot."""

    x: Numbers
    y: Numbers
    _: KW_ONLY
    dashed: bool | None = None
    """None takes the style's own dash."""
    markers: bool = True
    """Left out anyway on a line of many points."""
    band: tuple[Numbers, Numbers] | None = None


@dataclass(frozen=True)
class Points(Series):
    x: Numbers
    y: Numbers
    _: KW_ONLY
    texts: Sequence[str] = ()
    """As many are written as fit without overlap: highlighted ones first, then in order. "" for none."""
    highlighted: Sequence[int] = ()


@dataclass(frozen=True)
class Rule:
    """A reference line across the plot, where `axis` has `value`."""

    axis: Literal["x", "y"]
    value: float
    label: str = ""
    style: int = GREY


@dataclass(frozen=True)
class Mark:
    """A ring around one place, such as the best point of a curve."""

    x: float
    y: float
    label: str = ""
    style: int = HIGHLIGHT
    key: Any = None


@dataclass(frozen=True, repr=False)
class Plot(Figure):
    series: Sequence[Bars | Line | Points]
    x: Axis = Axis()
    y: Axis = Axis()
    _: KW_ONLY
    stacked: bool = False
    rules: Sequence[Rule] = ()
    marks: Sequence[Mark] = ()
    legend: bool = True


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


@dataclass(frozen=True)
class Node:
    """A state. Positions are in any unit, with y downwards: the graph is stretched to its page."""

    label: str
    x: float
    y: float
    _: KW_ONLY
    kind: Literal["state", "start", "end"] = "state"
    current: bool = False
    expandable: bool = False
    highlighted: bool = False
    note: str = ""
    key: Any = None
    tip: str = ""


@dataclass(frozen=True)
class Arc:
    """`source` and `target` index the nodes. They are equal for a loop."""

    source: int
    target: int
    probability: float
    _: KW_ONLY
    label: str | None = None
    """None writes the probability."""
    width: float | None = None
    """From 0 to 1. None follows the probability."""
    dashed: bool = False
    highlighted: bool = False
    key: Any = None
    tip: str = ""


@dataclass(frozen=True, repr=False)
class Graph(Figure):
    nodes: Sequence[Node]
    arcs: Sequence[Arc]
    _: KW_ONLY
    style: int = ACCENT
    window: Viewport | None = None
    """What is shown, in the nodes' unit. None shows everything."""


@dataclass(frozen=True)
class Phrases:
    """A column of millions of n-grams, each spelt out only when it is needed."""

    ids: np.ndarray
    """(rows, n) indices into `words`. Negative ones are left out."""
    words: Sequence[str]
    separator: str = " "
    unspaced: frozenset[str] = frozenset()
    """Two of these words in a row have nothing between them, as in Chinese."""

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, row: int) -> str:
        words = [self.words[word] for word in self.ids[row].tolist() if word >= 0]
        if not self.unspaced:
            return self.separator.join(words)
        pieces = words[:1]
        for before, word in pairwise(words):
            is_joined = before in self.unspaced and word in self.unspaced
            pieces.append(word if is_joined else self.separator + word)
        return "".join(pieces)


@dataclass(frozen=True)
class Column:
    """For millions of rows, give arrays and `Phrases`. None is a missing value."""

    name: str
    values: Sequence[Any] | np.ndarray | Phrases
    format: Format = "text"
    _: KW_ONLY
    align: Literal["left", "centre", "right"] | None = None
    """None puts text to the left and numbers to the right."""
    help: str = ""
    keys: Sequence[Any] = ()
    """For clicks on this column's cells, in place of the rows' keys."""
    tips: Sequence[str] = ()
    verbatim: bool = False
    """For the user's own data, such as "-1" or "+animate": a CSV then marks only true formulas as text."""

    @property
    def side(self) -> Literal["left", "centre", "right"]:
        return self.align or ("left" if self.format == "text" else "right")

    def value(self, row: int) -> Any:
        value = self.values[row]
        return value.item() if isinstance(value, np.generic) else value

    def text(self, row: int) -> str:
        return shown(self.values[row], self.format)


@dataclass(frozen=True, repr=False)
class Table(Figure):
    columns: Sequence[Column]
    _: KW_ONLY
    styles: Sequence[int | None] = ()
    """A coloured dot at the start of each row."""
    keys: Sequence[Any] | np.ndarray | Phrases = ()
    highlighted: Sequence[int] = ()
    order: np.ndarray | None = None
    """The rows to show, in order. None shows them all as they are."""

    @property
    def row_numbers(self) -> range | np.ndarray:
        """For each row that is shown, its index in the columns' values."""
        if self.order is not None:
            return self.order
        return range(len(self.columns[0].values) if self.columns else 0)

    @property
    def row_array(self) -> np.ndarray:
        return np.arange(len(self)) if self.order is None else self.order

    @property
    def names(self) -> list[str]:
        """The columns' names. One that is used again gets a number: "Count", "Count (2)"."""
        given = [column.name for column in self.columns]
        repeats = [given[:place].count(name) for place, name in enumerate(given)]
        return [f"{name} ({n + 1})" if n else name for name, n in zip(given, repeats, strict=True)]

    @property
    def rows(self) -> list[dict[str, Any]]:
        """Each row as a dictionary from the columns' names to plain Python values."""
        return list(self)

    def column(self, name: str) -> list[Any]:
        """The plain Python values of one column."""
        if name not in self.names:
            raise UserError(f"There is no column {name!r}. The columns are: {', '.join(self.names)}.")
        column = self.columns[self.names.index(name)]
        return [column.value(row) for row in self.row_numbers]

    def head(self, count: int = 10) -> "Table":
        return replace(self, order=self.row_array[:count])

    def __len__(self) -> int:
        return len(self.row_numbers)

    def __bool__(self) -> bool:
        return True  # like every other figure, even with no rows

    def __iter__(self) -> Iterator[dict[str, Any]]:
        named = list(zip(self.names, self.columns, strict=True))
        return ({name: column.value(row) for name, column in named} for row in self.row_numbers)

    def __repr__(self) -> str:
        return f"{super().__repr__().removesuffix('>')}, {len(self):,} × {len(self.columns)}>"

    def __str__(self) -> str:
        return self.output.text(self)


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


@dataclass(frozen=True, repr=False)
class Panels(Figure):
    """Figures side by side, in rows of `columns` if that is given."""

    figures: Sequence[Figure]
    _: KW_ONLY
    columns: int | None = None

    @property
    def shape(self) -> tuple[int, int]:
        columns = max(1, min(self.columns or len(self.figures), len(self.figures)))
        return max(1, -(-len(self.figures) // columns)), columns


def at(items: Any, index: int, default: Any = None) -> Any:
    """One of the optional keys, tips, texts or styles."""
    return items[index] if index < len(items) else default


def shown(value: Any, format: Format = "number") -> str:
    """A value as the user reads it. Text stays as it is, even among numbers."""
    if value is None:
        return "" if format == "text" else formats.MISSING
    if format == "text" or isinstance(value, str):
        return str(value)
    if not math.isfinite(value):
        return formats.MISSING if math.isnan(value) else "∞" if value > 0 else "−∞"
    if format == "number":
        return formats.count(value) if 1000 <= abs(value) < 1e12 else f"{value:.4g}"
    return _WRITERS[format](value)
