"""Starting, stopping and finding the experiments of the open project. They go on while no page shows them."""

from collections.abc import Callable, Collection
from typing import Any

from lmexplorer.project.events import Event
from lmexplorer.project.experiment import Experiment
from lmexplorer.project.jobs import Pool
from lmexplorer.project.project import Project
from lmexplorer.text.corpus import Corpus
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

    def current(self, plan_type: type[PlanT], corpus: Corpus | None = None) -> list[Experiment[PlanT, Any]]:
        """Those that belong to a corpus, which is by default the current one."""
        corpus = corpus or self._project().corpus
        identity = corpus.reading_identity if corpus else None
        return [
            each for each in self.of_type(plan_type) if not each.plan.uses_corpus or each.corpus == identity
        ]

    def has_corpus(self, experiment: AnyExperiment) -> bool:
        """Whether the project still has the corpus that it was measured on, so that it can go on."""
        return _has_corpus(experiment, self._project())

    def new(self, plan: PlanT, corpus: Corpus | None = None) -> Experiment[PlanT, Any]:
        """An experiment that has not begun, and that the project does not keep."""
        corpus = corpus or self._project().corpus
        if not plan.uses_corpus:
            return Experiment(plan)
        assert corpus is not None
        return Experiment(plan, caption=corpus.describe(), corpus=corpus.reading_identity)

    def start(
        self, plan: PlanT, replacing: Collection[AnyExperiment] = (), corpus: Corpus | None = None
    ) -> Experiment[PlanT, Any]:
        """Run a plan, and keep it in the project.

        The last results among those it is `replacing` stay until it has a point of its own.
        """
        project, experiment = self._project(), self.new(plan, corpus)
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
        reading = project.reading_with(experiment.corpus) if plan.uses_corpus else None
        # Labels are unique within a corpus, so that of the experiment has the last word.
        entries = [*project.entries, *project.entries_of(reading.origin if reading else None)]
        shelved = {each.label: each.model for each in entries if each.model and not each.stale}
        models = {label: shelved[label] for label in plan.model_labels() if label in shelved}
        self._running[experiment] = project
        experiment.run(
            self._pool,
            PlanInputs(reading.corpus if reading else None, models),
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
    return not experiment.plan.uses_corpus or project.reading_with(experiment.corpus) is not None
