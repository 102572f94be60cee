"""Counts of n-grams as a textbook gives them, with no text behind them."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from lmexplorer.core.errors import UserError
from lmexplorer.core.settings import Settings, setting
from lmexplorer.core.store import Record
from lmexplorer.text.text import END, START, SYMBOLS

Ngram = tuple[str, ...]


@dataclass(frozen=True)
class TableSizes(Settings):
    """What a table cannot say by itself."""

    vocabulary_size: int | None = setting(
        None,
        "V: how many different words there are, in the table or not. Auto is those in the table, "
        "unless its totals show that there are others.",
        label="V",
        low=1,
        high=10**9,
    )
    total_tokens: int | None = setting(
        None,
        "N: how many tokens were counted in all. Unigram probabilities need it if the table is only a part.",
        label="N",
        low=1,
        high=10**15,
    )


@dataclass(frozen=True, eq=False, repr=False)
class CountTable:
    """A history's total is its own count, as a shorter n-gram. What its row lacks went to other words."""

    name: str
    counts: dict[Ngram, int]
    """In the order in which they were given, zeros too."""
    sizes: TableSizes = field(default_factory=TableSizes)

    def __post_init__(self) -> None:
        size = self.sizes.vocabulary_size
        if size is not None and size < len(self.words):
            raise UserError(
                f"V is {size:,}, but {self.name} already has {len(self.words):,} different words."
            )
        tokens = self.sizes.total_tokens
        if tokens is not None and () not in self.row_sums:
            raise UserError(f"N is of use only with the counts of single words, and {self.name} has none.")
        if tokens is not None and tokens < self.row_sums[()]:
            raise UserError(f"N is {tokens:,}, but the words of {self.name} add up to {self.row_sums[()]:,}.")

    def __repr__(self) -> str:
        return f"<CountTable {self.name!r}: order {self.order}, {len(self.words):,} words>"

    @cached_property
    def order(self) -> int:
        return max(map(len, self.counts))

    @cached_property
    def words(self) -> list[str]:
        """All but <s>, which is never predicted. Those that end the longest n-grams come first."""
        last = [ngram[-1] for ngram in self.counts if len(ngram) == self.order]
        words = dict.fromkeys([*last, *(word for ngram in self.counts for word in ngram)])
        return [word for word in words if word != SYMBOLS[START]]

    @cached_property
    def row_sums(self) -> Counter[Ngram]:
        return row_sums(self.counts)

    @cached_property
    def rests(self) -> dict[Ngram, int]:
        """For each history that has a total, how many of its tokens went to words that are not listed."""
        totals = dict(self.counts)
        if self.sizes.total_tokens:
            totals[()] = self.sizes.total_tokens
        orders = set(map(len, self.counts))
        return {
            history: total - self.row_sums[history]
            for history, total in totals.items()
            if len(history) + 1 in orders and history[-1:] != (SYMBOLS[END],)
        }

    @cached_property
    def is_part(self) -> bool:
        """Whether the totals show that more was counted than is listed."""
        return any(self.rests.values())

    @property
    def vocabulary_size(self) -> int | None:
        """None if it is not known."""
        return self.sizes.vocabulary_size or (None if self.is_part else len(self.words))

    def describe(self) -> str:
        """For captions."""
        facts = [f"{len(self.words):,} words listed"]
        if self.vocabulary_size:
            facts.append(f"V = {self.vocabulary_size:,}")
        if self.sizes.total_tokens:
            facts.append(f"N = {self.sizes.total_tokens:,}")
        return f"Count table {self.name}: {', '.join(facts)}."

    def state(self) -> Record:
        return {
            "name": self.name,
            "ngrams": [" ".join(ngram) for ngram in self.counts],
            "counts": np.array(list(self.counts.values()), np.int64),
            "sizes": self.sizes.values(),
        }

    @classmethod
    def restore(cls, state: Record) -> Self:
        ngrams = (tuple(ngram.split()) for ngram in state["ngrams"])
        counts = dict(zip(ngrams, state["counts"].tolist(), strict=True))
        return cls(str(state["name"]), counts, TableSizes.parse(state["sizes"]))


def row_sums(counts: dict[Ngram, int]) -> Counter[Ngram]:
    """For each history, the sum of the counts that are listed after it."""
    sums = Counter[Ngram]()
    for ngram, count in counts.items():
        if ngram != (SYMBOLS[START],):
            sums[ngram[:-1]] += count
    return sums
