"""Reading a count table: a matrix with a row for each history, or a list of n-grams and their counts."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

from lmexplorer.core.errors import UserError
from lmexplorer.core.files import PathLike
from lmexplorer.text.count_table import CountTable, Ngram, TableSizes, row_sums
from lmexplorer.text.readers import unpack
from lmexplorer.text.readers.columns import Row
from lmexplorer.text.readers.numbers import is_number, whole_number
from lmexplorer.text.readers.tables import is_table, read_table
from lmexplorer.text.text import END, START, SYMBOLS

MOST_COUNTS = 100_000
_LONGEST_NGRAM = 10
_LARGEST_COUNT = 10**15
_COUNT_NAMES = ("count", "counts", "frequency", "freq", "n", "c", "occurrences")
_NGRAM_NAMES = ("ngram", "n-gram", "ngrams", "n-grams", "unigram", "bigram", "trigram", "phrase")
_TOTAL_NAMES = ("c(h)", "total", "totals", "row total", "grand total", "unigram", "unigrams", "sum", "count")
_REMARK_NAMES = ("remark", "remarks", "note", "notes", "comment", "comments")
_NOTHING = ("", "-", "–", "—")
_THOUSANDS_COMMA = re.compile(r"(?<=\d),(?=\d{3}\b)")

Entry = tuple[str, Ngram, int]
"""Where a count stands, for messages; its n-gram; and the count."""


def read_count_table(path: PathLike, sizes: TableSizes, encoding: str | None = None) -> CountTable:
    return _table(Path(path).name, _file_rows(path, encoding), sizes)


def typed_count_table(text: str, sizes: TableSizes, name: str = "the table") -> CountTable:
    """Cells are separated by tabs, commas, semicolons or bars if every line has them, or else by spaces."""
    return _table(name, _typed_rows(text), sizes)


def as_typed(path: PathLike, encoding: str | None = None) -> tuple[str, CountTable]:
    """A file's table as text to edit, with tabs between its cells; and the table itself."""
    rows = _file_rows(path, encoding)
    table = _table(Path(path).name, rows, TableSizes())  # a mistake is named by its line in the file
    return "\n".join("\t".join(" ".join(cell.split()) for cell in cells) for _, cells in rows), table


def _file_rows(path: PathLike, encoding: str | None) -> list[Row]:
    if not is_table(path):
        return _typed_rows(unpack.read_string(path, encoding))
    table = read_table(path, encoding)
    rows = [(max(table.lines[0] - 1, 1), list(table.columns)), *zip(table.lines, table.rows, strict=True)]
    if len(table.columns) == 1:
        return [(line, cells[0].split()) for line, cells in rows]
    # A column with no name is called by its number.
    unnamed = [i for i, name in enumerate(table.columns) if name == str(i + 1)]
    empty = {i for i in unnamed if not any(cells[i].strip() for cells in table.rows)}
    begins_with_count = is_number(table.rows[0][0]) and not is_number(table.rows[0][1])
    if unnamed[:1] == [0] and not begins_with_count:
        rows[0][1][0] = ""
    return [(line, [cell.strip() for i, cell in enumerate(cells) if i not in empty]) for line, cells in rows]


def _typed_rows(text: str) -> list[Row]:
    numbered = [(n, line) for n, line in enumerate(text.splitlines(), 1) if line.strip(" \t|:-")]
    body = [_THOUSANDS_COMMA.sub("", line) for _, line in numbered]
    separator = next((mark for mark in "\t;|," if all(mark in line for line in body)), None)
    if separator is None:
        return [(n, line.split()) for n, line in numbered]
    rows = []
    for n, line in numbered:
        if separator in ",;":
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        else:
            cells = line.strip(" ").strip("|").split(separator)
        rows.append((n, [cell.strip() for cell in cells]))
    return rows


