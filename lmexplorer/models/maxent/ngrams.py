"""N-gram features. They nest, which makes the exact normaliser cheap (Wu and Khudanpur, 2000).

Wherever an n-gram fires, so does its suffix. So Z(history) is Z(shorter history) plus a correction for
the words seen after it, and a pass over the whole text costs a few operations for each feature.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.models.maxent.family import Attribute, Family, Firing
from lmexplorer.models.ngram.sorting import offsets
from lmexplorer.models.ngram.trie import Level, Trie
from lmexplorer.text.text import END, START
from lmexplorer.text.vocabulary import Vocabulary

_DISCOUNT = 0.75


def earlier(ids: Ints, distance: int, start: bool) -> Ints:
    """The word some places before each token, or −1. Before a sentence stands only <s>, if `start`."""
    words = ids
    for _ in range(distance):
        words = _previous(words, ids, START if start and words is ids else -1)
    return words


def _previous(values: Ints, ids: Ints, opening: int) -> Ints:
    """The value one token back, or `opening` at the start of a sentence."""
    moved = np.full(len(ids), opening, np.int32)
    np.copyto(moved[1:], values[:-1], where=ids[:-1] != END)
    return moved


def sentence_end(context: Ints, length: int, start: bool) -> list[int]:
    """The last ids of the sentence that a context ends in, <s> among them if `start`; `length` at most."""
    tail = [END, *context[-length:].tolist()]
    return ([START] * start + tail[len(tail) - tail[::-1].index(END) :])[-length:]


def pruned(trie: Trie, cutoff: int) -> Trie:
    """Without the longer n-grams seen under `cutoff` times. The rest keep their prefixes and suffixes."""
    levels = [Level.of_words(len(trie[1]), trie[1].counts)]
    histories = np.ones(len(trie[1]), bool)
    for level in trie.levels[1:]:
        assert level.counts is not None
        kept = level.counts.astype(np.int64) >= cutoff
        starts = offsets(kept)[level.starts][np.append(histories, True)]
        levels.append(Level(starts, level.words[kept], level.counts[kept]))
        histories = kept
    return Trie(tuple(levels))


class Ngrams(Family):
    def __init__(self, trie: Trie, n: int, words: Attribute, start: bool) -> None:
        self.trie, self.n, self.target, self.start = trie, n, words, start
        self.title, self.pattern = f"{n}-gram", "{} " * (n - 1) + "→ {}"
        self.observed = np.asarray(trie[n].counts)

    def firing(self, context: Ints) -> Firing:
        sentence = sentence_end(context, self.n, self.start)
        first = len(sentence) - self.n + 1
        rows = self.trie.after(sentence[first:]) if first >= 0 else slice(0, 0)
        return Firing(np.arange(rows.start, rows.stop), self.trie[self.n].words[rows])

    def parts(self, features: Ints) -> list[tuple[Sequence[str], Ints]]:
        return [(self.target.labels, column) for column in self.trie.ngrams(self.n, features).T]

    def ngrams(self, features: Ints) -> list[tuple[int, ...]]:
        return list(map(tuple, self.trie.ngrams(self.n, features).tolist()))


class Nest:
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
            (level, below, trie.suffixes(n).astype(np.intp), trie.histories(n))
            for n, (below, level) in enumerate(pairwise(self.levels), 2)
        ]
        """For each order from 2: its n-grams, those one shorter, and each one's suffix and history there."""

    def matches(self, ids: Ints, whole: bool) -> tuple[Ints, Ints]:
        """For each token: its histories (lengths × tokens, −1 if unseen), and its longest seen n-gram.

        The top order is searched only if `whole`.
        """
        histories = np.empty((self.trie.order - 1, len(ids)), np.int32)
        rows = longest = ids
        for n in range(2, self.trie.order + 1):
            before = _previous(rows, ids, START if n == 2 and self.vocabulary.conventions.start else -1)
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
        """Z for each history."""
        z = np.full(self.histories, mass[self.levels[0]].sum())
        for n, (level, below, suffix, history) in enumerate(self.links):
            if n:
                z[below] = z[self.links[n - 1][1]].take(self.links[n - 1][2])
            z[below] += _sums(history, mass[level] - mass[below].take(suffix), below)
        return z

    def reach(self, inverse_z: Floats) -> Floats:
        """For each n-gram, Σ 1/Z over the tokens after its history, given the sums by longest history."""
        for level, below, suffix, _ in reversed(self.links[:-1]):
            inverse_z[below] += _sums(suffix, inverse_z[level], below)
        reach = np.empty(self.size)
        reach[self.levels[0]] = inverse_z[-1] + inverse_z[:-1][self.levels[0]].sum()
        for level, below, _, history in self.links:
            inverse_z[below].take(history, out=reach[level], mode="clip")
        return reach

    def expected(self, mass: Floats, reach: Floats, extra: Floats | float = 0.0) -> Floats:
        """Each n-gram's expected count: mass × reach, put right wherever a longer n-gram took over."""
        expected = mass * reach
        expected += extra
        for level, below, suffix, _ in reversed(self.links):
            taken_over = mass[below].take(suffix) * reach[level]
            expected[below] += _sums(suffix, np.subtract(expected[level], taken_over, out=taken_over), below)
        return expected

    def guess(self, observed: Floats, l2: float) -> Floats:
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
