"""The corpora, vocabularies and models of a recovery copy, each in a file that is written only once."""

import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from lmexplorer.core import store
from lmexplorer.core.store import Record
from lmexplorer.models.base import Model
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.vocabulary import Vocabulary

Piece = Corpus | Vocabulary | Model
_KIND = "piece"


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

    def delete_unused(self) -> None:
        with suppress(OSError):
            for path in self._folder.iterdir():
                if path.name not in self._used:
                    path.unlink()


def put_together(record: Record, copy: Path) -> None:
    """Replace each reference in a project's record by what it stands for."""

    def read(reference: Record) -> Record:
        if not reference[_KIND].isalnum():
            raise ValueError("a piece has an impossible name")
        with store.opened(folder_of(copy) / reference[_KIND], _KIND) as piece:
            return piece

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
