"""Training a language model on a corpus: what to climb, how, and what it will cost."""

import math
from functools import partial

import numpy as np

from lmexplorer.core import formats
from lmexplorer.core.arrays import Bools, Floats
from lmexplorer.core.monitor import Monitor
from lmexplorer.models.base import Estimate
from lmexplorer.models.maxent.classes import induced_count
from lmexplorer.models.maxent.features import Features
from lmexplorer.models.maxent.likelihood import Likelihood, pass_over
from lmexplorer.models.maxent.objective import Point
from lmexplorer.models.maxent.settings import MaxentSettings
from lmexplorer.models.maxent.templates import WIDEST, templates_of
from lmexplorer.models.maxent.trainers import Climb
from lmexplorer.models.score import perplexity_of
from lmexplorer.text.corpus import Corpus

_SLOW = 30  # seconds


def automatic_l2(settings: MaxentSettings) -> float:
    """Features that fire together share the work and so the penalty, which must grow to make up for it."""
    return round(0.3 + 0.025 * settings.order + 0.1 * len(templates_of(settings)), 3)


class Problem:
    def __init__(self, corpus: Corpus, settings: MaxentSettings, monitor: Monitor) -> None:
        self.features = Features.collect(corpus, settings, monitor.part(0, 0.6))
        monitor.progress(0.6, "Matching features")
        self.likelihood = Likelihood(self.features, corpus.train, monitor.part(0.6, 0.95))
        monitor.progress(0.95, "Matching features")
        self.scored, self.possible = (
            corpus.vocabulary.scored(corpus.dev),
            corpus.vocabulary.predicted[corpus.dev],
        )
        self.dev = pass_over(self.features, corpus.dev, monitor=monitor.part(0.95, 1))
        l2 = automatic_l2(settings) if settings.l2 is None else settings.l2
        # Overlapping features go on trading weight long after perplexity has settled.
        tolerance = 2e-3 if self.features.pairs else 3e-4
        self.climb = Climb(
            settings.trainer, l2, settings.steps, tolerance if settings.trainer == "lbfgs" else 0
        )

    def dev_perplexity(self, weights: Floats, tokens: Bools | None = None) -> float:
        with np.errstate(all="ignore"):
            log_probs = self.dev.log_probs(weights, lambda: None)
        return perplexity_of(-log_probs.mean(where=self.scored if tokens is None else tokens))

    def best_l2(self, monitor: Monitor) -> float:
        # A token that the conventions rule out would make every strength infinitely bad.
        loss = partial(self.dev_perplexity, tokens=self.possible)
        return self.climb.tuned(self.likelihood, loss, monitor).l2 if self.possible.any() else self.climb.l2

    def train_perplexity(self, point: Point) -> float:
        return perplexity_of(-point.log_likelihood / self.likelihood.events / math.log(2))

    def perplexities(self, point: Point) -> tuple[float, float | None]:
        """On the training text, and on the dev text if there is one."""
        return self.train_perplexity(point), self.dev_perplexity(point.weights) if self.scored.any() else None


def estimate(corpus: Corpus, settings: MaxentSettings) -> Estimate:
    """From counts of operations, each priced as on a modest laptop."""
    tokens, words, templates = len(corpus.train), len(corpus.vocabulary), templates_of(settings)
    classes = induced_count(settings, corpus.vocabulary) + len(settings.lists())
    by_class = sum(template.target == "class" for template in templates)
    # A longer n-gram is likelier to be new, and a word's alternatives grow far slower than the vocabulary.
    ngrams = sum(
        min(words ** (0.65 * n + 0.35), tokens * (1 - 0.65 ** (n - 1))) for n in range(2, settings.order + 1)
    )
    features = words + (ngrams + 0.15 * tokens * len(templates)) / settings.cutoff**1.5
    corrections = min(WIDEST, words) * (len(templates) - by_class) + settings.recent * settings.recent_window
    one_pass = 5e-8 * features + tokens * (4e-9 * corrections + 1e-9 * classes * by_class)
    passes = min(settings.steps, 25 if templates else 13) if settings.trainer == "lbfgs" else settings.steps
    seconds = 1e-7 * tokens * (settings.order + 2 * len(templates)) + passes * one_pass * (
        5 if settings.tune else 1
    )
    memory = (200 + 120 * settings.tune) * features + tokens * (50 + 8 * (settings.order + len(templates)))
    costly = {
        "skip-grams": settings.skip_grams,
        "classes": settings.uses_classes,
        "suffix and shape": settings.spelling,
        "recent words": settings.recent,
        "tuning": settings.tune,
        "a trainer other than L-BFGS": settings.trainer != "lbfgs",
        "the high order": settings.order > 3,
    }
    causes = ", ".join(filter(costly.get, costly)) or "the size of the corpus"
    warning = f"Training will take about {formats.duration(seconds)}. What makes it slow: {causes}."
    return Estimate(seconds, memory, warning if seconds > _SLOW else "")
