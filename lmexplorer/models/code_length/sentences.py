"""The length of the whole code for each sentence, part by part."""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.models.code_length.capitals import capital_bits
from lmexplorer.models.code_length.marks import mark_bits, oddity_bits
from lmexplorer.models.code_length.spaces import sentence_end_bits, space_bits
from lmexplorer.models.code_length.wording import Wording
from lmexplorer.text.splits import Part
from lmexplorer.text.vocabulary import Vocabulary


@dataclass(frozen=True)
class CodeLength:
    """The bits that a model needs for a text as it was written."""

    characters: int
    tokens: float
    """−log₂ P of the tokens."""
    spelling: float
    """Of the unknown tokens."""
    capitals: float
    spaces: float
    """With all else that tokens leave out: the shapes of marks, and sentence ends if they have no symbol."""

    @property
    def total(self) -> float:
        return self.tokens + self.spelling + self.capitals + self.spaces

    @property
    def bits_per_character(self) -> float:
        return self.total / self.characters if self.characters else math.nan

    def parts_per_character(self) -> dict[str, float]:
        """They add up to `bits_per_character`."""
        return {name: getattr(self, name) / self.characters for name in PARTS}


PARTS = ("tokens", "spelling", "capitals", "spaces")


class _LeftOut(NamedTuple):
    """What is the same for all models of one vocabulary. It takes far longer than an n-gram's scores."""

    characters: Ints
    capitals: Floats
    spaces: Floats


_MOST_REMEMBERED = 4
_lately: dict[tuple[str, bool, str], _LeftOut] = {}
"""By the content of the text and the vocabulary, since a worker is sent both anew with each job."""


@dataclass(frozen=True)
class SentenceCodes:
    """The fields of `CodeLength`, with a number for each sentence."""

    characters: Ints
    tokens: Floats
    spelling: Floats
    capitals: Floats
    spaces: Floats

    @classmethod
    def of(cls, part: Part, vocabulary: Vocabulary, tokens: Floats, spelling: Floats) -> Self:
        """`part` is in the vocabulary's tokens. `tokens` and `spelling` are the bits of its sentences."""
        key = part.written.identity, bool(part.written.followed_by_space()[-1]), vocabulary.identity
        if (left_out := _lately.get(key)) is None:
            left_out = _what_tokens_leave_out(part, vocabulary)
            if len(_lately) >= _MOST_REMEMBERED:
                _lately.clear()
            _lately[key] = left_out
        return cls(left_out.characters, tokens, spelling, left_out.capitals, left_out.spaces)

    @property
    def total(self) -> Floats:
        return self.tokens + self.spelling + self.capitals + self.spaces

    def summed(self) -> CodeLength:
        return CodeLength(int(self.characters.sum()), *(float(getattr(self, name).sum()) for name in PARTS))


def _what_tokens_leave_out(part: Part, vocabulary: Vocabulary) -> _LeftOut:
    characters, tokenizer = part.written.characters(), vocabulary.tokenizer
    if tokenizer.lossless:
        return _LeftOut(characters, np.zeros(len(part)), np.zeros(len(part)))
    wording = Wording.of(part.written, tokenizer)
    spaces = (
        space_bits(wording, tokenizer)
        + sentence_end_bits(wording, part, vocabulary.conventions.end)
        + mark_bits(wording, tokenizer)
        + oddity_bits(wording)
    )
    return _LeftOut(characters, capital_bits(wording, vocabulary), spaces)
