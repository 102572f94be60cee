"""Smaller models: fewer n-grams, and fewer bits for each."""

import numpy as np

from lmexplorer.core.arrays import Floats
from lmexplorer.core.monitor import Monitor
from lmexplorer.models.ngram.sorting import offsets
from lmexplorer.models.ngram.table import BackoffTable
from lmexplorer.models.ngram.trie import Level, Trie

_LLOYD_ROUNDS = 30


def prune(table: BackoffTable, thresholds: tuple[int, ...], monitor: Monitor) -> BackoffTable:
    """Drop n-grams with counts up to their order's threshold; back-off weights hand on their mass."""
    trie = table.trie
    levels, probabilities, weights = [Level.of_words(len(trie[1]))], {1: table.probabilities[1]}, {}
    histories = np.ones(len(trie[1]), bool)
    for n in range(2, trie.order + 1):
        monitor.progress((n - 2) / (trie.order - 1), "Pruning")
        level, p, lower = trie[n], table.probabilities[n], table.lower(n)
        assert level.counts is not None
        kept = level.counts > thresholds[min(n, len(thresholds)) - 1]
        # α(h) = what the unlisted words get after h / what they get after the shorter history.
        unseen = table.weights[n] * np.maximum(1 - trie.sum_by_history(n, lower), 0)
        unlisted = unseen + trie.sum_by_history(n, np.where(kept, 0, p))
        unlisted_below = 1 - trie.sum_by_history(n, np.where(kept, lower, 0))
        alpha = np.divide(unlisted, unlisted_below, out=table.weights[n].copy(), where=unlisted_below > 1e-12)
        weights[n] = alpha[histories]
        probabilities[n] = p[kept]
        levels.append(Level(offsets(kept)[level.starts][np.append(histories, True)], level.words[kept]))
        histories = kept
    return BackoffTable(Trie(tuple(levels)), probabilities, weights)


def quantise(table: BackoffTable, bits: int, monitor: Monitor) -> BackoffTable:
    """Round each order's probabilities and weights to 2^bits values. Unigrams stay as they are."""
    probabilities, weights = {1: table.probabilities[1]}, {}
    for n in table.weights:
        monitor.progress((n - 2) / len(table.weights), "Quantising")
        probabilities[n] = _rounded(table.probabilities[n], 1 << bits)
        weights[n] = _rounded(table.weights[n], 1 << bits)
    errors = np.abs(BackoffTable(table.trie, probabilities, weights).sums() - 1)
    monitor.notice(
        f"At {bits} bits, the sum of a distribution is off 1 by {errors.mean():.2g} on average "
        f"and by {errors.max():.2g} at worst."
    )
    without_counts = Trie(tuple(Level(level.starts, level.words) for level in table.trie.levels))
    return BackoffTable(without_counts, probabilities, weights)


def _rounded(values: Floats, choices: int) -> Floats:
    """Lloyd's algorithm on the logarithms. 0 and 1 stay exact."""
    free = (values > 0) & (values != 1)
    for exact in (0, 1):
        if (values == exact).any():
            choices -= 1
    logs = np.log(values[free])
    distinct, times = np.unique(logs, return_counts=True)
    if len(distinct) <= choices:
        return values
    number, total = (np.concatenate([[0], np.cumsum(x)]) for x in (times, times * distinct))
    # Equally full bins would be coarse for the few high probabilities, which hold most of the mass.
    spread = np.linspace(0, 1, len(distinct)) + (distinct - distinct[0]) / np.ptp(distinct)
    cuts = np.searchsorted(spread, np.arange(1, choices) * 2 / choices)
    for _ in range(_LLOYD_ROUNDS):
        bounds = np.unique(np.r_[0, cuts, len(distinct)])
        centres = np.diff(total[bounds]) / np.diff(number[bounds])
        middles = (centres[1:] + centres[:-1]) / 2
        cuts = np.searchsorted(distinct, middles)
    result = values.copy()
    result[free] = np.exp(centres)[np.searchsorted(middles, logs)]
    return result
