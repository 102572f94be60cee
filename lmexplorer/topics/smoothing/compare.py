"""Raw against smoothed probabilities after one context."""

from collections.abc import Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.models.base import Model
from lmexplorer.models.likeliest import likeliest
from lmexplorer.models.ngram.smoother import Smoother
from lmexplorer.models.ngram.statistics import counts_after
from lmexplorer.text.text import SYMBOLS, UNK
from lmexplorer.text.vocabulary import Vocabulary


@dataclass(frozen=True)
class SmoothedWords:
    """One model's view of the words on show."""

    context: Ints
    ids: Ints
    probabilities: Floats
    """NaN for a word that this model does not know."""
    unseen: float
    """The mass of all the words that never followed the history; NaN for a model of scores."""


@dataclass(frozen=True, eq=False)
class WordsOnShow:
    context: str
    asked: list[int]
    """The history that the raw model sees in the context."""
    history: list[int]
    """The longest end of it that training saw."""
    counts: Ints
    """For every id, its count after `history`."""
    seen: Ints
    """The ids that have a count."""
    shown: list[int]


@dataclass(frozen=True)
class Comparison:
    words: WordsOnShow
    models: list[SmoothedWords]
    """The raw model first."""


# A slider changes one model at a time, so the rest of the last comparison is used again.
_last_words: WeakKeyDictionary[Smoother, tuple[object, WordsOnShow]] = WeakKeyDictionary()
_last_views: WeakKeyDictionary[Model, tuple[WordsOnShow, SmoothedWords]] = WeakKeyDictionary()


def compare(
    raw: Smoother, models: Sequence[Model], context: str, top: int, sought: Sequence[str] = ()
) -> Comparison:
    wanted = context, top, list(sought)
    if raw not in _last_words or _last_words[raw][0] != wanted:
        _last_words[raw] = wanted, _words_on_show(raw, context, top, sought)
    words, views = _last_words[raw][1], []
    for model in (raw, *models):
        if model not in _last_views or _last_views[model][0] is not words:
            _last_views[model] = words, _view(model, words, raw.vocabulary)
        views.append(_last_views[model][1])
    return Comparison(words, views)


def _words_on_show(raw: Smoother, context: str, top: int, sought: Sequence[str]) -> WordsOnShow:
    """The commonest words, the rarest, two that were never seen here, and any that are `sought`."""
    vocabulary = raw.vocabulary
    history = asked = raw.history(vocabulary.context(context))
    while not (counts := counts_after(raw.trie, history)).any():
        history = history[1:]
    seen = np.flatnonzero(counts)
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
    return WordsOnShow(context, asked, history, counts, seen, shown)


def _view(model: Model, words: WordsOnShow, vocabulary: Vocabulary) -> SmoothedWords:
    """`vocabulary` is the raw model's."""
    own, shown, seen = model.vocabulary, words.shown, words.seen
    typed = own.context(words.context)
    p = model.distribution(typed)
    if own.comparable(vocabulary):
        ids, followers = np.array(shown), seen
        values = p[ids]
    else:  # an imported model: go by spelling
        ids, theirs = own.ids(vocabulary.decode(shown)), own.ids(vocabulary.decode(seen.tolist()))
        values = np.where((ids == UNK) & (np.array(shown) != UNK), np.nan, p[ids])
        followers = theirs[(theirs != UNK) | (seen == UNK)]
    of_unseen = p.copy()
    of_unseen[followers] = 0
    return SmoothedWords(typed, ids, values, float(of_unseen.sum()) if model.normalised else np.nan)
