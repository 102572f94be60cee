"""A whole project in one file. See docs/formats.md."""

from contextlib import suppress
from dataclasses import asdict, fields, replace
from graphlib import TopologicalSorter
from pathlib import Path

from lmexplorer import migration
from lmexplorer.core import store
from lmexplorer.core.errors import UserError
from lmexplorer.core.files import PathLike
from lmexplorer.core.monitor import Monitor
from lmexplorer.core.store import Record
from lmexplorer.figures.records import figure_from_record, figure_record
from lmexplorer.models import registry
from lmexplorer.models.score import Score
from lmexplorer.project.experiment import restore_experiment
from lmexplorer.project.project import Project, ShelfEntry
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.splits import Part
from lmexplorer.text.text import Text
from lmexplorer.text.vocabulary import Vocabulary

SUFFIX = ".lmxp"
_PLAIN_FIELDS = {"label": str, "style": int, "ticked": bool, "imported": bool, "stale": bool}


def is_project(path: Path) -> bool:
    with suppress(UserError):
        return path.suffix == SUFFIX or store.kind_of(path) == "project"
    return False


def conflict(project: Project, path: Path) -> str:
    """What has happened to the project's own file since it was read, if `path` is that file."""
    if project.path is None or project.path.resolve() != path.resolve():
        return ""
    checksum = store.checksum_of(path)
    if checksum == project.checksum:
        return ""
    if checksum is None:
        return f"{path.name} has been moved or deleted since this window last opened or saved it."
    return f"{path.name} has been changed elsewhere since this window last opened or saved it."


def snapshot(project: Project) -> Project:
    """The project as it is now, without the running jobs that cannot be sent to a worker.

    Of the removed entries it keeps those that a mixture needs in order to be trained again.
    """
    copies: dict[ShelfEntry, ShelfEntry] = {}

    def copy(entry: ShelfEntry) -> ShelfEntry:
        if entry not in copies:
            # The file holds the model from before an unfinished edit.
            members = entry.members_before if entry.named_model else None
            members = entry.members if members is None else members
            copies[entry] = replace(
                entry, job=None, after=None, members=list(map(copy, members)), members_before=None
            )
        return copies[entry]

    entries = [copy(entry) for entry in project.entries if entry.name]
    removed = [(len(entries), each) for each in copies.values() if each not in entries]
    experiments = [experiment.snapshot() for experiment in project.experiments]
    return replace(project, entries=entries, removed=removed, experiments=experiments)


def save(project: Project, path: PathLike, monitor: Monitor) -> None:
    corpus, entries = project.corpus, project.with_removed()
    vocabularies = dict.fromkeys(entry.model.vocabulary for entry in entries if entry.model)
    others = [each for each in vocabularies if not corpus or each is not corpus.vocabulary]

    def entry_record(entry: ShelfEntry) -> Record:
        model = entry.model
        return {name: getattr(entry, name) for name in _PLAIN_FIELDS} | {
            "name": entry.name,
            "settings": entry.settings.values(),
            "members": [entries.index(member) for member in entry.members],
            "removed": entry not in project.entries,
            "model": model and model.record(),
            "vocabulary": others.index(model.vocabulary) if model and model.vocabulary in others else None,
            "dev": entry.dev and asdict(entry.dev),
            "size": entry.size,
        }

    record = {
        "corpus": corpus and corpus.state(),
        "vocabularies": [vocabulary.state() for vocabulary in others],
        "entries": [entry_record(entry) for entry in entries],
        "context": project.context,
        "views": project.views,
        "experiments": [experiment.record() for experiment in project.experiments],
        "texts": {label: part.text.state() for label, part in project.texts.items()},
        "report": [figure_record(figure) for figure in project.report],
    }
    store.write(path, "project", record)


def load(path: PathLike, monitor: Monitor) -> Project:
    monitor.progress(0, "Opening the project")
    checksum = store.checksum_of(path)
    with migration.opened(path, "project") as record:
        corpus = Corpus.restore(record["corpus"]) if record["corpus"] else None
        vocabularies: dict[int | None, Vocabulary] = {None: corpus.vocabulary} if corpus else {}
        vocabularies.update(enumerate(map(Vocabulary.restore, record["vocabularies"])))
        entries = [_entry(each, vocabularies) for each in record["entries"]]
        for entry, saved in zip(entries, record["entries"], strict=True):
            entry.members = [entries[i] for i in saved["members"]]
        TopologicalSorter({entry: entry.members for entry in entries}).prepare()  # no mixture holds itself
        shelved = [e for e, saved in zip(entries, record["entries"], strict=True) if not saved["removed"]]
        removed = [(len(shelved), entry) for entry in entries if entry not in shelved]
        views = {name: dict(state) for name, state in record["views"].items()}
        report = [figure_from_record(each) for each in record["report"]]
        return Project(
            corpus,
            shelved,
            str(record["context"]),
            views,
            report,
            experiments=[restore_experiment(each) for each in record["experiments"]],
            texts={label: Part.whole(Text.restore(text)) for label, text in record["texts"].items()},
            checksum=checksum,
            removed=removed,
        )


def _entry(record: Record, vocabularies: dict[int | None, Vocabulary]) -> ShelfEntry:
    settings = registry.model_type(record["name"]).settings_type.parse(record["settings"])
    entry = ShelfEntry(
        name=record["name"], settings=settings, **{n: kind(record[n]) for n, kind in _PLAIN_FIELDS.items()}
    )
    if record["model"]:
        entry.model = registry.restore(record["model"], vocabularies[record["vocabulary"]])
        entry.curve = list(entry.model.training.curve)
        if dev := record["dev"]:
            entry.dev = Score(**{each.name: each.type(dev[each.name]) for each in fields(Score)})  # type: ignore[operator]
        entry.size = int(record["size"]) if record["size"] else None
    return entry
