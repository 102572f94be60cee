"""What a corpus is like before any model: its sizes and its word frequencies."""

from dataclasses import dataclass

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.text.corpus import PARTS, Corpus
from lmexplorer.text.splits import Part
from lmexplorer.text.text import END, UNK, tally

_POINTS = 400


@dataclass(frozen=True)
class PartSize:
    part: str
    sentences: int
    tokens: int
    """Those that are scored, so with `</s>` unless the end symbol is off."""
    types: int
    """Distinct words, before the rare ones become `<unk>`."""
    unknown: int

    @property
    def unknown_rate(self) -> float:
        return self.unknown / self.tokens


@dataclass(frozen=True)
class Zipf:
    """Training counts by rank, thinned evenly on a log axis. `fitted` goes as rank ** -exponent."""

    ranks: Ints
    counts: Ints
    words: list[str]
    exponent: float
    fitted: Floats


@dataclass(frozen=True)
class Growth:
    """Distinct words against words read. By Heaps's law, `fitted` is proportional to tokens ** exponent."""

    tokens: Ints
    types: Ints
    exponent: float
    fitted: Floats


def sizes(corpus: Corpus) -> list[PartSize]:
    """One for each part that has any text."""
    return [
        PartSize(
            part,
            len(corpus.parts[part]),
            corpus.vocabulary.tokens_in(ids),
            int(np.count_nonzero(_word_counts(corpus.parts[part]))),
            int(np.count_nonzero(ids == UNK)),
        )
        for part in PARTS
        if len(ids := corpus.ids(part))
    ]


def unknown_words(corpus: Corpus, part: str, top: int | None = None) -> list[tuple[str, int]]:
    """The words behind `<unk>` in a part, with their counts, commonest first."""
    source = corpus.parts[part]
    counts = np.bincount(source.tokens()[corpus.ids(part) == UNK])
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)][:top]
    return [(source.text.types[i], int(counts[i])) for i in order.tolist()]


def words_by_rank(corpus: Corpus) -> tuple[list[str], Ints]:
    """Every word of the training text, the commonest first, and the count of each."""
    counts = _word_counts(corpus.parts["train"])
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    return [corpus.text.types[i] for i in order.tolist()], counts[order]


def zipf(corpus: Corpus) -> Zipf:
    words, counts = words_by_rank(corpus)
    ranks = _log_spaced(len(words))
    slope, fitted = _power_law(ranks, counts[ranks - 1])
    return Zipf(ranks, counts[ranks - 1], [words[rank - 1] for rank in ranks.tolist()], -slope, fitted)


def growth(corpus: Corpus) -> Growth:
    words = corpus.parts["train"].tokens()
    words = words[words != END]
    first_seen = np.full(len(corpus.text.types), len(words), np.int32)
    np.minimum.at(first_seen, words, np.arange(len(words), dtype=np.int32))
    tokens = _log_spaced(len(words))
    types = np.searchsorted(np.sort(first_seen), tokens)
    # At first nearly every word is new, which says nothing of the law.
    return Growth(tokens, types, *_power_law(tokens, types, since=len(words) ** 0.5))


def _word_counts(part: Part) -> Ints:
    counts = tally(part.tokens(), len(part.text.types))
    counts[END] = 0
    return counts


def _log_spaced(last: int) -> Ints:
    """Whole numbers from 1 to `last`: all of them if they are few."""
    if last <= _POINTS:
        return np.arange(1, last + 1)
    return np.unique(np.geomspace(1, last, _POINTS).round().astype(np.int64))


def _power_law(x: Ints, y: Ints, since: float = 0) -> tuple[float, Floats]:
    """The slope of the least-squares line on log axes, and that line's values."""
    if (used := x >= since).sum() < 2:
        return float("nan"), y.astype(float)
    slope, intercept = np.polyfit(np.log(x[used]), np.log(y[used]), 1)
    return float(slope), np.exp(intercept + slope * np.log(x))
