"""What several models expect after one context."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.models.base import Model
from lmexplorer.models.likeliest import likeliest
from lmexplorer.topics.labs.entropy.information import entropy


@dataclass(frozen=True)
class WordProbabilities:
    """One model's view of the words on show."""

    context: Ints
    ids: Ints
    """`UNK` for a word that this model does not know."""
    probabilities: Floats
    """NaN for such a word."""
    ranks: Ints
    entropy: float
    tail: float
    """The mass of all the words not on show. This and the entropy are NaN for a model of scores."""


def forecasts(
    models: Sequence[Model], context: str, top: int, sought: Sequence[str] = ()
) -> tuple[list[str], list[WordProbabilities]]:
    """The `top` words by their mean probability, then any `sought` ones; and each model's view of them."""
    contexts = [model.vocabulary.context(context) for model in models]
    distributions = [model.distribution(ids) for model, ids in zip(models, contexts, strict=True)]

    # By spelling, not by id, because an imported model has a vocabulary of its own.
    def probabilities(model: Model, p: Floats, words: list[str]) -> Floats:
        known = np.array([word in model.vocabulary.index for word in words], bool)
        return np.where(known, p[model.vocabulary.ids(words)], np.nan)

    pairs = list(zip(models, distributions, strict=True))
    leaders = (m.vocabulary.decode(likeliest(p, top, np.flatnonzero(p)).tolist()) for m, p in pairs)
    candidates = list(dict.fromkeys(word for words in leaders for word in words))
    totals = np.nansum([probabilities(model, p, candidates) for model, p in pairs], axis=0)
    words = list(dict.fromkeys([*(candidates[i] for i in likeliest(totals, top)), *sought]))

    results = []
    for (model, p), ids in zip(pairs, contexts, strict=True):
        shown = probabilities(model, p, words)
        ranks = np.array([1 + np.count_nonzero(p > value) for value in shown])
        spread = (
            (entropy(p), max(0.0, round(1 - np.nansum(shown), 12))) if model.normalised else (np.nan,) * 2
        )
        results.append(WordProbabilities(ids, model.vocabulary.ids(words), shown, ranks, *spread))
    return words, results
