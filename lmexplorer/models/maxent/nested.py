"""N-gram features nest, which makes the exact normaliser cheap (Wu and Khudanpur, 2000).

Wherever an n-gram fires, so does its suffix. So Z(history) is Z(shorter history) plus a correction for
the words seen after it, and a pass over the whole text costs a few operations for each feature.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.models.maxent.ngrams import one_token_back
from lmexplorer.models.ngram.trie import Trie
from lmexplorer.text.text import START
from lmexplorer.text.vocabulary import Vocabulary

_DISCOUNT = 0.75


class _Link(NamedTuple):
    """How the n-grams of one order rest on those that are one word shorter."""

    level: slice
    """The numbers of this order's n-grams."""
    below: slice
    """The numbers of the shorter ones."""
    suffix: Ints
    """For each n-gram, where in `below` its last n − 1 words are."""
    history: Ints
    """Likewise its first n − 1 words."""


class NestedNgrams:
    """The n-grams of all orders in one numbering, shortest first, and sums over them.

    An n-gram below the top order also stands for a history. Arrays over histories have one more entry,
    the last, for the empty history, whose number is therefore −1.
    """

    def __init__(self, trie: Trie, vocabulary: Vocabulary) -> None:
        self.trie, self.vocabulary = trie, vocabulary
        self.first = np.cumsum([0, *map(len, trie.levels)]).tolist()
        self.levels = [slice(*ends) for ends in pairwise(self.first)]
        self.size, self.histories = self.first[-1], self.first[-2] + 1
        self.links = [
            _Link(level, below, trie.suffixes(n).astype(np.intp), trie.histories(n))
            for n, (below, level) in enumerate(pairwise(self.levels), 2)
        ]
        """One for each order from 2."""

    def matches(self, ids: Ints, whole: bool) -> tuple[Ints, Ints]:
        """For each token: its histories (lengths × tokens, −1 if unseen), and its longest seen n-gram.

        The top order is searched only if `whole`.
        """
        histories = np.empty((self.trie.order - 1, len(ids)), np.int32)
        rows = longest = ids
        for n in range(2, self.trie.order + 1):
            before = one_token_back(rows, ids, START if n == 2 and self.vocabulary.conventions.start else -1)
            histories[n - 2] = np.where(before < 0, -1, before + self.first[n - 2])
            if whole or n < self.trie.order:
                rows = self.trie.find(n, before, ids)
                longest = np.where(rows < 0, longest, rows + self.first[n - 1])
        return histories, longest

    def masses(self, weights: Floats, word_scores: Floats) -> Floats:
        """For each n-gram, exp(its weight + those of its suffixes + its last word's other scores)."""
        mass = np.exp(weights[: self.size])
        mass[self.levels[0]] *= np.exp(word_scores) * self.vocabulary.predicted
        for level, below, suffix, _ in self.links:
            mass[level] *= mass[below].take(suffix)
        return mass

    def normalisers(self, mass: Floats) -> Floats:
        """Z(h) = Z(h′) + Σ mass(h w) − mass(h′ w), over each w seen after h; h′ is the shorter history."""
        z = np.full(self.histories, mass[self.levels[0]].sum())
        for n, (level, below, suffix, history) in enumerate(self.links):
            if n > 0:
                shorter = self.links[n - 1]
                z[below] = z[shorter.below].take(shorter.suffix)
            z[below] += _sums(history, mass[level] - mass[below].take(suffix), below)
        return z

    def inverse_z_sums(self, inverse_z: Floats) -> Floats:
        """For each n-gram, Σ 1/Z over the tokens after its history, given the sums by longest history."""
        for level, below, suffix, _ in reversed(self.links[:-1]):
            inverse_z[below] += _sums(suffix, inverse_z[level], below)
        inverse_z_sums = np.empty(self.size)
        inverse_z_sums[self.levels[0]] = inverse_z[-1] + inverse_z[:-1][self.levels[0]].sum()
        for level, below, _, history in self.links:
            inverse_z[below].take(history, out=inverse_z_sums[level], mode="clip")
        return inverse_z_sums

    def expected(self, mass: Floats, inverse_z_sums: Floats, extra: Floats | float = 0.0) -> Floats:
        """Each n-gram's expected count: mass × Σ 1/Z, corrected wherever a longer n-gram fires too."""
        expected = mass * inverse_z_sums
        expected += extra
        for level, below, suffix, _ in reversed(self.links):
            taken_over = mass[below].take(suffix) * inverse_z_sums[level]
            expected[below] += _sums(suffix, np.subtract(expected[level], taken_over, out=taken_over), below)
        return expected

    def initial_weights(self, observed: Floats, l2: float) -> Floats:
        """Weights near the optimum, which save most of the passes.

        Interpolated Kneser-Ney is a model of this very form, with λ = ln(1 + own share / backed-off share).
        At the optimum l2 · λ = observed − expected, so each weight is held below its count over l2.
        """
        counts, weights = observed[: self.size].copy(), np.zeros(self.size)
        for level, below, suffix, _ in self.links:
            counts[below] -= _sums(suffix, observed[level] - 1, below)
        predicted = self.vocabulary.predicted
        p = (counts[self.levels[0]] + 0.5) * predicted
        p /= p.sum()
        weights[self.levels[0]][predicted] = np.log(p[predicted]) - np.log(p[predicted]).mean()
        for level, below, suffix, history in self.links:
            lower, followers = p[suffix], _sums(history, None, below)[history]
            weight = np.log1p((counts[level] - _DISCOUNT) / (_DISCOUNT * followers * lower))
            weights[level] = weight / np.sqrt(1 + (l2 * weight / counts[level]) ** 2)
            mass = lower * np.exp(weights[level])
            p = mass / (1 + _sums(history, mass - lower, below))[history]
        return weights


def _sums(rows: Ints, values: Floats | None, level: slice) -> Floats:
    return np.bincount(rows, values, level.stop - level.start)
