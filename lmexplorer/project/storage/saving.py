"""A whole project in one file. See docs/formats.md."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from graphlib import TopologicalSorter
from pathlib import Path

from lmexplorer import migration
from lmexplorer.core import store
from lmexplorer.core.errors import UserError
from lmexplorer.core.files import PathLike
from lmexplorer.core.monitor import Monitor
from lmexplorer.core.store import Record
from lmexplorer.figures.records import report_from_record, report_record
from lmexplorer.models import registry
from lmexplorer.models.scoring.score import Score
from lmexplorer.project.experiment import restore_experiment
from lmexplorer.project.lessons.records import lesson_from_record, lesson_record
from lmexplorer.project.project import CorpusEntry, Project, Recording, Removal, ShelfEntry
from lmexplorer.project.storage import recovery_pieces
from lmexplorer.project.storage.recovery_pieces import Piece
from lmexplorer.project.storage.restored_pieces import RestoredPieces
from lmexplorer.project.training_text import TrainingText
from lmexplorer.text.options import Reading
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
    corpora = {each: CorpusEntry(each.corpus) for each in project.corpora}
    copies: dict[ShelfEntry, ShelfEntry] = {}

    def copy(entry: ShelfEntry) -> ShelfEntry:
        if entry not in copies:
            # The file holds the model from before an unfinished edit.
            members = entry.members_before if entry.named_model else None
            members = entry.members if members is None else members
            copies[entry] = kept = replace(
                entry, job=None, after=None, members=list(map(copy, members)), members_before=None
            )
            if entry.origin in corpora:
                kept.origin = corpora[entry.origin]
            elif entry.origin:  # a mixture's member, whose corpus has been removed
                kept.origin, kept.corpus, kept.imported = None, None, True
        return copies[entry]

    entries = [copy(entry) for entry in project.entries if entry.name]
    current = corpora[project.current] if project.current else None
    experiments = [experiment.snapshot() for experiment in project.experiments]
    return replace(
        project,
        corpora=[*corpora.values()],
        current=current,
        entries=entries,
        removed=[],
        report=project.report.copy(),
        experiments=experiments,
    )


def save(project: Project, path: PathLike, monitor: Monitor) -> None:
    store.write(path, "project", _record(project, recovery_pieces.record_of))


def save_recovery_copy(project: Project, path: Path, names: Mapping[Piece, str], monitor: Monitor) -> None:
    """Like `save`, but the large things lie in files beside it, and only new ones are written."""
    writer = recovery_pieces.PieceWriter(path, names)
    record = writer.without_large_values(_record(project, writer.refer_to))
    store.write(path, "project", record | {"in_pieces": True})
    writer.delete_unused()


def recording_record(recording: Recording, record_of: Callable[[Piece], Record]) -> Record:
    """A corpus or a model that several steps show is saved once, among the "pieces"."""
    numbers: dict[Piece, int] = {}

    def refer_to(piece: Piece) -> Record:
        return {"piece": numbers.setdefault(piece, len(numbers))}

    scenes = {key: _record(scene, refer_to) for key, scene in recording.scenes.items()}
    return lesson_record(recording.lesson) | {"scenes": scenes, "pieces": list(map(record_of, numbers))}


def restore_recording(record: Record, restored: RestoredPieces | None = None) -> Recording:
    lesson, restored, scenes = lesson_from_record(record), restored or RestoredPieces(), {}
    for step in lesson.steps:
        scene = record["scenes"][step.scene]
        recovery_pieces.replace_references(scene, lambda reference: record["pieces"][reference["piece"]])
        scenes[step.scene] = _project(scene, restored)
    return Recording(lesson, scenes)


def _record(project: Project, record_of: Callable[[Piece], Record]) -> Record:
    entries = project.with_members(project.entries)
    own = [each.corpus.vocabulary for each in project.corpora]
    vocabularies = list(own)

    def number(vocabulary: Vocabulary) -> int:
        """Each vocabulary is saved once: those of the corpora with them, and the others after."""
        if vocabulary not in vocabularies:
            vocabularies.append(vocabulary)
        return vocabularies.index(vocabulary)

    def text_record(text: TrainingText) -> Record:
        vocabulary = number(text.vocabulary) if text.vocabulary else None
        return {"reading": dict(text.reading), "vocabulary": vocabulary, "share": text.share}

    def entry_record(entry: ShelfEntry) -> Record:
        model = entry.model
        return {name: getattr(entry, name) for name in _PLAIN_FIELDS} | {
            "name": entry.name,
            "settings": entry.settings.values(),
            "members": [entries.index(member) for member in entry.members],
            "removed": entry not in project.entries,
            "model": model and record_of(model),
            "vocabulary": number(model.vocabulary) if model else None,
            "corpus": project.corpora.index(entry.origin) if entry.origin else None,
            "training_text": text_record(entry.training_text),
            "training_text_before": entry.training_text_before and text_record(entry.training_text_before),
            "min_count": entry.corpus.min_count if entry.corpus else None,
            "dev": entry.dev and asdict(entry.dev),
            "size": entry.size,
        }

    records = [entry_record(entry) for entry in entries]
    return {
        "corpora": [record_of(each.corpus) for each in project.corpora],
        "current": project.corpora.index(project.current) if project.current else 0,
        "vocabularies": [record_of(vocabulary) for vocabulary in vocabularies[len(own) :]],
        "entries": records,
        "context": project.context,
        "views": project.views,
        "recording": project.recording and recording_record(project.recording, record_of),
        "experiments": [experiment.record() for experiment in project.experiments],
        "report": report_record(project.report.copy()),
    }


def load(path: PathLike, monitor: Monitor) -> Project:
    monitor.progress(0, "Opening the project")
    checksum = store.checksum_of(path)
    with migration.opened(path, "project") as record:
        if record.get("in_pieces"):
            recovery_pieces.put_together(record, Path(path))
        restored, recording = RestoredPieces(), None
        if record.get("recording"):
            _share_pieces_with_recording(record)
            recording = restore_recording(record["recording"], restored)
        return replace(_project(record, restored), recording=recording, checksum=checksum)


def _share_pieces_with_recording(record: Record) -> None:
    """The editor knows a step's view by its having the very corpora and models that are on the shelf."""
    models = [entry["model"] for entry in record["entries"] if entry["model"]]
    own = {store.digest(piece): piece for piece in [*record["corpora"], *record["vocabularies"], *models]}
    recording = record["recording"]
    recording["pieces"] = [own.get(store.digest(piece), piece) for piece in recording["pieces"]]


