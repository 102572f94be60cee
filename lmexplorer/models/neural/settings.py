"""The neural models' settings, and the hyperparameters that a preset makes of them for one corpus."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from lmexplorer.core.settings import Field, Settings, setting
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.vocabulary import Vocabulary

TIME_STEPS = 20
"""Time steps in a batch, and so how far back a gradient flows."""
FEWEST_TOKENS = 12_000
"""Training reads at least this many tokens, or a text of three lines would not be learned."""
_LARGEST_ALPHABET = 500


@dataclass(frozen=True)
class NetworkSettings(Settings):
    """What every network has. Each kind adds its own name for the length of a token's vector."""

    preset: Literal["quick", "standard", "thorough"] = setting(
        "standard",
        "How long to train. It sizes the network from the corpus, and fills in every setting left on auto.",
    )
    layers: int | None = setting(None, "How many hidden layers are stacked.", low=1, high=4, more=True)
    dropout: float | None = setting(
        None, "The share of units silenced in training, against overfitting.", low=0, high=0.9, more=True
    )
    rate: float | None = setting(
        None,
        "The learning rate at its peak, from which it falls to zero.",
        label="Learning rate",
        low=1e-6,
        high=100,
        log=True,
        more=True,
    )
    epochs: float | None = setting(
        None,
        "Passes over the training text. Training stops sooner if the dev perplexity stops falling.",
        low=0.001,
        high=10_000,
        log=True,
        more=True,
    )
    seed: int = setting(0, "The same seed gives the same model.", low=0, high=2**31 - 1, more=True)

    @classmethod
    def fields(cls) -> dict[str, Field]:
        """A form or a caption gives the network's shape first, and then how it is trained."""
        last = ("dropout", "rate", "epochs", "seed")
        return dict(sorted(super().fields().items(), key=lambda item: item[0] in last))

    @property
    def vector_size(self) -> int | None:
        """The length of a token's vector; None if it is on auto."""
        return None


@dataclass(frozen=True)
class NeuralSettings(NetworkSettings):
    size: int | None = setting(
        None, "How many numbers stand for each word.", low=2, high=2048, log=True, more=True
    )

    @property
    def vector_size(self) -> int | None:
        return self.size


@dataclass(frozen=True)
class Preset:
    """What suits a million words. Other corpora scale from that."""

    size: int
    epochs: float


@dataclass(frozen=True)
class Hyperparameters:
    """The settings with every "auto" filled in, and what follows from them."""

    size: int
    layers: int
    dropout: float
    rate: float
    decay: float
    epochs: float
    streams: int
    """How many places in the text a batch reads side by side."""
    steps: int
    """Updates of the weights in the whole of training."""
    time_steps: int = TIME_STEPS

    @classmethod
    def of(cls, settings: NetworkSettings, preset: Preset, corpus: Corpus) -> "Hyperparameters":
        """The constants here were fitted on dev texts, from a short novel to a million words."""
        tokens, vocabulary = len(corpus.train), corpus.vocabulary
        millions = tokens / 1e6
        # Spelling takes longer to learn than words do, and an alphabet has no rare words to overfit.
        epoch_factor, regularisation = (1.7, 0.15) if is_alphabet(vocabulary) else (1, 1)
        size = settings.vector_size or int(
            np.clip(16 * round(preset.size * millions**0.2 / 16), 16, preset.size)
        )
        # A small text is read more often, and a very large one less than once.
        epochs = settings.epochs or max(epoch_factor * preset.epochs * millions**-0.4, FEWEST_TOKENS / tokens)
        streams = int(np.clip(8 * round(math.sqrt(epochs * tokens) / 300), 8, 64))
        steps = math.ceil(epochs * tokens / (streams * TIME_STEPS))
        # More epochs bring more overfitting, and so more dropout.
        dropout = regularisation * float(np.clip(0.14 * math.log(epochs / 1.5), 0, 0.3))
        rate = min(0.015 * (128 / size) ** 0.35, 0.025)
        # Weight decay has a time constant of 1 / (rate × decay) steps, which is best at under an epoch.
        decay = regularisation * min(max(epochs, 1) / (0.7 * steps * rate), 0.25)
        return cls(
            size=size,
            layers=settings.layers or 1,
            dropout=dropout if settings.dropout is None else settings.dropout,
            rate=settings.rate or rate,
            decay=decay,
            epochs=epochs,
            streams=streams,
            steps=steps,
        )

    @property
    def batch(self) -> int:
        """Tokens in a batch."""
        return self.streams * self.time_steps


def is_alphabet(vocabulary: Vocabulary) -> bool:
    """Whether the tokens are few, and a word takes several of them."""
    return not vocabulary.tokenizer.whole_words and len(vocabulary) < _LARGEST_ALPHABET
