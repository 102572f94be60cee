"""What is scored: typed lines, the sentences of a text, or the stimuli of a table, each with its words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Literal, Self

import numpy as np

from lmexplorer.core.arrays import Ints
from lmexplorer.core.errors import UserError
from lmexplorer.core.files import PathLike
from lmexplorer.core.monitor import SILENT, Monitor, NoticeList
from lmexplorer.core.settings import Settings, setting
from lmexplorer.text.layout import is_blank
from lmexplorer.text.options import Reading
from lmexplorer.text.readers.columns import wordiness
from lmexplorer.text.readers.formats import FORMATS
from lmexplorer.text.readers.sources import Reader
from lmexplorer.text.readers.tables import is_table, read_table, table_from
from lmexplorer.text.sentences.rules import without_symbols
from lmexplorer.text.text import Document
from lmexplorer.text.tokenize import tokenize_with
from lmexplorer.text.tokenizers.base import Tokenizer
from lmexplorer.topics.sentences.stored_table import PackedStrings, StoredTable
from lmexplorer.topics.sentences.word_rows import gather_words

_SENTENCE_NAMES = ("sentence", "text", "stimulus")
_WORD_NAMES = ("word", "token", "words", "ialabel")
_SAMPLE_ROWS = 200


@dataclass(frozen=True)
class StimulusOptions(Settings):
    """How to find the stimuli in a table."""

    column: str | None = setting(
        None, "The column to score, by name or number. Auto goes by its name and its words.", more=True
    )
    rows: Literal["auto", "sentences", "words"] = setting(
        "auto", "Whether a row holds a whole stimulus, or one word or region of one.", more=True
    )
    group: str | None = setting(
        None,
        "With a word on each row: the columns that tell one sentence from another, with commas between.",
        more=True,
    )


@dataclass(frozen=True, eq=False)
class Stimuli:
    table: StoredTable
    column: int
    """The table's column that is scored."""
    texts: PackedStrings
    words: PackedStrings
    """Those of all the texts, as written. A text with none has one empty word, so that it keeps its row."""
    word_starts: Ints
    """How many words come before each text, and last how many there are."""
    word_of_row: Ints | None = None
    """For a table with a word on each row: which of `words` it is."""

    @classmethod
    def of(cls, table: StoredTable, options: StimulusOptions, monitor: Monitor = SILENT) -> Self:
        if table.document_starts is not None:
            return cls._of_texts(table, len(table.columns) - 1)
        column = table.column(options.column) if options.column else _column_to_score(table, options)
        empty = [row for row, cell in enumerate(table.cells[column]) if is_blank(cell)]
        if len(empty) == len(table):
            raise UserError(f"{table.name} has nothing to score in its column “{table.columns[column]}”.")
        if empty:
            others = f" So are {len(empty) - 1:,} more cells." if len(empty) > 1 else ""
            monitor.notice(f"{table.place(empty[0], column)} is empty, and gets no bits.{others}")
        if options.rows == "words" or (options.rows == "auto" and _has_word_rows(table, column, options)):
            sentences, word_of_row = gather_words(table, column, options.group or "", monitor)
            texts = PackedStrings.of(" ".join(words) for words in sentences)
            return cls(table, column, texts, *_packed(sentences), word_of_row)
        if not options.column and len(table.columns) > 1:
            monitor.notice(f"The column “{table.columns[column]}” is scored.")
        return cls._of_texts(table, column)

    @classmethod
    def of_strings(cls, strings: Sequence[str]) -> Self:
        return cls._of_texts(StoredTable.of_strings("", strings), 0)

    @classmethod
    def _of_texts(cls, table: StoredTable, column: int) -> Self:
        texts = table.cells[column]
        words = [without_symbols(text, pretokenised=True).split() or [""] for text in texts]
        return cls(table, column, texts, *_packed(words))

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def is_table(self) -> bool:
        """Whether the user gave it columns."""
        return bool(self.table.name) and self.table.document_starts is None

    @property
    def document_starts(self) -> Ints:
        """The texts that a model reads from a fresh state: all of them, unless this is running text."""
        starts = self.table.document_starts
        return np.arange(len(self)) if starts is None else np.unique(starts[starts < len(self)])

    def words_of(self, number: int) -> range:
        return range(self.word_starts[number], self.word_starts[number + 1])

    def text_of_word(self) -> Ints:
        return np.arange(len(self)).repeat(np.diff(self.word_starts))

    def positions(self) -> Ints:
        """Of each word in its text, from 1."""
        return np.arange(1, len(self.words) + 1) - self.word_starts[self.text_of_word()]

    def row_of_word(self) -> Ints:
        """The first row of the table that has each word."""
        if self.word_of_row is None:
            return self.text_of_word()
        return np.unique(self.word_of_row, return_index=True)[1]


