"""A look inside a maximum-entropy model: its weights, its counts, its prior and its trainers."""

import time
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lmexplorer.core.arrays import Bools, Floats, Ints
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.models.maxent.model import Maxent
from lmexplorer.models.maxent.problem import Problem
from lmexplorer.models.maxent.settings import MaxentSettings
from lmexplorer.models.maxent.trainers import TITLES, Climb
from lmexplorer.text.corpus import Corpus

STRENGTHS = (100.0, 30.0, 10.0, 3.0, 1.0, 0.3, 0.1, 0.03, 0.01)
_FOLLOWED = 8  # features whose weights are traced against the L2 strength


@dataclass(frozen=True)
class Row:
    name: str
    template: str
    weight: float
    observed: float
    expected: float
    ngram: tuple[int, ...]
    """The ids behind the observed count, for the concordance; empty if it is not an n-gram's."""


class WeightTable:
    """Features are known by number, and get their names only when they are shown."""

    def __init__(self, model: Maxent) -> None:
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

    def rows(self, features: Ints) -> list[Row]:
        rows: dict[int, Row] = {}
        for family, numbers in self.features.families.items():
            some = features[(numbers.start <= features) & (features < numbers.stop)]
            own = some - numbers.start
            for at, name, ngram in zip(some.tolist(), family.names(own), family.ngrams(own), strict=True):
                weight, observed, expected = (float(column[at]) for column in self.columns.values())
                rows[at] = Row(name, family.title, weight, observed, expected, ngram)
        return [rows[at] for at in features.tolist()]

    def observed_against_expected(self, points: int = 2000) -> list[Row]:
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


@dataclass(frozen=True)
class PriorPoint:
    l2: float
    train: float
    dev: float
    typical_weight: float
    """The root mean square."""
    largest_weight: float
    """In absolute value."""
    weights: dict[str, float]
    """Of a few features, from common to rare: the same ones at every strength."""


def against_l2(
    corpus: Corpus,
    settings: MaxentSettings,
    strengths: Sequence[float] = STRENGTHS,
    monitor: Monitor = SILENT,
) -> list[PriorPoint]:
    """Weights and perplexities at each strength of the prior. Each point is published when it is known."""
    problem = Problem(corpus.with_dev(monitor), settings, monitor.part(0, 0.1))
    followed, points = _followed(problem), []
    for done, l2 in enumerate(strengths):
        stage = monitor.part(0.1, 1).part(done / len(strengths), (done + 1) / len(strengths))
        top = replace(problem.climb, l2=l2).top(problem.likelihood, stage)
        weights: Floats = top.weights
        train, dev = problem.train_perplexity(top), problem.dev_perplexity(weights)
        sizes = float(np.sqrt(np.mean(weights**2))), float(np.abs(weights).max())
        points.append(PriorPoint(l2, train, dev, *sizes, {name: float(weights[at]) for name, at in followed}))
        monitor.publish(points[-1])
    return points


def _followed(problem: Problem) -> list[tuple[str, int]]:
    """Some of the longest n-grams, with counts spread evenly on a logarithmic scale."""
    family = next(family for family in reversed(problem.features.ngrams) if len(family))
    counts, first = np.unique(family.observed, return_index=True)
    chosen = first[np.unique(np.searchsorted(counts[:-1], np.geomspace(1, counts[-1], _FOLLOWED)))][::-1]
    numbers = problem.features.families[family].start + chosen
    return list(zip(family.names(chosen), numbers.tolist(), strict=True))


@dataclass(frozen=True)
class TrainerPoint:
    trainer: str
    """Its title."""
    passes: int
    seconds: float
    objective: float
    """The penalised log-likelihood, in bits for each token. All the trainers climb towards one value."""
    train: float
    dev: float | None


def convergence(
    corpus: Corpus, settings: MaxentSettings, passes: int = 60, monitor: Monitor = SILENT
) -> list[TrainerPoint]:
    """Each trainer's way up from all weights zero. Each point is published when it is known."""
    problem = Problem(corpus, settings, monitor.part(0, 0.1))
    likelihood, points = problem.likelihood, []
    for done, (trainer, title) in enumerate(TITLES.items()):
        stage = monitor.part(0.1, 1).part(done / len(TITLES), (done + 1) / len(TITLES))
        climb, seconds, began = Climb(trainer, problem.climb.l2, passes, 0), 0.0, time.perf_counter()
        for taken, point in climb.points(likelihood, stage, np.zeros(len(likelihood.observed))):
            if taken > passes:
                break
            seconds += time.perf_counter() - began
            objective = float(point.value / likelihood.events / np.log(2))
            points.append(TrainerPoint(title, taken, seconds, objective, *problem.perplexities(point)))
            monitor.publish(points[-1])
            began = time.perf_counter()  # scoring the dev text is not the trainer's time
    return points
