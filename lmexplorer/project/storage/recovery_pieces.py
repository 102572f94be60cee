"""The corpora, models and other large things of a recovery copy, each in a file that is written only once."""

import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from lmexplorer.core import store
from lmexplorer.core.store import Record
from lmexplorer.models.base import Model
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.vocabulary import Vocabulary

Piece = Corpus | Vocabulary | Model
_KIND = "piece"
_VALUE = "$value"
_LARGE_BYTES = 50_000


def record_of(piece: Piece) -> Record:
    return piece.record() if isinstance(piece, Model) else piece.state()


def folder_of(copy: Path) -> Path:
    return copy.with_suffix(".pieces")


class PieceWriter:
    def __init__(self, copy: Path, names: Mapping[Piece, str]) -> None:
        """A name must stand for the same content for as long as the copy exists."""
        self._folder, self._names = folder_of(copy), names
        self._used: set[str] = set()
        with suppress(OSError):  # writing a piece then says what is wrong
            self._folder.mkdir()

    def refer_to(self, piece: Piece) -> Record:
        """Write it unless it is there, and return what stands for it in the project's record."""
        name = self._names[piece]
        self._used.add(name)
        if not (self._folder / name).exists():
            store.write(self._folder / name, _KIND, record_of(piece))
        return {_KIND: name}

    def without_large_values(self, record: Record) -> Record:
        """A project's record, with references for a long table on a page, a lab's training and their like."""
        return _with_values(record, self._refer_if_large)

    def _refer_if_large(self, value: object) -> object:
        record = {_VALUE: value}
        if store.size(record) < _LARGE_BYTES:
            return value
        # These are changed in place, so only their content tells whether they have been written.
        name = store.digest(record)
        self._used.add(name)
        if not (self._folder / name).exists():
            store.write(self._folder / name, _KIND, record)
        return {_VALUE: name}

    def delete_unused(self) -> None:
        with suppress(OSError):
            for path in self._folder.iterdir():
                if path.name not in self._used:
                    path.unlink()


def _with_values(record: Record, change: Callable[[Any], object]) -> Record:
    """A project's record with a change to each value that may be large, and that is no `Piece`."""
    views = {
        page: {key: change(each) for key, each in state.items()} for page, state in record["views"].items()
    }
    experiments = [change(each) for each in record["experiments"]]
    return record | {"views": views, "experiments": experiments, "report": change(record["report"])}


def put_together(record: Record, copy: Path) -> None:
    """Replace each reference in a project's record by what it stands for."""

    def read(reference: Record) -> Record:
        if not reference[_KIND].isalnum():
            raise ValueError("a piece has an impossible name")
        with store.opened(folder_of(copy) / reference[_KIND], _KIND) as piece:
            return piece

    def value_of(value: object) -> object:
        if isinstance(value, dict) and value.keys() == {_VALUE}:
            return read({_KIND: value[_VALUE]})[_VALUE]
        return value

    record.update(_with_values(record, value_of))
    replace_references(record, read)
    if recording := record.get("recording"):
        recording["pieces"] = [read(each) for each in recording["pieces"]]


def replace_references(record: Record, read: Callable[[Record], Record]) -> None:
    for key in ("corpora", "vocabularies"):
        record[key] = [read(each) for each in record[key]]
    for entry in record["entries"]:
        entry["model"] = entry["model"] and read(entry["model"])


def move_copy(copy: Path, target: Path) -> None:
    shutil.rmtree(folder_of(target), ignore_errors=True)
    if folder_of(copy).exists():
        folder_of(copy).replace(folder_of(target))
    copy.replace(target)
