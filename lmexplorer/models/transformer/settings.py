"""The settings of the transformer that is trained here, and what its presets make of them for one corpus."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from lmexplorer.core.settings import setting
from lmexplorer.models.neural.settings import FEWEST_TOKENS, Hyperparameters, NetworkSettings, is_alphabet
from lmexplorer.models.transformer.architecture import Architecture
from lmexplorer.text.corpus import Corpus

_HEAD_WIDTH = 32
_WIDENING = 2
"""Large models have 4. In seconds or minutes of training, 2 learns more."""
_ROTARY_BASE = 100.0
"""With the usual 10,000, most pairs would hardly turn within so short a context."""
_EMBEDDING_SCALE = 4.0
_BATCH_TOKENS = 1536
_RATE = 0.025


@dataclass(frozen=True)
class _TransformerPreset:
    """What suits a million tokens. Other corpora scale from that."""

    layers: int
    width: int
    epochs: float


_FOR_LETTERS = {
    "quick": _TransformerPreset(2, 64, 0.4),
    "standard": _TransformerPreset(3, 128, 6),
    "thorough": _TransformerPreset(4, 160, 14),
}
_FOR_WORDS = {
    "quick": _TransformerPreset(2, 96, 1.3),
    "standard": _TransformerPreset(3, 160, 4),
    "thorough": _TransformerPreset(3, 224, 9),
}


@dataclass(frozen=True)
class TransformerSettings(NetworkSettings):
    layers: int | None = setting(None, "How many layers of attention are stacked.", low=1, high=12)
    heads: int | None = setting(
        None, "How many attention heads a layer has. They divide the width among them.", low=1, high=32
    )
    width: int | None = setting(
        None, "How many numbers stand for each token.", low=2, high=1024, log=True, more=True
    )
    context: int = setting(
        64, "The most tokens that the network sees at once.", low=1, high=1024, log=True, more=True
    )
    positions: Literal["rotary", "learned", "none"] = setting(
        "rotary",
        "How the network knows the order of tokens. rotary: queries and keys are turned by their position. "
        "learned: each position has a vector, as in GPT-2. none: only by what each token can see.",
        more=True,
    )
    normalisation: Literal["before", "after", "none"] = setting(
        "before",
        "Where vectors are scaled to a fixed length. before: on the way into each sublayer, as in GPT-2. "
        "after: on the way out, as in the first transformer. none: nowhere.",
        more=True,
    )

    @property
    def vector_size(self) -> int | None:
        return self.width

    def architecture(self, width: int, layers: int) -> Architecture:
        heads = self.heads or max(round(width / _HEAD_WIDTH), 1)
        return Architecture(
            layers=layers,
            heads=heads,
            key_value_heads=heads,
            width=width,
            feed_forward_width=_WIDENING * width,
            context=self.context,
            positions=self.positions,
            rotary_base=_ROTARY_BASE,
            normalisation=self.normalisation,
            gains=self.normalisation == "after",  # before a matrix, a gain adds nothing
            embedding_scale=_EMBEDDING_SCALE,
        )


def hyperparameters(settings: TransformerSettings, corpus: Corpus) -> Hyperparameters:
    """The constants here were fitted on dev texts."""
    tokens = len(corpus.train)
    millions = tokens / 1e6
    letters = is_alphabet(corpus.vocabulary)
    preset = (_FOR_LETTERS if letters else _FOR_WORDS)[settings.preset]
    width = settings.width or int(np.clip(16 * round(preset.width * millions**0.2 / 16), 32, preset.width))
    # A small text is read more often, and a very large one less than once.
    epochs = settings.epochs or max(preset.epochs * min(millions**-0.4, 5), FEWEST_TOKENS / tokens)
    batch = min(math.sqrt(epochs * tokens), _BATCH_TOKENS)
    streams = math.ceil(batch / settings.context)
    steps = math.ceil(epochs * tokens / (streams * settings.context))
    # Only a text that is read again can be overfitted. Weight decay guards against that better than dropout
    # does, and is best when its time constant, 1 / (rate × decay) steps, is about an epoch.
    dropout = float(np.clip((0.01 if letters else 0.02) * (epochs - 2), 0, 0.15))
    decay = min(max(epochs - 1, 0) / (steps * _RATE), 0.3)
    return Hyperparameters(
        size=width,
        layers=settings.layers or preset.layers,
        dropout=dropout if settings.dropout is None else settings.dropout,
        rate=settings.rate or _RATE,
        decay=decay,
        epochs=epochs,
        streams=streams,
        steps=steps,
        time_steps=settings.context,
    )
