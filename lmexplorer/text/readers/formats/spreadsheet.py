"""Excel and OpenDocument spreadsheets: a document for each row of each sheet."""

import io
from collections.abc import Iterable, Iterator
from itertools import chain

from lmexplorer.core.errors import UserError
from lmexplorer.text.readers.columns import Row, find_body, row_documents
from lmexplorer.text.readers.input_file import InputFile
from lmexplorer.text.text import Document


def read(file: InputFile) -> Iterator[Document]:
    found, problems = sheets(file), []
    for title, rows in found:
        name = f"{file.short_name}, {title}" if len(found) > 1 else file.short_name
        try:
            yield from row_documents(file, find_body(rows, file.name, file.reading.column), name)
        except UserError as error:  # such as a sheet of notes, without the column that was asked for
            problems.append(error)
            file.notices.append(f"{file.short_name}: the sheet “{title}” was left out.")
    if len(problems) == len(found):
        raise problems[0]


def sheets(file: InputFile) -> list[tuple[str, Iterator[Row]]]:
    """The name and rows of each sheet that is shown and holds anything. Formulas give their saved values."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    found = []
    with file.parsing("a spreadsheet"):
        if file.data.startswith(b"PK"):
            file.open_zip().close()
        book = CalamineWorkbook.from_filelike(io.BytesIO(file.data))
        for about in book.sheets_metadata:
            if about.visible != SheetVisibleEnum.Visible:
                file.leave_out(1, "hidden sheet")
            elif about.typ == SheetTypeEnum.WorkSheet:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
                rows = _rows(sheet.iter_rows() if sheet.start else ())
                if first := next(rows, None):
                    found.append((about.name, iter(chain([first], rows))))
    if not found:
        raise UserError(f"{file.name} has no rows.")
    return list(found)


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
