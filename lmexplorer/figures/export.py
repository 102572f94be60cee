"""Writes any figure to a file: a picture of it, or its data as a table."""

import codecs
import io
from dataclasses import replace
from pathlib import Path
from typing import Literal, cast

from lmexplorer.core.errors import UserError
from lmexplorer.core.files import PathLike, atomic_write, require_path
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures.drawing.drawing import SMALL, Drawing
from lmexplorer.figures.drawing.figure import draw_figure, item_count, note_left_out, sets_own_height
from lmexplorer.figures.drawing.geometry import Rect
from lmexplorer.figures.page import Page
from lmexplorer.figures.spec import Figure
from lmexplorer.figures.table_data import data_of
from lmexplorer.figures.table_text import as_csv, as_latex, as_markdown

FileFormat = Literal["png", "svg", "pdf", "csv", "md", "tex"]
PICTURES = ("png", "svg", "pdf")
TABLES = {"csv": as_csv, "md": as_markdown, "tex": as_latex}
DEFAULT_PAGE = Page()
_PREVIEW_ROWS = 100
_LONGEST = 2400  # points, for a picture of a table or of running text
_MOST_PAGES = 100


def kind_of(path: PathLike) -> FileFormat:
    """The format that a file's name asks for."""
    kind = Path(require_path("path", path)).suffix.lower().lstrip(".")
    if kind not in (*PICTURES, *TABLES):
        raise UserError(f"Cannot export to {path}: its name must end in .png, .svg, .pdf, .csv, .md or .tex.")
    return cast(FileFormat, kind)


def export(figure: Figure, path: PathLike, page: Page = DEFAULT_PAGE, monitor: Monitor = SILENT) -> None:
    """The file's suffix gives its format."""
    kind = kind_of(path)
    with atomic_write(path) as file:
        if kind in PICTURES:
            file.write(picture(figure, kind, page, monitor=monitor))
            return
        if kind == "csv":
            file.write(codecs.BOM_UTF8)  # or Excel reads the file in a local encoding
        table = data_of(titled(figure, page))
        for number, line in enumerate(TABLES[kind](table)):
            file.write(line.encode())
            if number % 5000 == 0:
                monitor.progress(min(number / (len(table) + 1), 1), "Writing")


def picture(
    figure: Figure,
    kind: FileFormat,
    page: Page = DEFAULT_PAGE,
    dpi: float | None = None,
    monitor: Monitor = SILENT,
) -> bytes:
    """A table or a text that is too long for one picture goes on over further pages of a PDF."""
    from lmexplorer.figures.pictures import new_drawing, write_pages, write_picture

    (width, height), file = page.points, io.BytesIO()
    pages: list[tuple[Drawing, float, float]] = []
    rest, margin = titled(figure, page), 0.6 * page.type_size
    if sets_own_height(figure):
        height = _LONGEST
    rect = Rect(0, 0, width, height).inset(margin, margin, margin, margin)
    most_pages = _MOST_PAGES if kind == "pdf" else 1
    while True:
        drawing = new_drawing(page)
        drawn = draw_figure(drawing, rest, rect)
        if drawn.rest is None or len(pages) + 1 == most_pages or item_count(drawn.rest) == item_count(rest):
            break
        pages.append((drawing, width, drawn.bottom + margin))
        monitor.progress(0.2 * len(pages) / most_pages, "Laying out")
        rest = drawn.rest
    bottom = draw_caption(drawing, rest, rect, note_left_out(drawing, drawn, rect))
    pages.append((drawing, width, bottom + margin))
    if len(pages) > 1:
        write_pages(file, pages, monitor.part(0.2, 1))
    else:
        write_picture(file, pages[0], kind, dpi or page.dpi)
    return file.getvalue()


def preview(figure: Figure, kind: FileFormat, page: Page, monitor: Monitor = SILENT) -> bytes | str:
    """A PNG that is fine enough for a screen, or the first lines of a table's file."""
    if kind in PICTURES:
        side = page.points[0] if sets_own_height(figure) else max(page.points)
        return picture(figure, "png", page, 72 * (800 if sets_own_height(figure) else 1400) / side)
    return "".join(TABLES[kind](data_of(titled(figure, page)).head(_PREVIEW_ROWS)))


def for_clipboard(figure: Figure, kind: FileFormat, page: Page, monitor: Monitor = SILENT) -> bytes | str:
    """A PNG, or text. Data is parted by tabs, which is what spreadsheets paste as cells."""
    if kind in PICTURES:
        return picture(figure, "png", page)
    table = data_of(titled(figure, page))
    return "".join(as_csv(table, "\t") if kind == "csv" else TABLES[kind](table))


def titled(figure: Figure, page: Page) -> Figure:
    """The figure with the title and caption that the page asks for."""
    title, subtitle = (page.title or figure.title, figure.subtitle) if page.show_title else ("", "")
    return replace(
        figure, title=title, subtitle=subtitle, caption=figure.caption if page.show_caption else ""
    )


def draw_caption(drawing: Drawing, figure: Figure, rect: Rect, top: float) -> float:
    """Write the caption under `top`, and return where it ends."""
    if not figure.caption:
        return top
    below = rect._replace(top=top + 0.6 * drawing.em)
    return below.top + drawing.paragraph(below, figure.caption, drawing.palette.muted, SMALL)
