"""Sums over any range of rows of a level's counts, in a time that does not depend on its length."""

import numpy as np

from lmexplorer.core.arrays import Bools, Ints


class Places:
    """Some rows, each as a 64-bit word and a bit in it."""

    def __init__(self, rows: Ints) -> None:
        self.rows, self.words, self.bits = rows, (rows >> 6).astype(np.intp), (rows & 63).astype(np.uint64)


class _Flags:
    """A bit for each row, and the running count of those bits."""

    def __init__(self, flags: Bools) -> None:
        self._packed = np.zeros(len(flags) // 64 + 1, "<u8")
        self._packed.view(np.uint8)[: (len(flags) + 7) // 8] = np.packbits(flags, bitorder="little")
        self._to_end_of_word = np.bitwise_count(self._packed).cumsum(dtype=np.int64)

    def before(self, places: Places) -> Ints:
        later = np.bitwise_count(self._packed.take(places.words) >> places.bits)
        return np.asarray(self._to_end_of_word.take(places.words) - later)


class RangeSums:
    """Nearly all n-grams are seen once or twice, so only the other counts need running totals."""

    def __init__(self, counts: Ints) -> None:
        self.counts = counts
        large = counts >= 3
        self._at_least = {3: _Flags(large)}
        beyond_two = counts.take(np.flatnonzero(large)) - 2
        self._totals = np.zeros(len(beyond_two) + 1, np.int64)
        np.cumsum(beyond_two, dtype=np.int64, out=self._totals[1:])

    def at_least(self, times: int, places: Places) -> Ints:
        """How many counts before each place are this high. Above unigrams, none is 0."""
        if times <= 1:
            return places.rows
        if times not in self._at_least:
            self._at_least[times] = _Flags(self.counts >= times)
        return self._at_least[times].before(places)

    def excess(self, large: Ints) -> Ints:
        """What the first so many counts of 3 or more have beyond 2."""
        return self._totals.take(large)
