"""Files, folders and archives to documents, and on to a tokenised text."""

import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

import xxhash

from lmexplorer.core.errors import UserError
from lmexplorer.core.files import PathLike
from lmexplorer.core.limits import require_memory
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.text import layout
from lmexplorer.text.options import Reading
from lmexplorer.text.readers import markup, tables, unpack
from lmexplorer.text.readers.gutenberg import without_gutenberg
from lmexplorer.text.readers.unpack import Member
from lmexplorer.text.text import Document, Text
from lmexplorer.text.tokenize import tokenize_documents

_ABOUT = re.compile(r"(^|/)((?i:readme|licen[cs]e|copying)(\.\w+)?|CONTENTS|cats\.txt|stopwords)$")
_SAVE_AS = {
    **dict.fromkeys((".xlsx", ".xls", ".ods", ".numbers"), "CSV"),
    **dict.fromkeys((".doc", ".odt", ".rtf", ".pages", ".epub"), "plain text or .docx"),
}
_MEMORY_PER_BYTE = {"words": 6, "spaces": 6, "characters": 13}
_SAMPLE_BYTES = 1 << 20
_SAMPLE_PAGES = 10


@dataclass
class Reader:
    """Reads documents, and keeps what it found out on the way."""

    reading: Reading
    monitor: Monitor = SILENT
    sample: bool = False
    """Whether to stop early, for a preview."""
    notices: list[str] = field(default_factory=list)
    encodings: dict[str, None] = field(default_factory=dict)
    """Those found, in order. So are `columns` and `categories`."""
    columns: dict[str, None] = field(default_factory=dict)
    categories: dict[str, None] = field(default_factory=dict)
    column: str | None = None
    bytes_read: int = 0
    file_encodings: dict[str, str] = field(default_factory=dict)
    """The encodings of single files of an archive, where the catalogue knows them."""
    held_out: dict[int, set[int]] = field(default_factory=dict)
    """The hashes of the dev and test files, by their size."""

    def hold_out(self, path: PathLike) -> None:
        """Leave these files out of what is read. They are known by their bytes: links and copies go too."""
        with ExitStack() as opened:
            for member in unpack.members(path, opened):
                if member.size and not member.is_media:
                    self.held_out.setdefault(member.size, set()).add(_hash(member))

    def _is_held_out(self, member: Member) -> bool:
        return member.size in self.held_out and _hash(member) in self.held_out[member.size]

    def _texts(self, members: list[Member]) -> list[Member]:
        """The members that may be text to learn from. A notice names the others."""
        left_out: dict[str, list[str]] = {}
        texts = []
        for member in members:
            if member.is_media or _ABOUT.search(member.name):
                left_out.setdefault("not part of the text", []).append(member.name)
            elif member.is_model():
                left_out.setdefault("a model or project", []).append(member.name)
            elif self._is_held_out(member):
                left_out.setdefault("dev or test text", []).append(member.name)
            else:
                texts.append(member)
        for reason, names in left_out.items():
            more = f" and {len(names) - 5:,} more" if len(names) > 5 else ""
            self.notice(f"Left out as {reason}: {', '.join(names[:5])}{more}.")
        return texts

    def notice(self, message: str) -> None:
        if message not in self.notices:
            self.notices.append(message)
            self.monitor.notice(message)

    def read(self, paths: Iterable[PathLike]) -> list[Document]:
        """The documents of the chosen categories."""
        paths = list(paths)
        return self.choose(document for path in paths for document in self._path(path, len(paths) == 1))

    def choose(self, documents: Iterable[Document]) -> list[Document]:
        found = list(documents)
        self.categories |= {name: None for document in found for name in _categories(document.label)}
        known = set(map(_key, self.categories))
        if missing := [name for name in self.reading.categories if _key(name) not in known]:
            offered = (
                f"The categories are: {', '.join(sorted(map(typeable, self.categories))[:30])}"
                if known
                else "It has none"
            )
            raise UserError(f"The corpus has no category {missing[0]!r}. {offered}.")
        return [document for document in found if self._wanted(document.label)]

    def tokenize(self, documents: list[Document], name: str, monitor: Monitor) -> Text:
        text = tokenize_documents(documents, self.reading, monitor)
        if not len(text.tokens):
            raise UserError(f"{name} is empty: it has no words.")
        return replace(text, notices=tuple(self.notices))

    def plain(self, name: str, string: str, conllu: bool = False, tags: bool = False) -> Document:
        """A document from text whose format shows only in its contents."""
        tokenised = self.reading.tokens == "spaces"
        string = layout.plain_line_ends(string)
        if conllu or markup.is_conllu(string):
            return Document(name, markup.from_conllu(string, name, tokenised), lined=True)
        if markup.is_columns(string):
            self.notice("The text has a word and its tags on each line. Only the words were read.")
            return Document(name, markup.from_columns(string), lined=True)
        # A lone file that is read as `spaces` is taken at its word: its user may want to model the tags.
        if (tags or not tokenised) and markup.is_tagged(string):
            self.notice("The tags were taken off the words.")
            return Document(name, markup.from_tagged(string, tokenised), lined=True)
        if len(book := without_gutenberg(string)) < len(string):
            self.notice("Project Gutenberg's header and licence were left out.")
        return Document(name, book)

    def _wanted(self, label: str) -> bool:
        chosen = self.reading.categories
        return not chosen or not set(map(_key, chosen)).isdisjoint(map(_key, _categories(label)))

    def _path(self, path: PathLike, alone: bool) -> Iterator[Document]:
        with ExitStack() as opened:
            members = unpack.members(path, opened)
            indexes = [member for member in members if member.name.endswith("cats.txt")]
            if unpack.is_collection(path):
                members = self._texts(members)
            elif Path(path).is_file() and members[0].is_model():
                if alone:
                    raise UserError(f"{path} is a model or a project, not a text.")
                self.notice(f"Left out as a model or project: {Path(path).name}.")
                return
            elif not alone and self._is_held_out(members[0]):
                self.notice(f"Left out as dev or test text: {Path(path).name}.")
                return
            size = sum(member.size for member in members)
            unpack.check_size(self.bytes_read + size, str(path))
            require_memory(_MEMORY_PER_BYTE[self.reading.tokens] * size, f"Reading {path}")
            if unpack.is_collection(path):
                yield from self._collection(members, indexes, str(path))
            else:
                self.monitor.progress(0, "Reading the text")
                yield from self._file(members[0], self._bytes(members[0]), alone=True)

    def _collection(self, members: list[Member], about: list[Member], name: str) -> Iterator[Document]:
        if not members:
            raise UserError(f"{name} holds no text files to read.")
        labels = _labels(members, about)
        self.categories |= {category: None for label in labels for category in _categories(label)}
        failures, any_read = [], False
        for number, (member, label) in enumerate(zip(members, labels, strict=True)):
            self.monitor.progress(number / len(members), "Reading the files")
            if self.sample and self.bytes_read > _SAMPLE_BYTES:
                break
            if label and not self._wanted(label):
                continue
            try:
                documents = self._file(member, self._bytes(member), alone=False)
            except UserError as error:
                unpack.check_size(self.bytes_read, name)
                failures.append(str(error))
                continue
            any_read = True
            yield from (replace(document, label=document.label or label) for document in documents)
        if failures and not any_read:
            raise UserError(f"No file in {name} can be read. {failures[0]}")
        for failure in failures:
            self.notice(f"Left out: {failure}")

    def _bytes(self, member: Member) -> bytes:
        divisible = member.suffix not in (".docx", ".pdf", *tables.SUFFIXES)
        if self.sample and divisible:
            data = member.read(_SAMPLE_BYTES)
            if len(data) > _SAMPLE_BYTES:
                data = _whole_lines(data) or member.read()
        else:
            data = member.read(max(unpack.MAX_BYTES - self.bytes_read, 0))
        self.bytes_read += len(data)
        unpack.check_size(self.bytes_read, member.name)
        require_memory(_MEMORY_PER_BYTE[self.reading.tokens] * len(data), f"Reading {member.name}")
        return data

    def _file(self, member: Member, data: bytes, alone: bool) -> list[Document]:
        name, suffix = member.name, member.suffix
        shown = PurePosixPath(name.replace("\\", "/")).name if alone else name
        if suffix in _SAVE_AS:
            raise UserError(f"{name} is in a format that cannot be read. Save it as {_SAVE_AS[suffix]}.")
        if not data:
            raise UserError(f"{name} is empty.")
        if suffix == ".docx":
            return [self.plain(shown, markup.from_word(data, name))]
        if suffix == ".pdf":
            return [self.plain(shown, markup.from_pdf(data, name, _SAMPLE_PAGES if self.sample else None))]
        encoding = self.reading.encoding or self.file_encodings.get(name) or unpack.find_encoding(data, name)
        string = unpack.decode(data, name, encoding)
        self.encodings[encoding] = None
        if not (
            self.reading.encoding
            or name in self.file_encodings
            or encoding.lower().startswith(("utf", "ascii"))
        ):
            self.notice(f"Text that is not valid UTF-8 was read as {encoding}. Check its accents.")
        if suffix in tables.SUFFIXES or (self.reading.column and alone):
            return self._rows(tables.parse_table(string, name, self.reading.column), shown)
        if suffix in (".md", ".markdown"):
            string = markup.from_markdown(string)
        return [self.plain(shown, string, conllu=suffix == ".conllu", tags=not alone)]

    def _rows(self, table: tables.Table, shown: str) -> list[Document]:
        column, label = self.reading.column, self.reading.label_column
        texts = table.column(column) if column else table.text_column()
        labels = table.column(label) if label else table.label_column()
        self.columns |= dict.fromkeys(table.columns)
        self.column = table.columns[texts]
        for message in table.notices:
            self.notice(message)
        if not column and len(table.columns) > 1:
            self.notice(f"The text was read from the column “{self.column}”.")
        return [
            Document(f"{shown}, row {number}", row[texts], "" if labels is None else row[labels])
            for number, row in enumerate(table.rows, 1)
            if row[texts]
        ]


