"""Excel and OpenDocument spreadsheets: a document for each row."""

import io
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from lmexplorer.core.errors import UserError
from lmexplorer.text.readers import unpack
from lmexplorer.text.readers.columns import Body, Row, find_body, find_column, row_documents, text_column
from lmexplorer.text.readers.input_file import InputFile
from lmexplorer.text.text import Document


@dataclass(frozen=True)
class Sheet:
    title: str
    cells: int
    rows: Iterator[Row]


def read(file: InputFile) -> Iterator[Document]:
    """Sheets that lack the text column of the largest, such as notes and totals, are left out."""
    found = sheets(file)
    bodies = {}
    for sheet in found:
        with suppress(UserError):  # it has a header and no more
            bodies[sheet] = find_body(sheet.rows, file.name, file.reading.column)
    if not bodies:
        raise UserError(f"{file.name} has no rows.")
    largest = bodies[max(bodies, key=lambda sheet: sheet.cells)]
    wanted = file.reading.column or largest.columns[text_column(largest)]
    chosen = [sheet for sheet, body in bodies.items() if _has_column(body, wanted, largest)]
    if not chosen:
        find_column(largest.columns, wanted, file.name)
    for sheet in found:
        if sheet in chosen:
            name = f"{file.short_name}, {sheet.title}" if len(chosen) > 1 else file.short_name
            yield from row_documents(file, bodies[sheet], name)
        else:
            file.notices.append(f"{file.short_name}: the sheet “{sheet.title}” was left out.")


def _has_column(body: Body, wanted: str, largest: Body) -> bool:
    if wanted.isdecimal() and wanted not in largest.columns:
        return 0 < int(wanted) <= len(body.columns) == len(largest.columns)
    return wanted.strip().lower() in map(str.lower, body.columns)


def sheets(file: InputFile) -> list[Sheet]:
    """Those that are shown and hold anything. Formulas give their saved values."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    found = []
    with file.parsing("a spreadsheet"):
        if file.data.startswith(b"PK"):
            # Python's zipfile notices a part that is larger than it claims to be.
            with file.open_zip() as archive:
                for part in archive.namelist():
                    if not unpack.is_media(part):
                        file.read_part(archive, part)
        book = CalamineWorkbook.from_filelike(io.BytesIO(file.data))
        for about in book.sheets_metadata:
            if about.visible != SheetVisibleEnum.Visible:
                file.leave_out(1, "hidden sheet")
            elif about.typ == SheetTypeEnum.WorkSheet:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
                if sheet.start:
                    found.append(Sheet(about.name, sheet.height * sheet.width, _rows(sheet.iter_rows())))
    if not found:
        raise UserError(f"{file.name} has no rows.")
    return found


def _rows(rows: Iterable[Iterable[object]]) -> Iterator[Row]:
    for line, values in enumerate(rows, 1):
        cells = list(map(_as_shown, values))
        if "".join(cells).strip():
            yield line, cells


def _as_shown(value: object) -> str:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    # Every number is stored as a float, and shown to fifteen digits.
    return f"{value:.15g}" if isinstance(value, float) else str(value)
