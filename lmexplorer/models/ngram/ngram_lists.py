"""Building a back-off table from lists of n-grams, which may be in any order and have gaps."""

from dataclasses import dataclass

import numpy as np

from lmexplorer.core.arrays import Bools, Floats, Ints
from lmexplorer.core.monitor import Monitor
from lmexplorer.models.ngram.sorting import offsets, pair_keys, run_starts, sort_with_order
from lmexplorer.models.ngram.table import BackoffTable
from lmexplorer.models.ngram.trie import Level, Trie


@dataclass(frozen=True)
class NgramList:
    """The n-grams of one order. A probability of NaN stands for whatever backing off gives."""

    ids: Ints  # (n, n-grams)
    probabilities: Floats
    weights: Floats

    def __len__(self) -> int:
        return len(self.probabilities)

    def only(self, which: Ints | Bools) -> "NgramList":
        return NgramList(self.ids[:, which], self.probabilities[which], self.weights[which])

    def put(self, start: int, part: "NgramList") -> None:
        rows = slice(start, start + len(part))
        self.ids[:, rows] = part.ids
        self.probabilities[rows], self.weights[rows] = part.probabilities, part.weights

    def with_blanks(self, ids: Ints) -> "NgramList":
        """This list with more n-grams, which change no probability."""
        added = ids.shape[1]
        return NgramList(
            np.concatenate([self.ids, ids], axis=1),
            np.append(self.probabilities, np.full(added, np.nan)),
            np.append(self.weights, np.ones(added)),
        )


def table_of(lists: list[NgramList], monitor: Monitor) -> BackoffTable:
    """`lists[0]` has a row for every id, in order. Of an n-gram listed twice, the first counts."""
    size = len(lists[0])
    levels, dtype = [Level.of_words(size)], np.min_scalar_type(size)
    places = {1: np.arange(size)}  # for each row of a level, where it is in its list
    while (n := len(levels) + 1) <= len(lists):
        monitor.progress((n - 2) / (len(lists) - 1), "Sorting n-grams")
        shorter, ids = Trie(tuple(levels)), lists[n - 1].ids
        histories = ids[0]
        for k in range(2, n):
            histories = shorter.find(k, histories, ids[k - 1])
        missing = ids[:-1, np.flatnonzero(histories < 0)]
        if not missing.size:
            keys, order = sort_with_order(pair_keys(histories, ids[-1], size.bit_length()))
            if not (distinct := run_starts(keys)).all():
                keys, order = keys[distinct], order[distinct]
            starts = offsets(np.bincount(keys >> size.bit_length(), minlength=len(levels[-1])))
            levels.append(Level(starts, ids[-1].take(order).astype(dtype)))
            places[n] = order
            missing = ids[1:, order[Trie(tuple(levels)).suffixes(n) < 0]]
        if missing.size:
            # Pruning can drop an n-gram that a longer one needs. Put it back and redo that order.
            lists[n - 2] = lists[n - 2].with_blanks(missing)
            del levels[n - 2 :]

    table = BackoffTable(Trie(tuple(levels)), {1: lists[0].probabilities}, {})
    for n in range(2, len(lists) + 1):
        p, weights = lists[n - 1].probabilities.take(places[n]), lists[n - 2].weights.take(places[n - 1])
        if (blank := np.isnan(p)).any():
            p[blank] = (weights[table.trie.histories(n)] * table.lower(n))[blank]
        table.probabilities[n], table.weights[n] = p, weights
    return table
