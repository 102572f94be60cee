"""What the L2 prior does to a maxent model's weights and perplexities."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from lmexplorer.core import formats
from lmexplorer.core.monitor import Monitor
from lmexplorer.core.store import Record
from lmexplorer.figures.palette import GREY, INK
from lmexplorer.figures.spec import Axis, Line, Mark, Panels, Plot, Rule
from lmexplorer.models.maxent.model import Maxent
from lmexplorer.models.maxent.problem import TrainingProblem
from lmexplorer.models.maxent.settings import MaxentSettings
from lmexplorer.topics.measurements import CorpusCaption, Measurements, Plan, PlanInputs, dev_is_held_out

STRENGTHS = (100.0, 30.0, 10.0, 3.0, 1.0, 0.3, 0.1, 0.03, 0.01)
_FOLLOWED = 8  # features whose weights are traced against the L2 strength


@dataclass(frozen=True)
class PriorPoint:
    l2: float
    train: float
    dev: float | None
    """None if the corpus is too short to hold any text out."""
    typical_weight: float
    """The root mean square."""
    largest_weight: float
    """In absolute value."""
    weights: dict[str, float]
    """Of a few features, from common to rare: the same ones at every strength."""


@dataclass(frozen=True)
class PriorPlan(Plan[PriorPoint]):
    """Trains a model with these features at each of the `STRENGTHS`."""

    kind = "prior"

    settings: MaxentSettings

    @classmethod
    def like(cls, model: Maxent) -> Self:
        return cls(replace(model.settings, l2=None, tune=False, trainer="lbfgs"))

    def run(self, inputs: PlanInputs, done: Sequence[PriorPoint], monitor: Monitor) -> None:
        corpus = inputs.required_corpus().for_measuring(monitor.part(0, 0))
        if dev_is_held_out(corpus):
            monitor.publish(CorpusCaption(corpus.describe()))
        problem = TrainingProblem(corpus, self.settings, monitor.part(0, 0.1))
        followed, todo = _followed(problem), STRENGTHS[len(done) :]
        for n, l2 in enumerate(todo):
            stage = monitor.part(0.1, 1).step(n, len(todo))
            optimum = replace(problem.optimiser, l2=l2).maximise(problem.likelihood, stage)
            point = PriorPoint(
                l2=l2,
                train=problem.train_perplexity(optimum),
                dev=problem.dev_perplexity(optimum.weights) if dev_is_held_out(corpus) else None,
                typical_weight=float(np.sqrt(np.mean(optimum.weights**2))),
                largest_weight=float(np.abs(optimum.weights).max()),
                weights={name: float(optimum.weights[at]) for name, at in followed},
            )
            monitor.publish(point)

    @classmethod
    def restore(cls, record: Record) -> Self:
        return cls(MaxentSettings.parse(record["settings"]))

    def restore_point(self, record: Record) -> PriorPoint:
        return PriorPoint(**record)


def _followed(problem: TrainingProblem) -> list[tuple[str, int]]:
    """Some of the longest n-grams, with counts spread evenly on a logarithmic scale."""
    family = next(family for family in reversed(problem.features.ngrams) if len(family))
    counts, first = np.unique(family.observed, return_index=True)
    chosen = first[np.unique(np.searchsorted(counts[:-1], np.geomspace(1, counts[-1], _FOLLOWED)))][::-1]
    numbers = problem.features.families[family].start + chosen
    return list(zip(family.names(chosen), numbers.tolist(), strict=True))


def _perplexity_line(label: str, l2: list[float], values: list[float], style: int, dashed: bool) -> Line:
    tips = [
        f"L2 strength {at:g}\n{label} perplexity {formats.perplexity(value)}\nClick to make this a model"
        for at, value in zip(l2, values, strict=True)
    ]
    return Line(l2, values, label=label, style=style, dashed=dashed, keys=l2, tips=tips)


def prior_figure(prior: Measurements[PriorPlan, PriorPoint], own_l2: float, style: int) -> Panels:
    """A click on a perplexity gives its L2 strength."""
    points = prior.points
    l2 = [point.l2 for point in points]
    axis = Axis("L2 strength", log=True, limits=(min(STRENGTHS) / 1.5, max(STRENGTHS) * 1.5))
    curves = [_perplexity_line("Train", l2, [point.train for point in points], GREY, dashed=True)]
    marks = []
    if dev := [point.dev for point in points if point.dev is not None]:
        curves.append(_perplexity_line("Dev", l2, dev, style, dashed=False))
        lowest, at = min(zip(dev, l2, strict=True))
        if math.isfinite(lowest):
            marks.append(Mark(at, lowest, f"lowest: {formats.perplexity(lowest)}", key=at))
    perplexity = Plot(
        curves,
        axis,
        Axis("Perplexity", log=True),
        marks=marks,
        rules=[Rule("x", own_l2, "this model")] if own_l2 else [],
    )
    weights = [
        Line(l2, [point.largest_weight for point in points], label="Largest", style=INK, dashed=False),
        Line(l2, [point.typical_weight for point in points], label="Typical", style=GREY, dashed=False),
    ]
    for number, name in enumerate(list(points[0].weights)[::2]):
        traced = [point.weights[name] for point in points]
        weights.append(Line(l2, traced, label=name, style=number, markers=False))
    notices = prior.notices if dev else ["This corpus is too short for a dev text."]
    return Panels(
        [perplexity, Plot(weights, axis, Axis("Weight"))],
        title="What the prior does",
        subtitle=" ".join(
            ["The weaker it is, the more the weights grow to fit the training text.", *notices]
        ),
        caption=f"{prior.caption}. {Maxent.title} ({prior.plan.settings.describe()}).",
    )