def stimuli_and_notices(
    table: StoredTable, options: StimulusOptions, monitor: Monitor = SILENT
) -> tuple[Stimuli, list[str]]:
    heard = NoticeList(monitor)
    return Stimuli.of(table, options, heard), heard.notices


def read_stimuli(
    path: PathLike, tokenizer: Tokenizer, reading: Reading, monitor: Monitor = SILENT
) -> StoredTable:
    """A table whole, or any other file as running text, whose sentences are found as `tokenizer` needs.

    Of `reading`, only the format, the encoding and the column count.
    """
    is_guess = reading.format == "auto"
    if Path(path).is_dir() or not (
        reading.format == "csv" or (is_guess and (reading.column or is_table(path)))
    ):
        of_file = {name: getattr(reading, name) for name in ("format", "encoding", "column")}
        reader = Reader(tokenizer.reading.for_other_files().replace(**of_file))
        documents = reader.read([path])
        if Path(path).is_dir() or not set(reader.formats) <= {FORMATS["csv"], FORMATS["spreadsheet"]}:
            for notice in reader.notices:
                monitor.notice(notice)
            return running_text(Path(path).resolve().name, documents, tokenizer, monitor)
    is_named = bool(reading.column) and not str(reading.column).isdecimal()
    table = read_table(path, reading.encoding, named=reading.column or "stimulus", has_header=is_named)
    for notice in table.notices:
        monitor.notice(notice)
    return StoredTable.of_file(table)


def pasted_stimuli(text: str, monitor: Monitor = SILENT) -> StoredTable:
    """Cells from a spreadsheet, or else a stimulus on each line."""
    name = "Pasted text"
    if looks_like_cells(text):
        table = table_from(text.encode(errors="replace"), "pasted.tsv", "utf-8", has_header=False)
        return replace(StoredTable.of_file(table), name=name)
    return StoredTable.of_strings(name, typed_lines(text))


def looks_like_cells(text: str) -> bool:
    lines = text[:10_000].strip().split("\n")
    return len(lines) > 1 and all("\t" in line.strip() for line in lines[:2])


def typed_lines(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if has_words(line)]


def has_words(line: str) -> bool:
    return not is_blank(without_symbols(line, pretokenised=False))


def running_text(
    name: str, documents: Sequence[Document], tokenizer: Tokenizer, monitor: Monitor = SILENT
) -> StoredTable:
    written = tokenize_with(documents, tokenizer, monitor).written
    if not len(written):
        raise UserError(f"{name or 'The text'} is empty: it has no words.")
    return StoredTable.of_text(name, written)


def _packed(sentences: list[list[str]]) -> tuple[PackedStrings, Ints]:
    return PackedStrings.of(chain.from_iterable(sentences)), np.cumsum([0, *map(len, sentences)])


def _column_to_score(table: StoredTable, options: StimulusOptions) -> int:
    samples = [list(cells[:_SAMPLE_ROWS]) for cells in table.cells]
    prose = [i for i, sample in enumerate(samples) if _holds_prose(sample)]
    named = [i for i in table.columns_named(_SENTENCE_NAMES) if i in prose]
    wordiest = int(np.argmax([wordiness(" ".join(sample)) for sample in samples]))
    if options.rows != "sentences" and (words := table.columns_named(_WORD_NAMES)):
        # Reading times often repeat the whole sentence beside each word. Stimuli may name one target word.
        sentences = samples[named[0] if named else wordiest]
        repeats = len(set(sentences)) <= len(sentences) / 2
        is_within = all(word.strip() in text for word, text in zip(samples[words[0]], sentences, strict=True))
        if options.rows == "words" or not prose or (repeats and is_within):
            return words[0]
    # A column "sentence" may only number them.
    unnumbered = [i for i in table.columns_named(_SENTENCE_NAMES) if not any(map(str.isdecimal, samples[i]))]
    return [*named, *(unnumbered if not prose else ()), wordiest][0]


def _holds_prose(cells: list[str]) -> bool:
    return sum(len(cell.split()) > 2 for cell in cells) >= len(cells) / 2


def _has_word_rows(table: StoredTable, column: int, options: StimulusOptions) -> bool:
    if options.group:
        return True
    return column in table.columns_named(_WORD_NAMES) and not _holds_prose(
        list(table.cells[column][:_SAMPLE_ROWS])
    )
