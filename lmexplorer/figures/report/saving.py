"""A report is a list of figures. It is saved as one PDF, or as a page with a folder of pictures and data."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from lmexplorer.core import formats
from lmexplorer.core.errors import UserError
from lmexplorer.core.files import PathLike, atomic_write
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures import latex
from lmexplorer.figures.drawing.drawing import SMALL, Drawing
from lmexplorer.figures.drawing.figure import draw_figure, item_count, sets_own_height
from lmexplorer.figures.drawing.geometry import Rect
from lmexplorer.figures.export import DEFAULT_PAGE, TABLES, draw_caption, export
from lmexplorer.figures.spec import Figure, Table
from lmexplorer.figures.table_text import latex_caption, markdown_text

MOST_ROWS = 500
_PICTURE_SUFFIXES = {"md": ".png", "tex": ".pdf"}
_A4 = Rect(0, 0, 595.28, 841.89)
_BODY = _A4.inset(57, 57, 57, 64)


def save_report(
    figures: Sequence[Figure], path: PathLike, replace_figures: bool = False, monitor: Monitor = SILENT
) -> None:
    """The suffix gives the form: .pdf, .md or .tex.

    The last two put their pictures and data in a folder beside the page. Where that would replace files, a
    folder of another name is used, unless `replace_figures` is set.
    """
    kind = Path(path).suffix.lower().lstrip(".")
    if kind not in ("pdf", "md", "tex"):
        raise UserError(f"Cannot save a report as {path}: its name must end in .pdf, .md or .tex.")
    if not figures:
        raise UserError("The report is empty: add a figure or a table to it first.")
    with atomic_write(path) as file:
        if kind == "pdf":
            from lmexplorer.figures.pictures import new_drawing, write_pages

            drawings = _paginate(figures, new_drawing(DEFAULT_PAGE), monitor.part(0, 0.5))
            write_pages(
                file, [(drawing, _A4.width, _A4.height) for drawing in drawings], monitor.part(0.5, 1)
            )
        else:
            folder = _usual_folder(Path(path)) if replace_figures else _free_folder(figures, Path(path), kind)
            body = "\n".join(_sections(figures, folder, kind, monitor))
            file.write((latex.document(body) if kind == "tex" else body).encode())


def files_in_the_way(figures: Sequence[Figure], path: Path) -> list[Path]:
    """The files, other than `path`, that saving with `replace_figures` would replace."""
    kind = path.suffix.lower().lstrip(".")
    return _existing_files(figures, _usual_folder(path), kind) if kind in _PICTURE_SUFFIXES else []


def _usual_folder(path: Path) -> Path:
    # These characters would break a link in Markdown or LaTeX.
    return path.with_name(re.sub(r"[\s.%#$&~^{}()\[\]<>\\]+", "-", path.stem) + "-figures")


def _free_folder(figures: Sequence[Figure], path: Path, kind: str) -> Path:
    folder = usual = _usual_folder(path)
    numbers = itertools.count(2)
    while folder.is_file() or _existing_files(figures, folder, kind):
        folder = usual.with_name(f"{usual.name}-{next(numbers)}")
    return folder


def _existing_files(figures: Sequence[Figure], folder: Path, kind: str) -> list[Path]:
    files = []
    for figure, label in zip(figures, labels(figures), strict=True):
        files.append(folder / f"{_file_stem(label)}.csv")
        if not isinstance(figure, Table):
            files.append(folder / f"{_file_stem(label)}{_PICTURE_SUFFIXES[kind]}")
    return [file for file in files if file.exists()]


def _file_stem(label: str) -> str:
    return label.lower().replace(" ", "-")


def labels(figures: Sequence[Figure]) -> list[str]:
    """Figure 1, Table 1, Figure 2 and so on."""
    nouns = ["Table" if isinstance(figure, Table) else "Figure" for figure in figures]
    return [f"{noun} {nouns[: index + 1].count(noun)}" for index, noun in enumerate(nouns)]


def _shortened(figure: Figure) -> Figure:
    if not isinstance(figure, Table) or len(figure) <= MOST_ROWS:
        return figure
    note = f"The first {MOST_ROWS} of {formats.count(len(figure))} rows."
    return replace(figure.head(MOST_ROWS), caption=f"{note} {figure.caption}".strip())


def _numbered(figure: Figure, label: str) -> Figure:
    return replace(_shortened(figure), title=f"{label}. {figure.title}".strip())


def _paginate(figures: Sequence[Figure], blank: Drawing, monitor: Monitor) -> list[Drawing]:
    drawings, top, height = [blank.blank()], _BODY.top, DEFAULT_PAGE.points[1]
    for number, (figure, label) in enumerate(zip(figures, labels(figures), strict=True)):
        rest: Figure | None = _numbered(figure, label)
        while rest is not None:
            monitor.progress(number / len(figures), label)
            figure = rest
            foot = _BODY.bottom - draw_caption(blank.blank(), figure, _BODY, 0)
            if top > _BODY.top and top + (12 * blank.em if sets_own_height(figure) else height) > foot:
                drawings.append(blank.blank())
                top = _BODY.top
            drawn = draw_figure(
                drawings[-1],
                figure,
                _BODY._replace(top=top, bottom=foot if sets_own_height(figure) else top + height),
            )
            # A row that is too tall for a whole page would be put off for ever.
            if top == _BODY.top and drawn.rest and item_count(drawn.rest) == item_count(figure):
                raise UserError(f"{label} has a row or a caption that is too long for a page.")
            rest = drawn.rest
            top = foot if rest else draw_caption(drawings[-1], figure, _BODY, drawn.bottom) + 3 * blank.em
    for number, drawing in enumerate(drawings, 1):
        drawing.write(
            _A4.centre[0], _A4.bottom - 40, str(number), drawing.palette.muted, size=SMALL, anchor=0.5
        )
    return drawings


def _sections(figures: Sequence[Figure], folder: Path, kind: str, monitor: Monitor) -> Iterator[str]:
    """Write each figure's files, and yield its part of the page."""
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise UserError(f"Cannot make the folder {folder}: {error.strerror or error}.") from error
    bare = DEFAULT_PAGE.replace(show_title=False, show_caption=False)
    for number, (figure, label) in enumerate(zip(figures, labels(figures), strict=True)):
        stem = _file_stem(label)
        export(
            figure,
            folder / f"{stem}.csv",
            bare,
            monitor.step(number, len(figures)),
        )
        # LaTeX does its own numbering.
        shown = _shortened(figure) if kind == "tex" else _numbered(figure, label)
        if isinstance(shown, Table):
            yield "".join(TABLES[kind](shown))
            continue
        link = f"{folder.name}/{stem}{_PICTURE_SUFFIXES[kind]}"
        export(figure, folder.parent / link, bare)
        if kind == "tex":
            size = r"width=\linewidth,height=0.85\textheight,keepaspectratio"
            picture = f"\\includegraphics[{size}]{{{link}}}\n{latex_caption(figure)}"
            yield f"\\begin{{figure}}[H]\n\\centering\n{picture}\n\\end{{figure}}\n"
        else:
            notes = "".join(f"\n{markdown_text(note)}\n" for note in (shown.subtitle, shown.caption) if note)
            yield f"**{markdown_text(shown.title)}**\n\n![{label}]({link})\n{notes}"
