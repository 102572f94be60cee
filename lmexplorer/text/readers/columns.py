"""Making sense of a table: where its header is, and which columns hold the text and the category."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from typing import Literal

from lmexplorer.core.errors import UserError
from lmexplorer.text.readers.input_file import InputFile
from lmexplorer.text.text import Document

Row = tuple[int, list[str]]
"""A line number, and cells of which at least one holds something."""

TEXT_NAMES = ("text", "sentence", "message", "content", "body", "review", "tweet", "comment", "document")
LABEL_NAMES = ("label", "category", "class", "topic", "genre", "sentiment")
_OTHER_NAMES = ("id", "word", "source", "target", "native", "latin", "roman", "count", "author", "title")
_NUMBER = re.compile(r"[-+]?\d[\d.,:/ -]*")
_SAMPLE_ROWS = 200


@dataclass(frozen=True)
class Body:
    """A table below its title and header. The rows are not kept, so they can be gone through only once."""

    columns: list[str]
    """The header's names, or "1", "2" and so on where there is none."""
    rows: Iterator[Row]
    """Each at least as long as `columns`."""
    sample: list[list[str]]
    title_rows: int
    header_is_guess: bool


def find_body(
    rows: Iterator[Row],
    name: str,
    named: str | None = None,
    has_header: bool = False,
    suspect: Literal["none", "past header", "all"] = "none",
) -> Body:
    """Find a table's title and header from its first rows.

    `named` is a column that the user asked for. Without `has_header`, there may be none.
    `suspect` says which long rows are refused, as text that was split at a separator of its own.
    """
    head = list(islice(rows, _SAMPLE_ROWS))
    if not head:
        raise UserError(f"{name} has no rows.")
    sample = [_trimmed(cells) for _, cells in head]
    first, is_named = _find_start(sample, named)
    has_header = has_header or is_named or _differs(sample[first], sample[first + 1 :])
    header = sample[first] if has_header else []
    start = first + 1 if has_header else first
    if start == len(head):
        raise UserError(f"{name} has no rows.")
    widest = None
    if has_header and suspect != "none":
        widest = len(head[first][1])
    elif suspect == "all":
        widest = min((len(cells) for _, cells in head[first:] if len(cells) > 1), default=1)
    width = max(map(len, sample[first:]))
    columns = [given or number for given, number in zip_longest(header, _numbers(width))]
    body = _even_rows(chain(head[start:], rows), head[first][1] if has_header else [], width, widest, name)
    return Body(columns, body, sample[start:], first, has_header and not is_named)


def _even_rows(
    rows: Iterator[Row], header: list[str], width: int, widest: int | None, name: str
) -> Iterator[Row]:
    for line, cells in rows:
        if widest is not None and len(cells) > widest and len(_trimmed(cells)) > widest:
            raise UserError(
                f"{name}, line {line:,}: there are more cells than in the other rows. "
                "Put quotation marks around text that holds the separator."
            )
        if cells != header:  # tables that were joined repeat it
            yield line, cells + [""] * (width - len(cells))


def row_documents(file: InputFile, body: Body, name: str) -> Iterator[Document]:
    """A document for each row that has text. `name` is the table's."""
    asked, asked_label = file.reading.column, file.reading.label_column
    texts = find_column(body.columns, asked, file.name) if asked else text_column(body)
    labels = find_column(body.columns, asked_label, file.name) if asked_label else _named(body, LABEL_NAMES)
    file.columns += body.columns
    file.column = body.columns[texts]
    if body.header_is_guess:
        file.notices.append(f"{name}: the first row was taken for a header ({', '.join(body.columns)[:80]}).")
    if not asked and len(body.columns) > 1:
        file.notices.append(f"The text was read from the column “{file.column}”.")
    file.leave_out(body.title_rows, "row", of="title")
    file.leave_out(len(body.columns) - len({texts, labels} - {None}), "other column")
    distinct_labels: dict[str, str] = {}  # so that equal labels are stored once
    for number, (_, cells) in enumerate(body.rows, 1):
        label = "" if labels is None else cells[labels].strip()
        if text := cells[texts].strip():
            yield Document(f"{name}, row {number}", text, distinct_labels.setdefault(label, label))
        else:
            file.leave_out(1, "empty cell")


def find_column(columns: list[str], wanted: str, name: str) -> int:
    """The index of a column given by name, or by number from 1. `name` is the table's, for the message."""
    for names in (columns, [column.lower() for column in columns], _numbers(len(columns))):
        for spelling in (wanted.strip(), wanted.strip().lower()):
            if spelling in names:
                return names.index(spelling)
    raise UserError(f"{name} has no column {wanted!r}. It has: {', '.join(columns[:50])}.")


def wordiness(text: str) -> int:
    """Letters, and a bonus for each word, so that prose beats addresses and identifiers."""
    return sum(map(str.isalpha, text)) + 10 * len(text.split())


def text_column(body: Body) -> int:
    """The column that is called "text", or else the one with most words."""
    if (named := _named(body, ("text",))) is not None:
        return named
    scores = [wordiness(" ".join(cells)) for cells in zip_longest(*body.sample, fillvalue="")]
    return scores.index(max(scores))


def _named(body: Body, names: tuple[str, ...]) -> int | None:
    return next((i for i, name in enumerate(body.columns) if name.lower() in names), None)


def _trimmed(cells: list[str]) -> list[str]:
    """Without spaces around cells, or empty cells at the end."""
    stripped = [cell.strip() for cell in cells]
    while stripped and not stripped[-1]:
        stripped.pop()
    return stripped


def _find_start(rows: list[list[str]], named: str | None) -> tuple[int, bool]:
    """Which row is the first of the table, below any title, and whether it has a column's usual name."""
    known = {*TEXT_NAMES, *LABEL_NAMES, *_OTHER_NAMES, (named or "text").lower()}
    filled = [sum(map(bool, row)) for row in rows]
    usual = Counter(reversed(filled)).most_common(1)[0][0]
    # A title has fewer cells filled than the rows below it. So has a header with an empty corner.
    first = next(i for i, row in enumerate(rows) if filled[i] >= min(usual, 2) or len(row) == usual == 2)
    for i, row in enumerate(rows[first : first + 4], first):
        could_start = i == first or usual == 1 or filled[i] > max(filled[:i])
        if could_start and _could_be_header(row) and known & {cell.lower() for cell in row}:
            return i, True
    return first, False


def _numbers(count: int) -> list[str]:
    return [str(i + 1) for i in range(count)]


def _could_be_header(row: list[str]) -> bool:
    return not any(_NUMBER.fullmatch(cell) or len(cell) > 60 or cell.endswith((".", "!")) for cell in row)


def _differs(row: list[str], below: list[list[str]]) -> bool:
    """Whether a row of names that we do not know is unlike the rows below it, as a header would be."""
    if not below or not _could_be_header(row):
        return False
    columns = [[other[i] for other in below if i < len(other) and other[i]] for i in range(len(row))]
    if any(name in cells for name, cells in zip(row, columns, strict=True)):
        return False
    for name, cells in zip(row, columns, strict=True):
        numeric = all(map(_NUMBER.fullmatch, cells))
        prose = len(" ".join(cells).split()) >= 4 * len(cells) * len(name.split())
        other_script = name.isascii() and not any(map(str.isascii, cells))
        if name and cells and (numeric or prose or other_script):
            return True
    return False
