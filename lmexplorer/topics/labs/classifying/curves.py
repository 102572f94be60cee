"""Held-out error against the length of a passage, and against the size of the training text."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Self

import numpy as np

from lmexplorer.core import formats
from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import Monitor
from lmexplorer.figures.palette import ACCENT, GREY, HIGHLIGHT
from lmexplorer.figures.spec import Axis, Column, Line, Plot, Table
from lmexplorer.text.text import END, UNK, Document, Text
from lmexplorer.topics.intervals import wilson_interval
from lmexplorer.topics.labs.classifying.classifiers import BAYES, MAXENT, Classifiers
from lmexplorer.topics.labs.classifying.scoring import BASELINE, guesses
from lmexplorer.topics.labs.classifying.settings import ClassifyingSettings

METHOD_STYLES = {BASELINE: GREY, MAXENT: HIGHLIGHT, BAYES: ACCENT}
_LENGTHS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)
_FEWEST_PIECES, _MOST_PIECES = 20, 5000
_MOST_WORK = 2_000_000
"""Tokens times classes, for one length. Beyond it, an even sample of the pieces is classed."""
_COMMON_SHARE = 0.05
_SHARES = (1 / 64, 1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2)


@dataclass(frozen=True)
class ErrorPoint:
    tokens: int
    """In each piece that was classed, or in the training text."""
    texts: int
    """How many were classed."""
    errors: dict[str, float]
    """By method: the share that was classed wrongly."""

    @classmethod
    def of(cls, tokens: int, log_posteriors: dict[str, Floats], right: Ints) -> Self:
        guessed = guesses(log_posteriors, right)
        return cls(
            tokens, len(right), {name: float(np.mean(each != right)) for name, each in guessed.items()}
        )


def error_by_length(
    classifiers: Classifiers, held_out: Text, right: Ints, runs: Ints, monitor: Monitor
) -> list[ErrorPoint]:
    """Cut each run of held-out text into pieces of exactly each length. `runs` numbers each document's."""
    ids = classifiers.vocabulary.encode(held_out)
    places = np.flatnonzero(ids != END)
    documents = np.searchsorted(held_out.document_starts, places, side="right") - 1
    run_starts = np.r_[0, np.flatnonzero(np.diff(runs[documents])) + 1, len(places)]
    run_sizes = np.diff(run_starts)
    done = np.arange(len(places)) - run_starts[:-1].repeat(run_sizes)
    left = run_sizes.repeat(run_sizes) - done
    class_sizes = np.bincount(right[documents])
    is_common = class_sizes >= _COMMON_SHARE * len(places)
    points = []
    for step, length in enumerate(_LENGTHS):
        monitor.progress(step / len(_LENGTHS), "Classing shorter and longer passages")
        firsts = np.flatnonzero((done % length == 0) & (left >= length))
        # Texts that are shorter than a piece drop out. Without most of a class, the task would be easier.
        kept = length * np.bincount(right[documents[firsts]], minlength=len(class_sizes))
        if len(firsts) < _FEWEST_PIECES or (2 * kept < class_sizes)[is_common].any():
            break
        affordable = _MOST_WORK // (length * len(classifiers.labels))
        firsts = firsts[:: math.ceil(len(firsts) / np.clip(affordable, 10 * _FEWEST_PIECES, _MOST_PIECES))]
        # An unknown token before each piece costs nothing, and keeps the last piece out of its history.
        bounds = zip(places[firsts].tolist(), places[firsts + length - 1].tolist(), strict=True)
        pieces = [np.r_[ids.dtype.type(UNK), ids[first : last + 1]] for first, last in bounds]
        owners = np.repeat(np.arange(len(pieces)), list(map(len, pieces)))
        found = classifiers.posteriors(np.concatenate(pieces), owners, len(pieces))
        points.append(ErrorPoint.of(length, found, right[documents[firsts]]))
    return points


def error_by_size(
    classifiers: Classifiers,
    training: Sequence[Document],
    held_out: Text,
    right: Ints,
    settings: ClassifyingSettings,
    monitor: Monitor,
) -> list[ErrorPoint]:
    """Train again on random shares of each class. A larger share holds every smaller one."""
    labels, ranks = np.array([each.label for each in training]), np.zeros(len(training))
    random = np.random.default_rng(settings.seed)
    for label in classifiers.labels:
        own = labels == label
        ranks[own] = random.permutation(own.sum()) / own.sum()
    points, last_size = [], 0
    for share in _SHARES:
        monitor.progress(share, "Training on less text")
        chosen = list(compress(training, ranks < share))
        if last_size < len(chosen) < len(training):
            last_size, text = len(chosen), classifiers.tokenize(chosen)
            smaller = Classifiers.fit(text, settings, monitor.part(share, 2 * share))
            points.append(ErrorPoint.of(tokens_learned(smaller), smaller.log_probs(held_out), right))
    return [*points, ErrorPoint.of(tokens_learned(classifiers), classifiers.log_probs(held_out), right)]


def tokens_learned(classifiers: Classifiers) -> int:
    counts = classifiers.vocabulary.counts
    return int(counts.sum() - counts[END])


def _error_plot(points: Sequence[ErrorPoint], x_label: str, title: str, subtitle: str) -> Plot:
    sizes, lines = [point.tokens for point in points], []
    columns = [Column(x_label, sizes, "count"), Column("Texts", [point.texts for point in points], "count")]
    highest = max(point.errors[BASELINE] for point in points)
    for method, style in METHOD_STYLES.items():
        errors = [point.errors[method] for point in points]
        tips = [f"{method}: {formats.percent(each.errors[method])} of {each.texts:,}" for each in points]
        line = Line(sizes, errors, label=method, style=style, tips=tips, dashed=method != BAYES)
        columns.append(Column(method, errors, "percent"))
        if method == BASELINE:
            lines.append(replace(line, markers=False))
            continue
        ends = [wilson_interval(point.errors[method], point.texts) for point in points]
        lows, highs = zip(*ends, strict=True)
        lines.append(replace(line, band=(lows, highs)))
        columns.append(_interval_column(method, lows, highs))
        highest = max(highest, *highs)
    y = Axis("Error", percent=True, limits=(0, 1.08 * highest))
    subtitle += " Bands are 95% intervals."
    table = Table(columns, title=f"{title}, in numbers")
    return Plot(lines, Axis(x_label, log=True), y, title=title, subtitle=subtitle, data=table)


def _interval_column(method: str, lows: Sequence[float], highs: Sequence[float]) -> Column:
    return Column(
        f"{method}: 95% interval",
        [f"{100 * low:.1f}–{high:.1%}" for low, high in zip(lows, highs, strict=True)],
        align="right",
        numbers=[
            Column(f"{method}: 95% low", lows, "percent"),
            Column(f"{method}: 95% high", highs, "percent"),
        ],
    )


def length_plot(points: Sequence[ErrorPoint], unit: str, priors: str) -> Plot:
    if not points:
        raise UserError("There is too little held-out text to cut into passages.")
    subtitle = (
        f"The prior is {priors}. The held-out text is cut anew for each length: "
        f"{points[-1].texts:,} passages at the longest."
    )
    return _error_plot(points, f"{unit.capitalize()}s in a passage", "Error against passage length", subtitle)


def size_plot(points: Sequence[ErrorPoint], unit: str) -> Plot:
    subtitle = f"The same {points[-1].texts:,} held-out texts at each size."
    return _error_plot(
        points, f"{unit.capitalize()}s of training text", "Error against training size", subtitle
    )
