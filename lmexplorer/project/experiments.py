"""Starting, stopping and finding the experiments of the open project. They go on while no page shows them."""

from collections.abc import Callable, Collection
from typing import Any

from lmexplorer.project.events import Event
from lmexplorer.project.experiment import Experiment
from lmexplorer.project.jobs import Pool
from lmexplorer.project.project import Project
from lmexplorer.topics.measurements import PlanInputs, PlanT

AnyExperiment = Experiment[Any, Any]


class Experiments:
    def __init__(self, pool: Pool, project: Callable[[], Project], touch: Callable[[Project], None]) -> None:
        """`project` gives the one on show, and `touch` marks one as having unsaved work."""
        self._pool, self._project, self._touch = pool, project, touch
        self._running: dict[AnyExperiment, Project] = {}
        self._replaced: dict[AnyExperiment, AnyExperiment] = {}
        self.changed = Event[AnyExperiment]()
        """One has begun, gained a point, ended or been removed."""
        self.progressed = Event[AnyExperiment]()

    def of_type(self, plan_type: type[PlanT]) -> list[Experiment[PlanT, Any]]:
        """Oldest first, whatever their corpus."""
        return [each for each in self._project().experiments if isinstance(each.plan, plan_type)]

    def current(self, plan_type: type[PlanT]) -> list[Experiment[PlanT, Any]]:
        """Those that belong to the open corpus."""
        return [each for each in self.of_type(plan_type) if self.is_current(each)]

    def is_current(self, experiment: AnyExperiment) -> bool:
        return _belongs(experiment, self._project())

    def new(self, plan: PlanT) -> Experiment[PlanT, Any]:
        """An experiment on the open corpus that has not begun, and that the project does not keep."""
        corpus = self._project().corpus
        if not plan.uses_corpus:
            return Experiment(plan)
        assert corpus is not None
        return Experiment(plan, caption=corpus.describe(), corpus=corpus.reading_identity)

    def start(self, plan: PlanT, replacing: Collection[AnyExperiment] = ()) -> Experiment[PlanT, Any]:
        """Run a plan, and keep it in the project.

        The last results among those it is `replacing` stay until it has a point of its own.
        """
        project, experiment = self._project(), self.new(plan)
        kept = next((each for each in reversed(list(replacing)) if each.points), None)
        for old in replacing:
            old.stop()
            self._replaced.pop(old, None)
            if old is kept:
                self._replaced[experiment] = old
            else:
                project.experiments.remove(old)
        project.experiments.append(experiment)
        self.resume(experiment)
        return experiment

    def resume(self, experiment: AnyExperiment, slow: bool = True) -> None:
        """This also runs a `new` one. Work that is not `slow` does not wait behind training."""
        project, plan = self._project(), experiment.plan
        imported = [each for each in project.entries if each.imported]
        shelved = {
            each.label: each.model
            for each in project.entries_of(project.current) + imported
            if each.named_model and each.model
        }
        models = {label: shelved[label] for label in plan.model_labels() if label in shelved}
        self._running[experiment] = project
        experiment.run(
            self._pool,
            PlanInputs(project.corpus if plan.uses_corpus else None, models),
            changed=lambda: self._advanced(experiment, project),
            progressed=lambda: self.progressed.emit(experiment),
            slow=slow,
        )
        self.changed.emit(experiment)

    def stop(self, experiment: AnyExperiment) -> None:
        experiment.stop()
        self._running.pop(experiment, None)
        self.changed.emit(experiment)

    def remove(self, experiment: AnyExperiment) -> None:
        project = self._project()
        project.experiments.remove(experiment)
        self._replaced.pop(experiment, None)
        self._touch(project)
        self.stop(experiment)

    def stop_outdated(self, open_projects: Collection[Project]) -> None:
        """Stop those whose project has been closed, or whose corpus has been changed or removed."""
        for experiment, project in list(self._running.items()):
            if not (experiment.running and project in open_projects and _has_corpus(experiment, project)):
                self.stop(experiment)

    def _advanced(self, experiment: AnyExperiment, project: Project) -> None:
        if experiment.points:
            old = self._replaced.pop(experiment, None)
            if old in project.experiments:
                project.experiments.remove(old)
            if experiment in project.experiments:
                self._touch(project)
        if not experiment.running:
            self._running.pop(experiment, None)
        self.changed.emit(experiment)


def _has_corpus(experiment: AnyExperiment, project: Project) -> bool:
    return not experiment.plan.uses_corpus or any(
        each.reading_identity == experiment.corpus for each in project.readings()
    )


def _belongs(experiment: AnyExperiment, project: Project) -> bool:
    if not experiment.plan.uses_corpus:
        return True
    return project.corpus is not None and experiment.corpus == project.corpus.reading_identity
