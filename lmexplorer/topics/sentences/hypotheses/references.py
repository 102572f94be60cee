"""What was really said, from a file of its own."""

import re
from dataclasses import replace
from pathlib import Path

from lmexplorer.core.errors import UserError
from lmexplorer.core.files import PathLike
from lmexplorer.text.readers import unpack
from lmexplorer.text.readers.tables import is_table, read_table
from lmexplorer.topics.sentences.hypotheses.n_best_reading import NBestList, column_named
from lmexplorer.topics.sentences.stored_table import StoredTable

_NAME_FIRST = re.compile(r"\s*(?P<name>\S+)(?P<text>.*)")
_NAME_LAST = re.compile(r"(?P<text>.*)\((?P<name>[^()]+)\)\s*")


def references_table(path: PathLike, encoding: str | None = None) -> StoredTable:
    """A table with a header, or one column with a row for each line."""
    if is_table(path):
        table = StoredTable.of_file(read_table(path, encoding, named="reference"))
        if _text_column(table) is not None:
            return table
        file = read_table(path, encoding, has_header=False)
        lines = list(zip(file.lines, map(" ".join, file.rows), strict=True))
    else:
        lines = list(enumerate(unpack.read_string(path, encoding).rstrip().splitlines(), 1))
    rows = [[line] for _, line in lines]
    return StoredTable.of_rows(Path(path).name, ["reference"], rows, [number for number, _ in lines])


def with_references(n_best: NBestList, table: StoredTable) -> NBestList:
    """Lines may be Kaldi's "name words", sclite's "words (name)", or one for each utterance in order."""
    column, name_column = _text_column(table), column_named(table, "utterance")
    assert column is not None
    texts = list(table.cells[column])
    if name_column is None:
        named = _named_lines(texts, n_best, table.name)
    else:
        named = list(zip(map(str.strip, table.cells[name_column]), texts, strict=True))
    found: dict[str, str] = {}
    for row, (name, text) in enumerate(named):
        if name and found.setdefault(name, " ".join(text.split())) != " ".join(text.split()):
            raise UserError(f"{table.place(row, column)}: utterance “{name}” already has another reference.")
    if found.keys().isdisjoint(n_best.utterances):
        raise UserError(f"{table.name} names none of the utterances, such as “{n_best.utterances[0]}”.")
    return replace(n_best, references=[found.get(name) for name in n_best.utterances])


def _text_column(table: StoredTable) -> int | None:
    column = column_named(table, "reference")
    return column_named(table, "hypothesis") if column is None else column


def _named_lines(lines: list[str], n_best: NBestList, file: str) -> list[tuple[str, str]]:
    wanted = set(n_best.utterances)
    for pattern in (_NAME_LAST, _NAME_FIRST):
        matches = map(pattern.fullmatch, lines)
        named = [(match["name"], match["text"]) if match else ("", "") for match in matches]
        if 2 * len(wanted & dict(named).keys()) > min(len(wanted), len(lines)):
            return named
    if len(lines) != len(wanted):
        raise UserError(
            f"{file} has {len(lines):,} lines for {len(wanted):,} utterances. Give a line for each in order, "
            "or begin each line with its utterance's name."
        )
    return list(zip(n_best.utterances, lines, strict=True))
