"""The words that a model knows, and their ids."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import repeat
from typing import Self

import numpy as np

from lmexplorer.core.arrays import Bools, Ints
from lmexplorer.core.store import Record
from lmexplorer.text.options import Conventions, Reading
from lmexplorer.text.text import END, START, SYMBOLS, UNK, Text, look_up, tally
from lmexplorer.text.typed import spans


@dataclass(frozen=True, eq=False)
class Vocabulary:
    words: list[str]
    """By id: `SYMBOLS`, then the kept words, commonest first."""
    counts: Ints
    """How often each id occurs in the training text; all zero if that is not known."""
    reading: Reading
    conventions: Conventions = field(default_factory=Conventions)
    rare: list[str] = field(default_factory=list)
    """Training words below the minimum count, commonest first."""
    spellings: dict[str, str] = field(default_factory=dict)

    def __len__(self) -> int:
        """The length of a distribution. `size` is the V of the formulas."""
        return len(self.words)

    @cached_property
    def index(self) -> dict[str, int]:
        index = dict(zip(self.words, range(len(self.words)), strict=True))
        # Text is read with its accents composed, which the words of another toolkit's model may not be.
        if not unicodedata.is_normalized("NFC", " ".join(self.words)):
            index = {unicodedata.normalize("NFC", word): i for word, i in index.items()} | index
        return index

    @cached_property
    def predicted(self) -> Bools:
        """Which ids may have probability. Every model gives the others none."""
        preset = self.conventions.conventions
        predicted = np.ones(len(self), bool)
        predicted[UNK] = preset != "textbook" or self.counts[UNK] > 0
        predicted[END] = self.conventions.end
        predicted[START] = self.conventions.start and preset != "kenlm"
        return predicted

    @cached_property
    def size(self) -> int:
        return int(self.predicted.sum())

    def scored(self, ids: Ints) -> Bools:
        """Which positions of a text are counted and scored: all, unless the end symbol is off."""
        return np.ones(len(ids), bool) if self.conventions.end else ids != END

    def tokens_in(self, ids: Ints) -> int:
        """How many positions are `scored`."""
        return len(ids) if self.conventions.end else int(np.count_nonzero(ids != END))

    def ids(self, words: Iterable[str]) -> Ints:
        return np.fromiter(map(self.index.get, words, repeat(UNK)), np.int32)

    def encode(self, text: Text) -> Ints:
        """The ids of a text, with `END` after each sentence."""
        return look_up(self.ids(text.types), text.tokens)

    def context(self, typed: str) -> Ints:
        """The ids of typed text. `END` closes each finished sentence, and the last is left open."""
        return self.ids(span.token for span in spans(typed, self.reading))

    def decode(self, ids: Iterable[int]) -> list[str]:
        return [self.words[i] for i in ids]

    def comparable(self, other: "Vocabulary") -> bool:
        """Whether ids mean the same in both, so that perplexities can be ranked and models mixed."""
        return self is other or (
            (self.reading.tokens, self.conventions) == (other.reading.tokens, other.conventions)
            and self.words == other.words
        )

    def state(self) -> Record:
        return {
            "words": self.words,
            "counts": self.counts,
            "reading": self.reading.values(),
            "conventions": self.conventions.values(),
            "rare": self.rare,
            "spellings": self.spellings,
        }

    @classmethod
    def restore(cls, state: Record) -> Self:
        words, counts = state["words"], state["counts"]
        if tuple(words[: len(SYMBOLS)]) != SYMBOLS or counts.shape != (len(words),) or "" in words:
            raise ValueError("the vocabulary is incomplete")
        if set(map(type, [*words, *state["rare"], *state["spellings"].values()])) != {str}:
            raise ValueError("the vocabulary holds something other than words")
        reading, conventions = Reading.parse(state["reading"]), Conventions.parse(state["conventions"])
        return cls(words, counts, reading, conventions, state["rare"], state["spellings"])

    @classmethod
    def build(cls, text: Text, training: Ints, min_count: int, conventions: Conventions) -> Self:
        """The vocabulary of `training`, which holds indices into `text.types`."""
        symbols = len(SYMBOLS)
        counts = tally(training, len(text.types))
        by_count = symbols + np.argsort(-counts[symbols:], kind="stable")
        kept = by_count[counts[by_count] >= min_count]
        rare = by_count[len(kept) : np.count_nonzero(counts[symbols:])]
        counts[UNK] += counts[rare].sum()
        ids = np.r_[:symbols, kept]
        words, rare_words = ([text.types[i] for i in group.tolist()] for group in (ids, rare))
        return cls(words, counts[ids], text.reading, conventions, rare_words, text.spellings)
