"""A long short-term memory network (Hochreiter and Schmidhuber, 1997) with tied embeddings.

It reads a text in overlapping blocks, each from a zero state: block k reads `SPAN` tokens from position
k × `STRIDE`, and the first `WARM_UP` of them only warm it up. So the blocks of a long text are scored side by
side, and a prediction costs at most `SPAN` steps however long its context is.
"""

import itertools
import math
from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.models.capabilities import HasHiddenStates
from lmexplorer.models.neural import layers
from lmexplorer.models.neural.layers import BLANK, GradientTape, State
from lmexplorer.models.neural.model import NeuralModel
from lmexplorer.models.neural.settings import TIME_STEPS, Hyperparameters, NeuralSettings, Preset
from lmexplorer.models.neural.windows import common_length
from lmexplorer.text.text import END

WARM_UP, STRIDE = 48, 208
SPAN = WARM_UP + STRIDE
GAIN = 5.0
"""h is multiplied by this. Within ±1 it would give flat logits, since the tied embeddings are small."""
_BLOCKS_AT_ONCE = 64
_RUNS_KEPT = 8
_RESET_CHANCE = 1 / 25
"""The chance that a stream starts a batch from a zero state, as every context and block does."""

CachedRun = tuple[Ints, list[State]]
"""Inputs, and each layer's states after each of them."""


class Lstm(NeuralModel[NeuralSettings], HasHiddenStates[NeuralSettings]):
    name = "lstm"
    title = "LSTM"
    summary = "A recurrent network that carries a memory from word to word, and across sentences."
    settings_type = NeuralSettings
    presets: ClassVar = {"quick": Preset(128, 1.3), "standard": Preset(208, 3), "thorough": Preset(320, 8.5)}

    # Caches of what was lately read, so that a keystroke costs one step. Threads may share a model, so
    # both are replaced and never changed in place.
    _runs: tuple[CachedRun, ...] = ()
    _blocks: dict[bytes, Floats] | None = None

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

    def hidden_states(self, ids: Ints) -> Iterator[Floats]:
        if not len(ids):
            return
        inputs, blocks = np.r_[END, ids[:-1]], _block_of(len(ids) - 1) + 1
        for first in range(0, blocks, _BLOCKS_AT_ONCE):
            starts = STRIDE * np.arange(first, min(first + _BLOCKS_AT_ONCE, blocks))
            outputs = self._outputs(inputs.take(starts[:, None] + range(min(SPAN, len(ids))), mode="clip"))
            already_given = first * STRIDE + WARM_UP if first else 0
            yield _join(list(outputs), first)[: len(ids) - already_given]

    def hidden(self, context: Ints) -> Floats:
        return self._outputs_of(_inputs(context, _block_of(len(context))))[-1]

    def recent_hidden_states(self, context: Ints, last: int) -> Floats:
        first, current = _block_of(max(len(context) - last, 0)), _block_of(len(context))
        blocks = [_inputs(context, k) for k in range(first, current)]
        known = dict(self._blocks or {})
        missing = [block for block in blocks if block.tobytes() not in known]
        # One missing block is usually the one that has just been typed, and so is among the cached runs.
        if len(missing) > 1:
            found = list(self._outputs(np.array(missing)))
        else:
            found = [self._outputs_of(block) for block in missing]
        known.update(zip((block.tobytes() for block in missing), found, strict=True))
        outputs = [known[block.tobytes()] for block in blocks]
        self._blocks = dict(list(known.items())[-2 * len(blocks) - 8 :])
        return _join([*outputs, self._outputs_of(_inputs(context, current))], first)[-last - 1 :]

    def hidden_without(self, context: Ints, last: int) -> Floats:
        inputs = np.tile(_inputs(context, _block_of(len(context))), (last, 1))
        inputs[range(last), range(-last, 0)] = BLANK
        return self._outputs(inputs)[:, -1]

    def _outputs(self, blocks: Ints) -> Floats:
        """(block, time) inputs to (block, time, feature), a few steps at a time to save memory."""
        pieces, states = [], None
        for t in range(0, blocks.shape[1], 16):
            outputs, history = self.forward(GradientTape(self.weights), blocks.T[t : t + 16], states)
            states = [(h[-1], c[-1]) for h, c in history]
            pieces.append(outputs)
        return np.concatenate(pieces).swapaxes(0, 1)

    def _outputs_of(self, inputs: Ints) -> Floats:
        """One block's outputs, going on from the remembered run that begins most like it."""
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

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key not in ("_runs", "_blocks")}


def _block_of(position: int) -> int:
    return max(position - WARM_UP, 0) // STRIDE


def _inputs(context: Ints, block: int) -> Ints:
    """What a block reads: each position's previous token, where the text's first follows a sentence end."""
    before = context[block * STRIDE - 1] if block else END
    return np.r_[before, context[block * STRIDE : block * STRIDE + SPAN - 1]].astype(np.int32)


def _join(outputs: list[Floats], first: int) -> Floats:
    """Consecutive blocks' outputs, from block `first`, without their warm-ups."""
    return np.concatenate([block[WARM_UP if k else 0 :] for k, block in enumerate(outputs, first)])
