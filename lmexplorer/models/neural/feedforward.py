"""A feed-forward network (Bengio et al., 2003): a window of embeddings, concatenated, then tanh, softmax."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.settings import setting
from lmexplorer.models.neural import layers
from lmexplorer.models.neural.layers import BLANK, GradientTape
from lmexplorer.models.neural.model import NeuralModel
from lmexplorer.models.neural.settings import TIME_STEPS, Hyperparameters, NeuralSettings, Preset
from lmexplorer.text.text import END, START

_WIDENING = 3
"""A hidden layer is this many times as wide as an embedding."""
_TOKENS_AT_ONCE = 4096


@dataclass(frozen=True)
class FeedForwardSettings(NeuralSettings):
    window: int = setting(8, "How many earlier tokens of the sentence the network sees.", low=1, high=30)


class FeedForward(NeuralModel[FeedForwardSettings]):
    name = "feedforward"
    title = "Feed-forward"
    summary = "A network that sees a fixed window of words as vectors, so that similar words share evidence."
    settings_type = FeedForwardSettings
    presets: ClassVar = {"quick": Preset(80, 2), "standard": Preset(128, 4), "thorough": Preset(192, 9)}

    @property
    def window(self) -> int:
        return self.settings.window

    @classmethod
    def shapes(cls, settings: FeedForwardSettings, hyper: Hyperparameters) -> dict[str, tuple[int, ...]]:
        names = [*(f"layer {n + 1}" for n in range(hyper.layers)), "output"]
        widths = [settings.window * hyper.size, *[_WIDENING * hyper.size] * hyper.layers, hyper.size]
        shapes: dict[str, tuple[int, ...]] = {}
        for name, inputs, outputs in zip(names, widths, widths[1:], strict=False):
            shapes |= {f"{name} matrix": (inputs, outputs), f"{name} bias": (outputs,)}
        return shapes

    def forward(self, tape: GradientTape, windows: Ints) -> Floats:
        x = layers.dropout(tape, layers.embed(tape, windows))
        for name in self.layer_names:
            x = layers.dropout(tape, layers.tanh(tape, layers.linear(tape, name, x)))
        # Back to the size of an embedding, which the softmax shares with the input.
        return layers.linear(tape, "output", x)

    def training_batches(
        self, tape: GradientTape, ids: Ints, streams: int, rng: np.random.Generator
    ) -> Iterator[tuple[Floats, Ints]]:
        batch, shuffled = streams * TIME_STEPS, np.zeros(0, int)
        while True:
            while len(shuffled) < batch:
                shuffled = np.r_[shuffled, rng.permutation(len(ids))]
            positions, shuffled = shuffled[:batch].reshape(TIME_STEPS, streams), shuffled[batch:]
            yield self.forward(tape, self._windows(ids, positions)), ids[positions]

    def hidden_states(self, ids: Ints) -> Iterator[Floats]:
        for start in range(0, len(ids), _TOKENS_AT_ONCE):
            yield self._outputs(self._windows(ids, np.arange(start, min(start + _TOKENS_AT_ONCE, len(ids)))))

    def hidden(self, context: Ints) -> Floats:
        return self._outputs(self._last_window(context))[0]

    def hidden_without(self, context: Ints, last: int) -> Floats:
        windows = self._last_window(context).repeat(last, axis=0)
        blanked = np.arange(-last, 0)[:, None] == np.arange(-self.window, 0)
        return self._outputs(np.where(blanked & (windows != START), BLANK, windows))

    def _outputs(self, windows: Ints) -> Floats:
        return self.forward(GradientTape(self.weights), windows[None])[0]

    def _last_window(self, context: Ints) -> Ints:
        recent = np.r_[END, context[-self.window :]].astype(np.int32)
        return self._windows(recent, np.array([len(recent)]))

    def _windows(self, ids: Ints, positions: Ints) -> Ints:
        """The tokens before each position, with <s> in place of any before the start of its sentence."""
        places = positions[..., None] - np.arange(1, self.window + 1)  # nearest first
        tokens = ids.take(places, mode="clip")
        outside = np.logical_or.accumulate((tokens == END) | (places < 0), axis=-1)
        return np.where(outside, START, tokens)[..., ::-1]
