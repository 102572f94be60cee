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
    whole_count: Value
    """c(h w) as a plain index, even in a working."""
    followers: Ints
    """The counts of all the n-grams after these histories."""

    def __init__(self, n: int, counts: Ints | None, match: Match) -> None:
        self.n, self.counts, self.match = n, counts, match
        if counts is not None:
            self.followers = counts[match.followers]
            self.whole_count = self.of_ngram(counts).astype(np.intp, copy=False)
            self.count, self.total = self.whole_count.astype(float), self.sum(self.followers)
            self._types: dict[tuple[int, bool], Value] = {}

    @property
    def types(self) -> Value:
        """N₁₊(h •), the number of different words seen after h."""
        return self.types_seen(1, or_more=True)

    def types_seen(self, times: int, or_more: bool = False) -> Value:
        """Nᵣ(h •), the number of different words seen r times after h."""
        if (key := (times, or_more)) not in self._types:
            self._types[key] = self._count_types(times, or_more)
        return self._types[key]

    def _count_types(self, times: int, or_more: bool) -> Value:
        if not or_more:
            return self.sum(self.followers == times)
        # Every follower was seen at least once. This saves a pass, as formulas ask for the rarer ones too.
        types = np.diff(self.match.bounds).astype(float).take(self.match.history)
        for rarer in range(1, times):
            types -= self.types_seen(rarer)
        return types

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
        return np.array(values, float).take(np.minimum(self.whole_count, len(values) - 1))

    # The rest give plain numbers, even in a working.

    @property
    def seen(self) -> Value:
        return self.match.seen

    def sum(self, of_followers: Floats) -> Value:
        """For each pair, a sum over the words that follow its history."""
        return self.match.sum_by_history(of_followers).take(self.match.history)

    def of_ngram(self, table: Any) -> Value:
        """Each pair's entry in a table with a row for every n-gram; 0 if it is unseen."""
        if not len(table):
            return np.zeros(len(self.match.rows))
        return table.take(self.match.rows) * self.match.seen  # a mask, as `np.where` is much slower

    def of_history(self, table: Floats) -> Value:
        return table.take(self.match.histories).take(self.match.history)


class RowEvidence(Evidence):
    """Every word listed after one history, and then one that stands for all the others."""

    def __init__(self, n: int, counts: Ints | None, history: int, rows: slice) -> None:
        self.n, self.counts, self.history, self.rows = n, counts, history, rows
        if counts is not None:
            self.followers = counts[rows] if n > 1 else counts[counts > 0]
            # Most histories have a few followers, which a list adds up sooner than NumPy is called.
            self._follower_list: list[int] = self.followers.tolist()
            self.whole_count = np.zeros(rows.stop - rows.start + 1, np.intp)
            self.whole_count[:-1] = counts[rows]
            self.count, self.total = self.whole_count.astype(float), sum(self._follower_list)

    def types_seen(self, times: int, or_more: bool = False) -> Value:
        counts = self._follower_list
        return len(counts) - sum(map(counts.count, range(1, times))) if or_more else counts.count(times)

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
