"""The user's table or text, kept in a few arrays so that it is quick to save and to pass to a worker."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from lmexplorer.core.arrays import Ints
from lmexplorer.core.store import Record
from lmexplorer.figures.spec import Column, Phrases
from lmexplorer.text.readers.columns import find_column
from lmexplorer.text.readers.tables import TableFile
from lmexplorer.text.written import WrittenText


@dataclass(frozen=True, eq=False)
class PackedStrings(Sequence[str]):
    data: np.ndarray
    """UTF-8. Each string lies between one of `starts` and one of `stops`."""
    starts: Ints
    stops: Ints

    @classmethod
    def of(cls, strings: Iterable[str]) -> Self:
        encoded = [string.encode(errors="replace") for string in strings]
        lengths = np.fromiter(map(len, encoded), np.int64)
        stops = np.cumsum(lengths)
        return cls(np.frombuffer(b"".join(encoded), np.uint8), stops - lengths, stops)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, index: Any) -> Any:
        """A string; or for a slice or an array of indices, those strings."""
        if isinstance(index, (slice, np.ndarray)):
            return replace(self, starts=self.starts[index], stops=self.stops[index])
        return self.data[self.starts.item(index) : self.stops.item(index)].tobytes().decode(errors="replace")

    def __iter__(self) -> Iterator[str]:
        data, bounds = self.data.data, zip(self.starts.tolist(), self.stops.tolist(), strict=True)
        return (str(data[start:stop], "utf-8", "replace") for start, stop in bounds)

    @classmethod
    def restore(cls, state: Record) -> Self:
        strings = cls(**state)
        kinds = [each.dtype.name for each in (strings.data, strings.starts, strings.stops)]
        if kinds != ["uint8", "int64", "int64"] or strings.starts.shape != strings.stops.shape:
            raise ValueError("the cells are not text")
        return strings


def plain_name(column: str) -> str:
    """A column's name without its capitals, spaces and underscores."""
    return "".join(filter(str.isalnum, column.lower()))


def text_column(name: str, strings: Sequence[str], rows: Ints) -> Column:
    """A column that repeats strings without copying them, and is exported as it was written."""
    return Column(name, Phrases(rows[:, None], strings), verbatim=True)


@dataclass(frozen=True, eq=False)
class StoredTable:
    name: str
    """The file's name, without its folder."""
    columns: list[str]
    cells: list[PackedStrings]
    """For each column."""
    lines: Ints
    """Where each row stood in the file."""
    document_starts: Ints | None = None
    """For running text, whose rows are its sentences: how many come before each document."""
    notices: Sequence[str] = ()
    """What was guessed or left out when its file was read."""

    def __len__(self) -> int:
        return len(self.lines)

    def column(self, wanted: str) -> int:
        """The index of a column given by name, in any case, or by number from 1."""
        return find_column(self.columns, wanted, self.name)

    def columns_named(self, names: Sequence[str]) -> list[int]:
        """Those whose `plain_name` is one of these, in that order."""
        plain = [plain_name(column) for column in self.columns]
        return [plain.index(name) for name in names if name in plain]

    def labels(self, column: int) -> list[str]:
        """A column's cells as the names of groups."""
        return [unicodedata.normalize("NFC", cell.strip()) or "(none)" for cell in self.cells[column]]

    def place(self, row: int, column: int) -> str:
        """A cell, for a message."""
        return f"{self.name}, row {self.lines[row]:,}, column “{self.columns[column]}”"

    @classmethod
    def of_file(cls, table: TableFile) -> Self:
        stored = cls.of_rows(Path(table.name).name, table.columns, table.rows, table.lines)
        return replace(stored, notices=table.notices)

    @classmethod
    def of_rows(
        cls, name: str, columns: list[str], rows: Sequence[Sequence[str]], lines: Iterable[int] | None = None
    ) -> Self:
        cells = [PackedStrings.of(row[i] for row in rows) for i in range(len(columns))]
        numbers = range(1, len(rows) + 1) if lines is None else lines
        return cls(name, columns, cells, np.fromiter(numbers, np.int64))

    @classmethod
    def of_strings(cls, name: str, strings: Sequence[str]) -> Self:
        """Each is a stimulus of its own."""
        return cls.of_rows(name, ["text"], [[string] for string in strings])

    @classmethod
    def of_text(cls, name: str, written: WrittenText) -> Self:
        columns, cells = ["text"], [PackedStrings(written.data, written.starts, written.stops)]
        if len(written.names) > 1:
            documents = written.sentence_documents()
            columns, cells = ["document", *columns], [PackedStrings.of(written.names)[documents], *cells]
        return cls(name, columns, cells, np.arange(1, len(written) + 1), written.document_starts)

    def state(self) -> Record:
        return vars(self) | {"cells": [vars(strings) for strings in self.cells]}

    @classmethod
    def restore(cls, state: Record) -> Self:
        table = replace(cls(**state), cells=[PackedStrings.restore(each) for each in state["cells"]])
        if [len(strings) for strings in table.cells] != [len(table)] * len(table.columns):
            raise ValueError("the columns differ in length")
        return table
