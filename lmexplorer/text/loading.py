"""From where a text comes from to a corpus."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from lmexplorer.core import formats
from lmexplorer.core.errors import UserError
from lmexplorer.core.files import PathLike
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.text import catalogue, sotu
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.options import Conventions, Reading, Split
from lmexplorer.text.readers.categories import typeable
from lmexplorer.text.readers.decoding import UncertainEncoding
from lmexplorer.text.readers.sources import Reader, read_text
from lmexplorer.text.readers.unpack import files_read
from lmexplorer.text.text import Document, Text

_PREVIEW_CHARACTERS = 200_000


@dataclass(frozen=True)
class Source:
    """Where a text comes from: files and folders, a pasted string, or a key of the catalogue."""

    paths: tuple[str, ...] = ()
    pasted: str | None = None
    key: str | None = None
    dev: str | None = None
    """A file or folder that takes the place of the dev share. `test` is the same."""
    test: str | None = None

    @classmethod
    def of(cls, *paths: PathLike, dev: PathLike | None = None, test: PathLike | None = None) -> Self:
        return cls(tuple(map(str, paths)), dev=str(dev) if dev else None, test=str(test) if test else None)

    @property
    def name(self) -> str:
        if self.key:
            return catalogue.entry(self.key).title
        if not self.paths:
            return "Pasted text"
        first = Path(self.paths[0]).resolve().name
        return first if len(self.paths) == 1 else f"{first} and {len(self.paths) - 1} more"

    def files(self) -> list[Path]:
        """The user's files that reading this source uses, with those inside its folders."""
        return files_read(*self.paths, self.dev, self.test)


@dataclass(frozen=True)
class Preview:
    """How the start of a source is read, and what there is to choose from."""

    encoding: str = ""
    """Those found, if the source is text files."""
    layout: str = ""
    """How its sentences lie in its lines."""
    columns: tuple[str, ...] = ()
    column: str | None = None
    """The one that was read."""
    categories: tuple[str, ...] = ()
    sentences: tuple[list[str], ...] = ()
    notices: tuple[str, ...] = ()
    format: str = ""
    """Those found, as the format option names them."""
    language: str | None = None
    """Its code. Text that is tokenised already has none."""


def load_corpus(
    source: Source,
    reading: Reading | None = None,
    split: Split | None = None,
    conventions: Conventions | None = None,
    monitor: Monitor = SILENT,
) -> Corpus:
    """Read, tokenise and split a source. A corpus of the catalogue has its own default reading and split."""
    name = source.name
    _check_parts_differ(source)
    if source.key:
        entry = catalogue.entry(source.key)
        reading, split = reading or entry.reading, split or entry.split
        download_share = 0.6 if entry.needs_download else 0.0
        files, monitor = _fetch(source, monitor.part(0, download_share)), monitor.part(download_share, 1)
    else:
        files = source
    reader = _reader(source, reading or Reading(), monitor.part(0, 0.2))
    text = reader.tokenize(_documents(files, reader), name, monitor.part(0.2, 0.9))
    dev, test = (
        _read_held_out(path, reader, text.reading, monitor.part(0.9, 0.9)) if path else None
        for path in (files.dev, files.test)
    )
    monitor.progress(0.9, "Counting the words")
    return Corpus.build(name, text, split, conventions, dev, test, monitor.part(0.9, 1))


def load_documents(source: Source, reading: Reading, monitor: Monitor = SILENT) -> list[Document]:
    """The documents of a source, without its separate dev and test files."""
    return _documents(_fetch(source, monitor), _reader(source, reading, monitor))


def preview(source: Source, reading: Reading, sentences: int = 50, monitor: Monitor = SILENT) -> Preview:
    """A quick look at the start of a source. It downloads nothing."""
    if source.key and (entry := catalogue.entry(source.key)).needs_download:
        return Preview(notices=(f"{entry.title} will be downloaded once ({formats.size(entry.size)}).",))
    reader = _reader(source, reading, monitor, sample=True)
    documents, characters_left = [], _PREVIEW_CHARACTERS
    for document in _documents(_fetch(source, monitor), reader):
        if characters_left > 0:
            documents.append(replace(document, text=document.text[:characters_left]))
            characters_left -= len(document.text)
    text = reader.tokenize(documents, source.name, monitor).with_learned_tokens(monitor)
    return Preview(
        ", ".join(reader.encodings),
        text.written.layout,
        tuple(reader.columns),
        reader.column,
        tuple(sorted(map(typeable, reader.categories))),
        tuple(text.sentences(sentences)),
        text.notices,
        ", ".join(format.name for format in reader.formats),
        text.reading.language,
    )


def _read_held_out(path: str, trained: Reader, reading: Reading, monitor: Monitor) -> Text:
    """A dev or test text, read as the training text was, but with its own encoding and all its categories."""
    reading = reading.for_other_files().replace(format=reading.format, column=reading.column)
    if not trained.columns:
        reading = reading.replace(column=None)
    try:
        return read_text(path, reading, monitor)
    except UncertainEncoding:
        # The message asks the user to name an encoding, so one that is named must settle it.
        if not trained.reading.encoding:
            raise
        return read_text(path, reading.replace(encoding=trained.reading.encoding), monitor)


def _check_parts_differ(source: Source) -> None:
    if len(source.paths) != 1 or not Path(source.paths[0]).exists():
        return
    for part, path in (("dev", source.dev), ("test", source.test)):
        if path and Path(path).exists() and Path(path).samefile(source.paths[0]):
            raise UserError(f"{path} is the training text, so it cannot be the {part} text too.")


def _reader(source: Source, reading: Reading, monitor: Monitor, sample: bool = False) -> Reader:
    """A reader of the source's training text."""
    reader = Reader(reading, monitor, sample)
    if source.key:
        reader.file_encodings = catalogue.entry(source.key).encodings
    for path in (source.dev, source.test):
        # A pipe can be read only once.
        if path and (Path(path).is_file() or Path(path).is_dir()):
            reader.selection.hold_out(path)
    return reader


def _fetch(source: Source, monitor: Monitor) -> Source:
    """A corpus of the catalogue as its files, if it has any."""
    if not source.key or not (files := catalogue.fetch(catalogue.entry(source.key), monitor)):
        return source
    return Source.of(
        files["train"], dev=source.dev or files.get("dev"), test=source.test or files.get("test")
    )


def _documents(source: Source, reader: Reader) -> list[Document]:
    if source.key:
        return reader.choose(sotu.addresses())
    if source.paths:
        return reader.read(source.paths)
    return reader.read_pasted(source.name, source.pasted or "")
