"""Which of a vocabulary's pieces begin a word, go on with one, or are punctuation."""

import unicodedata
from bisect import bisect_left
from collections import defaultdict
from functools import cached_property, lru_cache

import numpy as np

from lmexplorer.core.arrays import Bools, Ints
from lmexplorer.text import layout
from lmexplorer.text.options import Reading
from lmexplorer.text.text import END, SYMBOLS
from lmexplorer.text.tokenizers import tokenizer_for
from lmexplorer.text.tokenizers.pieces import BROKEN_CHARACTER, LINE_BREAK, piece_bytes
from lmexplorer.text.vocabulary import Vocabulary

_LARGE_VOCABULARY = 20_000
_PUNCTUATION_BYTE = 0xE2
"""Begins curly quotation marks, dashes and other signs, and hardly any letter."""


class PieceKinds:
    """Arrays are indexed by id."""

    def __init__(self, names: tuple[str, ...], special: tuple[str, ...], is_segmented: bool) -> None:
        """`is_segmented` says that the user has put spaces between the words of a script that has none."""
        self.names, self._is_segmented = names, is_segmented
        unspelt = {*SYMBOLS, *special}
        self.spelt = [b"" if name in unspelt else piece_bytes(name) for name in names]
        self.is_spaced: Bools = np.array([piece[:1].isspace() for piece in self.spelt])
        """Whether it begins with white space."""
        self.is_lettered: Bools = np.array([_is_lettered(each.removeprefix(b" ")) for each in self.spelt])
        """Whether it begins with a letter or a digit, perhaps after a space."""
        self.goes_on: Bools = np.array([self._goes_on(piece) for piece in self.spelt])
        """Whether it would be part of a word that stands before it."""
        self.may_open_word: Bools = self.is_lettered | np.array([piece == b" " for piece in self.spelt])
        self.has_most_words = len(names) > _LARGE_VOCABULARY
        """Whether most words are one piece, so that a short search finds them."""
        self.ends_text: Bools = np.array([name in special for name in names])
        self.ends_text[END] = True

    @staticmethod
    def of(vocabulary: Vocabulary) -> "PieceKinds":
        tokenizer = vocabulary.tokenizer
        is_segmented = not tokenizer.runs_together("字")
        return _cached_kinds(tuple(vocabulary.words), tuple(tokenizer.special_tokens()), is_segmented)

    def can_grow(self, word: str) -> bool:
        """Whether more letters would make it another word. Not for a mark, or in an unspaced script."""
        return word[:1].isalnum() and not word.endswith(".") and not self._runs_together(word[-1])

    def _runs_together(self, character: str) -> bool:
        return layout.unspaced(character) and not self._is_segmented

    def _goes_on(self, piece: bytes) -> bool:
        if piece.startswith(b"'"):
            return len(piece) == 1 or _is_lettered(piece[1:])
        return _is_lettered(piece) and (
            piece[0] < 0x80 or not self._runs_together(piece.decode(errors="replace")[0])
        )

    @cached_property
    def marks(self) -> dict[str, list[int]]:
        """Each punctuation mark or symbol, as a word model has it, and the pieces that begin with it."""
        words, marks = tokenizer_for(Reading(case="keep")), defaultdict(list)
        for i in np.flatnonzero(~self.is_lettered).tolist():
            text = self.spelt[i].removeprefix(b" ").decode(errors="replace")
            if self.ends_text[i]:
                marks[self.names[i]].append(i)
            elif text.startswith("\n"):
                marks[LINE_BREAK].append(i)
            elif (tokens := words.split(text)) and BROKEN_CHARACTER not in tokens[0]:
                marks[tokens[0]].append(i)
        return dict(marks)

    def fitting(self, typed: bytes) -> Ints:
        """The pieces that begin with these bytes, or are a beginning of them. Small letters fit capitals."""
        (keys, ids), small = self._sorted, typed.lower()
        found = [ids[bisect_left(keys, small) : bisect_left(keys, small + b"\xff")]]
        for length in range(1, len(small)):
            found.append(ids[bisect_left(keys, small[:length]) : bisect_left(keys, small[:length] + b"\0")])
        fitting = np.concatenate(found)
        if small == typed:
            return fitting
        return fitting[
            np.array([typed.startswith(self.spelt[i][: len(typed)]) for i in fitting.tolist()], bool)
        ]

    @cached_property
    def _sorted(self) -> tuple[list[bytes], Ints]:
        keys = [piece.lower() for piece in self.spelt]
        ids = sorted(range(len(keys)), key=keys.__getitem__)
        return [keys[i] for i in ids], np.array(ids)


# A worker is sent the vocabulary anew with each job.
_cached_kinds = lru_cache(maxsize=8)(PieceKinds)


def _is_lettered(piece: bytes) -> bool:
    if not piece or piece[0] < 0x80:
        return piece[:1].isalnum()
    first = piece.decode(errors="replace")[0]
    if first == BROKEN_CHARACTER:
        return piece[0] != _PUNCTUATION_BYTE
    return unicodedata.category(first)[0] in "LMN" or first in "\u200c\u200d"
