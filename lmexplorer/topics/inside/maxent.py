"""A look inside a maximum-entropy model: its weights and its counts."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lmexplorer.core.arrays import Bools, Ints
from lmexplorer.models.capabilities import HasFeatures


@dataclass(frozen=True)
class FeatureRow:
    name: str
    template: str
    weight: float
    observed: float
    expected: float
    ngram: tuple[int, ...]
    """The ids behind the observed count, for the concordance; empty if it is not an n-gram's."""


class WeightTable:
    """Features are known by number, and get their names only when they are shown."""

    def __init__(self, model: HasFeatures) -> None:
        self.features = model.features
        self.columns = {
            "weight": model.weights,
            "observed": model.features.observed(),
            "expected": model.expected,
        }
        self.templates = {family.title: len(family) for family in model.features.families}
        """How many features each template has."""

    def find(self, query: str = "", template: str = "") -> Ints:
        """The features that mention every word of the query. A word ending in * is a prefix."""
        words = [word for word in unicodedata.normalize("NFC", query).split() if word not in ("→", "_")]
        marked: dict[int, list[Bools]] = {}  # by the identity of the labels, which families share

        def marks(labels: Sequence[str]) -> list[Bools]:
            if id(labels) not in marked:
                marked[id(labels)] = [_mentions(labels, word) for word in words]
            return marked[id(labels)]

        found = [np.zeros(0, np.intp)]
        for family, numbers in self.features.families.items():
            if template in ("", family.title):
                own = np.arange(len(family))
                if words:
                    hits = [[mark[chosen] for mark in marks(labels)] for labels, chosen in family.parts(own)]
                    own = np.flatnonzero(np.all(np.any(hits, axis=0), axis=0))
                found.append(own + numbers.start)
        return np.concatenate(found)

    def ranked(self, features: Ints, by: str = "weight", descending: bool = True, top: int = 1000) -> Ints:
        """The first `top` of some features in the order of a column. A tie goes to the lower number."""
        values = self.columns[by][features] * (-1 if descending else 1)
        if top < len(features):
            # Counts tie by the hundred thousand, and those need no sorting.
            last = np.partition(values, top)[top]
            kept = np.r_[np.flatnonzero(values < last), np.flatnonzero(values == last)[:top]]
            features, values = features[kept], values[kept]
        return features[np.argsort(values, kind="stable")[:top]]

    def rows(self, features: Ints) -> list[FeatureRow]:
        rows: dict[int, FeatureRow] = {}
        for family, numbers in self.features.families.items():
            some = features[(numbers.start <= features) & (features < numbers.stop)]
            own = some - numbers.start
            for at, name, ngram in zip(some.tolist(), family.names(own), family.ngrams(own), strict=True):
                weight, observed, expected = (float(column[at]) for column in self.columns.values())
                rows[at] = FeatureRow(name, family.title, weight, observed, expected, ngram)
        return [rows[at] for at in features.tolist()]

    def observed_against_expected(self, points: int = 2000) -> list[FeatureRow]:
        """A sample for a scatter plot, spread over the templates and over the range of their counts.

        Without a prior the two counts would be equal. With one, observed − expected = l2 × weight.
        """
        rng, sample = np.random.default_rng(0), []
        for numbers in self.features.families.values():
            observed = self.columns["observed"][numbers]
            seen = np.flatnonzero(observed)
            # The largest keys are a draw without replacement, in proportion to the count.
            keys = observed[seen] / rng.standard_exponential(len(seen))
            share = min(len(seen), points // len(self.templates))
            sample.append(numbers.start + seen[np.argpartition(-keys, share - 1)[:share]])
        return self.rows(np.sort(np.concatenate(sample)))


def _mentions(labels: Sequence[str], word: str) -> Bools:
    """Which labels are the word, or are in brackets and hold it, as a class's name does. Case is ignored."""
    word = word.casefold()
    inner = word.strip("[]…") or word
    prefix = word[:-1] if word.endswith("*") and word != "*" else None

    def holds(label: str) -> bool:
        if label.startswith("[") and label != word:
            return any(part == inner or holds(part) for part in label.strip("[]…").split())
        return label == word or (prefix is not None and label.startswith(prefix))

    folded = map(str.casefold, labels)
    return np.fromiter((inner.rstrip("*") in label and holds(label) for label in folded), bool, len(labels))
