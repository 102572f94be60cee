"""How every page runs, stops, resumes and shows an experiment."""

from collections.abc import Callable, Sequence
from typing import Any, Generic

from PySide6.QtWidgets import QProgressBar, QWidget

from lmexplorer.gui.views.page import BasePage, NothingToShow
from lmexplorer.gui.widgets.parts import button, named, row
from lmexplorer.project.experiment import Experiment
from lmexplorer.topics.measurements import PlanT

_STEPS = 1000


class ExperimentControls(QWidget, Generic[PlanT]):
    """A progress bar, Stop and Resume. The page is refreshed whenever an experiment of its type changes."""

    def __init__(self, page: BasePage[Any], plan_type: type[PlanT]) -> None:
        super().__init__()
        self._page, self._plan_type = page, plan_type
        self._experiments = page.session.experiments
        self.experiment: Experiment[PlanT, Any] | None = None
        """The one that the buttons act on."""
        self.progress = named(QProgressBar(maximum=_STEPS, textVisible=False), "Progress")
        self.progress.setFixedWidth(70)
        self.stop = button("Stop", self._stop, "The points so far are kept.")
        self.resume = button("Resume", self._resume, "Work out the missing points.")
        self.setLayout(row(self.progress, self.stop, self.resume, spacing=8))
        self._experiments.changed.connect(self._changed)
        self._experiments.progressed.connect(self._progressed)
        self.follow(None)

    @property
    def running(self) -> bool:
        return self.experiment is not None and self.experiment.running

    def follow(self, experiment: Experiment[PlanT, Any] | None) -> None:
        """Show the buttons that suit this experiment."""
        self.experiment = experiment
        resumable = False
        if experiment and not (experiment.running or experiment.finished):
            resumable = self._experiments.has_corpus(experiment)
        self.progress.setValue(
            round(_STEPS * experiment.job.fraction) if experiment and experiment.job else 0
        )
        self.progress.setVisible(self.running)
        self.stop.setVisible(self.running)
        self.resume.setVisible(resumable)
        self.setVisible(self.running or resumable)

    def to_draw(
        self, runs: Sequence[Experiment[PlanT, Any]], question: str, start: Callable[[], object]
    ) -> Experiment[PlanT, Any] | None:
        """The latest of these runs that has points. Call it in `refresh`.

        With none, the page shows progress or what went wrong, or else asks `question` and offers to `start`.
        """
        drawn = next((run for run in reversed(runs) if run.points), None)
        latest = runs[-1] if runs else None
        self.follow(latest if latest and latest.running else drawn)
        if drawn:
            return drawn
        if self.running:
            self._page.canvas.show_progress("Working out the first point…")
            return None
        if latest and latest.problem:
            self._page.problem = latest.problem
            raise NothingToShow(latest.problem, "Try again", start)
        raise NothingToShow(question, "Find out", start)

    def _stop(self) -> None:
        if self.experiment:
            self._experiments.stop(self.experiment)

    def _resume(self) -> None:
        if self.experiment:
            self._experiments.resume(self.experiment)

    def _changed(self, experiment: Experiment[Any, Any]) -> None:
        if not isinstance(experiment.plan, self._plan_type):
            return
        if experiment.running and self._page.isVisible() and not self.running:
            self.follow(experiment)  # so that Stop is there at once
        elif experiment is self.experiment:
            self.follow(experiment)
        if experiment.problem and not experiment.running:
            self._page.services.status.emit(experiment.problem)
        self._page.invalidate()

    def _progressed(self, experiment: Experiment[Any, Any]) -> None:
        if experiment is self.experiment:
            self.follow(experiment)
