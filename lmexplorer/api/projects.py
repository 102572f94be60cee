"""The window's projects, opened and saved from a script, and reports."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from lmexplorer.api.arguments import Models, checked_corpus, checked_model, named_models
from lmexplorer.api.sweeping import table_of
from lmexplorer.core import store
from lmexplorer.core.errors import UserError, require_type
from lmexplorer.core.files import PathLike, require_path
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures.report import saving as reports
from lmexplorer.figures.report.contents import Report, ReportItem
from lmexplorer.figures.spec import Figure
from lmexplorer.models.base import Model, TrainableModel
from lmexplorer.project.experiment import Experiment
from lmexplorer.project.project import CorpusEntry, CorpusReading, Project, ShelfEntry
from lmexplorer.project.shelf.labels import usual_label
from lmexplorer.project.storage import saving
from lmexplorer.project.training_text import TrainingText, token_changes
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.passages import found_in
from lmexplorer.topics.named_model import default_label
from lmexplorer.topics.perplexity.sweep import SweepPlan


class ProjectFile:
    """A project as a script sees it. What the script does not touch is saved as it was."""

    def __init__(self, project: Project) -> None:
        self._project = project

    def __repr__(self) -> str:
        name = self._project.path.name if self._project.path else "(not saved)"
        return f"<Project {name}: {len(self.models)} models, {len(self.report.items)} items in its report>"

    @property
    def corpus(self) -> Corpus | None:
        """The current one."""
        return self._project.corpus

    @property
    def corpora(self) -> dict[str, Corpus]:
        """All of them, by name."""
        return {each.name: each.corpus for each in self._project.corpora}

    @property
    def context(self) -> str:
        return self._project.context

    @property
    def models(self) -> list[Model]:
        """The trained models, in the shelf's order."""
        return [entry.model for entry in self._project.entries if entry.model]

    @property
    def shelf(self) -> dict[str, Model]:
        """The same models by their labels, as `compare` and the plots take them."""
        return {self._project.title(entry): entry.model for entry in self._project.entries if entry.model}

    @property
    def report(self) -> Report:
        """It may be changed, and is saved with the project."""
        return self._project.report

    @property
    def experiments(self) -> list[object]:
        """Each sweep's table, each lab's result, and the figure of each other experiment."""
        return [self._result(each) for each in self._project.experiments if each.points]

    def add_corpus(self, corpus: Corpus) -> None:
        """Keep another corpus. Models that were trained on it are its own, if they are added afterwards."""
        project = self._project
        name = project.free_corpus_name(checked_corpus(corpus))
        project.corpora.append(CorpusEntry(corpus if name == corpus.name else replace(corpus, name=name)))
        project.current = project.current or project.corpora[0]

    def add(self, model: Model, label: str = "") -> None:
        """Put a model at the end of the shelf."""
        require_type("label", label, str, "a string")
        project = self._project
        usual = checked_model(model).own_name or default_label(type(model), model.settings)
        entry = ShelfEntry(label, model.name, model.settings, project.free_style(), model=model)
        shelved = {each.model: each for each in project.entries}
        reading = _reading_behind(model, project)
        if reading and all(member in shelved for member in model.members):
            entry.origin, entry.training_text, entry.corpus = reading.origin, reading.text, reading.corpus
            usual = usual_label(entry)
            entry.members = [shelved[member] for member in model.members]
        else:
            entry.imported = True  # the window could not train the same model again
        entry.label = project.free_label(label or usual, entry)
        project.entries.append(entry)

    def save(self, path: PathLike | None = None) -> None:
        """Without a path, to its own file. That is refused if the file has changed since it was read."""
        project = self._project
        target = project.path if path is None else Path(require_path("path", path))
        if target is None:
            raise UserError("This project has no file yet: give save a path.")
        if saving.conflict(project, target):
            raise UserError(f"{target} has been changed elsewhere, or deleted. Save under another name.")
        saving.save(project, target, SILENT)
        project.path, project.checksum = target.absolute(), store.checksum_of(target)

    def _result(self, experiment: Experiment[Any, Any]) -> object:
        if isinstance(experiment.plan, SweepPlan):
            reading = self._project.reading_with(experiment.corpus)
            return table_of(experiment, reading.corpus if reading else None, self.shelf)
        # Late, since these need SciPy and the labs' libraries.
        from lmexplorer.api.experiments import result_of

        return result_of(experiment)


def _reading_behind(model: Model, project: Project) -> CorpusReading | None:
    """The corpus that a model was trained on, perhaps in tokens of its own or with another's vocabulary."""
    if not isinstance(model, TrainableModel):
        return None
    for origin in project.corpora:
        own_tokens = token_changes(origin.corpus, model.vocabulary.reading)
        for text in (TrainingText(own_tokens), TrainingText(vocabulary=model.vocabulary)):
            corpus = text.of(origin.corpus, SILENT)
            if _was_trained_on(model, corpus):
                return CorpusReading(origin, text, corpus, "")
    return None


def _was_trained_on(model: Model, corpus: Corpus) -> bool:
    """Whatever the corpus is now called."""
    described, seen = corpus.describe().removeprefix(corpus.title), model.training.seen
    if model.vocabulary is not corpus.vocabulary or not model.training.corpus.endswith(described):
        return False
    return found_in(seen, corpus.parts["train"]) == set(seen)


def load_project(path: PathLike, monitor: Monitor = SILENT) -> ProjectFile:
    """Open a project that the window or a script has saved."""
    project = saving.load(require_path("path", path), monitor)
    project.path = Path(path).absolute()
    return ProjectFile(project)


def new_project(corpus: Corpus, models: Models | None = None) -> ProjectFile:
    """A project to save for the window, with these models on its shelf."""
    project = ProjectFile(Project())
    project.add_corpus(corpus)
    if models is not None:
        for each in named_models(models):
            project.add(each.model, each.label if isinstance(models, Mapping) else "")
    return project


def save_report(
    contents: Report | ReportItem | str | Iterable[ReportItem | str],
    path: PathLike,
    *,
    title: str | None = None,
    author: str | None = None,
    monitor: Monitor = SILENT,
) -> None:
    """Save a report as one .pdf or .html file, or as .md or .tex with a folder beside it.

    `contents` is a `Report`, or a list of figures, tables, `Heading`s and strings, which are paragraphs.
    """
    report = Report()
    if isinstance(contents, Report):
        report = replace(contents)
    elif isinstance(contents, Figure | str) or not isinstance(contents, Iterable):
        report.add(contents)
    else:
        report.add(*contents)
    if title is not None:
        report.title = title
    if author is not None:
        report.author = author
    reports.save_report(report.copy(), require_path("path", path), monitor=monitor)
