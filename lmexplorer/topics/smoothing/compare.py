"""Raw against smoothed probabilities: after one context, and in a table of word pairs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.models.base import Model
from lmexplorer.models.likeliest import likeliest
from lmexplorer.models.ngram.smoother import Smoother
from lmexplorer.models.ngram.statistics import counts_after
from lmexplorer.text.text import END, START, SYMBOLS, UNK


@dataclass(frozen=True)
class SmoothedWords:
    """One model's view of the words on show."""

    context: Ints
    ids: Ints
    probabilities: Floats
    """NaN for a word that this model does not know."""
    unseen: float
    """The mass of all the words that never followed the history; NaN for a model of scores."""


@dataclass(frozen=True)
class Comparison:
    asked: list[int]
    """The history that the raw model sees in the context."""
    history: list[int]
    """The longest end of it that training saw."""
    counts: Ints
    """For every id, its count after `history`."""
    shown: list[int]
    models: list[SmoothedWords]
    """The raw model first."""


def compare(
    raw: Smoother, models: Sequence[Model], context: str, top: int, sought: Sequence[str] = ()
) -> Comparison:
    """Shows the commonest words, the rarest, two that were never seen here, and any that are `sought`."""
    vocabulary = raw.vocabulary
    context_ids = vocabulary.context(context)
    history = asked = raw.history(context_ids)
    while not (counts := counts_after(raw.trie, history)).any():
        history = history[1:]
    seen = np.flatnonzero(counts > 0)
    shown = likeliest(counts, top, seen).tolist()
    if len(seen) > top > 1:
        shown[-1] = int(seen[::-1][counts[seen[::-1]].argmin()])
    # Of the unseen words, the likeliest after the shorter history and a middling one are treated least alike.
    unseen = np.flatnonzero((counts == 0) & vocabulary.predicted)
    if len(words := unseen[unseen >= len(SYMBOLS)]):
        shown += [
            int(likeliest(raw.distribution_after(history[1:]), 1, words)[0]),
            int(words[len(words) // 2]),
        ]
    shown = list(dict.fromkeys(shown + vocabulary.ids(sought).tolist()))

    def view(model: Model) -> SmoothedWords:
        own = model.vocabulary
        typed = context_ids if own is vocabulary else own.context(context)
        p, ids, followers = model.distribution(typed), np.array(shown), seen
        values = p[ids] if own.comparable(vocabulary) else None
        if values is None:  # an imported model: go by spelling
            ids, theirs = own.ids(vocabulary.decode(shown)), own.ids(vocabulary.decode(seen.tolist()))
            values = np.where((ids == UNK) & (np.array(shown) != UNK), np.nan, p[ids])
            followers = theirs[(theirs != UNK) | (seen == UNK)]
        of_unseen = p.copy()
        of_unseen[followers] = 0
        return SmoothedWords(typed, ids, values, float(of_unseen.sum()) if model.normalised else np.nan)

    return Comparison(asked, history, counts, shown, [view(model) for model in (raw, *models)])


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
