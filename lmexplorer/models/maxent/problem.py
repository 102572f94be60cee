"""Training a language model on a corpus: its features, its likelihood and its optimiser."""

import math
from functools import partial

import numpy as np

from lmexplorer.core.arrays import Bools, Floats
from lmexplorer.core.monitor import Monitor
from lmexplorer.models.maxent.features import MaxentFeatures
from lmexplorer.models.maxent.likelihood import Likelihood, pass_over
from lmexplorer.models.maxent.objective import ObjectivePoint
from lmexplorer.models.maxent.settings import MaxentSettings
from lmexplorer.models.maxent.templates import templates_of
from lmexplorer.models.maxent.trainers import MaxentOptimiser
from lmexplorer.models.scoring.score import perplexity_of
from lmexplorer.text.corpus import Corpus


def automatic_l2(settings: MaxentSettings) -> float:
    """Features that fire together share the work and so the penalty, which must grow to make up for it."""
    return round(0.3 + 0.025 * settings.order + 0.1 * len(templates_of(settings)), 3)


class TrainingProblem:
    def __init__(self, corpus: Corpus, settings: MaxentSettings, monitor: Monitor) -> None:
        self.features = MaxentFeatures.collect(corpus, settings, monitor.part(0, 0.6))
        monitor.progress(0.6, "Matching features")
        self.likelihood = Likelihood(self.features, corpus.train, monitor.part(0.6, 0.95))
        monitor.progress(0.95, "Matching features")
        self.scored = corpus.vocabulary.scored(corpus.dev)
        self.possible = corpus.vocabulary.predicted[corpus.dev]
        self.dev = pass_over(self.features, corpus.dev, monitor=monitor.part(0.95, 1))
        l2 = automatic_l2(settings) if settings.l2 is None else settings.l2
        # Overlapping features go on trading weight long after perplexity has settled.
        tolerance = 2e-3 if self.features.pairs else 3e-4
        self.optimiser = MaxentOptimiser(
            settings.trainer, l2, settings.steps, tolerance if settings.trainer == "lbfgs" else 0
        )

    def dev_perplexity(self, weights: Floats, tokens: Bools | None = None) -> float:
        with np.errstate(all="ignore"):
            log_probs = self.dev.log_probs(weights, lambda: None)
        return perplexity_of(-log_probs.mean(where=self.scored if tokens is None else tokens))

    def best_l2(self, monitor: Monitor) -> float:
        # A token that the conventions rule out would make every strength infinitely bad.
        loss = partial(self.dev_perplexity, tokens=self.possible)
        return (
            self.optimiser.tune_l2(self.likelihood, loss, monitor).l2
            if self.possible.any()
            else self.optimiser.l2
        )

    def train_perplexity(self, point: ObjectivePoint) -> float:
        return perplexity_of(-point.log_likelihood / self.likelihood.events / math.log(2))

    def perplexities(self, point: ObjectivePoint) -> tuple[float, float | None]:
        """On the training text, and on the dev text if there is one."""
        return self.train_perplexity(point), self.dev_perplexity(point.weights) if self.scored.any() else None
