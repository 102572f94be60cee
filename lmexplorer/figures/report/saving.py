"""Saves a report as one PDF or web page, or as Markdown or LaTeX with a folder of pictures and data."""

import base64
import itertools
import re
from collections.abc import Iterator
from pathlib import Path

from lmexplorer.core.errors import UserError
from lmexplorer.core.files import PathLike, atomic_write
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures.export import DEFAULT_PAGE, export, picture
from lmexplorer.figures.report.contents import Report
from lmexplorer.figures.report.markup import HtmlMarkup, LatexMarkup, MarkdownMarkup
from lmexplorer.figures.spec import Figure, Table

_PICTURE_SUFFIXES = {"md": ".png", "tex": ".pdf"}
_BARE_PAGE = DEFAULT_PAGE.replace(show_title=False, show_caption=False)
_WEB_DPI = 200


def save_report(
    report: Report, path: PathLike, replace_figures: bool = False, monitor: Monitor = SILENT
) -> None:
    """The suffix gives the form: .pdf, .html, .md or .tex.

    The last two put their pictures and data in a folder beside the page. Where that would replace files, a
    folder of another name is used, unless `replace_figures` is set.
    """
    kind = _kind_of(Path(path))
    if kind not in ("pdf", "html", *_PICTURE_SUFFIXES):
        raise UserError(f"Cannot save a report as {path}: its name must end in .pdf, .html, .md or .tex.")
    if not report.items:
        raise UserError("The report is empty: add a figure, a table or some text to it first.")
    with atomic_write(path) as file:
        if kind == "pdf":
            from lmexplorer.figures.report.pdf import write_pdf  # late, since it needs matplotlib

            write_pdf(report, file, monitor)
        elif kind == "html":
            file.write(_web_page(report, monitor).encode())
        else:
            folder = _usual_folder(Path(path)) if replace_figures else _free_folder(report, Path(path), kind)
            file.write(_page_with_folder(report, folder, kind, monitor).encode())


def files_in_the_way(report: Report, path: Path) -> list[Path]:
    """The files, other than `path`, that saving with `replace_figures` would replace."""
    kind = _kind_of(path)
    return _existing_files(report, _usual_folder(path), kind) if kind in _PICTURE_SUFFIXES else []


def _kind_of(path: Path) -> str:
    return path.suffix.lower().lstrip(".")


def _web_page(report: Report, monitor: Monitor) -> str:
    labels = [label for label, _ in report.labelled()]

    def embedded(figure: Figure, label: str) -> str:
        monitor.progress(labels.index(label) / len(labels), label)
        png = picture(figure, "png", _BARE_PAGE, _WEB_DPI)
        return f"data:image/png;base64,{base64.b64encode(png).decode()}"

    return HtmlMarkup().write(report, embedded)


def _page_with_folder(report: Report, folder: Path, kind: str, monitor: Monitor) -> str:
    """Write the figures' files, and return the page that links to them."""
    files = list(_files(report, folder, kind))
    try:
        if files:
            folder.mkdir(exist_ok=True)
    except OSError as error:
        raise UserError(f"Cannot make the folder {folder}: {error.strerror or error}.") from error
    for number, (figure, file) in enumerate(files):
        monitor.progress(number / len(files), file.name)
        export(figure, file, _BARE_PAGE, monitor.step(number, len(files)))
    markup = LatexMarkup() if kind == "tex" else MarkdownMarkup()
    return markup.write(report, lambda _, label: f"{folder.name}/{_stem(label)}{_PICTURE_SUFFIXES[kind]}")


def _files(report: Report, folder: Path, kind: str) -> Iterator[tuple[Figure, Path]]:
    for label, item in report.labelled():
        if isinstance(item, Figure):
            yield item, folder / f"{_stem(label)}.csv"
            if not isinstance(item, Table):
                yield item, folder / f"{_stem(label)}{_PICTURE_SUFFIXES[kind]}"


def _stem(label: str) -> str:
    return label.lower().replace(" ", "-")


def _usual_folder(path: Path) -> Path:
    # These characters would break a link in Markdown or LaTeX.
    return path.with_name(re.sub(r"[\s.%#$&~^{}()\[\]<>\\]+", "-", path.stem) + "-figures")


def _free_folder(report: Report, path: Path, kind: str) -> Path:
    folder = usual = _usual_folder(path)
    numbers = itertools.count(2)
    while folder.is_file() or _existing_files(report, folder, kind):
        folder = usual.with_name(f"{usual.name}-{next(numbers)}")
    return folder


def _existing_files(report: Report, folder: Path, kind: str) -> list[Path]:
    return [file for _, file in _files(report, folder, kind) if file.exists()]
