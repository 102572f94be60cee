"""N-grams as a flat trie: for each order, a few arrays sorted by history and then by last word."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np

from lmexplorer.core.arrays import Bools, Floats, Ints
from lmexplorer.core.store import Record
from lmexplorer.core.threads import do_in_parallel
from lmexplorer.models.ngram.range_sums import RangeSums
from lmexplorer.models.ngram.sorting import narrow, offsets, runs, search_ranges
from lmexplorer.text.text import START

_BLOCK = 1 << 16  # n-grams worked on at a time, so that their arrays stay in the processor's cache


@dataclass(eq=False)
class Level:
    """The n-grams of one order. An n-gram is known by its row; a history, by its row one level down."""

    starts: Ints
    """The n-grams after history h are rows `starts[h]` to `starts[h + 1]`."""
    words: Ints
    """The last word of each n-gram. Like the counts, it has the narrowest unsigned type that fits."""
    counts: Ints | None = None
    continuations: Ints | None = None
    """How many different tokens precede each n-gram. One that begins with <s> keeps its count."""
    range_sums: dict[str, RangeSums] = field(default_factory=dict)
    """They take a pass over the level to make, so they are pickled, and a model saves those that it uses."""
    derived: dict[str, Any] = field(default_factory=dict)
    """Worked out on demand and shared by every model over these counts, but never saved or pickled."""

    def __len__(self) -> int:
        return len(self.words)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "buffers"} | {"derived": {}}

    @cached_property
    def buffers(self) -> tuple[memoryview, memoryview]:
        """`starts` and `words`, from which single numbers are read several times as fast."""
        return self.starts.data, self.words.data

    @classmethod
    def of_words(cls, size: int, counts: Ints | None = None) -> Self:
        """Unigrams: a row for every id, seen or not, after the one empty history."""
        return cls(np.array([0, size], np.int32), narrow(np.arange(size)), counts)

    def sums(self, counts: Ints) -> RangeSums:
        """Over its counts or its continuations."""
        if (sums := self.range_sums.get(self._name_of(counts))) is None or sums.counts is not counts:
            sums = self.range_sums[self._name_of(counts)] = RangeSums.of(counts)
        return sums

    def restore_sums(self, counts: Ints, state: Record) -> None:
        self.range_sums[self._name_of(counts)] = RangeSums.restore(counts, state)

    def _name_of(self, counts: Ints) -> str:
        return "continuations" if counts is self.continuations else "counts"

    def search(self, histories: Ints, words: Ints) -> tuple[Ints, Bools]:
        """For each pair of a history and a word: a row, and whether it is that pair's."""
        if not len(self):
            return np.zeros(len(words), np.intp), np.zeros(len(words), bool)
        starts = self.starts.take(histories, mode="wrap")
        sizes = self.starts[1:].take(histories, mode="wrap") - starts
        words = words.astype(self.words.dtype, copy=False)
        # Followers are in order, so word w is among the first w + 1. Common words have low ids.
        reach = np.minimum(sizes - 1, words) + 1
        rows = search_ranges(self.words, np.minimum(starts, len(self) - 1), reach, words)
        return rows, (self.words.take(rows) == words) & (sizes > 0)


@dataclass(frozen=True, eq=False)
class Match:
    """Distinct (history, word) pairs looked up in one level."""

    level: Level
    histories: Ints
    """The distinct histories, in order."""
    history: Ints
    """For each pair, its index into `histories`."""
    rows: Ints
    """For each pair, its row; meaningless unless `seen`."""
    seen: Bools

    @cached_property
    def ranges(self) -> Ints:
        """(2, histories): the rows at which the n-grams after each history begin and end."""
        return self.level.starts.take(np.stack([self.histories, self.histories + 1]))

    @cached_property
    def sizes(self) -> Ints:
        """How many n-grams follow each history."""
        return np.asarray(self.ranges[1] - self.ranges[0])

    @cached_property
    def followers(self) -> Ints | slice:
        """The rows of every n-gram after the histories."""
        (firsts, stops), before = self.ranges, offsets(self.sizes)
        if len(firsts) and stops[-1] - firsts[0] == before[-1]:
            return slice(firsts[0], stops[-1])  # there are no others between them
        return np.repeat(firsts - before[:-1], self.sizes) + np.arange(before[-1])

    def sum_by_history(self, of_followers: Floats) -> Floats:
        owners = np.repeat(np.arange(len(self.histories)), self.sizes)
        return np.bincount(owners, of_followers, len(self.histories))


