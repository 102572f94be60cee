"""The columns of a table."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import pairwise
from typing import Any, Literal

import numpy as np

from lmexplorer.figures.spec.values import Format, shown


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
    numbers: "Sequence[Column]" = ()
    """For cells such as "1.4–1.6": the columns that stand for this one in a CSV file or a data frame."""

    @property
    def side(self) -> Literal["left", "centre", "right"]:
        return self.align or ("left" if self.format == "text" else "right")

    def value(self, row: int) -> Any:
        value = self.values[row]
        return value.item() if isinstance(value, np.generic) else value

    def text(self, row: int) -> str:
        return shown(self.values[row], self.format)
