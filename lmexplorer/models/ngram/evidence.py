"""What the counts say about a history h and a word w: the terms from which formulas are written."""

from typing import Any

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.models.ngram.trie import Match

Value = Any
"""An array when a formula computes, and a `Term` when it explains."""


class Evidence:
    """Many (h, w) pairs of order n, as arrays. `explanation.NamedEvidence` is one pair, as terms."""

    count: Value
    """c(h w)"""
    total: Value
    """c(h), the number of tokens seen after h."""

    def __init__(self, n: int, counts: Ints | None, match: Match) -> None:
        self.n, self.counts, self.match = n, counts, match
        if counts is not None:
            self._tally(counts[match.followers])

    def _tally(self, followers: Ints) -> None:
        self.followers = followers
        """The counts of all the n-grams after these histories."""
        self.whole_count = self.of_ngram(self.counts).astype(np.intp, copy=False)
        """c(h w) as a plain index, even in a working."""
        self.count, self.total = self.whole_count.astype(float), self.sum(followers)
        self._types: dict[tuple[int, bool], Value] = {}

    @property
    def types(self) -> Value:
        """N₁₊(h •), the number of different words seen after h."""
        return self.types_seen(1, or_more=True)

    def types_seen(self, times: int, or_more: bool = False) -> Value:
        """Nᵣ(h •), the number of different words seen r times after h."""
        if (key := (times, or_more)) not in self._types:
            self._types[key] = self.sum(self.followers >= times if or_more else self.followers == times)
        return self._types[key]

    def named(self, value: Value, symbol: str, subscript: str = "", of: str = "") -> Value:
        """A number that a working shows by name. It may be a function `of` "h", "hw" or "w|h".

        The subscripts "r" and "r+1" are shown as numbers, where r is c(h w).
        """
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

    # The rest give plain numbers, even in a working.

    @property
    def seen(self) -> Value:
        return self.match.seen

    def sum(self, of_followers: Floats) -> Value:
        """For each pair, a sum over the words that follow its history."""
        match = self.match
        return np.bincount(match.owner, of_followers, len(match.histories)).take(match.history)

    def of_ngram(self, table: Any) -> Value:
        """Each pair's entry in a table with a row for every n-gram; 0 if it is unseen."""
        return table.take(self.match.rows) * self.match.seen if len(table) else np.zeros(len(self.match.rows))

    def of_history(self, table: Floats) -> Value:
        return table.take(self.match.histories).take(self.match.history)


class RowEvidence(Evidence):
    """Every word listed after one history, and then one that stands for all the others."""

    def __init__(self, n: int, counts: Ints | None, history: int, rows: slice) -> None:
        self.n, self.counts, self.history, self.rows = n, counts, history, rows
        if counts is not None:
            self._tally(counts[rows] if n > 1 else counts[counts > 0])

    @property
    def seen(self) -> Value:
        if self.counts is not None:
            return self.count > 0
        return np.arange(self.rows.start, self.rows.stop + 1) < self.rows.stop

    def sum(self, of_followers: Floats) -> Value:
        if of_followers.dtype.kind == "b":
            return int(np.count_nonzero(of_followers))
        return np.add.reduce(of_followers).item()

    def of_ngram(self, table: Any) -> Value:
        values = np.zeros(self.rows.stop - self.rows.start + 1, table.dtype)
        values[:-1] = table[self.rows]
        return values

    def of_history(self, table: Floats) -> Value:
        return table.item(self.history)