def _table(name: str, rows: list[Row], sizes: TableSizes) -> CountTable:
    if sum(len(cells) - 1 for _, cells in rows) > _LONGEST_NGRAM * MOST_COUNTS:
        raise _too_large(name)
    rows = _history_first(rows)
    counts: dict[Ngram, int] = {}
    places: dict[Ngram, str] = {}
    for place, ngram, count in _matrix(name, rows) if _is_matrix(rows) else _list(name, rows):
        ngram = tuple(word.lower() if word.lower() in SYMBOLS else word for word in ngram)
        if SYMBOLS[START] in ngram[1:] or SYMBOLS[END] in ngram[:-1]:
            if count:
                raise UserError(f"{place}: <s> can only begin an n-gram, and </s> can only end one.")
            continue
        if len(ngram) > _LONGEST_NGRAM:
            raise UserError(f"{place}: an n-gram has at most {_LONGEST_NGRAM} words.")
        if ngram in counts:
            raise UserError(f"{place}: “{' '.join(ngram)}” has a count already.")
        counts[ngram], places[ngram] = count, place
        if len(counts) > MOST_COUNTS:
            raise _too_large(name)
    order = max(map(len, counts), default=0)
    if not any(
        count for ngram, count in counts.items() if len(ngram) == order and ngram != (SYMBOLS[START],)
    ):
        raise UserError(f"There are no counts in {name}. Give a matrix, or lines such as “i want 827”.")
    for history, listed in row_sums(counts).items():
        if counts.get(history, listed) < listed:
            raise UserError(
                f"{places[history]}: “{' '.join(history)}” has a total of {counts[history]:,}, "
                f"but the counts after it add up to {listed:,}."
            )
    table = CountTable(name, counts, sizes)
    if any(rest for history, rest in table.rests.items() if history):
        for ngram in counts:
            if len(ngram) == order and ngram[:-1] not in counts:
                raise UserError(
                    f"{places[ngram]}: “{' '.join(ngram[:-1])}” has no total, though other histories have. "
                    "Give a total to every history, or to none."
                )
    return table


def _history_first(rows: list[Row]) -> list[Row]:
    """A matrix whose "history" column is not its first, with that column moved there."""
    header = [cell.lower() for cell in rows[0][1]] if rows else []
    if "history" not in header[1:] or any(len(cells) != len(header) for _, cells in rows):
        return rows
    at = header.index("history", 1)
    moved = [(line, [cells[at], *cells[:at], *cells[at + 1 :]]) for line, cells in rows]
    return moved if _is_matrix(moved) and not any(is_number(cells[0]) for _, cells in moved) else rows


def _too_large(name: str) -> UserError:
    return UserError(f"There are more than {MOST_COUNTS:,} counts in {name}. Train on the text instead.")


def _is_matrix(rows: list[Row]) -> bool:
    """A matrix has words along its first row, and then mostly numbers after each row's first cell."""
    if len(rows) < 2:
        return False
    header = [cell.lower() for cell in rows[0][1]]
    cells = [cell for _, row in rows[1:200] for cell in row[1:] if cell not in _NOTHING]
    if sum(map(is_number, cells)) <= len(cells) / 2 or (header[0] in _NGRAM_NAMES and _count_column(header)):
        return False
    if not header[0]:
        return True
    return not is_number(header[-1]) and (len(header) > 2 or len(header) < len(rows[1][1]))


