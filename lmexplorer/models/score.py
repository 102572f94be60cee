"""Cross-entropy and perplexity of a scored text."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.text.text import END, START, UNK
from lmexplorer.text.vocabulary import Vocabulary

_NAMED_CONTEXT = 9


def perplexity_of(bits_per_token: float) -> float:
    return math.inf if bits_per_token > 1023 else float(2.0**bits_per_token)


@dataclass(frozen=True)
class Score:
    tokens: int
    oov: int
    bits_per_token: float
    bits_per_known_token: float
    zero: str = ""
    """The first n-gram that has no probability, if that makes the perplexity infinite."""

    @property
    def perplexity(self) -> float:
        """Unknown tokens included."""
        return perplexity_of(self.bits_per_token)

    @property
    def known_perplexity(self) -> float:
        return perplexity_of(self.bits_per_known_token)

    @property
    def oov_rate(self) -> float:
        return self.oov / self.tokens if self.tokens else math.nan

    @classmethod
    def of(cls, log_probs: Floats, ids: Ints, vocabulary: Vocabulary, window: int | None = None) -> Self:
        """Sum up a text's log₂ probabilities. `window` is how many tokens of context they depend on."""
        scored = vocabulary.scored(ids)
        known = scored & (ids != UNK)
        bits, known_bits = (
            0.0 - float(log_probs.mean(where=mask, dtype=np.float64)) if mask.any() else math.nan
            for mask in (scored, known)
        )
        zero = ""
        if math.isinf(bits):
            at = int(np.argmax(np.isneginf(log_probs) & scored))
            ends = np.flatnonzero(ids[:at] == END)
            sentence = ids[ends[-1] + 1 if len(ends) else 0 : at + 1].tolist()
            padded = [START] * vocabulary.conventions.start + sentence
            zero = " ".join(vocabulary.decode(padded[-1 - (_NAMED_CONTEXT if window is None else window) :]))
        return cls(int(scored.sum()), int((ids == UNK).sum()), bits, known_bits, zero)
