"""A scored text in sum: its bits per character, cross-entropy and perplexity."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.errors import UserError
from lmexplorer.core.store import Record
from lmexplorer.models.scoring.scored_text import ScoredText
from lmexplorer.text.text import END, START, UNK
from lmexplorer.text.vocabulary import Vocabulary

if TYPE_CHECKING:
    from lmexplorer.models.code_length.sentences import CodeLength

_NAMED_CONTEXT = 9
"""How many earlier tokens `Score.zero` quotes for a model that has no window."""


def perplexity_of(bits_per_token: float) -> float:
    return math.inf if bits_per_token > 1023 else float(2.0**bits_per_token)


@dataclass(frozen=True, repr=False)
class Score:
    """The fields are what is saved. All that needs the text itself is worked out when it is asked for."""

    _text: ClassVar[ScoredText | None] = None

    tokens: int
    oov: int
    """How many of the tokens are out of the vocabulary."""
    bits_per_token: float
    bits_per_known_token: float
    zero: str = ""
    """The first n-gram that has no probability, if that makes the perplexity infinite."""

    @classmethod
    def restore(cls, record: Record) -> Self:
        return cls(
            tokens=int(record["tokens"]),
            oov=int(record["oov"]),
            bits_per_token=float(record["bits_per_token"]),
            bits_per_known_token=float(record["bits_per_known_token"]),
            zero=str(record["zero"]),
        )

    def __repr__(self) -> str:
        return (
            f"<Score: perplexity {self.perplexity:,.3f} "
            f"on {self.tokens:,} tokens, {self.oov:,} of them unknown>"
        )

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

    @property
    def log_probability(self) -> float:
        """log₂ P of the tokens."""
        return 0.0 - self.bits_per_token * self.tokens

    @property
    def bits(self) -> float:
        """−log₂ P of the tokens, plus the spelling of the unknown ones."""
        spelling = float(self.detail.spelling_bits.sum()) if self.oov else 0.0
        return spelling - self.log_probability

    @cached_property
    def code_length(self) -> "CodeLength":
        """The bits for the text as it was written, part by part."""
        return self.detail.sentence_codes.summed()

    @property
    def characters(self) -> int:
        return self.code_length.characters

    @property
    def bits_per_character(self) -> float:
        """The figure on which any two models can be ranked."""
        return self.code_length.bits_per_character

    @property
    def detail(self) -> ScoredText:
        """The bits of each token, word and sentence."""
        if self._text is None:
            raise UserError("This score was saved without its text: score the text again.")
        return self._text

    def __getstate__(self) -> dict[str, Any]:
        # A worker sends back the figures alone, with `code_length` if it was asked for.
        return {name: value for name, value in vars(self).items() if name != "_text"}

    @classmethod
    def of(cls, log_probs: Floats, ids: Ints, vocabulary: Vocabulary, window: int | None = None) -> Self:
        """Sum up a text's log₂ probabilities. `window` is how many tokens of context they depend on."""
        scored, counted, counted_ids = vocabulary.scored(ids), log_probs, np.asarray(ids)
        if not scored.all():
            counted, counted_ids = log_probs[scored], counted_ids[scored]
        unknown = np.flatnonzero(counted_ids == UNK)
        total = float(counted.sum(dtype=np.float64))
        if math.isfinite(total):
            known = total - float(counted.take(unknown).sum(dtype=np.float64))
        else:
            known = float(np.delete(counted, unknown).sum(dtype=np.float64))
        bits = _mean_bits(total, len(counted))
        zero = ""
        if math.isinf(bits):
            position = int(np.argmax(np.isneginf(log_probs) & scored))
            zero = _ngram_at(position, ids, vocabulary, _NAMED_CONTEXT if window is None else window)
        score = cls(len(counted), len(unknown), bits, _mean_bits(known, len(counted) - len(unknown)), zero)
        object.__setattr__(score, "_text", ScoredText(vocabulary, ids, log_probs))
        return score


def _mean_bits(log_probability: float, tokens: int) -> float:
    return 0.0 - log_probability / tokens if tokens else math.nan  # plain negation would give −0.0


def _ngram_at(position: int, ids: Ints, vocabulary: Vocabulary, window: int) -> str:
    """The token at a position, after at most `window` earlier ones of its sentence."""
    ends = np.flatnonzero(ids[:position] == END)
    start = ends[-1] + 1 if len(ends) else 0
    sentence = ids[start : position + 1].tolist()
    if vocabulary.conventions.start:
        sentence.insert(0, START)
    return " ".join(vocabulary.decode(sentence[-1 - window :]))
