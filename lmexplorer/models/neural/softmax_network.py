"""What the neural models share: a network turns the context into a vector, and a softmax reads that.

A new network defines the abstract methods, and gets presets, curves, early stopping, checkpoints and the
Inside pages. It may also override `hyperparameters`, `initial_weights`, `optimiser` and `learning_rate`.
"""

import math
from abc import abstractmethod
from collections.abc import Iterator
from typing import ClassVar, Protocol, Self, TypeVar

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.store import Record
from lmexplorer.models.base import TrainableModel
from lmexplorer.models.capabilities import HasEmbeddings, HasInfluence
from lmexplorer.models.explaining.working import Working
from lmexplorer.models.neural.explain import explain
from lmexplorer.models.neural.layers import GradientTape, Weights
from lmexplorer.models.neural.settings import Hyperparameters, NetworkSettings, Preset
from lmexplorer.models.neural.softmax import Softmax
from lmexplorer.models.training_record import Estimate
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.text import END
from lmexplorer.text.vocabulary import Vocabulary

_WARM_UP_SHARE = 0.03
_MOST_BLANKED = 48
"""An LSTM is sure to see only this many tokens: the overlap of its windows."""
_FLOPS_A_SECOND = 90e9
_FLOPS_AN_UPDATE = 80
"""Updating one weight is bound by memory, and takes as long as this many operations in a product."""


class Optimiser(Protocol):
    gradients: Weights
    """One array for each of the weights, to which the backward pass adds."""

    def step(self, rate: float) -> None:
        """Move the weights against `gradients`, and clear those."""


S = TypeVar("S", bound=NetworkSettings)


class SoftmaxNetwork(TrainableModel[S], HasEmbeddings[S], HasInfluence[S]):
    """The weights, what they predict, and what the training loop needs. `NeuralModel` adds `fit`."""

    presets: ClassVar[dict[str, Preset]]

    def __init__(
        self, vocabulary: Vocabulary, settings: S, weights: Weights, fraction_done: float = 1.0
    ) -> None:
        self.vocabulary, self.settings, self.weights = vocabulary, settings, weights
        self.fraction_done = fraction_done
        """How much of its training a checkpoint has had."""
        self.softmax = Softmax(vocabulary)

    @classmethod
    @abstractmethod
    def shapes(cls, settings: S, hyper: Hyperparameters) -> dict[str, tuple[int, ...]]:
        """The shapes of the weights between the embeddings and the softmax."""

    @abstractmethod
    def training_batches(
        self, tape: GradientTape, ids: Ints, streams: int, rng: np.random.Generator
    ) -> Iterator[tuple[Floats, Ints]]:
        """An endless run of batches, each already passed forwards through the network on `tape`.

        A batch is the hidden vectors, (time, stream, size) or (stream, time, size), and their targets.
        """

    @abstractmethod
    def hidden_states(self, ids: Ints) -> Iterator[Floats]:
        """The hidden vector before each token of a text, a stretch at a time."""

    @abstractmethod
    def hidden(self, context: Ints) -> Floats:
        """The hidden vector after a context."""

    @abstractmethod
    def hidden_without(self, context: Ints, last: int) -> Floats:
        """The hidden vector with each of the `last` tokens of the context, if it sees them, blanked."""

    @classmethod
    def hyperparameters(cls, corpus: Corpus, settings: S) -> Hyperparameters:
        return Hyperparameters.of(settings, cls.presets[settings.preset], corpus)

    @classmethod
    def flops(cls, corpus: Corpus, settings: S) -> float:
        """Training's matrix products: each weight is used once forwards and twice backwards."""
        hyper = cls.hyperparameters(corpus, settings)
        inner = sum(map(math.prod, cls.shapes(settings, hyper).values()))
        return 6 * (inner + Softmax(corpus.vocabulary).products * hyper.size) * hyper.steps * hyper.batch

    @classmethod
    def estimate(cls, corpus: Corpus, settings: S) -> Estimate:
        hyper = cls.hyperparameters(corpus, settings)
        weights = len(corpus.vocabulary) * hyper.size + sum(
            map(math.prod, cls.shapes(settings, hyper).values())
        )
        work = cls.flops(corpus, settings) + _FLOPS_AN_UPDATE * weights * hyper.steps
        seconds = 1 + hyper.steps / 1000 + work / _FLOPS_A_SECOND
        warning = "This will take a long while. You can stop at any time." if seconds > 1200 else ""
        return Estimate(seconds, 200e6 + 28 * weights + 24 * len(corpus.train), warning)

    @classmethod
    def initial_weights(cls, settings: S, hyper: Hyperparameters, rng: np.random.Generator) -> Weights:
        """Random matrices (Glorot and Bengio, 2010) and zero biases, for the weights in `shapes`."""
        weights = {}
        for name, shape in cls.shapes(settings, hyper).items():
            spread = (2 / sum(shape)) ** 0.5 if len(shape) > 1 else 0.0
            weights[name] = spread * rng.standard_normal(shape, np.float32)
        return weights

    @classmethod
    def untrained(cls, vocabulary: Vocabulary, settings: S, hyper: Hyperparameters) -> Self:
        rng = np.random.default_rng(settings.seed)
        weights = Softmax(vocabulary).initial(hyper.size, rng) | cls.initial_weights(settings, hyper, rng)
        return cls(vocabulary, settings, weights, fraction_done=0.0)

    def optimiser(self, hyper: Hyperparameters) -> Optimiser:
        from lmexplorer.models.neural.optimiser import AdamW

        return AdamW(self.weights, hyper.decay)

    def learning_rate(self, peak: float, step: int, fraction_done: float, total_steps: int) -> float:
        """It rises at the start of each run, and falls in a line to zero at the end of the schedule."""
        warm_up = min(step / (_WARM_UP_SHARE * total_steps), 1)
        return peak * warm_up * (1 - fraction_done + 1 / total_steps)

    @property
    def embeddings(self) -> Floats:
        return self.weights["embeddings"]

    @property
    def layer_names(self) -> list[str]:
        return [
            name.removesuffix(" bias") for name in self.weights if name.startswith("layer") and "bias" in name
        ]

    def distribution(self, context: Ints) -> Floats:
        return self.softmax.distribution(self.weights, self.hidden(context))

    def log_probs(self, ids: Ints) -> Floats:
        result, start = np.empty(len(ids)), 0
        for hidden in self.hidden_states(ids):
            end = start + len(hidden)
            result[start:end] = self.log_probs_after(hidden, ids[start:end])
            start = end
        return result

    def log_probs_after(self, hidden: Floats, targets: Ints) -> Floats:
        return self.softmax.log_probs(GradientTape(self.weights), hidden, targets)[0] / math.log(2)

    def log_probs_without(self, context: Ints, word: int, last: int) -> Floats:
        last = min(last, len(context), self.window or _MOST_BLANKED)
        if self.window is not None:  # a window does not reach into the sentence before
            last = int(np.argmax(np.r_[context[::-1][:last], END] == END))
        if not last:
            return np.zeros(0)
        hidden = self.hidden_without(context, last)
        return self.log_probs_after(hidden, np.full(len(hidden), word))

    def working(self, context: Ints, word: int) -> Working:
        return explain(self.softmax, self.weights, self.hidden(context), word)

    def state(self) -> Record:
        return {"weights": self.weights, "done": self.fraction_done}

    @classmethod
    def restore(cls, vocabulary: Vocabulary, settings: S, state: Record) -> Self:
        return cls(vocabulary, settings, state["weights"], float(state["done"]))
