"""Training a language model on a corpus: what to climb, how, and what it will cost."""

import math

import numpy as np

from lmexplorer.core.arrays import Floats
from lmexplorer.core.monitor import Monitor
from lmexplorer.models.base import Estimate
from lmexplorer.models.maxent.features import Features
from lmexplorer.models.maxent.likelihood import Likelihood, pass_over
from lmexplorer.models.maxent.objective import Point
from lmexplorer.models.maxent.settings import MaxentSettings
from lmexplorer.models.maxent.templates import templates_of
from lmexplorer.models.maxent.trainers import Climb
from lmexplorer.models.score import perplexity_of
from lmexplorer.text.corpus import Corpus

_SLOW = 30  # seconds


def automatic_l2(settings: MaxentSettings) -> float:
    """Features that fire together share the work and so the penalty, which must grow to make up for it."""
    return round(0.33 + 0.1 * len(templates_of(settings)), 2)


class Problem:
    def __init__(self, corpus: Corpus, settings: MaxentSettings, monitor: Monitor) -> None:
        self.features = Features.collect(corpus, settings, monitor.part(0, 0.6))
        self.likelihood = Likelihood(self.features, corpus.train, monitor.part(0.6, 0.95))
        self.scored = corpus.vocabulary.scored(corpus.dev)
        self.dev = pass_over(self.features, corpus.dev, monitor=monitor.part(0.95, 1))
        l2 = automatic_l2(settings) if settings.l2 is None else settings.l2
        self.climb = Climb(settings.trainer, l2, settings.steps, 3e-4)

    def dev_perplexity(self, weights: Floats) -> float:
        with np.errstate(all="ignore"):
            return perplexity_of(-self.dev.log_probs(weights, lambda: None).mean(where=self.scored))

    def perplexities(self, point: Point) -> tuple[float, float | None]:
        """On the training text, and on the dev text if there is one."""
        train = perplexity_of(-point.log_likelihood / self.likelihood.events / math.log(2))
        return train, self.dev_perplexity(point.weights) if self.scored.any() else None


def estimate(corpus: Corpus, settings: MaxentSettings) -> Estimate:
    return Estimate(1, 1)
