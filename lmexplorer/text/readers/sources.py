"""Files, folders and archives to documents, and on to a tokenised text."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from lmexplorer.core.errors import UserError
from lmexplorer.core.files import PathLike
from lmexplorer.core.limits import require_memory
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.text.layout import plain_line_ends
from lmexplorer.text.options import Reading
from lmexplorer.text.readers import formats, unpack
from lmexplorer.text.readers.categories import categories_of, check_chosen, is_chosen, labels_of
from lmexplorer.text.readers.decoding import UncertainEncoding, decode_file, telling_passage
from lmexplorer.text.readers.formats import FORMATS, Format
from lmexplorer.text.readers.input_file import InputFile, describe_left_out
from lmexplorer.text.readers.selection import HELD_OUT, MODEL, FileSelection
from lmexplorer.text.readers.unpack import Member
from lmexplorer.text.text import Document, Text
from lmexplorer.text.tokenize import tokenize_documents
from lmexplorer.text.tokenizers import tokenizer_for

_SAVE_AS = {".numbers": "CSV or .xlsx", ".doc": ".docx", ".pages": ".docx", ".mobi": "EPUB", ".azw3": "EPUB"}
_PLAIN = FORMATS["plain"]
_MEMORY_PER_BYTE, _MEMORY_PER_BYTE_OF_CHARACTERS = 7, 14
_MEMORY_PER_DOCUMENT = 120
_SAMPLE_BYTES = 1 << 20
_MOST_NAMED = 5
_ROWS_BETWEEN_REPORTS = 20_000


@dataclass
class Reader:
    """Reads documents, and keeps what it found out on the way."""

    reading: Reading
    monitor: Monitor = SILENT
    sample: bool = False
    """Whether to stop early, for a preview."""
    selection: FileSelection = field(default_factory=FileSelection)
    file_encodings: dict[str, str] = field(default_factory=dict)
    """The encodings of single files of an archive, where the catalogue knows them."""
    notices: list[str] = field(default_factory=list)
    formats: Counter[Format] = field(default_factory=Counter)
    """How many files were read in each."""
    encodings: dict[str, None] = field(default_factory=dict)
    """Those found, in order. So are `columns` and `categories`."""
    columns: dict[str, None] = field(default_factory=dict)
    categories: dict[str, None] = field(default_factory=dict)
    column: str | None = None
    bytes_read: int = 0
    stopped_early: bool = False
    """Whether a sample left part of the text unread."""
    _left_out: dict[Format, Counter[tuple[str, str]]] = field(default_factory=dict)
    _done: float = 0.0

    def notice(self, message: str) -> None:
        if message not in self.notices:
            self.notices.append(message)
            self.monitor.notice(message)

    def read(self, paths: Iterable[PathLike]) -> list[Document]:
        """The documents of the chosen categories."""
        paths = list(paths)
        return self.choose(document for path in paths for document in self._read_path(path, len(paths) == 1))

    def read_pasted(self, name: str, text: str) -> list[Document]:
        file = InputFile(
            name,
            name,
            self.reading,
            text=plain_line_ends(text, tokenizer_for(self.reading).pretokenised),
            sample=self.sample,
        )
        return self.choose(self._documents(file, self._text_format(file, "", alone=True)))

    def choose(self, documents: Iterable[Document]) -> list[Document]:
        found = list(documents)
        labels = dict.fromkeys(document.label for document in found)
        self.categories |= {name: None for label in labels for name in categories_of(label)}
        check_chosen(self.reading.categories, self.categories)
        self._report_formats()
        chosen = {label for label in labels if is_chosen(label, self.reading.categories)}
        return [document for document in found if document.label in chosen]

    def tokenize(self, documents: list[Document], name: str, monitor: Monitor) -> Text:
        text = tokenize_documents(documents, self.reading, monitor)
        if not len(text.tokens):
            raise UserError(f"{name} is empty: it has no words.")
        return replace(text, notices=tuple(self.notices))

    def _report_formats(self) -> None:
        for format, count in self.formats.items():
            left_out = describe_left_out(self._left_out[format])
            if format == _PLAIN and not left_out:
                continue
            files = "Read" if len(self.formats) == 1 else f"Read {count:,} of the files"
            where = " of the part previewed" if self.stopped_early else ""
            details = f" Left out{where}: {left_out}." if left_out else ""
            self.notice(f"{files} as {format.title}.{details}")

    def _read_path(self, path: PathLike, is_only_path: bool) -> Iterator[Document]:
        with ExitStack() as opened:
            members = unpack.members(path, opened)
            if unpack.is_collection(path):
                yield from self._read_collection(members, str(path))
            # A pipe can be read only once, so it is not looked into first.
            elif Path(path).is_file() and members[0].is_model():
                if is_only_path:
                    raise UserError(f"{path} is a model or a project, not text.")
                self._name_left_out(MODEL, [Path(path).name])
            elif not is_only_path and self.selection.is_held_out(members[0]):
                self._name_left_out(HELD_OUT, [Path(path).name])
            else:
                self._check_size(members[0].size, str(path))
                self.monitor.progress(0, "Reading the text")
                yield from self._read_member(members[0], alone=True)

    def _read_collection(self, members: list[Member], name: str) -> Iterator[Document]:
        texts, left_out = self.selection.sort(members)
        if not texts:
            but = f", but for its {HELD_OUT}" if HELD_OUT in left_out else ""
            raise UserError(f"{name} holds no text files{but}.")
        self._check_size(sum(member.size for member in texts), name)
        for reason, names in left_out.items():
            self._name_left_out(reason, names)
        labels = labels_of(texts, members)
        self.categories |= {category: None for label in labels for category in categories_of(label)}
        failures, any_read = [], False
        for number, (member, label) in enumerate(zip(texts, labels, strict=True)):
            self._done = number / len(texts)
            self.monitor.progress(self._done, "Reading the files")
            if self.sample and self.bytes_read > _SAMPLE_BYTES:
                self.stopped_early = True
                break
            if label and not is_chosen(label, self.reading.categories):
                continue
            try:
                documents = self._read_member(member, alone=False)
            except (unpack.TooBig, UncertainEncoding):
                raise
            except UserError as error:
                failures.append(str(error))
                continue
            any_read = True
            for document in documents:
                yield replace(document, label=label) if label and not document.label else document
        if failures and not any_read:
            raise UserError(f"No file in {name} can be read. {failures[0]}")
        for failure in failures:
            self.notice(f"Left out: {failure}")

    def _name_left_out(self, reason: str, names: list[str]) -> None:
        more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
        self.notice(f"Left out as {reason}: {', '.join(names[:_MOST_NAMED])}{more}.")

    def _check_size(self, size: int, name: str) -> None:
        unpack.check_size(self.bytes_read + size, name)
        whole_words = tokenizer_for(self.reading).whole_words
        per_byte = _MEMORY_PER_BYTE if whole_words else _MEMORY_PER_BYTE_OF_CHARACTERS
        require_memory(per_byte * size, f"Reading {name}")

    def _read_member(self, member: Member, alone: bool) -> list[Document]:
        file, format = self._open(member, alone, whole=not self.sample)
        documents = self._documents(file, format)
        self.bytes_read += max(len(file.data), file.unpacked)
        return documents

    def _open(self, member: Member, alone: bool, whole: bool) -> tuple[InputFile, Format]:
        """The file, decoded if it holds text, and its format."""
        name, ending = member.name, member.ending
        named = FORMATS.get(self.reading.format)
        if ending in _SAVE_AS and not named:
            raise UserError(f"{name} is in a format that cannot be read. Save it as {_SAVE_AS[ending]}.")
        expected = named or next(reversed(formats.by_ending(ending)), _PLAIN)
        whole = whole or not expected.divisible
        data = member.read(max(unpack.MAX_BYTES - self.bytes_read, 0) if whole else _SAMPLE_BYTES)
        is_cut = not whole and len(data) > _SAMPLE_BYTES
        if is_cut and not (data := _whole_lines(data)):
            return self._open(member, alone, whole=True)
        self._check_size(len(data), name)
        if not data:
            raise UserError(f"{name} is empty.")
        short_name = PurePosixPath(name.replace("\\", "/")).name if alone else name
        file = InputFile(
            name, short_name, self.reading, data, sample=self.sample, already_read=self.bytes_read
        )
        if expected.binary:
            return file, expected
        known_encoding = self.reading.encoding or self.file_encodings.get(name)
        decoded = decode_file(data, name, known_encoding)
        file.text = plain_line_ends(decoded.text, tokenizer_for(self.reading).pretokenised)
        format = self._text_format(file, ending, alone)
        if is_cut and not format.divisible:
            return self._open(member, alone, whole=True)
        if decoded.is_in_doubt(is_prose=format.name in ("plain", "markdown")):
            raise UncertainEncoding(name, decoded.encoding, telling_passage(data))
        self.stopped_early = self.stopped_early or is_cut
        self.encodings[decoded.encoding] = None
        file.notices += decoded.notices(short_name, is_guess=not known_encoding)
        return file, format

    def _text_format(self, file: InputFile, ending: str, alone: bool) -> Format:
        if named := FORMATS.get(self.reading.format):
            return named
        format = formats.guess(ending, file.text)
        # A lone file that is read as `spaces` is taken at its word: its user may want to model the tags.
        if alone and file.keeps_tokens and format.name == "tagged":
            format = _PLAIN
        if alone and self.reading.column and format.name in ("plain", "conll", "conllu"):
            format = FORMATS["csv"]
        return format

    def _parse(self, file: InputFile, format: Format) -> Iterator[Document]:
        try:
            yield from format.module.read(file)
        except UserError as error:
            is_named = format.name == self.reading.format or self.reading.column
            if is_named or format in formats.by_ending(unpack.ending_of(file.name)):
                raise
            raise UserError(
                f"{error} If it is not meant as {format.title}, choose the format plain."
            ) from None

    def _documents(self, file: InputFile, format: Format) -> list[Document]:
        documents: list[Document] = []
        for document in self._parse(file, format):
            documents.append(document)
            if len(documents) % _ROWS_BETWEEN_REPORTS == 0:
                self.monitor.progress(self._done, f"Reading {file.short_name}")
                require_memory(_MEMORY_PER_DOCUMENT * len(documents), f"Reading {file.name}")
        self.formats[format] += 1
        self._left_out.setdefault(format, Counter()).update(file.left_out)
        self.columns |= dict.fromkeys(file.columns)
        self.column = file.column or self.column
        for message in file.notices:
            self.notice(message)
        return documents


def _whole_lines(data: bytes) -> bytes:
    """The start of a file, up to a place between characters, or nothing if none is certain."""
    if b"\0" in data:  # UTF-16 or UTF-32, where a byte tells nothing
        return b""
    for gap in (b"\n\n", b"\n", b" "):
        if (cut := data.rfind(gap)) > len(data) / 2:
            return data[:cut]
    return b""


def read_documents(path: PathLike, reading: Reading, monitor: Monitor = SILENT) -> list[Document]:
    """The documents in a file, folder or archive. One with several categories has them joined by "|"."""
    return Reader(reading, monitor).read([path])


def read_text(path: PathLike, reading: Reading, monitor: Monitor = SILENT) -> Text:
    reader = Reader(reading, monitor.part(0, 0.2))
    return reader.tokenize(reader.read([path]), str(path), monitor.part(0.2, 1))
