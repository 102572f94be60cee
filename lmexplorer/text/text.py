"""A text as documents, and as tokens before any vocabulary is chosen."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from lmexplorer.core.arrays import Ints
from lmexplorer.core.store import Record
from lmexplorer.text.options import Reading

SYMBOLS = ("<unk>", "</s>", "<s>")
UNK, END, START = range(3)
SPACE = "▁"
"""The character token for white space."""


@dataclass(frozen=True)
class Document:
    """A file, or a row of a table."""

    name: str
    text: str
    label: str = ""
    """Its category, if it has one."""
    lined: bool = False
    """Whether its format marks the sentences, so that each line of `text` is one."""


@dataclass(frozen=True, eq=False)
class Text:
    types: list[str]
    """Every distinct token, with `SYMBOLS` first."""
    tokens: Ints
    """Indices into `types`. `END` closes every sentence, and `START` never occurs."""
    reading: Reading
    spellings: dict[str, str] = field(default_factory=dict)
    """The usual capitals of folded types, where they have any: "america" to "America"."""
    notices: tuple[str, ...] = ()
    names: list[str] = field(default_factory=lambda: [""])
    """One for each document, as are `labels` and `starts`."""
    labels: list[str] = field(default_factory=lambda: [""])
    starts: Ints = field(default_factory=lambda: np.zeros(1, np.int64))
    """Where each document begins in `tokens`."""

    def documents(self) -> list[Ints]:
        """The tokens of each document."""
        return np.split(self.tokens, self.starts[1:])

    def sentences(self, limit: int | None = None) -> list[list[str]]:
        """The first sentences, or all, as strings without `</s>`."""
        ends = np.flatnonzero(self.tokens == END)[:limit].tolist()
        words = [self.types[i] for i in self.tokens[: ends[-1] if ends else 0].tolist()]
        return [words[before + 1 : end] for before, end in zip([-1, *ends], ends, strict=False)]

    def state(self) -> Record:
        return vars(self) | {"reading": self.reading.values()}

    @classmethod
    def restore(cls, state: Record) -> Self:
        text = cls(**state | {"reading": Reading.parse(state["reading"]), "notices": tuple(state["notices"])})
        strings = (text.types, text.names, text.labels, text.spellings.values(), text.notices)
        if any(set(map(type, group)) - {str} for group in strings) or tuple(text.types[:3]) != SYMBOLS:
            raise ValueError("the words of the text are incomplete")
        tokens, starts = text.tokens, text.starts
        if any(array.dtype.kind != "i" or array.ndim != 1 or not len(array) for array in (tokens, starts)):
            raise ValueError("the text has no tokens")
        if tokens.min() < 0 or tokens.max() >= len(text.types) or tokens[-1] != END or START in tokens:
            raise ValueError("the tokens do not match the words")
        in_order = starts[0] == 0 and (np.diff(starts, append=len(tokens)) >= 0).all()
        if not (in_order and len(starts) == len(text.names) == len(text.labels)):
            raise ValueError("the documents do not match the tokens")
        return text
