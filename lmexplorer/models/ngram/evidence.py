"""What the counts say about a history h and a word w: the terms from which formulas are written."""

from functools import cached_property
from typing import Any

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.models.ngram.trie import Match

Value = Any
"""An array when a formula computes, and a `Term` when it explains."""


class Evidence:
    """Many (h, w) pairs of one order, as arrays. `explanation.NamedEvidence` is one pair, as terms."""

    def __init__(self, n: int, counts: Ints | None, match: Match) -> None:
        self.n, self.counts, self.match = n, counts, match
        self._tallies: dict[tuple[int, bool], Value] = {}

    @cached_property
    def count(self) -> Value:
        """c(h w)"""
        return self.of_ngram(self.counts).astype(float)

    @cached_property
    def total(self) -> Value:
        """c(h), the number of tokens seen after h."""
        return self.sum(self.followers)

    @property
    def types(self) -> Value:
        """N₁₊(h •), the number of different words seen after h."""
        return self.types_seen(1, or_more=True)

    def types_seen(self, times: int, or_more: bool = False) -> Value:
        """Nᵣ(h •), the number of different words seen r times after h."""
        if (times, or_more) not in self._tallies:
            self._tallies[times, or_more] = self.sum(
                self.followers >= times if or_more else self.followers == times
            )
        return self._tallies[times, or_more]

    def named(self, value: Value, symbol: str, subscript: str = "", of: str = "") -> Value:
        """A number that a working shows by name. It may be a function `of` "h", "hw" or "w|h"."""
        return value

    def define(
        self, expression: Value, symbol: str, subscript: str = "", of: str = "h", remark: str = ""
    ) -> Value:
        """A result that a working gives a line of its own."""
        return expression

    def if_seen(self, then: Value, otherwise: Value) -> Value:
        return np.where(self.seen, then, otherwise)

    def by_count(self, *values: Value) -> Value:
        """`values[c(h w)]`, where the last value stands for all higher counts too."""
        return np.array(values).take(self.whole_count, mode="clip")

    # The rest are plain numbers, even in a working.

    @cached_property
    def whole_count(self) -> Ints:
        return self.of_ngram(self.counts).astype(np.intp)

    @cached_property
    def followers(self) -> Ints:
        """The counts of all the n-grams after these histories."""
        assert self.counts is not None
        return self.counts[self.match.followers]

    @property
    def seen(self) -> Value:
        return self.match.seen

    def sum(self, of_followers: Floats) -> Value:
        """For each pair, a sum over the words that follow its history."""
        match = self.match
        return np.bincount(match.owner, of_followers, len(match.histories))[match.history]

    def of_ngram(self, table: Any) -> Value:
        """Each pair's entry in a table with a row for every n-gram; 0 if it is unseen."""
        return table[self.match.rows] * self.match.seen if len(table) else np.zeros(len(self.match.rows))

    def of_history(self, table: Floats) -> Value:
        return table[self.match.histories][self.match.history]


class RowEvidence(Evidence):
    """Every word seen after one history, and then one that stands for all the unseen words."""

    def __init__(self, n: int, counts: Ints | None, history: int, rows: slice) -> None:
        self.n, self.counts, self.history, self.rows = n, counts, history, rows
        self._tallies = {}
        if counts is not None:
            self.followers = counts[rows] if n > 1 else counts[counts > 0]
            self.count = self.of_ngram(counts)

    @property
    def seen(self) -> Value:
        if self.counts is not None:
            return self.count > 0
        return np.arange(self.rows.start, self.rows.stop + 1) < self.rows.stop

    def sum(self, of_followers: Floats) -> Value:
        if of_followers.dtype == bool:
            return int(np.count_nonzero(of_followers))
        return np.add.reduce(of_followers).item()

    def of_ngram(self, table: Any) -> Value:
        values = np.zeros(self.rows.stop - self.rows.start + 1)
        values[:-1] = table[self.rows]
        return values

    def of_history(self, table: Floats) -> Value:
        return table.item(self.history)