def _hash(member: Member) -> int:
    return xxhash.xxh3_128_intdigest(member.read())


def _whole_lines(data: bytes) -> bytes:
    """The start of a file, up to a place between characters, or nothing if none is certain."""
    if b"\0" in data:  # UTF-16 or UTF-32, where a byte tells nothing
        return b""
    return data[
        : next((cut for gap in (b"\n\n", b"\n", b" ") if (cut := data.rfind(gap)) > len(data) / 2), 0)
    ]


def _categories(label: str) -> list[str]:
    return label.split("|") if label else []


def typeable(category: str) -> str:
    """A category as it is typed in a list, where spaces and commas separate."""
    return re.sub(r"[\s,]+", "_", category)


def _key(category: str) -> str:
    return typeable(category).lower()


def _labels(members: list[Member], about: list[Member]) -> list[str]:
    """Each file's category: from a cats.txt as in NLTK's corpora, or else the subfolder that it is in."""
    listed = {}
    for index in (member for member in about if member.name.endswith("cats.txt")):
        for fields in map(str.split, unpack.decode(index.read(), index.name).splitlines()):
            if fields:
                listed[index.name.removesuffix("cats.txt") + fields[0]] = "|".join(fields[1:])
    if listed:
        return [listed.get(member.name, "") for member in members]
    folders = [PurePosixPath(member.name).parent.name for member in members]
    return folders if len(set(folders)) > 1 else [""] * len(members)


def read_documents(path: PathLike, reading: Reading, monitor: Monitor = SILENT) -> list[Document]:
    """The documents in a file, folder or archive. One with several categories has them joined by "|"."""
    return Reader(reading, monitor).read([path])


def read_text(path: PathLike, reading: Reading, monitor: Monitor = SILENT) -> Text:
    reader = Reader(reading, monitor.part(0, 0.2))
    return reader.tokenize(reader.read([path]), str(path), monitor.part(0.2, 1))
