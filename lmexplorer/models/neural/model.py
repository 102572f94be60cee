"""What the neural models share: a network turns the context into a vector, and a softmax reads that."""

import math
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import ClassVar, Self, TypeVar

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import Monitor
from lmexplorer.core.store import Record
from lmexplorer.models.base import Estimate, Model, TrainableModel
from lmexplorer.models.neural.explain import explain
from lmexplorer.models.neural.layers import Tape, Weights
from lmexplorer.models.neural.plan import NeuralSettings, Plan, Preset
from lmexplorer.models.neural.softmax import Softmax
from lmexplorer.models.working import Working
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.vocabulary import Vocabulary

_FLOPS_A_SECOND = 90e9
_FLOPS_AN_UPDATE = 80
"""Updating one weight is bound by memory, and takes as long as this many operations in a product."""


S = TypeVar("S", bound=NeuralSettings)


class NeuralModel(TrainableModel[S]):
    resumable = True
    presets: ClassVar[dict[str, Preset]]

    def __init__(self, vocabulary: Vocabulary, settings: S, weights: Weights, done: float = 1.0) -> None:
        self.vocabulary, self.settings, self.weights = vocabulary, settings, weights
        self.done = done
        """How much of its training a checkpoint has had."""
        self.softmax = Softmax(vocabulary)

    @classmethod
    @abstractmethod
    def shapes(cls, settings: S, plan: Plan) -> dict[str, tuple[int, ...]]:
        """The shapes of the weights between the embeddings and the softmax."""

    @abstractmethod
    def lessons(
        self, tape: Tape, ids: Ints, streams: int, rng: np.random.Generator
    ) -> Iterator[tuple[Floats, Ints]]:
        """Training batches without end: hidden vectors made on `tape`, and the tokens they should predict."""

    @abstractmethod
    def read(self, ids: Ints) -> Iterator[Floats]:
        """The hidden vector before each token of a text, a stretch at a time."""

    @abstractmethod
    def hidden(self, context: Ints) -> Floats:
        """The hidden vector after a context."""

    @abstractmethod
    def hidden_without(self, context: Ints, last: int) -> Floats:
        """The hidden vector with each of the `last` tokens of the context blanked in turn."""

    @classmethod
    def plan(cls, corpus: Corpus, settings: S) -> Plan:
        return Plan.of(settings, cls.presets[settings.preset], corpus)

    @classmethod
    def flops(cls, corpus: Corpus, settings: S) -> float:
        """Training's matrix products: each weight is used once forwards and twice backwards."""
        plan = cls.plan(corpus, settings)
        inner = sum(map(math.prod, cls.shapes(settings, plan).values()))
        return 6 * (inner + Softmax(corpus.vocabulary).products * plan.size) * plan.steps * plan.batch

    @classmethod
    def estimate(cls, corpus: Corpus, settings: S) -> Estimate:
        plan = cls.plan(corpus, settings)
        weights = len(corpus.vocabulary) * plan.size + sum(
            map(math.prod, cls.shapes(settings, plan).values())
        )
        work = cls.flops(corpus, settings) + _FLOPS_AN_UPDATE * weights * plan.steps
        seconds = 1 + plan.steps / 1000 + work / _FLOPS_A_SECOND
        warning = "This will take a long while. You can stop at any time." if seconds > 1200 else ""
        return Estimate(seconds, 200e6 + 28 * weights + 24 * len(corpus.train), warning)

    @classmethod
    def untrained(cls, vocabulary: Vocabulary, settings: S, plan: Plan) -> Self:
        rng = np.random.default_rng(settings.seed)
        weights = Softmax(vocabulary).initial(plan.size, rng)
        for name, shape in cls.shapes(settings, plan).items():
            spread = (2 / sum(shape)) ** 0.5 if len(shape) > 1 else 0.0
            weights[name] = spread * rng.standard_normal(shape, np.float32)
        return cls(vocabulary, settings, weights, done=0.0)

    @classmethod
    def fit(cls, corpus: Corpus, settings: S, monitor: Monitor) -> Self:
        start = cls.untrained(corpus.vocabulary, settings, cls.plan(corpus, settings))
        return cls.fit_from([start], corpus, settings, monitor)

    @classmethod
    def fit_from(cls, sources: Sequence[Model], corpus: Corpus, settings: S, monitor: Monitor) -> Self:
        from lmexplorer.models.neural.training import train

        start = sources[0]
        if len(sources) != 1 or not isinstance(start, cls):
            raise UserError(f"Training can only go on from one {cls.title} model.")
        if not start.vocabulary.comparable(corpus.vocabulary):
            raise UserError("Training cannot go on, because the corpus now has a different vocabulary.")
        size, layers = start.weights["embeddings"].shape[1], len(start.layers)
        same_size = (settings.size or size, settings.layers or layers) == (size, layers)
        if not same_size or start.window != cls(corpus.vocabulary, settings, start.weights).window:
            raise UserError("Training cannot go on with a network of a different shape: train a new model.")
        return train(start, corpus.with_dev(monitor), settings, monitor)

    @property
    def layers(self) -> list[str]:
        return [
            name.removesuffix(" bias") for name in self.weights if name.startswith("layer") and "bias" in name
        ]

    def distribution(self, context: Ints) -> Floats:
        return self.softmax.distribution(self.weights, self.hidden(context))

    def log_probs(self, ids: Ints) -> Floats:
        result, start = np.empty(len(ids)), 0
        for hidden in self.read(ids):
            end = start + len(hidden)
            result[start:end], start = self.log_probs_after(hidden, ids[start:end]), end
        return result

    def log_probs_after(self, hidden: Floats, targets: Ints) -> Floats:
        return self.softmax.log_probs(Tape(self.weights), hidden, targets)[0] / math.log(2)

    def working(self, context: Ints, word: int) -> Working:
        return explain(self.softmax, self.weights, self.hidden(context), word)

    def state(self) -> Record:
        return {"weights": self.weights, "done": self.done}

    @classmethod
    def restore(cls, vocabulary: Vocabulary, settings: S, state: Record) -> Self:
        return cls(vocabulary, settings, state["weights"], float(state["done"]))
