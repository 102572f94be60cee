"""A table file read whole, with its cells as they were written: stimuli, n-best lists, counts, word pairs."""

from dataclasses import dataclass
from pathlib import Path

from lmexplorer.core.errors import UserError
from lmexplorer.core.files import PathLike
from lmexplorer.text.layout import plain_line_ends
from lmexplorer.text.options import Reading
from lmexplorer.text.readers import formats, unpack
from lmexplorer.text.readers.columns import Body, find_body, find_column
from lmexplorer.text.readers.decoding import decode_file
from lmexplorer.text.readers.formats import csv, json, spreadsheet
from lmexplorer.text.readers.input_file import InputFile

_TABLE_FORMATS = ("csv", "json", "spreadsheet")
_MOST_JSON_KEYS = 1000


@dataclass(frozen=True)
class TableFile:
    name: str
    columns: list[str]
    """The header's names, or "1", "2" and so on where there is none."""
    rows: list[list[str]]
    """Each as long as `columns`. Empty rows, and a title above the header, are left out."""
    lines: list[int]
    """The line of the file, or the row of the sheet, where each row begins."""
    notices: tuple[str, ...] = ()

    def column(self, wanted: str) -> int:
        """The index of a column given by name, in any case, or by number from 1."""
        return find_column(self.columns, wanted, self.name)


def is_table(path: PathLike) -> bool:
    """Whether a file's ending is that of a table."""
    return _format_of(path) is not None


def read_table(
    path: PathLike, encoding: str | None = None, *, named: str | None = None, has_header: bool = True
) -> TableFile:
    """Read CSV, TSV, a spreadsheet's largest sheet, or JSON Lines. Any other ending is taken for CSV.

    `named` is a column that is expected, which helps to find the header below a title.
    Without `has_header`, the first row is taken for a header only if it looks like one.
    """
    return table_from(unpack.read_bytes(path), str(path), encoding, named=named, has_header=has_header)


def table_from(
    data: bytes, name: str, encoding: str | None = None, *, named: str | None = None, has_header: bool = True
) -> TableFile:
    """As `read_table`, for what is in an archive or was pasted. The name's ending gives the format."""
    file, format = InputFile(name, Path(name).name, Reading(), data), _format_of(name)
    if format == "spreadsheet":
        sheets = spreadsheet.sheets(file)
        sheet = max(sheets, key=lambda each: each.cells)
        if len(sheets) > 1:
            file.notices.append(f"{file.short_name}: only the largest sheet, “{sheet.title}”, was read.")
        return _whole(file, find_body(sheet.rows, name, named, has_header))
    decoded = decode_file(file.data, name, encoding)
    file.text = plain_line_ends(decoded.text)
    file.notices += decoded.notices(file.short_name, is_guess=not encoding)
    if format == "json":
        return _from_json(file)
    return _whole(file, csv.body(file, named, has_header, keep_spaces=True))


def _format_of(path: PathLike) -> str | None:
    names = (each.name for each in formats.by_ending(unpack.ending_of(str(path))))
    return next((name for name in names if name in _TABLE_FORMATS), None)


def _whole(file: InputFile, body: Body) -> TableFile:
    numbered = list(body.rows)
    width = len(body.columns)
    for _, cells in numbered:
        while len(cells) > width and not cells[-1].strip():
            cells.pop()
        width = max(width, len(cells))
    columns = body.columns + [str(i + 1) for i in range(len(body.columns), width)]
    if body.title_rows:
        file.notices.append(f"{file.short_name}: the title above the table was left out.")
    rows = [cells + [""] * (width - len(cells)) for _, cells in numbered]
    return TableFile(file.name, columns, rows, [line for line, _ in numbered], tuple(file.notices))


def _from_json(file: InputFile) -> TableFile:
    records, lines = [], []
    for line, value in json.values(file):
        for record in json.as_records(value):
            records.append(record if isinstance(record, dict) else {"text": record})
            lines.append(line)
    columns = list(dict.fromkeys(key for record in records for key in record))
    if not columns:
        raise UserError(f"{file.name} has no rows.")
    if len(columns) > _MOST_JSON_KEYS:
        raise UserError(f"{file.name} is not a table: its rows have {len(columns):,} different keys.")
    rows = [[json.as_cell(record.get(key)) for key in columns] for record in records]
    return TableFile(file.name, columns, rows, lines, tuple(file.notices))
