"""Choosing a smoother's parameters on held-out text."""

import math
from collections.abc import Callable
from typing import Any

from lmexplorer.models.ngram.lookup import Lookup
from lmexplorer.models.ngram.smoother import Smoother

_GOLDEN = (math.sqrt(5) - 1) / 2


def bits_with(model: Smoother, parameters: Any, lookup: Lookup) -> float:
    """The bits that a text takes under other parameters, leaving out words that none could predict."""
    trial = type(model)(model.vocabulary, model.settings, model.trie, parameters)
    return -float(trial.log_probs_of(lookup).sum(where=model.vocabulary.predicted[lookup.ids]))


def minimise(cost: Callable[[float], float], low: float, high: float, steps: int = 10) -> float:
    """Golden-section search, so that the n-gram commands need not load SciPy."""
    left, right = high - _GOLDEN * (high - low), low + _GOLDEN * (high - low)
    at_left, at_right = cost(left), cost(right)
    for _ in range(steps):
        if at_left < at_right:
            high, right, at_right = right, left, at_left
            at_left = cost(left := high - _GOLDEN * (high - low))
        else:
            low, left, at_left = left, right, at_right
            at_right = cost(right := low + _GOLDEN * (high - low))
    return left if at_left < at_right else right
