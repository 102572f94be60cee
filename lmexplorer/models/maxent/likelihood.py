"""The likelihood of a text under a language model's features."""

from typing import Protocol

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.models.maxent.features import Features
from lmexplorer.models.maxent.objective import Heartbeat, Objective


class Pass(Protocol):
    """A text made ready for going over under any number of weights."""

    def log_probs(self, weights: Floats, heartbeat: Heartbeat) -> Floats: ...

    def expect(self, weights: Floats, heartbeat: Heartbeat) -> tuple[float, Floats, Floats]:
        """Σ ln Z; the n-grams' expected counts; and those of the features that do not nest."""


class NestedPass:
    """Goes over a text when only n-grams look at the history, so that tokens with one history share a Z."""

    def __init__(self, features: Features, ids: Ints, training: bool) -> None:
        self.features, self.nest = features, features.nest
        histories, self.longest = self.nest.matches(ids, whole=not training)
        self.history = histories.max(axis=0, initial=-1)
        if training:
            scored = self.history[features.vocabulary.scored(ids)] % self.nest.histories
            self.tokens = np.bincount(scored, minlength=self.nest.histories).astype(np.float64)

    def log_probs(self, weights: Floats, heartbeat: Heartbeat) -> Floats:
        mass = self.features.masses(weights)
        heartbeat()
        return np.asarray(np.log2(mass[self.longest] / self.nest.normalisers(mass)[self.history]))

    def expect(self, weights: Floats, heartbeat: Heartbeat) -> tuple[float, Floats, Floats]:
        mass = self.features.masses(weights)
        z = self.nest.normalisers(mass)
        heartbeat()
        expected = self.nest.expected(mass, self.nest.reach(self.tokens / z))
        return float(self.tokens @ np.log(z)), expected, np.zeros(0)


def pass_over(features: Features, ids: Ints, training: bool = False, monitor: Monitor = SILENT) -> Pass:
    """Prepare a text for `log_probs`; or, if `training`, for `expect`."""
    if not features.unnested:
        return NestedPass(features, ids, training)
    from lmexplorer.models.maxent.sweep import Sweep

    return Sweep(features, ids, monitor)


class Likelihood(Objective):
    """Of the text that the features were collected from."""

    def __init__(self, features: Features, ids: Ints, monitor: Monitor = SILENT) -> None:
        self.features, self.text = features, pass_over(features, ids, True, monitor)
        self.observed, self.events = features.observed(), int(features.word_counts.sum())
        traits = features.trait_scores(np.ones(len(self.observed)))
        self.ceiling = len(features.ngrams) + float(traits.max()) + len(features.unnested)

    def expect(self, weights: Floats, heartbeat: Heartbeat) -> tuple[float, Floats]:
        log_z, ngrams, unnested = self.text.expect(weights, heartbeat)
        if len(ngrams) == len(weights):
            return log_z, ngrams
        traits = [trait.totals(ngrams[: len(self.features.words)]) for trait in self.features.traits]
        return log_z, np.concatenate([ngrams, *traits, unnested])

    def start(self, l2: float) -> Floats:
        weights, nest = super().start(l2), self.features.nest
        weights[: nest.size] = nest.guess(self.observed, l2)
        return weights
