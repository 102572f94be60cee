"""Inducing classes by exchange (Kneser and Ney, 1993).

Each word in turn moves to the class that makes the text likeliest under a bigram model of classes:
Σ N(c, d) ln N(c, d) − 2 Σ N(c) ln N(c), where N counts pairs of classes and single classes.
"""

import numpy as np
from scipy import sparse

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.compiling import njit
from lmexplorer.core.monitor import Monitor
from lmexplorer.models.maxent.ngrams import earlier

_ROUNDS = 12
_BATCH = 2000  # words between reports of progress


def exchange(ids: Ints, classes: Ints, free: Ints, first: int, monitor: Monitor) -> None:
    """Move the `free` words among the classes from `first` up, in place."""
    before, count = earlier(ids, 1, start=True), classes.max() + 1
    bigrams = sparse.csr_array((np.ones(len(ids), np.int64), (before, ids)), shape=(len(classes),) * 2)
    after_word, before_word = ((m.indptr, m.indices, m.data) for m in (bigrams, bigrams.tocsc()))
    pairs = np.bincount(classes[before] * count + classes[ids], minlength=count**2).reshape(count, count)
    singles = pairs.sum(axis=0)
    n = np.arange(len(ids) + 1)
    n_log_n = n * np.log(np.maximum(n, 1))
    for done in range(_ROUNDS):
        was = classes.copy()
        for at in range(0, len(free), _BATCH):
            monitor.progress((done + at / len(free)) / _ROUNDS, "Inducing word classes")
            _move(free[at : at + _BATCH], classes, first, after_word, before_word, pairs, singles, n_log_n)
        if (classes == was).all():
            break


@njit(cache=True)
def _move(
    words: Ints,
    classes: Ints,
    first: int,
    after_word: tuple[Ints, Ints, Ints],
    before_word: tuple[Ints, Ints, Ints],
    pairs: Ints,
    singles: Ints,
    f: Floats,
) -> None:
    """Take each word out of its class, and put it where the likelihood gains most. `f[n]` is n ln n."""
    count = len(singles)
    for word in words:
        after, twice = _neighbours(word, classes, count, after_word)
        before, _ = _neighbours(word, classes, count, before_word)
        total, current = before.sum() + twice, classes[word]
        if singles[current] == total:
            continue  # merging two classes never helps
        _add(pairs, singles, current, after, before, twice, -1)
        gain = np.zeros(count)
        for d in range(count):
            if after[d]:
                for c in range(first, count):
                    gain[c] += f[pairs[c, d] + after[d]] - f[pairs[c, d]]
            if before[d]:
                for c in range(first, count):
                    gain[c] += f[pairs[d, c] + before[d]] - f[pairs[d, c]]
        best = current
        for c in range(first, count):
            # The pair (c, c) grows from both sides at once.
            own = pairs[c, c]
            gain[c] += f[own + after[c] + before[c] + twice] - f[own + after[c]] - f[own + before[c]] + f[own]
            gain[c] -= 2 * (f[singles[c] + total] - f[singles[c]])
        for c in range(first, count):
            if gain[c] > gain[best] + 1e-9:
                best = c
        classes[word] = best
        _add(pairs, singles, best, after, before, twice, 1)


@njit(cache=True)
def _neighbours(word: int, classes: Ints, count: int, bigrams: tuple[Ints, Ints, Ints]) -> tuple[Ints, int]:
    """How often a word stands beside each class; and, apart from that, beside itself."""
    starts, others, counts = bigrams
    beside, twice = np.zeros(count, np.int64), 0
    for i in range(starts[word], starts[word + 1]):
        if others[i] == word:
            twice = counts[i]
        else:
            beside[classes[others[i]]] += counts[i]
    return beside, twice


@njit(cache=True)
def _add(pairs: Ints, singles: Ints, c: int, after: Ints, before: Ints, twice: int, sign: int) -> None:
    """Add a word's bigrams to the counts of class c; or, with a sign of −1, take them away."""
    for d in range(len(singles)):
        pairs[c, d] += sign * after[d]
        pairs[d, c] += sign * before[d]
    pairs[c, c] += sign * twice
    singles[c] += sign * (before.sum() + twice)
