"""CSV, TSV and JSON Lines, as spreadsheets and people write them, to rows of strings."""

import csv
import io
import json
import re
from collections import Counter
from dataclasses import dataclass
from itertools import zip_longest

from lmexplorer.core.errors import UserError
from lmexplorer.core.files import PathLike
from lmexplorer.text.readers import unpack

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
SUFFIXES = (".csv", ".tsv", ".tab", *JSON_SUFFIXES)

_SAMPLE_ROWS = 200
_TEXT_NAMES = ("text", "sentence", "message", "content", "body", "review", "tweet", "comment", "document")
_LABEL_NAMES = ("label", "category", "class", "topic", "genre", "sentiment")
_OTHER_NAMES = ("id", "word", "source", "target", "native", "latin", "roman", "count", "author", "title")
_NUMBER = re.compile(r"[-+]?\d[\d.,:/ -]*")
_QUOTED_CELL = re.compile(r'(?<![^\t\r\n])(?:"(?:[^"\t]|"")*+"|"(?:[^"\r\n]|"")*+")(?= *(?:[\t\r\n]|$))')
_LOOSE_QUOTE = re.compile(r'(?<![^\t\r\n])"')


@dataclass(frozen=True)
class Table:
    name: str
    columns: list[str]
    """The header's names, or "1", "2" and so on if there is none."""
    rows: list[list[str]]
    """Each as long as `columns`. Empty rows, and a title above the header, are left out."""
    notices: tuple[str, ...] = ()

    def column(self, wanted: str) -> int:
        """The index of a column given by name, or by number from 1."""
        for names in (self.columns, [name.lower() for name in self.columns], _numbers(len(self.columns))):
            for spelling in (wanted.strip(), wanted.strip().lower()):
                if spelling in names:
                    return names.index(spelling)
        raise UserError(f"{self.name} has no column {wanted!r}. It has: {', '.join(self.columns)}.")

    def text_column(self) -> int:
        """The column that is called "text", or else the one with most words."""
        if (named := self._named(_TEXT_NAMES[:1])) is not None:
            return named
        return max(range(len(self.columns)), key=lambda i: _wordiness(self.rows, i))

    def label_column(self) -> int | None:
        return self._named(_LABEL_NAMES)

    def _named(self, names: tuple[str, ...]) -> int | None:
        return next((i for i, name in enumerate(self.columns) if name.lower() in names), None)


def read_table(path: PathLike, encoding: str | None = None) -> Table:
    return parse_table(unpack.read_string(path, encoding), str(path))


def parse_table(string: str, name: str, named: str | None = None) -> Table:
    """A table from its text. `named` is a column that the user asked for, which helps to find the header."""
    if re.search(r"\.(nd)?jsonl?(\.\w+)?$", name.lower()):
        return _json_table(string, name)
    numbered = _delimited(string, name)
    rows = [_trimmed(row) for _, row in numbered]
    first, named_header = _find_start(rows[:_SAMPLE_ROWS], named)
    has_header = named_header or (bool(rows) and _differs(rows[first], rows[first + 1 : _SAMPLE_ROWS]))
    notices = [f"{name}: the title above the table was left out."] if first else []
    if has_header and not named_header:
        notices.append(f"{name}: the first row was taken for a header ({', '.join(rows[first])[:80]}).")
    header, start = rows[first] if has_header else [], first + has_header
    if not (body := rows[start:]):
        raise UserError(f"{name} has no rows.")
    width = max(len(header), *map(len, body))
    # With no header, uneven rows are suspect only if the text has commas of its own.
    shortest = min((len(row) for _, row in numbered[first:] if len(row) > 1), default=1)
    allowed = (
        len(numbered[first][1])
        if has_header
        else shortest
        if ", " in string and "\t" not in string
        else width
    )
    if width > allowed:
        line = next(line for (line, _), row in zip(numbered[start:], body, strict=True) if len(row) > allowed)
        raise UserError(
            f"{name}, line {line:,}: there are more cells than in the other rows. "
            "Put quotation marks around text that holds the separator."
        )
    columns = [given or number for given, number in zip_longest(header, _numbers(width))]
    cells = [row + [""] * (width - len(row)) for row in body if row != header]
    return Table(name, columns, cells, tuple(notices))


def _trimmed(row: list[str]) -> list[str]:
    return row if row[-1] else row[: max(i for i, cell in enumerate(row) if cell) + 1]


