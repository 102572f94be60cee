"""Choosing a smoother's parameters on held-out text."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from lmexplorer.core.arrays import Ints
from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import Monitor
from lmexplorer.models.ngram.counts import count, counts_of
from lmexplorer.models.ngram.lookup import Lookup
from lmexplorer.models.ngram.smoother import Smoother
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.text import END

_GOLDEN = (math.sqrt(5) - 1) / 2
_FEWEST_FOR_A_TENTH = 20  # sentences
_MOST_FOLDS = 10


@dataclass(frozen=True)
class Fold:
    """A held-out text, looked up in a model that was counted without it."""

    model: Smoother[Any]
    text: Lookup

    def bits(self, parameters: Any) -> float:
        """The bits that the text takes under other parameters, leaving out words that none could predict."""
        model = self.model
        trial = type(model)(model.vocabulary, model.settings, model.trie, parameters)
        return trial.total_bits(self.text)


def held_out_folds(model: Smoother[Any], corpus: Corpus, monitor: Monitor) -> list[Fold]:
    """The dev text; or else a tenth of the training text; or, if that is small, each part of it in turn.

    A text of one word has nothing to hold out, and gives no folds.
    """
    if len(corpus.dev) or np.count_nonzero(corpus.train == END) >= _FEWEST_FOR_A_TENTH:
        corpus = corpus.with_dev(monitor)
        trie = counts_of(corpus, model.order, monitor)
        counted = model.over(trie, model.vocabulary, model.settings)
        return [Fold(counted, counted.look_up(corpus.dev))]
    ids = corpus.train
    if np.count_nonzero(ids == END) == 1:
        runs = np.array_split(ids[:-1], min(len(ids) - 1, _MOST_FOLDS))
        ids = np.concatenate([np.append(run, ids[-1:]) for run in runs])
    folds = min(int(np.count_nonzero(ids == END)), _MOST_FOLDS)
    if folds < 2:
        monitor.notice("The text is too short to hold any of it out, so nothing is tuned.")
        return []
    monitor.notice("There is no dev text, so each part of the training text is held out in turn for tuning.")
    return list(cross_validation_folds(model, ids, folds, monitor))


def cross_validation_folds(model: Smoother[Any], ids: Ints, folds: int, monitor: Monitor) -> Iterator[Fold]:
    """Cut a text into runs of sentences, and hold out each in turn."""
    ends = np.flatnonzero(ids == END) + 1
    if len(ends) < folds:
        raise UserError(f"{folds} folds need {folds} sentences, and the training text has {len(ends)}.")
    parts = np.split(ids, ends[np.arange(1, folds) * len(ends) // folds - 1])
    for k, part in enumerate(parts):
        others = np.concatenate(parts[:k] + parts[k + 1 :])
        trie = count(others, model.vocabulary, model.order, monitor.part(k / folds, (k + 0.3) / folds))
        counted = model.over(trie, model.vocabulary, model.settings)
        yield Fold(counted, counted.look_up(part))


def minimise(cost: Callable[[float], float], low: float, high: float, steps: int = 10) -> float:
    """Golden-section search, so that the n-gram commands need not load SciPy."""
    left, right = high - _GOLDEN * (high - low), low + _GOLDEN * (high - low)
    at_left, at_right = cost(left), cost(right)
    for _ in range(steps):
        if at_left < at_right:
            high, right, at_right = right, left, at_left
            left = high - _GOLDEN * (high - low)
            at_left = cost(left)
        else:
            low, left, at_left = left, right, at_right
            right = low + _GOLDEN * (high - low)
            at_right = cost(right)
    return left if at_left < at_right else right
