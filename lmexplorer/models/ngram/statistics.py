"""A smoother's counts before and after smoothing, for the views."""

from collections.abc import Sequence

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.errors import UserError
from lmexplorer.models.base import Model
from lmexplorer.models.ngram.counts_of_counts import counts_of_counts
from lmexplorer.models.ngram.smoother import Smoother
from lmexplorer.models.ngram.trie import Trie


def has_counts(model: Model) -> bool:
    """False for other kinds of model, and for pruned, quantised and imported ones."""
    return isinstance(model, Smoother) and model.table is None


def counts_after(trie: Trie, history: Sequence[int]) -> Ints:
    """c(h w) for every id w, after a literal history shorter than the trie's order."""
    level, rows = trie[len(history) + 1], trie.after(history)
    if level.counts is None:
        raise UserError("This model keeps no counts.")
    counts = np.zeros(len(trie[1]), int)
    counts[level.words[rows]] = level.counts[rows]
    return counts


def adjusted_counts(model: Smoother, up_to: int = 9) -> Floats:
    """r* for r from 0: the mean of P(w | h) c(h) over the top order's n-grams seen r times; NaN if none was.

    The n-grams seen 0 times are those of `CountsOfCounts.unseen`.
    """
    if not has_counts(model):
        raise UserError("This model keeps no counts.")
    trie, n, table = model.trie, model.order, model.tabulate()
    counts, p = np.asarray(trie[n].counts), table.probabilities[n]
    totals = trie.sum_by_history(n, counts)
    classes = np.minimum(counts, up_to + 1, dtype=np.intp)
    mass = np.bincount(classes, p * totals[trie.histories(n)], up_to + 2).astype(float)
    members = np.bincount(classes, minlength=up_to + 2)
    if n > 1 and len(totals):
        mass[0] = totals @ (table.sums()[-len(totals) :] - trie.sum_by_history(n, p))
    members[0] = counts_of_counts(trie, n, model.vocabulary).unseen
    return np.divide(mass, members, out=np.full(up_to + 2, np.nan), where=members > 0)[:-1]
