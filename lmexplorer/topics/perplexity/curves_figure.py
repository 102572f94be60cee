"""Perplexity while models train, and what other perplexity figures share with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from lmexplorer.core import formats
from lmexplorer.core.settings import Settings, setting
from lmexplorer.figures.spec import Axis, Line, Mark, Plot, Rule
from lmexplorer.models.scoring.score import Score
from lmexplorer.models.training_record import CurvePoint
from lmexplorer.topics.perplexity.sweep import perplexity

LOG_HELP = "A logarithmic axis keeps good and bad models in one picture."
TRAIN_HELP = "Also draw the perplexity of the training text, dashed."


@dataclass(frozen=True)
class TrainingOptions(Settings):
    against: Literal["time", "epochs"] = setting("time", "An epoch is one pass over the training text.")
    train: bool = setting(True, TRAIN_HELP, label="Training text")
    log: bool = setting(True, LOG_HELP, label="Log scale")


class TrainingCurve(NamedTuple):
    label: str
    style: int
    points: Sequence[CurvePoint]


class Baseline(NamedTuple):
    """A model that has no curve here, to measure the curves against."""

    label: str
    style: int
    dev: Score


def baseline_rules(baselines: Sequence[Baseline], known: bool = False) -> list[Rule]:
    """The best of them alone: it is the one to beat, and more would crowd the curves."""
    rules = [
        Rule("y", value, f"{label}: {formats.perplexity(value)}", style)
        for label, style, dev in baselines
        if np.isfinite(value := perplexity(dev, known))
    ]
    return sorted(rules, key=lambda rule: rule.value)[:1]


def training_plot(
    histories: Sequence[TrainingCurve], baselines: Sequence[Baseline], options: TrainingOptions, caption: str
) -> Plot:
    lines, marks = [], []
    for label, style, points in histories:
        x = [point.seconds if options.against == "time" else point.step for point in points]
        dev = np.array([point.dev for point in points], float)
        if has_dev := not np.isnan(dev).all():
            lines.append(Line(x, dev, label=f"{label}, dev", style=style, dashed=False))
            # While training goes on, no point is settled, and the lowest is the one that would be kept.
            kept = [n for n, point in enumerate(points) if point.kept and point.dev is not None]
            ringed = kept[-1] if kept else int(np.nanargmin(dev))
            marks.append(Mark(x[ringed], dev[ringed], formats.perplexity(dev[ringed]), style))
        if options.train or not has_dev:
            train = [point.train for point in points]
            lines.append(Line(x, train, label=f"{label}, training", style=style, dashed=True))
    return Plot(
        lines,
        Axis("Training time (seconds)" if options.against == "time" else "Epochs"),
        Axis("Perplexity", log=options.log),
        title="Perplexity during training",
        subtitle="A ring marks the point that each model keeps." if marks else "",
        caption=caption,
        marks=marks,
        rules=baseline_rules(baselines),
    )


def zero_note(score: Score) -> str:
    return f"∞ because “{score.zero}” has no probability" if score.zero else ""


def no_best_note(lowest: str, lowest_without_unknown: str) -> str:
    """A model can win by giving much to <unk>, which says nothing of how well it knows the words."""
    return f"None is best: {lowest} leads with the unknown tokens, but {lowest_without_unknown} without them."


def with_and_without(score: Score) -> str:
    """A perplexity as it should be quoted: beside the unknown rate, or the n-gram that makes it infinite."""
    known = (
        f"{formats.perplexity(score.known_perplexity)} without the {formats.percent(score.oov_rate)} unknown"
    )
    whole = zero_note(score) or formats.perplexity(score.perplexity)
    return f"{whole} ({known})" if score.oov else whole
