"""The likelihood of a text under a language model's features."""

from typing import Protocol

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.models.maxent.features import MaxentFeatures
from lmexplorer.models.maxent.objective import Heartbeat, Objective


class TextPass(Protocol):
    """A text matched against the features once, so that it can be scored under many weights."""

    def log_probs(self, weights: Floats, heartbeat: Heartbeat) -> Floats: ...

    def expect(self, weights: Floats, heartbeat: Heartbeat) -> tuple[float, Floats, Floats]:
        """Σ ln Z; the n-grams' expected counts; and those of the features that do not nest."""


class NestedPass:
    """Goes over a text when only n-grams look at the history, so that tokens with one history share a Z."""

    def __init__(self, features: MaxentFeatures, ids: Ints, training: bool) -> None:
        self.features, self.nested = features, features.nested
        histories, self.longest = self.nested.matches(ids, whole=not training)
        self.history = histories.max(axis=0, initial=-1)
        if training:
            scored = self.history[features.vocabulary.scored(ids)] % self.nested.histories
            self.tokens = np.bincount(scored, minlength=self.nested.histories).astype(np.float64)

    def log_probs(self, weights: Floats, heartbeat: Heartbeat) -> Floats:
        mass = self.features.masses(weights)
        heartbeat()
        return np.asarray(np.log2(mass[self.longest] / self.nested.normalisers(mass)[self.history]))

    def expect(self, weights: Floats, heartbeat: Heartbeat) -> tuple[float, Floats, Floats]:
        mass = self.features.masses(weights)
        z = self.nested.normalisers(mass)
        heartbeat()
        expected = self.nested.expected(mass, self.nested.inverse_z_sums(self.tokens / z))
        return float(self.tokens @ np.log(z)), expected, np.zeros(0)


def pass_over(
    features: MaxentFeatures, ids: Ints, training: bool = False, monitor: Monitor = SILENT
) -> TextPass:
    """Prepare a text for `log_probs`; or, if `training`, for `expect`."""
    if not features.unnested:
        return NestedPass(features, ids, training)
    from lmexplorer.models.maxent.token_pass import TokenPass

    return TokenPass(features, ids, monitor)


class Likelihood(Objective):
    """The log-likelihood of the training text, from which the features were collected."""

    def __init__(self, features: MaxentFeatures, ids: Ints, monitor: Monitor = SILENT) -> None:
        self.features, self.text = features, pass_over(features, ids, True, monitor)
        self.observed, self.events = features.observed(), int(features.word_counts.sum())
        word_sums = features.word_feature_scores(np.ones(len(self.observed)))
        self.ceiling = len(features.ngrams) + float(word_sums.max()) + len(features.unnested)

    def expect(self, weights: Floats, heartbeat: Heartbeat) -> tuple[float, Floats]:
        log_z, ngrams, unnested = self.text.expect(weights, heartbeat)
        if len(ngrams) == len(weights):
            return log_z, ngrams
        of_words = [
            family.totals(ngrams[: len(self.features.words)]) for family in self.features.word_features
        ]
        return log_z, np.concatenate([ngrams, *of_words, unnested])

    def start(self, l2: float) -> Floats:
        weights, nested = super().start(l2), self.features.nested
        weights[: nested.size] = nested.initial_weights(self.observed, l2)
        return weights
