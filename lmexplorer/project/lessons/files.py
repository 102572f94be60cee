"""A recorded lesson in one file, which students open. See docs/formats.md."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from lmexplorer.core import store
from lmexplorer.core.errors import UserError
from lmexplorer.core.files import PathLike
from lmexplorer.core.monitor import Monitor
from lmexplorer.core.store import Record
from lmexplorer.models.base import Model
from lmexplorer.project.project import Recording
from lmexplorer.project.storage import recovery_pieces, saving
from lmexplorer.text.corpus import Corpus

SUFFIX = ".lmxl"
_KIND = "lesson"


def is_lesson(path: Path) -> bool:
    with suppress(UserError):
        kind = store.kind_of(path)
        return kind == _KIND if kind else path.suffix.lower() == SUFFIX
    return path.suffix.lower() == SUFFIX


def save(recording: Recording, path: PathLike, monitor: Monitor) -> None:
    """Numbers that were picked and are no longer used are left out."""
    recording.lesson.require_finished()
    steps = [
        replace(step, picked={name: step.picked[name] for name in step.names_in_use()})
        for step in recording.lesson.steps
    ]
    recording = replace(recording, lesson=replace(recording.lesson, steps=steps))
    titles = {each.name for scene in recording.scenes.values() for each in scene.corpora}
    store.write(path, _KIND, saving.recording_record(recording, partial(_record_for_students, titles)))


def _record_for_students(titles: set[str], piece: recovery_pieces.Piece) -> Record:
    """It names no file that students do not get. `titles` are those of the lesson's corpora."""
    record = recovery_pieces.record_of(piece)
    if isinstance(piece, Corpus):
        for text in (record["text"], *(part["text"] for part in record["parts"].values())):
            if text:
                text["notices"] = ()  # they tell of the files that were left out
    elif isinstance(piece, Model) and not piece.is_pretrained:
        _forget_other_corpora(record, titles)
    return record


def _forget_other_corpora(model: Record, titles: set[str]) -> None:
    if not any(model["training"]["corpus"].startswith(f"{title}: ") for title in titles):
        model["training"] |= {"corpus": "", "notices": ()}
    for member in model["state"].get("members", ()):
        _forget_other_corpora(member, titles)


def load(path: PathLike, monitor: Monitor) -> Recording:
    monitor.progress(0, "Opening the lesson")
    with store.opened(path, _KIND) as record:
        for scene in record["scenes"].values():
            for experiment in scene["experiments"]:
                # A lab trains again by itself, and would download this corpus of the catalogue unasked.
                if "key" in experiment["plan"]:
                    experiment["plan"]["key"] = None
        recording = saving.restore_recording(record)
        recording.lesson.require_finished()
        return recording


def contents(recording: Recording) -> str:
    """What of the lecturer's goes into the file, in a sentence. Empty if nothing does."""
    scenes = recording.scenes.values()
    corpora = dict.fromkeys(each.name for scene in scenes for each in scene.corpora)
    models = {entry.model for scene in scenes for entry in scene.entries}
    parts = [f"all of {', '.join(corpora)}"] if corpora else []
    if models:
        parts.append("1 model" if len(models) == 1 else f"{len(models)} models")
    return f"Students get {' and '.join(parts)}." if parts else ""
