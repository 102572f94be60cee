"""A long short-term memory network (Hochreiter and Schmidhuber, 1997) with tied embeddings."""

import itertools
import math
from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.models.neural import layers
from lmexplorer.models.neural.layers import GradientTape, State
from lmexplorer.models.neural.settings import TIME_STEPS, Hyperparameters, NeuralSettings, Preset
from lmexplorer.models.neural.windowed_model import WindowedModel
from lmexplorer.models.neural.windows import Windows, common_length
from lmexplorer.text.text import END

WINDOWS = Windows(length=256, overlap=48)
GAIN = 5.0
"""h is multiplied by this. Within ±1 it would give flat logits, since the tied embeddings are small."""
_RUNS_KEPT = 8
_RESET_CHANCE = 1 / 25
"""The chance that a stream starts a batch from a zero state, as every context and window does."""

CachedRun = tuple[Ints, list[State]]
"""Inputs, and each layer's states after each of them."""


class Lstm(WindowedModel[NeuralSettings]):
    name = "lstm"
    title = "LSTM"
    summary = "A recurrent network that carries a memory from word to word, and across sentences."
    settings_type = NeuralSettings
    presets: ClassVar = {"quick": Preset(128, 1.3), "standard": Preset(208, 3), "thorough": Preset(320, 8.5)}
    tokens_at_once = 64 * WINDOWS.length

    # What was lately read. Threads may share a model, so it is replaced and never changed in place.
    _runs: tuple[CachedRun, ...] = ()

    @classmethod
    def shapes(cls, settings: NeuralSettings, hyper: Hyperparameters) -> dict[str, tuple[int, ...]]:
        size = hyper.size
        parts = {"matrix": (size, 4 * size), "recurrent": (size, 4 * size), "bias": (4 * size,)}
        return {f"layer {n + 1} {part}": parts[part] for n in range(hyper.layers) for part in parts}

    def forward(
        self, tape: GradientTape, inputs: Ints, states: list[State] | None
    ) -> tuple[Floats, list[State]]:
        """The outputs for (time, stream) inputs, and each layer's states at every step."""
        x, history = layers.embed(tape, inputs[..., None]), []
        for n, name in enumerate(self.layer_names):
            history.append(layers.lstm(tape, name, layers.dropout(tape, x), states[n] if states else None))
            x = history[-1][0]
        return layers.scale(tape, layers.dropout(tape, x), GAIN), history

    def training_batches(
        self, tape: GradientTape, ids: Ints, streams: int, rng: np.random.Generator
    ) -> Iterator[tuple[Floats, Ints]]:
        # Runs of sentences are shuffled, so that the network does not memorise their order.
        ends = np.flatnonzero(ids == END) + 1
        cuts = np.unique(ends[np.searchsorted(ends, np.linspace(0, ends[-1], 256))])
        runs, states = np.split(ids, cuts[:-1]), None
        batch, text = streams * TIME_STEPS, np.array([END], ids.dtype)
        while True:
            orders = [rng.permutation(len(runs)) for _ in range(math.ceil(batch / len(ids)))]
            text = np.concatenate([text, *(runs[n] for n in itertools.chain(*orders))])
            used = (len(text) - 1) // batch * batch
            inputs, targets = (text[k : used + k].reshape(streams, -1).T for k in (0, 1))
            for t in range(0, len(inputs), TIME_STEPS):
                hidden, history = self.forward(tape, inputs[t : t + TIME_STEPS], states)
                kept = rng.random((streams, 1)) > _RESET_CHANCE
                states = [(h[-1] * kept, c[-1] * kept) for h, c in history]
                yield hidden, targets[t : t + TIME_STEPS]
            text = text[used:]

    @property
    def windows(self) -> Windows:
        return WINDOWS

    def read_windows(self, inputs: Ints) -> Floats:
        """A few steps at a time, to save memory."""
        pieces, states = [], None
        for t in range(0, inputs.shape[1], 16):
            outputs, history = self.forward(GradientTape(self.weights), inputs.T[t : t + 16], states)
            states = [(h[-1], c[-1]) for h, c in history]
            pieces.append(outputs)
        return np.concatenate(pieces).swapaxes(0, 1)

    def read_window(self, inputs: Ints) -> Floats:
        """It goes on from the remembered run that begins most like it."""
        runs = self._runs
        shared = [common_length(inputs, run[0]) for run in runs]
        reused = max(shared, default=0)
        past = [(h[:reused], c[:reused]) for h, c in runs[shared.index(reused)][1]] if reused else []
        if reused == len(inputs):
            return GAIN * past[-1][0][:, 0]
        _, history = self.forward(
            GradientTape(self.weights), inputs[reused:, None], [(h[-1], c[-1]) for h, c in past]
        )
        for n, (h, c) in enumerate(past):
            history[n] = (np.concatenate([h, history[n][0]]), np.concatenate([c, history[n][1]]))
        others = [run for run, length in zip(runs, shared, strict=True) if length < len(run[0])]
        self._runs = ((inputs, history), *others[: _RUNS_KEPT - 1])
        return GAIN * history[-1][0][:, 0]