def _matrix(name: str, rows: list[Row]) -> Iterator[Entry]:
    (header_line, header), *body = rows
    if len(header) < len(body[0][1]):  # spaces cannot show an empty corner
        header = ["", *header]
    columns = [cell.lower() for cell in header]
    histories = {cells[0].lower() for _, cells in body[:-1]}
    named = (each for each in _TOTAL_NAMES if each in columns[1:] and each not in histories)
    total = next((columns.index(each, 1) for each in named), None)
    words = [(i, word) for i, word in enumerate(header) if i not in (0, total) and word]
    words = [(i, word) for i, word in words if not _holds_remarks(word, i, body)]
    for i, word in words:
        if len(word.split()) > 1:
            raise UserError(f"{name}, line {header_line:,}, column {i + 1}: “{word}” is more than one word.")

    def entry(line: int, cells: list[str], i: int, ngram: Ngram) -> Entry:
        place = f"{name}, line {line:,}, column “{header[i]}”"
        return place, ngram, 0 if cells[i] in _NOTHING else _count(cells[i], place)

    column_sums = dict.fromkeys((i for i, _ in words), 0)
    for line, cells in body:
        if len(cells) < len(header) or any(
            cell for i, cell in enumerate(cells) if i and not any(header[i : i + 1])
        ):
            raise UserError(
                f"{name}, line {line:,}: the row has {len(cells) - 1} counts for "
                f"{sum(map(bool, header[1:]))} columns."
            )
        if not (history := tuple(cells[0].split())):
            raise UserError(f"{name}, line {line:,}: the first cell should name the row's history.")
        row = [entry(line, cells, i, (*history, word)) for i, word in words]
        if cells[0].lower() in _TOTAL_NAMES and cells[0] not in (word for _, word in words):
            # A spreadsheet's sums of the columns say nothing new. Any other totals are the words' counts.
            if total is None and [count for *_, count in row] != list(column_sums.values()):
                yield from ((place, ngram[-1:], count) for place, ngram, count in row)
            continue
        yield from row
        for (i, _), (*_, count) in zip(words, row, strict=True):
            column_sums[i] += count
        if total is not None and cells[total] not in _NOTHING:
            yield entry(line, cells, total, history)


def _holds_remarks(name: str, column: int, body: list[Row]) -> bool:
    is_counted = any(is_number(cells[column]) for _, cells in body if column < len(cells))
    return name.lower() in _REMARK_NAMES and not is_counted


def _list(name: str, rows: list[Row]) -> Iterator[Entry]:
    """The count is the last cell of each row, or the first, unless a header says where it is."""
    header = [cell.lower() for cell in rows[0][1]] if rows else []
    has_header = not any(map(is_number, header)) and (_count_column(header) is not None or len(rows) > 1)
    body = rows[1:] if has_header else rows
    counted = _count_column(header) if has_header else None
    is_ragged = any(len(cells) != len(header) for _, cells in body)
    if has_header and counted is None and not set(header) & {*_NGRAM_NAMES, "word", "history", "w1"}:
        raise UserError(f"{name}, line {rows[0][0]:,}: there is no count. Call a header's column “count”.")
    trimmed = [(line, [cell for cell in cells if cell]) for line, cells in body]
    ends = [0, 0]
    if counted is None or is_ragged:
        ends = [sum(is_number(cells[end]) for _, cells in trimmed if cells) for end in (0, -1)]
    so_far = 0
    for (line, cells), (_, filled) in zip(body, trimmed, strict=True):
        place = f"{name}, line {line:,}"
        if counted is not None and not is_ragged:
            named = [i for i, column in enumerate(header) if column in _NGRAM_NAMES]
            others = [i for i in range(counted) if header[i] not in ("", "rank", "id")]
            words = [cells[i] for i in named[:1] or others or range(counted + 1, len(cells))]
            count, place = cells[counted], f"{place}, column “{rows[0][1][counted]}”"
        elif not filled:
            continue
        elif ends[0] > ends[1]:
            count, *words = filled
        else:
            *words, count = filled
        number = _count(count, place)
        if not (ngram := tuple(" ".join(words).split())):
            raise UserError(f"{place}: the count has no n-gram.")
        is_sum_row = line == body[-1][0] and " ".join(ngram).lower() in _TOTAL_NAMES and number == so_far
        if not is_sum_row:
            yield place, ngram, number
        so_far += number


def _count_column(header: list[str]) -> int | None:
    return next((header.index(each) for each in _COUNT_NAMES if each in header), None)


def _count(cell: str, place: str) -> int:
    count = whole_number(cell)
    if count is None or count > _LARGEST_COUNT:
        raise UserError(f"{place}: “{cell[:40]}” is not a count. A count is a whole number, 0 or more.")
    return count
