"""Pages that train a maxent model many times. They go on while hidden, and the project keeps the results."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any, ClassVar, cast

from PySide6.QtWidgets import QProgressBar

from lmexplorer.core.settings import Settings
from lmexplorer.core.store import Record
from lmexplorer.figures.spec import Figure
from lmexplorer.gui.views.inside.maxent import InsideMaxent
from lmexplorer.gui.views.page import NothingToShow, OptionsT
from lmexplorer.gui.widgets.parts import ask, button
from lmexplorer.models.maxent.model import Maxent
from lmexplorer.models.maxent.settings import MaxentSettings
from lmexplorer.topics.inside.experiments_figure import TrainerOptions, prior_figure, trainer_figure
from lmexplorer.topics.inside.maxent import STRENGTHS, against_l2, convergence

_UNASKED_SECONDS = 0.1  # a model that trains faster than this is tried without waiting for the button


class ExperimentPage(InsideMaxent[OptionsT]):
    """The state's "runs" has the points of each run, under its caption."""

    uses_context = False
    question: ClassVar[str]

    def build(self) -> None:
        super().build()
        self.runner = self.services.jobs.runner(self)
        self.start = button("Run again", self._run, "Train afresh, with the picked model's features.")
        self.stop = button("Stop", self._halt, "Keep the points that there are so far.")
        self.progress = QProgressBar(maximum=100, textVisible=False)
        self.progress.setAccessibleName("Progress")
        for place, widget in enumerate((self.start, self.stop, self.progress), 2):
            self.controls.insertWidget(place, widget)
        self.aside.append(self.start)
        self.session.corpus_changed.connect(self._halt)

    def restore(self) -> None:
        super().restore()
        self._tried: dict[str, str] = {}
        """What went wrong with each run, if anything. Only a new one is started unasked."""
        self._running = ""
        self._halt()

    def settings_for(self, model: Maxent) -> MaxentSettings:
        """The model's own, less those that the experiment varies."""
        raise NotImplementedError

    def job(self) -> tuple[Callable[..., Any], Any]:
        """A function of the corpus, the settings and one more argument; and that argument."""
        raise NotImplementedError

    def draw(self, points: list[Record]) -> Figure:
        raise NotImplementedError

    def refresh(self) -> None:
        named_model, corpus = self.named_model(), self.corpus
        self.model, self.colour = cast(Maxent, named_model.model), named_model.style
        self.settings = self.settings_for(self.model)
        self.caption = f"{corpus.describe().rstrip('.')}. {Maxent.title} ({self.settings.describe()})."
        if points := self.state.get("runs", {}).get(self.caption):
            self.canvas.show_figure(self.draw(points))
            self.start.setVisible(not self.runner.busy)
        elif self.runner.busy and self._running == self.caption:
            self.canvas.show_progress("Training…")
        elif (
            self.runner.busy
            or self.caption in self._tried
            or Maxent.estimate(corpus, self.settings).seconds > _UNASKED_SECONDS
        ):
            raise NothingToShow(self._tried.get(self.caption) or self.question, "Find out", self._run)
        else:
            self._run()

    def _run(self) -> None:
        caption, points = self.caption, []

        def reached(point: Any) -> None:
            points.append(asdict(point))
            self.state.setdefault("runs", {})[caption] = points
            self.session.touch()
            self.invalidate()

        def failed(message: str) -> None:
            self._tried[caption] = message
            self.services.status.emit(message)
            self._halt()

        function, argument = self.job()
        self.runner.run(
            function,
            self.corpus,
            self.settings,
            argument,
            done=lambda _: self._halt(),
            failed=failed,
            partial=reached,
            notice=self.services.status.emit,
            progress=lambda job: self.progress.setValue(round(100 * job.fraction)),
            slow=True,
        )
        self._running, self._tried[caption] = caption, ""
        self._show_running()

    def _halt(self) -> None:
        self.runner.cancel()
        self._show_running()

    def _show_running(self) -> None:
        self.progress.setValue(0)
        self.start.hide()
        self.stop.setVisible(self.runner.busy)
        self.progress.setVisible(self.runner.busy)
        self.invalidate()


class PriorPage(ExperimentPage[Settings]):
    name = "inside/prior"
    title = "L2 prior"
    help = "Weights and perplexity against the strength of the prior."
    question = f"What does the prior do to weights and perplexity? This trains {len(STRENGTHS)} models."

    def settings_for(self, model: Maxent) -> MaxentSettings:
        return MaxentSettings.parse(model.settings.values() | {"l2": None, "tune": False, "trainer": "lbfgs"})

    def job(self) -> tuple[Callable[..., Any], Any]:
        return against_l2, STRENGTHS

    def draw(self, points: list[Record]) -> Figure:
        return prior_figure(points, self.model.l2, self.colour, self.caption)

    def clicked(self, l2: float) -> None:
        settings, label = self.settings.replace(l2=l2), f"Maxent, L2 {l2:g}"
        answers = {"Add": lambda: self.session.shelf.add("maxent", settings, label), "Cancel": None}
        ask(self, f"Put a model with L2 strength {l2:g} on the shelf?", answers)


class TrainersPage(ExperimentPage[TrainerOptions]):
    name = "inside/trainers"
    title = "Trainers"
    help = "Iterative scaling, gradient ascent and L-BFGS on their way to the same weights."
    question = "How fast do iterative scaling, gradient ascent and L-BFGS find this model's weights?"

    def settings_for(self, model: Maxent) -> MaxentSettings:
        return MaxentSettings.parse(
            model.settings.values() | {"l2": model.l2, "tune": False, "trainer": "lbfgs"}
        )

    def job(self) -> tuple[Callable[..., Any], Any]:
        return convergence, self.options.passes

    def draw(self, points: list[Record]) -> Figure:
        return trainer_figure(points, self.options, self.caption)
