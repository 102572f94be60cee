"""How often each word occurs, against how many different words it follows."""

from dataclasses import dataclass

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.models.likeliest import likeliest
from lmexplorer.models.ngram.counts import counts_of
from lmexplorer.models.ngram.trie import Trie
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.text import SYMBOLS
from lmexplorer.topics.smoothing.pair_table import is_wordlike

_ENOUGH = 20  # occurrences, to tell a versatile word from a lucky one


@dataclass(frozen=True)
class Continuations:
    """The arrays are indexed by id."""

    counts: Ints
    contexts: Ints
    before: Ints
    """The word that most often precedes each, which it does so many `times`."""
    times: Ints
    curve: tuple[Floats, Floats]
    """Counts, and the contexts that a word of each would have if the text were shuffled."""
    bound: list[int]
    """The words that fall furthest below that curve, like "Francisco"."""
    versatile: list[int]
    """The words that lie highest against it."""


def _commonest_before(trie: Trie) -> tuple[Ints, Ints]:
    words, counts = trie[2].words, np.asarray(trie[2].counts, int)
    before, times = np.zeros((2, len(trie[1])), int)
    np.maximum.at(times, words, counts)
    rows = np.flatnonzero(counts == times[words])[::-1]
    before[words[rows]] = trie.histories(2)[rows]
    return before, times


def continuations(corpus: Corpus, outliers: int, monitor: Monitor = SILENT) -> Continuations:
    trie = counts_of(corpus, 2, monitor)
    counts, contexts = np.asarray(trie[1].counts, int), np.asarray(trie[1].continuations, int)
    words = np.arange(len(SYMBOLS), len(counts))
    if not len(words):
        raise UserError("No word reaches the minimum count.")
    # In f draws, a word of probability p turns up with probability 1 − (1 − p)^f.
    frequency, having = np.unique(corpus.vocabulary.counts, return_counts=True)
    draws = np.geomspace(counts[words].min(), counts[words].max(), 60)
    chance = (1 - (1 - frequency / (frequency @ having)) ** draws[:, None]) @ having
    expected = np.exp(np.interp(np.log(np.maximum(counts, 1)), np.log(draws), np.log(chance)))
    ratio = contexts / expected
    bound = likeliest(-ratio, outliers, words[(expected - contexts)[words] >= 1])
    common = words[counts[words] >= max(2, min(_ENOUGH, counts[words].max() // 4))]
    common = common[[is_wordlike(corpus.vocabulary.words[i]) and i not in bound for i in common.tolist()]]
    versatile = likeliest(ratio, outliers // 2, common)
    return Continuations(
        counts, contexts, *_commonest_before(trie), (draws, chance), bound.tolist(), versatile.tolist()
    )