class HistoryBlock(NamedTuple):
    """A range of histories, and the n-grams after them."""

    histories: slice
    starts: Ints

    @property
    def rows(self) -> slice:
        return slice(self.starts.item(0), self.starts.item(-1))

    @property
    def sizes(self) -> Ints:
        return np.diff(self.starts)


@dataclass(frozen=True, eq=False)
class Trie:
    """`trie[n]` is the level of n-grams. A unigram's row is its id. No n-gram crosses a sentence's end."""

    levels: tuple[Level, ...]

    def __getitem__(self, n: int) -> Level:
        return self.levels[n - 1]

    @property
    def order(self) -> int:
        return len(self.levels)

    def up_to(self, order: int) -> "Trie":
        return Trie(self.levels[:order])

    def histories(self, n: int) -> Ints:
        """The history of every n-gram: the row of its first n − 1 words."""
        starts = self[n].starts
        return np.repeat(np.arange(len(starts) - 1), np.diff(starts))

    def sum_by_history(self, n: int, values: Floats) -> Floats:
        """For every history, the sum of a value over the n-grams that follow it."""
        starts = self[n].starts
        sums, followed = np.zeros(len(starts) - 1), np.flatnonzero(starts[1:] > starts[:-1])
        sums[followed] = np.add.reduceat(values, starts.take(followed), dtype=float)
        return sums

    def suffixes(self, n: int) -> Ints:
        """For every n-gram, the row of its last n − 1 words."""
        level = self[n]
        if n <= 2:
            return level.words.astype(np.int32) if n == 2 else np.zeros(len(level), np.int32)
        if "suffixes" not in level.derived:
            of_histories, found = self.suffixes(n - 1), np.empty(len(level), np.int32)

            def search(block: HistoryBlock) -> None:
                shorter = np.repeat(of_histories[block.histories], block.sizes)
                found[block.rows] = self._find_block(n - 1, shorter, level.words[block.rows])

            do_in_parallel(search, self.history_blocks(n))
            level.derived["suffixes"] = found
        suffixes: Ints = level.derived["suffixes"]
        return suffixes

    def history_blocks(self, n: int) -> list[HistoryBlock]:
        """Each has about as many n-grams as can be worked on in the cache."""
        starts = self[n].starts
        cuts = np.searchsorted(starts, np.arange(0, len(self[n]), _BLOCK, dtype=starts.dtype)).tolist()
        bounds = pairwise(sorted({0, *cuts, len(starts) - 1}))
        return [HistoryBlock(slice(low, high), starts[low : high + 1]) for low, high in bounds]

    def opening(self, n: int) -> slice:
        """The rows of the n-grams that begin with <s>."""
        low, high = START, START + 1
        for level in self.levels[1:n]:
            low, high = level.starts.item(low), level.starts.item(high)
        return slice(low, high)

    def ngrams(self, n: int, rows: Ints) -> Ints:
        """The ids of some n-grams, shaped (rows, n)."""
        ids = np.empty((len(rows), n), np.int32)
        for k in range(n, 0, -1):
            ids[:, k - 1] = self[k].words[rows]
            rows = np.searchsorted(self[k].starts, np.asarray(rows, self[k].starts.dtype), "right") - 1
        return ids

    def ngrams_between(self, n: int, low: int, high: int) -> list[Ints]:
        """The columns of `ngrams` for a range of rows. Their histories form a range too."""
        starts, words = self[n].starts, self[n].words[low:high].astype(np.intp)
        if n == 1:
            return [words]
        first, last = (bisect_right(starts.data, row) - 1 for row in (low, high - 1))
        history = np.repeat(np.arange(last + 1 - first), np.diff(starts[first : last + 2].clip(low, high)))
        return [*(column.take(history) for column in self.ngrams_between(n - 1, first, last + 1)), words]

    def row(self, ngram: Sequence[int]) -> int:
        """The row of one n-gram, or −1. The empty history has row 0."""
        if len(ngram) > len(self.levels):
            return -1
        row = int(ngram[0]) if len(ngram) else 0
        for place in range(1, len(ngram)):
            starts, words = self.levels[place].buffers
            high = starts[row + 1]
            row = bisect_left(words, ngram[place], starts[row], high)
            if row == high or words[row] != ngram[place]:
                return -1
        return row

    def after(self, history: Sequence[int]) -> slice:
        """The rows, one level up, of the n-grams that go on from a literal history."""
        row = self.row(history) if len(history) < self.order else -1
        return slice(0, 0) if row < 0 else slice(*self.levels[len(history)].starts[row : row + 2].tolist())

    def find(self, n: int, histories: Ints, words: Ints) -> Ints:
        """The rows of many n-grams, or −1. A history of −1 is not found."""
        rows = np.empty(len(words), np.int32)

        def search(start: int) -> None:
            block = slice(start, start + _BLOCK)
            rows[block] = self._find_block(n, histories[block], words[block])

        do_in_parallel(search, range(0, len(words), _BLOCK))
        return rows

    def _find_block(self, n: int, histories: Ints, words: Ints) -> Ints:
        rows, seen = self[n].search(np.maximum(histories, 0, dtype=np.intp), words)
        # −1 has every bit set, so the `or` gives −1 for an unseen pair, without the branches of `np.where`.
        return np.asarray(rows.astype(np.int32) | ((seen & (histories >= 0)).astype(np.int32) - 1))

    def match(self, n: int, histories: Ints, words: Ints) -> Match:
        """Look up some distinct pairs, which are in the order of their histories."""
        firsts, history = runs(histories)
        return Match(self[n], histories.take(firsts), history, *self[n].search(histories, words))

    def match_all(self, n: int, block: HistoryBlock) -> Match:
        """Every n-gram of a block, and then an unseen word for each history that has any."""
        sizes, listed = block.sizes, block.rows
        used = np.flatnonzero(sizes)
        each = np.arange(len(used))
        owner = np.repeat(each, sizes[used])
        rows = np.arange(listed.start, listed.stop + len(used))
        seen = rows < listed.stop
        rows[~seen] = 0
        return Match(self[n], block.histories.start + used, np.concatenate([owner, each]), rows, seen)

    def state(self) -> list[Record]:
        names = ("starts", "words", "counts", "continuations")
        levels = [{name: getattr(level, name) for name in names} for level in self.levels]
        levels[-1]["continuations"] = None  # only a higher order would use them
        return levels

    @classmethod
    def restore(cls, state: list[Record]) -> Self:
        return cls(tuple(Level(**arrays) for arrays in state)).checked()

    def checked(self) -> Self:
        """This trie, if the arrays that came from a file fit together."""
        size, histories = len(self[1]), 1
        for level in self.levels:
            starts, words = level.starts, level.words
            columns = [each for each in (words, level.counts, level.continuations) if each is not None]
            if not (
                all(each.dtype.kind in "iu" and each.shape == (len(words),) for each in columns)
                and (starts.dtype.kind, starts.shape) == ("i", (histories + 1,))
                and (starts[0], starts[-1]) == (0, len(words))
                and (starts[1:] >= starts[:-1]).all()
                and all(each.min(initial=0) >= 0 for each in columns if each.dtype.kind == "i")
                and words.max(initial=0) < size
            ):
                raise ValueError("the n-grams do not fit together")
            histories = len(words)
        return self
