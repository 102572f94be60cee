"""A back-off table from lists of n-grams in any order, with any gaps filled."""

from dataclasses import dataclass

import numpy as np

from lmexplorer.core.arrays import Bools, Floats, Ints
from lmexplorer.core.monitor import Monitor
from lmexplorer.models.ngram.sorting import offsets, pair_keys, run_starts, sort_with_order
from lmexplorer.models.ngram.table import BackoffTable
from lmexplorer.models.ngram.trie import Level, Trie


@dataclass(frozen=True)
class Listing:
    """The n-grams of one order. A probability of NaN is whatever backing off gives."""

    ids: Ints  # (n-grams, n)
    probabilities: Floats
    weights: Floats

    def only(self, which: Ints | Bools) -> "Listing":
        return Listing(self.ids[which], self.probabilities[which], self.weights[which])

    @staticmethod
    def joined(parts: list["Listing"]) -> "Listing":
        return Listing(
            *(np.concatenate(arrays) for arrays in zip(*(vars(p).values() for p in parts), strict=True))
        )

    def with_blanks(self, ids: Ints) -> "Listing":
        return Listing.joined([self, Listing(ids, np.full(len(ids), np.nan), np.ones(len(ids)))])


def table_of(listings: list[Listing], size: int, monitor: Monitor) -> BackoffTable:
    """`listings[0]` has a row for every id, in order. Of an n-gram listed twice, the first counts."""
    levels, dtype = [Level.of_words(size)], np.min_scalar_type(size)
    while (n := len(levels) + 1) <= len(listings):
        monitor.progress((n - 2) / (len(listings) - 1), "Sorting n-grams")
        shorter, ids = Trie(tuple(levels)), listings[n - 1].ids
        histories = ids[:, 0]
        for k in range(2, n):
            histories = shorter.find(k, histories, ids[:, k - 1])
        missing = ids[histories < 0, :-1]
        if not len(missing):
            keys, order = sort_with_order(pair_keys(histories, ids[:, -1], size.bit_length()))
            order = order[run_starts(keys)]
            listing = listings[n - 1] = listings[n - 1].only(order)
            starts = offsets(np.bincount(histories[order], minlength=len(levels[-1])))
            levels.append(Level(starts, listing.ids[:, -1].astype(dtype)))
            missing = listing.ids[Trie(tuple(levels)).suffixes(n) < 0, 1:]
        if len(missing):
            # Pruning can drop an n-gram that a longer one needs. Put it back and redo that order.
            listings[n - 2] = listings[n - 2].with_blanks(missing)
            del levels[n - 2 :]

    table = BackoffTable(Trie(tuple(levels)), {1: listings[0].probabilities}, {})
    for n in range(2, len(listings) + 1):
        p, weights = listings[n - 1].probabilities, listings[n - 2].weights
        if (blank := np.isnan(p)).any():
            p[blank] = (weights[table.trie.histories(n)] * table.lower(n))[blank]
        table.probabilities[n], table.weights[n] = p, weights
    return table
