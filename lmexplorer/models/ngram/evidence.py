"""What the counts say about a history h and a word w: the terms from which formulas are written."""

from functools import cached_property
from typing import Any

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.models.ngram.range_sums import Places
from lmexplorer.models.ngram.trie import Match

_FEW = 64  # followers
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
    whole_total: Value
    """c(h) as a plain number."""

    dtype: type[np.floating] = np.float64

    def __init__(
        self, n: int, counts: Ints | None, match: Match, dtype: type[np.floating] = np.float64
    ) -> None:
        self.n, self.counts, self.match, self.dtype = n, counts, match, dtype
        if counts is not None:
            self.whole_count = self.of_ngram(counts).astype(np.intp, copy=False)
            self.count = self.whole_count.astype(dtype)
            self._sums, self._places = match.level.sums(counts), Places(match.ranges)
            self._types: dict[tuple[int, bool], Value] = {}
            large = self._sums.at_least(3, self._places)
            self._at_least = {3: large[1] - large[0]}
            excess = self._sums.excess(large)
            totals = excess[1] - excess[0] + self._seen_at_least(2) + match.sizes
            self.total = self.whole_total = self._for_pairs(totals)

    @cached_property
    def followers(self) -> Ints:
        """The counts of all the n-grams after these histories."""
        return np.asarray(self.counts)[self.match.followers]

    @cached_property
    def without_followers(self) -> Ints:
        """The pairs whose history is in the trie with nothing after it, as a sentence's last words may be."""
        return np.flatnonzero(self.total == 0)

    @property
    def types(self) -> Value:
        """N₁₊(h •), the number of different words seen after h."""
        return self.types_seen(1, or_more=True)

    def types_seen(self, times: int, or_more: bool = False) -> Value:
        """Nᵣ(h •), the number of different words seen r times after h."""
        if (key := (times, or_more)) not in self._types:
            types = self._seen_at_least(times)
            self._types[key] = self._for_pairs(types if or_more else types - self._seen_at_least(times + 1))
        return self._types[key]

    def _seen_at_least(self, times: int) -> Ints:
        if times not in self._at_least:
            before = self._sums.at_least(times, self._places)
            self._at_least[times] = before[1] - before[0]
        return self._at_least[times]

    def _for_pairs(self, of_histories: Floats) -> Floats:
        return of_histories.astype(self.dtype, copy=False).take(self.match.history)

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
        return np.array(values, self.dtype).take(self.whole_count, mode="clip")

    # The rest give plain numbers, even in a working.

    @property
    def seen(self) -> Value:
        return self.match.seen

    def sum(self, of_followers: Floats) -> Value:
        """For each pair, a sum over the words that follow its history."""
        return self._for_pairs(self.match.sum_by_history(of_followers))

    def sum_by_count(self, values: Floats) -> Value:
        """The `sum` of `values[c]` over the followers' counts c, without a visit to each follower.

        The last value stands for all higher counts too.
        """
        last = len(values) - 1
        sums = values[last] * self._seen_at_least(last)
        for times in range(1, last):
            sums += values[times] * (self._seen_at_least(times) - self._seen_at_least(times + 1))
        return self._for_pairs(sums)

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
            # Most histories have a few followers, which a list counts sooner than NumPy is called.
            self._few: list[int] | None = self.followers.tolist() if len(self.followers) < _FEW else None
            self.whole_count = np.zeros(rows.stop - rows.start + 1, np.intp)
            self.whole_count[:-1] = counts[rows]
            self.count = self.whole_count.astype(float)
            self.total = self.whole_total = self.sum(self.followers) if self._few is None else sum(self._few)

    def types_seen(self, times: int, or_more: bool = False) -> Value:
        if (counts := self._few) is None:
            return self.sum(self.followers >= times if or_more else self.followers == times)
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

    def sum_by_count(self, values: Floats) -> Value:
        return self.sum(values.take(self.followers, mode="clip"))

    def of_ngram(self, table: Any) -> Value:
        values = np.zeros(self.rows.stop - self.rows.start + 1, table.dtype)
        values[:-1] = table[self.rows]
        return values

    def of_history(self, table: Floats) -> Value:
        return table.item(self.history)
