"""A recorded lesson in one file, which students open. See docs/formats.md."""

from contextlib import suppress
from pathlib import Path

from lmexplorer.core import store
from lmexplorer.core.errors import UserError
from lmexplorer.core.files import PathLike
from lmexplorer.core.monitor import Monitor
from lmexplorer.project import recovery_pieces, saving
from lmexplorer.project.project import Recording

SUFFIX = ".lmxl"
_KIND = "lesson"


def is_lesson(path: Path) -> bool:
    with suppress(UserError):
        kind = store.kind_of(path)
        return kind == _KIND if kind else path.suffix.lower() == SUFFIX
    return path.suffix.lower() == SUFFIX


def save(recording: Recording, path: PathLike, monitor: Monitor) -> None:
    recording.lesson.require_finished()
    store.write(path, _KIND, saving.recording_record(recording, recovery_pieces.record_of))


def load(path: PathLike, monitor: Monitor) -> Recording:
    monitor.progress(0, "Opening the lesson")
    with store.opened(path, _KIND) as record:
        recording = saving.restore_recording(record)
        recording.lesson.require_finished()
        return recording
