"""Sums over any range of rows of a level's counts, in a time that does not depend on its length."""

from functools import cached_property
from typing import Self

import numpy as np

from lmexplorer.core.arrays import Bools, Ints
from lmexplorer.core.store import Record


class Places:
    """Some rows, each as a 64-bit word and a bit in it."""

    def __init__(self, rows: Ints) -> None:
        self.rows, self.words, self.bits = rows, (rows >> 6).astype(np.intp), (rows & 63).astype(np.uint64)


class _Flags:
    """A bit for each row, and the running count of those bits."""

    def __init__(self, packed: Ints) -> None:
        self.packed = packed

    @classmethod
    def of(cls, flags: Bools) -> Self:
        packed = np.zeros(len(flags) // 64 + 1, "<u8")
        packed.view(np.uint8)[: (len(flags) + 7) // 8] = np.packbits(flags, bitorder="little")
        return cls(packed)

    @cached_property
    def to_end_of_word(self) -> Ints:
        running = np.bitwise_count(self.packed).astype(np.int64)
        return np.cumsum(running, out=running)

    def before(self, places: Places) -> Ints:
        later = np.bitwise_count(self.packed.take(places.words) >> places.bits)
        return np.asarray(self.to_end_of_word.take(places.words) - later)


class RangeSums:
    """Nearly all n-grams are seen once or twice, so only the other counts need running totals."""

    def __init__(self, counts: Ints, twice: _Flags, thrice: _Flags, totals: Ints) -> None:
        self.counts, self._at_least, self._totals = counts, {2: twice, 3: thrice}, totals

    @classmethod
    def of(cls, counts: Ints) -> Self:
        large = counts >= 3
        beyond_two = counts.take(np.flatnonzero(large)) - 2
        totals = np.zeros(len(beyond_two) + 1, np.int32 if beyond_two.sum() < 2**31 else np.int64)
        np.cumsum(beyond_two, dtype=totals.dtype, out=totals[1:])
        return cls(counts, _Flags.of(counts >= 2), _Flags.of(large), totals)

    def at_least(self, times: int, places: Places) -> Ints:
        """How many counts before each place are this high. Above unigrams, none is 0."""
        if times <= 1:
            return places.rows
        if times not in self._at_least:
            self._at_least[times] = _Flags.of(self.counts >= times)
        return self._at_least[times].before(places)

    def excess(self, large: Ints) -> Ints:
        """What the first so many counts of 3 or more have beyond 2."""
        return self._totals.take(large)

    def state(self) -> Record:
        return {"twice": self._at_least[2].packed, "thrice": self._at_least[3].packed, "totals": self._totals}

    @classmethod
    def restore(cls, counts: Ints, state: Record) -> Self:
        twice, thrice, totals = state["twice"], state["thrice"], state["totals"]
        if not (
            all(each.dtype == "<u8" and each.shape == (len(counts) // 64 + 1,) for each in (twice, thrice))
            and (totals.dtype.kind, totals.shape) == ("i", (np.bitwise_count(thrice).sum() + 1,))
        ):
            raise ValueError("the sums do not fit the counts")
        return cls(counts, _Flags(twice), _Flags(thrice), totals)
