"""Features of the next word that need no particular words before it."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import regex

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.models.maxent.family import FeatureFamily, Firing, WordAttribute
from lmexplorer.text.text import SYMBOLS

_LETTER = regex.compile(r"\X")  # with its marks
_RUNS = {
    "x": regex.compile(r"[\p{Ll}\p{Lo}\p{Lm}\p{M}]+"),
    "X": regex.compile(r"\p{Lu}+"),
    "9": regex.compile(r"\d+"),
}


def suffix_of(word: str) -> str:
    """The last two letters of a longer word."""
    letters = _LETTER.findall(word)
    return f"[-{''.join(letters[-2:])}]" if len(letters) > 2 else "[short]"


def shape_of(word: str) -> str:
    """Runs of small letters, capitals and digits, each as one mark: “F-16s” is X-9x."""
    for mark, run in _RUNS.items():
        word = run.sub(mark, word)
    return f"[{word}]"


def attribute_of(name: str, labels: Sequence[str]) -> WordAttribute:
    """From a label for each word after the symbols, which have no spelling and get a value each."""
    numbers: dict[str, int] = {}
    symbols = [f"[{name} {symbol}]" for symbol in SYMBOLS]
    of_word = [numbers.setdefault(label, len(numbers)) for label in (*symbols, *labels)]
    return WordAttribute(np.array(of_word, np.int32), list(numbers))


class WordFeatures(FeatureFamily):
    """One feature for each value of an attribute of the next word, whatever the history."""

    pattern = "→ {}"

    def __init__(
        self,
        title: str,
        attribute: WordAttribute,
        words: WordAttribute,
        counts: Ints,
        values: Floats | float = 1.0,
    ) -> None:
        self.title, self.attribute, self.target, self.values = title, attribute, words, values
        self.observed = self.totals(counts)

    def scores(self, weights: Floats) -> Floats:
        """What the family adds to each word's score."""
        return np.asarray(weights[self.attribute.of_word] * self.values)

    def totals(self, counts: Floats) -> Floats:
        """Each feature's total, from a count for each word."""
        return np.bincount(self.attribute.of_word, counts * self.values, len(self.attribute))

    def firing(self, context: Ints) -> Firing:
        return Firing(self.attribute.of_word, self.target.of_word, self.values)

    def parts(self, features: Ints) -> list[tuple[Sequence[str], Ints]]:
        return [(self.attribute.labels, features)]


class RecentWordFeatures(FeatureFamily):
    """The next word occurred in the last `window` tokens, in this sentence or an earlier one.

    Recurring says more of a rare word than of a common one. So there is a feature for each band of word
    counts, each band of distances, and whether or not that occurrence was itself a recurrence.
    """

    title, pattern = "recent word", "→ {} {} {}"

    def __init__(self, window: int, words: WordAttribute, counts: Ints) -> None:
        self.window, self.target = window, words
        # The rarest words share a band: one seen once can't recur in training, though it will in new text.
        octaves, band = np.unique(np.log2(np.maximum(counts, 4)).astype(int), return_inverse=True)
        edges = [edge for edge in (0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 512) if edge < window] + [window]
        distances = [f"{near + 1}–{far}" if far > near + 1 else str(far) for near, far in pairwise(edges)]
        bands = [(2**octave if octave > 2 else 0, 2 ** (octave + 1) - 1) for octave in octaves.tolist()]
        self.labels = (
            [f"[count {lowest}–{highest}]" for lowest, highest in bands],
            [f"[{distance} back]" for distance in distances],
            ["[once]", "[again]"],
        )
        self.shape = tuple(map(len, self.labels))
        # A feature's number is by_word[word] + by_distance[distance] + whether it was a recurrence.
        self.by_word = (band * 2 * self.shape[1]).astype(np.int32)
        self.by_distance = 2 * np.searchsorted(edges[1:], np.arange(window + 1)).astype(np.int32)
        self.observed = np.zeros(np.prod(self.shape))

    def occurrences(self, ids: Ints) -> tuple[Ints, Ints]:
        """For each token: the number of its feature, distance apart, and where its word next occurs."""
        order = np.argsort(ids, kind="stable")
        same = ids[order[1:]] == ids[order[:-1]]
        first, second = order[:-1][same], order[1:][same]
        feature, following = self.by_word[ids], np.full(len(ids), np.iinfo(np.int32).max, np.int32)
        feature[second[second - first <= self.window]] += 1
        following[first] = second
        return feature, following

    def count(self, ids: Ints, scored: Ints) -> Floats:
        """How often each feature fires for the tokens of a text."""
        feature, following = self.occurrences(ids)
        distance = following - np.arange(len(ids))
        at = np.flatnonzero((distance <= self.window) & scored)
        return np.bincount(feature[at] + self.by_distance[distance[at]], minlength=len(self))

    def firing(self, context: Ints) -> Firing:
        tail = context[-2 * self.window :]
        feature, following = self.occurrences(tail)
        distance = np.arange(len(tail), 0, -1)
        latest = (following > len(tail)) & (distance <= self.window)
        return Firing(feature[latest] + self.by_distance[distance[latest]], tail[latest])

    def parts(self, features: Ints) -> list[tuple[Sequence[str], Ints]]:
        return list(zip(self.labels, np.unravel_index(features, self.shape), strict=True))
