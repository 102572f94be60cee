"""Writes any figure to a file: a picture of it, or its data as a table."""

import codecs
import io
from dataclasses import replace
from pathlib import Path

from lmexplorer.core.errors import UserError
from lmexplorer.core.files import PathLike, atomic_write
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures.drawing.figure import draw_figure, flows, own_up
from lmexplorer.figures.drawing.sheet import SMALL, Rect, Sheet
from lmexplorer.figures.page import Page
from lmexplorer.figures.spec import Figure
from lmexplorer.figures.table_data import data_of
from lmexplorer.figures.table_text import as_csv, as_latex, as_markdown

PICTURES = ("png", "svg", "pdf")
TABLES = {"csv": as_csv, "md": as_markdown, "tex": as_latex}
DEFAULT_PAGE = Page()
_LONGEST = 2400  # points, for a picture of a table or of running text


def kind_of(path: PathLike) -> str:
    """The format that a file's name asks for."""
    kind = Path(path).suffix.lower().lstrip(".")
    if kind not in (*PICTURES, *TABLES):
        raise UserError(f"Cannot export to {path}: its name must end in .png, .svg, .pdf, .csv, .md or .tex.")
    return kind


def export(figure: Figure, path: PathLike, page: Page = DEFAULT_PAGE, monitor: Monitor = SILENT) -> None:
    """The file's suffix gives its format."""
    kind = kind_of(path)
    with atomic_write(path) as file:
        if kind in PICTURES:
            file.write(picture(figure, kind, page))
            return
        if kind == "csv":
            file.write(codecs.BOM_UTF8)  # or Excel reads the file in a local encoding
        table = data_of(titled(figure, page))
        for number, line in enumerate(TABLES[kind](table)):
            file.write(line.encode())
            if number % 5000 == 0:
                monitor.progress(min(number / (len(table.rows) + 1), 1), "Writing")


def picture(figure: Figure, kind: str, page: Page = DEFAULT_PAGE, monitor: Monitor = SILENT) -> bytes:
    from lmexplorer.figures.pictures import new_sheet, write_picture

    sheet, (width, height), file = new_sheet(page), page.points, io.BytesIO()
    figure, margin = titled(figure, page), 0.6 * sheet.em
    rect = Rect(0, 0, width, _LONGEST if flows(figure) else height).inset(margin, margin, margin, margin)
    bottom = draw_caption(sheet, figure, rect, own_up(sheet, draw_figure(sheet, figure, rect), rect))
    write_picture(file, (sheet, width, bottom + margin), kind, page.dpi)
    return file.getvalue()


def text(
    figure: Figure, kind: str, page: Page, most_rows: int | None = None, monitor: Monitor = SILENT
) -> str:
    """What `export` would write to a table's file, or to that of its first rows."""
    table = data_of(titled(figure, page))
    if most_rows is not None:
        table = table.head(most_rows)
    return "".join(TABLES[kind](table))


def titled(figure: Figure, page: Page) -> Figure:
    """The figure with the title and caption that the page asks for."""
    title, subtitle = (page.title or figure.title, figure.subtitle) if page.show_title else ("", "")
    return replace(
        figure, title=title, subtitle=subtitle, caption=figure.caption if page.show_caption else ""
    )


def draw_caption(sheet: Sheet, figure: Figure, rect: Rect, top: float) -> float:
    """Write the caption under `top`, and return where it ends."""
    if not figure.caption:
        return top
    below = rect._replace(top=top + 0.6 * sheet.em)
    return below.top + sheet.paragraph(below, figure.caption, sheet.palette.muted, SMALL)
