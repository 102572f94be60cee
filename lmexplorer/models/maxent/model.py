"""The maximum-entropy language model: P(w | h) = exp(Σᵢ λᵢ fᵢ(h, w)) / Z(h)."""

import time
from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.store import Record
from lmexplorer.models.base import TrainableModel
from lmexplorer.models.capabilities import HasFeatures
from lmexplorer.models.explaining.working import Working
from lmexplorer.models.maxent.estimate import estimate
from lmexplorer.models.maxent.explanation import explain
from lmexplorer.models.maxent.features import MaxentFeatures
from lmexplorer.models.maxent.likelihood import pass_over
from lmexplorer.models.maxent.problem import TrainingProblem
from lmexplorer.models.maxent.settings import MaxentSettings
from lmexplorer.models.training_record import CurvePoint, Estimate
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.vocabulary import Vocabulary

_CHECKPOINT_SECONDS = 15
_FEATURES_PER_TOKEN = 10_000  # a pass first goes over every feature, which doesn't pay for a short text


class Maxent(TrainableModel[MaxentSettings], HasFeatures[MaxentSettings]):
    name, title = "maxent", "Maximum entropy"
    summary = "Weighs overlapping clues, such as n-grams, word classes and recent words, against each other."
    settings_type = MaxentSettings

    def __init__(
        self, settings: MaxentSettings, features: MaxentFeatures, weights: Floats, expected: Floats, l2: float
    ) -> None:
        self.vocabulary, self.settings, self.features = features.vocabulary, settings, features
        self.weights, self.expected = np.asarray(weights, np.float32), np.asarray(expected, np.float32)
        """For each feature. The expected counts are over the training text."""
        self.l2 = l2
        """The strength that was used, whether set, automatic or tuned."""

    @classmethod
    def fit(cls, corpus: Corpus, settings: MaxentSettings, monitor: Monitor) -> Self:
        began = checkpoint = time.perf_counter()
        tune = settings.tune
        if tune and np.array_equal(corpus.with_dev(SILENT).dev, corpus.train):
            # On the training text the weakest prior would always win.
            monitor.notice("There is no dev text and too little to hold out, so L2 is not tuned.")
            tune = False
        if tune:
            corpus = corpus.with_dev(monitor)
        problem = TrainingProblem(corpus, settings, monitor.part(0, 0.1))
        optimiser, done = problem.optimiser, 0.1
        if tune:
            optimiser, done = replace(optimiser, l2=problem.best_l2(monitor.part(0.1, 0.8))), 0.8
            monitor.notice(f"The best L2 strength on the dev text is {optimiser.l2:.3g}.")

        for passes, point in optimiser.points(problem.likelihood, monitor.part(done, 1)):
            now = time.perf_counter()
            monitor.publish(CurvePoint(passes, now - began, *problem.perplexities(point)))
            if now > checkpoint + _CHECKPOINT_SECONDS:
                monitor.publish(cls(settings, problem.features, point.weights, point.expected, point.l2))
                checkpoint = now
        return cls(settings, problem.features, point.weights, point.expected, point.l2)

    @classmethod
    def estimate(cls, corpus: Corpus, settings: MaxentSettings) -> Estimate:
        return estimate(corpus, settings)

    @property
    def window(self) -> int | None:
        spans = [pairs.span for pairs in self.features.pairs]
        return None if self.settings.recent else max([int(self.settings.order) - 1, *spans])

    @cached_property
    def _word_scores(self) -> Floats:
        """The part of each word's score that is the same after every history."""
        scores = self.weights[: len(self.vocabulary)] + self.features.word_feature_scores(self.weights)
        return np.where(self.vocabulary.predicted, scores, -np.inf)

    def scores(self, context: Ints) -> Floats:
        """Σᵢ λᵢ fᵢ(context, w) for every id w."""
        features, scores = self.features, self._word_scores.copy()
        class_scores = np.zeros(features.classes.max(initial=0) + 1)
        for family in (*features.ngrams[1:], *features.unnested):
            firing = family.firing(context)
            into = scores if family.target is features.words else class_scores
            into[firing.targets] += self.weights[features.families[family]][firing.features]
        return scores + class_scores[features.classes] if self.settings.word_classes else scores

    def distribution(self, context: Ints) -> Floats:
        scores = self.scores(context)
        mass = np.exp(scores - scores.max())
        return np.asarray(mass / mass.sum())

    def log_probs(self, ids: Ints) -> Floats:
        with np.errstate(divide="ignore"):
            if len(ids) * _FEATURES_PER_TOKEN < len(self.weights):
                return np.log2([self.distribution(ids[:i])[word] for i, word in enumerate(ids)])
            return pass_over(self.features, ids).log_probs(self.weights.astype(np.float64), lambda: None)

    def working(self, context: Ints, word: int) -> Working:
        return explain(self.features, self.weights, context, word, self.scores(context), self.window)

    def state(self) -> Record:
        learned = {"weights": self.weights, "expected": self.expected, "l2": self.l2}
        return self.features.state() | learned

    @classmethod
    def restore(cls, vocabulary: Vocabulary, settings: MaxentSettings, state: Record) -> Self:
        features = MaxentFeatures.restore(vocabulary, settings, state)
        if not len(state["weights"]) == len(state["expected"]) == sum(map(len, features.families)):
            raise ValueError("the weights do not fit the features")
        return cls(settings, features, state["weights"], state["expected"], float(state["l2"]))
