"""The transformer that is trained here. Its network is in `network.py`."""

import copy
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.models.base import Model
from lmexplorer.models.neural.layers import GradientTape, Weights
from lmexplorer.models.neural.settings import Hyperparameters
from lmexplorer.models.neural.softmax_network import Optimiser
from lmexplorer.models.neural.windowed_model import WindowedModel
from lmexplorer.models.neural.windows import Windows
from lmexplorer.models.training_record import Estimate
from lmexplorer.models.transformer.network import Network
from lmexplorer.models.transformer.recent_contexts import RecentContexts
from lmexplorer.models.transformer.settings import TransformerSettings, hyperparameters
from lmexplorer.models.transformer.traced import TracedModel
from lmexplorer.text.corpus import Corpus

_WARM_UP_STEPS = 20
_FALLING_SHARE = 0.6
"""The learning rate is level, and falls to zero over this last share of the steps."""


class Transformer(WindowedModel[TransformerSettings], TracedModel[TransformerSettings]):
    name = "transformer"
    title = "Transformer"
    summary = "A small GPT: each token gathers what it needs from the earlier ones by attention."
    settings_type = TransformerSettings
    tokens_at_once = 1024

    @classmethod
    def hyperparameters(cls, corpus: Corpus, settings: TransformerSettings) -> Hyperparameters:
        return hyperparameters(settings, corpus)

    @classmethod
    def shapes(cls, settings: TransformerSettings, hyper: Hyperparameters) -> dict[str, tuple[int, ...]]:
        return settings.architecture(hyper.size, hyper.layers).shapes()

    @classmethod
    def flops(cls, corpus: Corpus, settings: TransformerSettings) -> float:
        hyper = hyperparameters(settings, corpus)
        attention = 12 * hyper.batch * settings.context * hyper.size
        muon = 150 * hyper.size**3
        return super().flops(corpus, settings) + hyper.steps * hyper.layers * (attention + muon)

    @classmethod
    def estimate(cls, corpus: Corpus, settings: TransformerSettings) -> Estimate:
        """The backward pass also needs what each layer made of the batch, above all its attention weights."""
        hyper, estimate = hyperparameters(settings, corpus), super().estimate(corpus, settings)
        heads = settings.architecture(hyper.size, hyper.layers).heads
        numbers = hyper.layers * hyper.batch * (heads * settings.context + 16 * hyper.size)
        return replace(estimate, memory=estimate.memory + 4 * numbers)

    @classmethod
    def initial_weights(
        cls, settings: TransformerSettings, hyper: Hyperparameters, rng: np.random.Generator
    ) -> Weights:
        """A sublayer's last matrix is zero, so that each layer begins by passing its input on."""
        weights = super().initial_weights(settings, hyper, rng)
        for name, array in weights.items():
            if name.endswith(("attention output matrix", "down matrix")):
                array.fill(0)
            elif name.endswith("gain"):
                array.fill(1)
        if "final norm gain" in weights:  # or, with tied embeddings, each token would first predict itself
            weights["final norm gain"][1::2] = -1
        return weights

    def optimiser(self, hyper: Hyperparameters) -> Optimiser:
        from lmexplorer.models.neural.optimiser import Muon

        return Muon(self.weights, hyper.decay)

    def learning_rate(self, peak: float, step: int, fraction_done: float, total_steps: int) -> float:
        left = 1 - fraction_done + 1 / total_steps
        return peak * min(step / _WARM_UP_STEPS, left / _FALLING_SHARE, 1)

    @cached_property
    def network(self) -> Network:
        layers = sum(name.endswith("query matrix") for name in self.weights)
        return Network(self.settings.architecture(self.embeddings.shape[1], layers), self.weights)

    @property
    def layer_names(self) -> list[str]:
        return self.network.architecture.layer_names

    def describe(self) -> str:
        """With the sizes that the preset chose in place of "auto"."""
        shape, sized = self.network.architecture, copy.copy(self)
        sized.settings = self.settings.replace(layers=shape.layers, heads=shape.heads, width=shape.width)
        return Model.describe(sized)

    def has_shape_for(self, corpus: Corpus, settings: TransformerSettings) -> bool:
        own = self.network.architecture
        return own == settings.architecture(settings.width or own.width, settings.layers or own.layers)

    def training_batches(
        self, tape: GradientTape, ids: Ints, streams: int, rng: np.random.Generator
    ) -> Iterator[tuple[Floats, Ints]]:
        """Each epoch cuts the text into windows at a new offset, and shuffles them. The text is a ring."""
        context, starts = self.settings.context, np.zeros(0, int)
        while True:
            while len(starts) < streams:
                epoch = rng.integers(len(ids)) + np.arange(0, len(ids), context)
                starts = np.r_[starts, rng.permutation(epoch)]
            text = ids.take(starts[:streams, None] + np.arange(context + 1), mode="wrap")  # (B, T + 1)
            starts = starts[streams:]
            yield self.network.forward(text[:, :-1], tape), text[:, 1:]

    @property
    def windows(self) -> Windows:
        return Windows(self.settings.context, overlap=self.settings.context // 2)

    def read_windows(self, inputs: Ints) -> Floats:
        return self.network.forward(inputs)

    def read_window(self, inputs: Ints) -> Floats:
        return self._recent.outputs(inputs)

    @cached_property
    def _recent(self) -> RecentContexts:
        return RecentContexts(self.network, kept=8)

    def distributions_from(self, states: Floats) -> Floats:
        return np.array([self.softmax.distribution(self.weights, state) for state in states])