def _find_start(rows: list[list[str]], named: str | None) -> tuple[int, bool]:
    """Which row is the first of the table, below any title, and whether it has a column's usual name."""
    if not rows:
        return 0, False
    known = {*_TEXT_NAMES, *_LABEL_NAMES, *_OTHER_NAMES, (named or "text").lower()}
    filled = [sum(map(bool, row)) for row in rows]
    usual = Counter(reversed(filled)).most_common(1)[0][0]
    # A title has fewer cells filled than the rows below it.
    first = next(i for i, cells in enumerate(filled) if cells >= min(usual, 2))
    for i, row in enumerate(rows[first : first + 4], first):
        could_start = i == first or usual == 1 or filled[i] > max(filled[:i])
        if could_start and _could_be_header(row) and known & {cell.lower() for cell in row}:
            return i, True
    return first, False


def _numbers(count: int) -> list[str]:
    return [str(i + 1) for i in range(count)]


def _wordiness(rows: list[list[str]], column: int) -> int:
    """Letters, and a bonus for each space, so that prose beats addresses and identifiers."""
    cells = " ".join(row[column] for row in rows[:_SAMPLE_ROWS] if column < len(row))
    return sum(map(str.isalpha, cells)) + 10 * len(cells.split())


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


def _delimited(string: str, name: str) -> list[tuple[int, list[str]]]:
    """The rows that hold anything, each with its line number."""
    csv.field_size_limit(unpack.MAX_BYTES)
    if declared := re.match(r'"?sep=(.)"?\s*?[\r\n]', string):
        string, separator = string[declared.end() - 1 :], declared[1]
    else:
        separator = _separator(
            string[: 1 << 16], "\t,;|" if re.search(r"\.t(sv|ab)\b", name.lower()) else ",;\t|"
        )
    rows = []
    # Tab-separated files are often written with no quoting, so that a cell can open with a quotation mark.
    quoted = separator != "\t" or not _LOOSE_QUOTE.search(_QUOTED_CELL.sub("", string))
    reader = csv.reader(
        io.StringIO(string.replace("\0", ""), newline=None),
        delimiter=separator,
        skipinitialspace=True,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
    )
    line, spanned = 1, 0
    for cells in reader:
        if any(row := [cell.strip() for cell in cells]):
            rows.append((line, row))
        spanned, line = reader.line_num - line, reader.line_num + 1
    if rows and spanned and string.count('"') % 2:
        raise UserError(f"{name}, line {rows[-1][0]:,}: a quotation mark is never closed.")
    return rows


def _separator(sample: str, candidates: str) -> str:
    """The separator that gives most rows the same number of cells, or one that never occurs.

    csv.Sniffer goes by how often characters occur in each line, which the commas of prose defeat.
    """

    def evenness(separator: str) -> float:
        reader = csv.reader(io.StringIO(sample, newline=None), delimiter=separator, skipinitialspace=True)
        rows = [row for row in reader if "".join(row).strip()]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if not widths or (len(rows[0]) == 1 and rows[0][0].strip().lower() in _TEXT_NAMES):
            return 0
        width, even = widths.most_common(1)[0]
        first = next(row for row in rows if len(row) > 1)
        headed = any(cell.strip().lower() in _TEXT_NAMES + _LABEL_NAMES for cell in first)
        # A comma in prose has a space after it, and one between cells seldom has.
        spaced = separator != "\t" and sample.count(separator + " ") == sample.count(separator)
        return even / len(rows) + headed - 0.3 * spaced + 0.001 * min(width, 9)

    scores = {separator: evenness(separator) for separator in candidates}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] >= 0.5 else "\x1f"


def _json_table(string: str, name: str) -> Table:
    decoder, blank = json.JSONDecoder(strict=False), re.compile(r"[\s\ufeff]*")
    records: list[object] = []
    place = 0
    try:
        while (gap := blank.match(string, place)) and gap.end() < len(string):
            value, place = decoder.raw_decode(string, gap.end())
            records += value if isinstance(value, list) else [value]
    except json.JSONDecodeError as error:
        raise UserError(f"{name}, line {error.lineno:,}: this is not JSON ({error.msg}).") from None
    except (RecursionError, ValueError):
        raise UserError(f"{name} holds JSON that is too deeply nested or too long to read.") from None
    objects = [record if isinstance(record, dict) else {"text": record} for record in records]
    columns = list(dict.fromkeys(key for record in objects for key in record))
    if not columns:
        raise UserError(f"{name} has no rows.")
    return Table(name, columns, [[_cell(record.get(key)) for key in columns] for record in objects])


def _cell(value: object) -> str:
    if isinstance(value, list):
        return " ".join(filter(None, map(_cell, value)))
    return "" if value is None or isinstance(value, dict) else str(value).strip()
