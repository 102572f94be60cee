"""The bits for spelling an unknown token: a Witten-Bell character 4-gram of the training words."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.text.text import SYMBOLS, UNK
from lmexplorer.text.vocabulary import Vocabulary

ORDER = 4
_MOST_WORDS = 40_000
_NOVELTY = 2
"""Witten-Bell has 1. Unknown words are stranger than the known ones, so the lower orders get more."""
_WORD_END = "\n"
_LAST_CODES = np.array([0x7F, 0x7FF, 0xFFFF, 0x10FFFF])
_ANY_CHARACTER = np.array([1 / 2, 1 / 4, 1 / 8, 1 / 16]) / np.diff(_LAST_CODES, prepend=-1)
"""By the length in UTF-8. The sixteenth that is left is for the end of the word."""
_MIX = np.uint64(0x9E3779B97F4A7C15)

_spellers: "WeakKeyDictionary[Vocabulary, Speller]" = WeakKeyDictionary()


@dataclass(frozen=True)
class _OrderCounts:
    """The counts of one order. N-grams and histories are sorted 64-bit hashes."""

    ngrams: np.ndarray
    counts: Ints
    histories: np.ndarray
    totals: Ints
    followers: Ints
    """How many distinct characters follow each history."""


@dataclass(frozen=True)
class Speller:
    """A distribution over all strings of Unicode characters. With no words, it goes by their length."""

    levels: Sequence[_OrderCounts] = ()

    @classmethod
    def learn(cls, words: Sequence[str]) -> Self:
        levels = []
        for histories, ngrams in _hashes(_codes(words)) if words else ():
            distinct, firsts, counts = np.unique(ngrams, return_index=True, return_counts=True)
            seen, history_of, followers = np.unique(
                histories[firsts], return_inverse=True, return_counts=True
            )
            levels.append(_OrderCounts(distinct, counts, seen, np.bincount(history_of, counts), followers))
        return cls(levels)

    def bits(self, words: Sequence[str]) -> Floats:
        """For each word, with its end."""
        codes = _codes(words)
        ends = codes == ord(_WORD_END)
        p = np.where(ends, 1 / 16, _ANY_CHARACTER[np.searchsorted(_LAST_CODES, codes)])
        for level, (histories, ngrams) in zip(self.levels, _hashes(codes), strict=False):
            count = _look_up(level.ngrams, level.counts, ngrams)
            total = _look_up(level.histories, level.totals, histories)
            novel = _NOVELTY * np.maximum(_look_up(level.histories, level.followers, histories), 1)
            p = (count + novel * p) / (total + novel)
        return np.bincount(np.cumsum(ends) - ends, -np.log2(p), len(words))


def spelling_bits(vocabulary: Vocabulary, tokens: Sequence[str]) -> Floats:
    """What it takes to say which token stands behind `<unk>`, for each of these."""
    if vocabulary not in _spellers:
        # Each word counts once, as a new word is more like the rare ones. The minimum count changes nothing.
        words = sorted([*vocabulary.words[len(SYMBOLS) :], *vocabulary.rare])
        _spellers[vocabulary] = Speller.learn(words[:: math.ceil(len(words) / _MOST_WORDS) or 1])
    literal = _literal_share(vocabulary)
    is_literal = np.array([token == SYMBOLS[UNK] for token in tokens], bool)
    return np.where(
        is_literal, -math.log2(literal), _spellers[vocabulary].bits(tokens) - math.log2(1 - literal)
    )


def _literal_share(vocabulary: Vocabulary) -> float:
    """How often an unknown token is written as "<unk>" in the text itself, as in the Penn Treebank."""
    counts = vocabulary.counts
    if not counts.any():  # an ARPA file does not tell
        return 1 / 32
    most_of_a_rare_word = int(counts[len(SYMBOLS) :].min(initial=counts.max() + 1)) - 1
    literal = max(int(counts[UNK]) - len(vocabulary.rare) * most_of_a_rare_word, 0)
    return (literal + 0.001) / (int(counts[UNK]) + 1)


def _codes(words: Sequence[str]) -> np.ndarray:
    return np.frombuffer(_WORD_END.join([*words, ""]).encode("utf-32-le", "replace"), "<u4").astype(np.uint64)


def _hashes(codes: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each order from 1: every character's history within its word, and the n-gram that it ends."""
    histories, earlier = np.zeros(len(codes), np.uint64), codes
    firsts = np.roll(codes, 1) == ord(_WORD_END)
    for _ in range(ORDER):
        yield histories, histories * _MIX + codes
        earlier = np.where(firsts, np.uint64(ord(_WORD_END)), np.roll(earlier, 1))
        histories = histories * _MIX + earlier


def _look_up(keys: np.ndarray, values: Ints, wanted: np.ndarray) -> Ints:
    places = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return np.where(keys[places] == wanted, values[places], 0)
