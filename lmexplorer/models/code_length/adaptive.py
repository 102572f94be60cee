"""Probabilities that start at a prior and follow what has happened so far, for all events at once."""

import numpy as np

from lmexplorer.core.arrays import Bools, Floats, Ints
from lmexplorer.models.ngram.sorting import runs, sort_with_order


def adapted(prior: Floats, outcomes: Ints | Bools, context: list[Ints | Bools], weight: float) -> Floats:
    """The probability of each outcome, given the earlier events with the same context:

        (earlier events with this outcome + weight × prior) / (earlier events + weight)

    `prior` is that of the outcome that happened. `context` has a column for each thing that it depends on.
    """
    if not len(outcomes):
        return prior
    keys = combined(context)
    return (_earlier(combined([keys, outcomes])) + weight * prior) / (_earlier(keys) + weight)


def adaptive_bits(
    chance: Floats | float, happened: Bools, context: list[Ints | Bools], weight: float
) -> Floats:
    """The bits for saying yes or no, where `chance` is the prior of a yes."""
    return -np.log2(adapted(np.where(happened, chance, 1 - chance), happened, context, weight))


def combined(columns: list[Ints | Bools]) -> Ints:
    """One number for each row, equal where all the columns are."""
    sizes = [int(column.max(initial=0)) + 1 for column in columns]
    return np.asarray(np.ravel_multi_index(tuple(columns), sizes))


def shifted(values: Ints | Bools, firsts: Bools, default: int) -> Ints:
    """The value before each, or `default` at those that begin a sentence."""
    return np.where(firsts, default, np.roll(values, 1))


def _earlier(keys: Ints) -> Ints:
    """How many keys before each are equal to it."""
    in_order, order = sort_with_order(keys.astype(np.int64))
    firsts, run = runs(in_order)
    counts = np.empty(len(keys), np.int64)
    counts[order] = np.arange(len(keys)) - firsts.take(run)
    return counts