def _project(record: Record, restored: RestoredPieces) -> Project:
    corpora = [CorpusEntry(restored.corpus(each)) for each in record["corpora"]]
    vocabularies = [each.corpus.vocabulary for each in corpora]
    vocabularies += map(restored.vocabulary, record["vocabularies"])
    entries = [_entry(each, corpora, vocabularies, restored) for each in record["entries"]]
    for entry, saved in zip(entries, record["entries"], strict=True):
        entry.members = [entries[i] for i in saved["members"]]
    TopologicalSorter({entry: entry.members for entry in entries}).prepare()  # no mixture holds itself
    shelved = [e for e, saved in zip(entries, record["entries"], strict=True) if not saved["removed"]]
    removed = [Removal([(len(shelved), entry)]) for entry in entries if entry not in shelved]
    views = {name: dict(state) for name, state in record["views"].items()}
    report = report_from_record(record["report"])
    return Project(
        corpora,
        shelved,
        str(record["context"]),
        views,
        report,
        experiments=[restore_experiment(each) for each in record["experiments"]],
        current=corpora[record["current"]] if corpora else None,
        removed=removed,
    )


def _entry(
    record: Record, corpora: list[CorpusEntry], vocabularies: list[Vocabulary], restored: RestoredPieces
) -> ShelfEntry:
    settings = registry.model_type(record["name"]).settings_type.parse(record["settings"])
    entry = ShelfEntry(
        name=record["name"], settings=settings, **{n: kind(record[n]) for n, kind in _PLAIN_FIELDS.items()}
    )
    entry.origin = None if record["corpus"] is None else corpora[record["corpus"]]
    entry.training_text = _training_text(record["training_text"], vocabularies)
    if before := record["training_text_before"]:
        entry.training_text_before = _training_text(before, vocabularies)
    if record["model"]:
        entry.model = restored.model(record["model"], vocabularies[record["vocabulary"]])
        entry.curve = list(entry.model.training.curve)
        if dev := record["dev"]:
            entry.dev = Score.restore(dev)
        entry.size = int(record["size"]) if record["size"] else None
        if entry.origin and not entry.stale:
            # The saved vocabulary holds the tokenizer, so nothing is learned again.
            corpus = entry.origin.corpus.with_vocabulary(entry.model.vocabulary)
            if corpus is not entry.origin.corpus:
                corpus = replace(corpus, min_count=record["min_count"] and int(record["min_count"]))
            entry.corpus = corpus.fraction((entry.training_text_before or entry.training_text).share)
    return entry


def _training_text(record: Record, vocabularies: list[Vocabulary]) -> TrainingText:
    reading, share = dict(record["reading"]), float(record["share"])
    Reading.parse(reading)  # a wrong value is reported now, while the file can still be blamed
    if not 0 < share <= 1:
        raise ValueError("a model's share of its corpus is impossible")
    vocabulary = None if record["vocabulary"] is None else vocabularies[record["vocabulary"]]
    return TrainingText(reading, vocabulary, share)
