"""What every figure has; the table, which any figure can become; and figures side by side."""

import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, ClassVar, Protocol

import numpy as np

from lmexplorer.core.errors import UserError
from lmexplorer.core.files import PathLike
from lmexplorer.figures.spec.columns import Column, Phrases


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
        self._check_name(name)
        column = self.columns[self.names.index(name)]
        return [column.value(row) for row in self.row_numbers]

    def head(self, count: int = 10) -> "Table":
        return replace(self, order=self.row_array[:count])

    def without(self, *names: str) -> "Table":
        """The same table less these columns."""
        for name in names:
            self._check_name(name)
        kept = [column for name, column in zip(self.names, self.columns, strict=True) if name not in names]
        if not kept:
            raise UserError("A table must keep at least one column.")
        data = self.data and self.data.without(*(name for name in names if name in self.data.names))
        return replace(self, columns=kept, data=data)

    def with_numbers_apart(self) -> "Table":
        """Each number in a column of its own."""
        return replace(self, columns=[part for each in self.columns for part in each.numbers or [each]])

    def _check_name(self, name: str) -> None:
        if name not in self.names:
            raise UserError(f"There is no column {name!r}. The columns are: {', '.join(self.names)}.")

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
class Panels(Figure):
    """Figures side by side, in rows of `columns` if that is given."""

    figures: Sequence[Figure]
    _: KW_ONLY
    columns: int | None = None

    @property
    def shape(self) -> tuple[int, int]:
        columns = max(1, min(self.columns or len(self.figures), len(self.figures)))
        return max(1, -(-len(self.figures) // columns)), columns
