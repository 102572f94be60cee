"""A job for each model, so that a slow one never delays the others."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from PySide6.QtCore import QObject

from lmexplorer.core.monitor import SILENT
from lmexplorer.gui.jobs import JobPoller, JobRunner
from lmexplorer.models.base import Model
from lmexplorer.project.jobs import Job, JobFunction, Result
from lmexplorer.project.project import Holdings
from lmexplorer.topics.named_model import NamedModel
from lmexplorer.topics.sentences.scores import is_quick

Input = TypeVar("Input")
SCORING = "Scoring…"
_MOST_AT_ONCE = 6
"""Models that score in the window's own thread."""


class _Running(NamedTuple):
    runner: JobRunner
    given: object
    is_small: bool


class ModelJobs(Generic[Input, Result]):
    """Keeps each model's result for the latest input. A job goes on while its page is out of sight."""

    def __init__(
        self,
        jobs: JobPoller,
        parent: QObject,
        function: JobFunction[Model, Input, Result],
        arrived: Callable[[], object],
        progressed: Callable[[str], object] = lambda _: None,
    ) -> None:
        """`progressed` is told how far the long jobs are, or "" when there are none."""
        self._new_runner = partial(jobs.runner, parent)
        self._function, self._arrived, self._progressed = function, arrived, progressed
        self._given: Input | None = None
        self._results: dict[Model, Result] = {}
        self._failures: dict[Model, str] = {}
        self._running: dict[Model, _Running] = {}
        self._progress: dict[Model, str] = {}
        self._idle: list[JobRunner] = []

    def results(
        self, named_models: Sequence[NamedModel], given: Input, is_small: bool
    ) -> tuple[list[tuple[NamedModel, Result]], list[tuple[NamedModel, str]]]:
        """The models that are done, with their results; and the others, with a reason. It starts any work."""
        models = [each.model for each in named_models]
        kept = models if given is self._given else []
        self._given = given
        self._results = {model: self._results[model] for model in kept if model in self._results}
        self._failures = {model: self._failures[model] for model in kept if model in self._failures}
        for model, running in list(self._running.items()):
            # Stopping a worker for every key would cost more than letting it finish its sentence.
            if model not in models or (running.given is not given and not running.is_small):
                self._release(model)
        for number, each in enumerate(named_models):
            if each.model in self._results | self._failures | self._running:
                continue
            if is_small and is_quick(each.model) and number < _MOST_AT_ONCE:
                self._results[each.model] = self._function(each.model, given, monitor=SILENT)
            else:
                self._start(each, given, is_small)
        done = [(each, self._results[each.model]) for each in named_models if each.model in self._results]
        others = [each for each in named_models if each.model not in self._results]
        return done, [(each, self._failures.get(each.model, SCORING)) for each in others]

    def keep_only(self, kept: Holdings) -> None:
        for model in self._running.keys() - kept:
            self._release(model)
        self._results = {model: result for model, result in self._results.items() if model in kept}
        self._failures = {model: problem for model, problem in self._failures.items() if model in kept}

    def clear(self) -> None:
        for model in list(self._running):
            self._release(model)
        self._given, self._results, self._failures = None, {}, {}

    def _start(self, named_model: NamedModel, given: Input, is_small: bool) -> None:
        model, runner = named_model.model, self._idle.pop() if self._idle else self._new_runner()

        def done(result: Result) -> None:
            if given is self._given:
                self._results[model] = result
            self._release(model)
            self._arrived()

        def failed(problem: str) -> None:
            if given is self._given:
                self._failures[model] = problem
            self._release(model)
            self._arrived()

        def progress(job: Job[Result]) -> None:
            if not is_small:
                self._progress[model] = f"{named_model.label} {job.fraction:.0%}"
                self._report()

        self._running[model] = _Running(runner, given, is_small)
        slow = not (is_small or is_quick(model))
        runner.run(self._function, model, given, done=done, failed=failed, progress=progress, slow=slow)

    def _release(self, model: Model) -> None:
        runner = self._running.pop(model).runner
        runner.cancel()
        self._idle.append(runner)
        self._progress.pop(model, None)
        self._report()

    def _report(self) -> None:
        self._progressed(f"Scoring: {', '.join(self._progress.values())}" if self._progress else "")
