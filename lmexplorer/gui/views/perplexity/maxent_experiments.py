"""Pages that train a maxent model many times. They go on while hidden, and the project keeps the results."""

from dataclasses import replace
from typing import Any, ClassVar, Generic, TypeVar, cast

from lmexplorer.core.settings import Settings
from lmexplorer.figures.spec import Figure
from lmexplorer.gui.views.experiment_controls import ExperimentControls
from lmexplorer.gui.views.inside.maxent import MaxentModelPage
from lmexplorer.gui.views.page import OptionsT
from lmexplorer.gui.widgets.parts import ask, button
from lmexplorer.models.maxent.model import Maxent
from lmexplorer.project.experiment import Experiment
from lmexplorer.project.lessons.scene import PageInputs
from lmexplorer.project.project import Holdings
from lmexplorer.topics.perplexity.prior import STRENGTHS, PriorPlan, PriorPoint, prior_figure
from lmexplorer.topics.perplexity.trainers import TrainerOptions, TrainerPoint, TrainersPlan, trainers_figure

_UNASKED_SECONDS = 0.1  # a model that trains faster than this is tried without waiting for the button

MaxentPlanT = TypeVar("MaxentPlanT", PriorPlan, TrainersPlan)


class MaxentExperimentPage(MaxentModelPage[OptionsT], Generic[OptionsT, MaxentPlanT]):
    """Shows the latest run on this corpus with the picked model's features."""

    uses_context = False
    shows_corpus = True
    plan_type: type[MaxentPlanT]
    question: ClassVar[str]

    def build(self) -> None:
        super().build()
        self.again = button("Run again", self._start, "Train afresh, with the picked model's features.")
        self.run_controls: ExperimentControls[MaxentPlanT] = ExperimentControls(self, self.plan_type)
        self.controls.insertWidget(2, self.again)
        self.controls.insertWidget(3, self.run_controls)
        self.aside.append(self.again)

    def plan(self) -> MaxentPlanT:
        raise NotImplementedError

    def draw(self, run: Experiment[MaxentPlanT, Any]) -> Figure:
        raise NotImplementedError

    def refresh(self) -> None:
        self.run_controls.follow(None)
        named_model = self.named_model()
        self.model, self.colour = cast(Maxent, named_model.model), named_model.style
        seconds = Maxent.estimate(self.corpus, self.plan().settings).seconds
        if not self._runs() and seconds <= _UNASKED_SECONDS:
            self._start()
        drawn = self.run_controls.to_draw(self._runs(), self.question, self._start)
        self.again.setVisible(drawn is not None and not self.run_controls.running)
        if drawn:
            self.canvas.show_figure(self.draw(drawn))

    def lesson_inputs(self) -> PageInputs:
        inputs = super().lesson_inputs()
        inputs.experiments = list(self._runs()) if self.canvas.figure() else []
        return inputs

    def forget(self, kept: Holdings) -> None:
        super().forget(kept)
        if hasattr(self, "model"):
            del self.model

    def _runs(self) -> list[Experiment[MaxentPlanT, Any]]:
        settings = self.plan().settings
        runs = self.session.experiments.current(self.plan_type, self.corpus)
        return [run for run in runs if run.plan.settings == settings]

    def _start(self) -> None:
        self.session.experiments.start(self.plan(), self._runs(), self.corpus)


class PriorPage(MaxentExperimentPage[Settings, PriorPlan]):
    name = "perplexity/prior"
    part_of = "perplexity/sweep"
    title = "L2 prior"
    plan_type = PriorPlan
    question = f"What does the prior do to weights and perplexity? This trains {len(STRENGTHS)} models."

    def plan(self) -> PriorPlan:
        return PriorPlan.like(self.model)

    def draw(self, run: Experiment[PriorPlan, PriorPoint]) -> Figure:
        return prior_figure(run, self.model.l2, self.colour)

    def clicked(self, l2: float) -> None:
        settings, label = replace(self.plan().settings, l2=l2), f"Maxent, L2 {l2:g}"
        answers = {"Add": lambda: self.session.shelf.add("maxent", settings, label), "Cancel": None}
        ask(self, f"Put a model with L2 strength {l2:g} on the shelf?", answers)


class TrainersPage(MaxentExperimentPage[TrainerOptions, TrainersPlan]):
    name = "perplexity/trainers"
    part_of = "perplexity/training"
    title = "Trainers"
    plan_type = TrainersPlan
    question = "How fast do iterative scaling, gradient ascent and L-BFGS find this model's weights?"

    def plan(self) -> TrainersPlan:
        return TrainersPlan.like(self.model, self.options.passes)

    def draw(self, run: Experiment[TrainersPlan, TrainerPoint]) -> Figure:
        return trainers_figure(run, self.options)
