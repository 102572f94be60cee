"""Raw against smoothed counts in a table of word pairs, and the words to put in it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.models.likeliest import likeliest
from lmexplorer.models.ngram.smoother import Smoother
from lmexplorer.models.ngram.statistics import counts_after
from lmexplorer.text.text import END, START, SYMBOLS


@dataclass(frozen=True)
class PairTable:
    """Each array has a row for each first word and a column for each second."""

    rows: list[int]
    columns: list[int]
    counts: Ints
    totals: Ints
    """c(h), as one column."""
    smoothed: Floats

    @property
    def raw(self) -> Floats:
        return np.asarray(self.counts / np.where(self.totals, self.totals, np.nan))

    @property
    def effective(self) -> Floats:
        """c* = P(w | h) c(h): the counts that would give the smoothed probabilities."""
        return np.asarray(self.smoothed * self.totals)


def pair_table(bigram: Smoother, ids: Sequence[int]) -> PairTable:
    vocabulary, ids = bigram.vocabulary, list(dict.fromkeys(ids))
    rows = [i for i in ids if i != END and (i != START or vocabulary.conventions.start)]
    columns = [i for i in ids if vocabulary.predicted[i]]
    counts = np.array([counts_after(bigram.trie, [i]) for i in rows]).reshape(len(rows), len(vocabulary))
    p = np.array([bigram.distribution_after([i])[columns] for i in rows]).reshape(len(rows), len(columns))
    return PairTable(rows, columns, counts[:, columns], counts.sum(axis=1, keepdims=True), p)


def is_wordlike(token: str) -> bool:
    """Punctuation makes a poor example."""
    return any(map(str.isalnum, token))


def phrase(bigram: Smoother, context: str, length: int) -> list[int]:
    """Words worth a table: the end of the context, then each time the commonest new word to follow."""
    vocabulary = bigram.vocabulary
    ids = [i for i in dict.fromkeys(vocabulary.context(context).tolist()) if i >= len(SYMBOLS)][
        -length // 2 :
    ]
    while len(ids) < min(length, len(vocabulary) - len(SYMBOLS)):
        counts = counts_after(bigram.trie, ids[-1:] or [START])
        counts[: len(SYMBOLS)] = counts[ids] = -1
        best = [i for i in likeliest(counts, 20).tolist() if counts[i] >= 0]
        ids.append(max(best, key=lambda i: is_wordlike(vocabulary.words[i])))
    return ids
