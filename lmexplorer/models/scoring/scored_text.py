"""What a model makes of a text as it was written: the bits of every token, word and sentence."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lmexplorer.core.arrays import Bools, Floats, Ints
from lmexplorer.core.errors import UserError
from lmexplorer.text.part_ids import PartIds
from lmexplorer.text.splits import Part
from lmexplorer.text.text import END, SYMBOLS, UNK, sentence_bounds
from lmexplorer.text.vocabulary import Vocabulary

if TYPE_CHECKING:
    from lmexplorer.models.code_length.sentences import SentenceCodes

_WORD = re.compile(r"\S+")


class ScoredWord(NamedTuple):
    """What stands between spaces, as written; or the end symbol, if the model predicts it."""

    sentence: int
    word: str
    bits: float
    """−log₂ P of its tokens, plus `spelling_bits`."""
    spelling_bits: float
    unknown: bool
    tokens: range
    """The positions of its tokens in the text."""


@dataclass(frozen=True, eq=False)
class ScoredText:
    """Arrays have a number for each token, `END` included. Each is worked out when it is first asked for."""

    vocabulary: Vocabulary
    ids: Ints
    """As `read_as_model` gives them."""
    log_probs: Floats

    @property
    def part(self) -> Part:
        """The sentences, in the model's tokens."""
        if not isinstance(self.ids, PartIds) or self.ids.part is None:
            raise UserError("Bare ids do not tell how a text was written: score the text itself.")
        return self.ids.part

    @cached_property
    def starts(self) -> Ints:
        """Where each sentence begins, and last the length of the text."""
        return sentence_bounds(self.ids)

    @property
    def unknown(self) -> Bools:
        return np.asarray(self.ids == UNK)

    @cached_property
    def token_bits(self) -> Floats:
        """−log₂ P; zero for an end symbol that is not predicted."""
        return np.where(self.vocabulary.scored(self.ids), 0.0 - self.log_probs.astype(np.float64), 0)

    @cached_property
    def spelling_bits(self) -> Floats:
        """Zero for a known token."""
        return self._bits_to_spell(self.unknown)

    def _bits_to_spell(self, chosen: Bools) -> Floats:
        from lmexplorer.models.code_length.spelling import spelling_bits

        bits = np.zeros(len(self.ids))
        if chosen.any():
            types, type_of = np.unique(self.part.tokens()[chosen], return_inverse=True)
            spelt = [self.part.text.types[i] for i in types.tolist()]
            bits[chosen] = spelling_bits(self.vocabulary, spelt)[type_of]
        return bits

    def by_sentence(self, values: Floats | Bools) -> Floats:
        """Sums of a number for each token."""
        return np.add.reduceat(values, self.starts[:-1], dtype=np.float64)

    @cached_property
    def sentence_codes(self) -> "SentenceCodes":
        """With the capitals and spaces. A text that was rebuilt from tokens has none, and says so."""
        from lmexplorer.models.code_length.sentences import SentenceCodes

        # A model of a count table may take a sentence's first word as given, but a code has to say it.
        given = ~self.vocabulary.scored(self.ids) & (self.ids != END) & ~self.unknown
        spelling = self.spelling_bits + self._bits_to_spell(given)
        bits = self.by_sentence(self.token_bits), self.by_sentence(spelling)
        return SentenceCodes.of(self.part, self.vocabulary, *bits)

    def words(self) -> Iterator[ScoredWord]:
        """In the order of the text. A token that is or begins with a space belongs to the word after it."""
        spelling, unknown = self.spelling_bits.tolist(), self.unknown.tolist()
        bits = (self.token_bits + self.spelling_bits).tolist()
        for number, sentence in enumerate(self.part.written):
            first, words = int(self.starts[number]), list(_WORD.finditer(sentence))
            token_starts = [span.start for span in self.part.spans(number)]
            stops = [first + bisect_right(token_starts, word.end() - 1) for word in words[:-1]]
            stops.append(first + len(token_starts))
            written = [word[0] for word in words]
            if self.vocabulary.conventions.end:
                written.append(SYMBOLS[END])
                stops.append(stops[-1] + 1)
            for word, a, b in zip(written, [first, *stops], stops, strict=False):
                yield ScoredWord(
                    number, word, sum(bits[a:b]), sum(spelling[a:b]), any(unknown[a:b]), range(a, b)
                )
