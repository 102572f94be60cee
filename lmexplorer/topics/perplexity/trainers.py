"""How fast each trainer finds a maxent model's weights."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from lmexplorer.core.monitor import Monitor
from lmexplorer.core.settings import Settings, setting
from lmexplorer.core.store import Record
from lmexplorer.figures.spec import Axis, Line, Plot
from lmexplorer.models.maxent.model import Maxent
from lmexplorer.models.maxent.problem import TrainingProblem
from lmexplorer.models.maxent.settings import MaxentSettings
from lmexplorer.models.maxent.trainers import TITLES, MaxentOptimiser
from lmexplorer.topics.measurements import Measurements, Plan, PlanInputs

_MEASURE_LABELS = {
    "objective": "Objective (bits a token)",
    "training perplexity": "Training perplexity",
    "dev perplexity": "Dev perplexity",
}
_WORK_LABELS = {"passes": "Passes over the training text", "seconds": "Seconds"}


@dataclass(frozen=True)
class TrainerOptions(Settings):
    show: Literal["objective", "training perplexity", "dev perplexity"] = setting(
        "objective", "The objective is the penalised log-likelihood."
    )
    against: Literal["passes", "seconds"] = setting("passes", "How to measure the work done.", more=True)
    passes: int = setting(
        60, "How many passes each trainer gets in the next run.", low=1, high=2000, more=True
    )


@dataclass(frozen=True)
class TrainerPoint:
    trainer: str
    """Its title."""
    passes: int
    seconds: float
    objective: float
    """The penalised log-likelihood, in bits for each token. All the trainers approach one value."""
    train: float
    dev: float | None


@dataclass(frozen=True)
class TrainersPlan(Plan[TrainerPoint]):
    """Follows each trainer from all weights zero."""

    kind = "trainers"

    settings: MaxentSettings
    passes: int

    @classmethod
    def like(cls, model: Maxent, passes: int) -> Self:
        l2 = float(f"{model.l2:.10g}")  # as the caption gives it
        return cls(replace(model.settings, l2=l2, tune=False, trainer="lbfgs"), passes)

    def run(self, inputs: PlanInputs, done: Sequence[TrainerPoint], monitor: Monitor) -> None:
        problem = TrainingProblem(inputs.required_corpus(), self.settings, monitor.part(0, 0.1))
        likelihood = problem.likelihood
        # The trainer that was stopped starts again, since its weights were not kept.
        finished = {point.trainer for point in done if point.trainer != done[-1].trainer}
        known = {(point.trainer, point.passes) for point in done}
        todo = [(trainer, title) for trainer, title in TITLES.items() if title not in finished]
        for n, (trainer, title) in enumerate(todo):
            stage = monitor.part(0.1, 1).step(n, len(todo))
            optimiser = MaxentOptimiser(trainer, problem.optimiser.l2, self.passes, 0)
            seconds, began = 0.0, time.perf_counter()
            for taken, point in optimiser.points(likelihood, stage, np.zeros(len(likelihood.observed))):
                if taken > self.passes:
                    break
                seconds += time.perf_counter() - began
                if (title, taken) not in known:
                    objective = float(point.value / likelihood.events / np.log(2))
                    train, dev = problem.perplexities(point)
                    monitor.publish(TrainerPoint(title, taken, seconds, objective, train, dev))
                began = time.perf_counter()  # scoring the dev text is not the trainer's time

    @classmethod
    def restore(cls, record: Record) -> Self:
        return cls(MaxentSettings.parse(record["settings"]), int(record["passes"]))

    def restore_point(self, record: Record) -> TrainerPoint:
        return TrainerPoint(**record)


def _height(point: TrainerPoint, options: TrainerOptions) -> float:
    if options.show == "objective":
        return point.objective
    if options.show == "training perplexity":
        return point.train
    return math.nan if point.dev is None else point.dev


def trainers_figure(run: Measurements[TrainersPlan, TrainerPoint], options: TrainerOptions) -> Plot:
    lines = []
    for style, title in enumerate(TITLES.values()):
        if own := [point for point in run.points if point.trainer == title]:
            work = [point.passes if options.against == "passes" else point.seconds for point in own]
            lines.append(Line(work, [_height(point, options) for point in own], label=title, style=style))
    no_dev = options.show == "dev perplexity" and run.points[0].dev is None
    return Plot(
        lines,
        Axis(_WORK_LABELS[options.against], integer=options.against == "passes"),
        Axis(_MEASURE_LABELS[options.show], log=options.show != "objective"),
        title="Three trainers, one objective",
        subtitle="This corpus has no dev text." if no_dev else "Each starts with every weight at zero.",
        caption=f"{run.caption}. {Maxent.title} ({run.plan.settings.describe()}).",
    )
