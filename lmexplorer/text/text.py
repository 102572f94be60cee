"""A text as documents, and as tokens before any vocabulary is chosen."""

from dataclasses import dataclass, field, fields
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from lmexplorer.core.arrays import Ints
from lmexplorer.core.store import Record
from lmexplorer.text.options import Reading

SYMBOLS = ("<unk>", "</s>", "<s>")
UNK, END, START = range(3)
SPACE = "▁"
"""The character token for white space."""
LINES, PARAGRAPHS, WRAPPED = "one sentence a line", "one paragraph a line", "hard-wrapped paragraphs"
_STRETCH = 1 << 15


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
    layout: str = LINES
    """How the sentences were found to lie in the lines."""

    @cached_property
    def sentence_starts(self) -> Ints:
        """Where each sentence begins, and last the length of the text."""
        return np.r_[0, np.flatnonzero(self.tokens == END) + 1]

    def documents(self) -> list[Ints]:
        """The tokens of each document."""
        return np.split(self.tokens, self.starts[1:])

    def sentences(self, limit: int | None = None) -> list[list[str]]:
        """The first sentences, or all, as strings without `</s>`."""
        starts = self.sentence_starts[: None if limit is None else limit + 1].tolist()
        words = [self.types[i] for i in self.tokens[: starts[-1]].tolist()]
        return [words[start : stop - 1] for start, stop in pairwise(starts)]

    def state(self) -> Record:
        return {f.name: getattr(self, f.name) for f in fields(self)} | {"reading": self.reading.values()}

    @classmethod
    def restore(cls, state: Record) -> Self:
        parsed: Record = {"reading": Reading.parse(state["reading"]), "notices": tuple(state["notices"])}
        text = cls(**state | parsed)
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


def look_up(table: Ints, ids: Ints) -> Ints:
    """`table[ids]`, in stretches that fit the processor's cache, which is quicker for a long text."""
    found = np.empty(len(ids), table.dtype)
    for start in range(0, len(ids), _STRETCH):
        table.take(ids[start : start + _STRETCH], out=found[start : start + _STRETCH], mode="clip")
    return found


def tally(ids: Ints, length: int) -> Ints:
    """How often each id occurs. `np.bincount` would first copy the ids at twice their width."""
    counts = np.zeros(length, np.int64)
    np.add.at(counts, ids, 1)
    return counts
