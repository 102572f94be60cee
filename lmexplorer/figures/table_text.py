"""Tables as CSV, Markdown, LaTeX, HTML and plain text. Corpus text stays text in all of them."""

import csv
import html
import math
import re
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

import numpy as np

from lmexplorer.figures.latex import escape as latex_text
from lmexplorer.figures.printable import printable
from lmexplorer.figures.spec import Column, Figure, Phrases, Table

_FORMULA = re.compile(r"\s*[=+\-@].", re.DOTALL)
# What can do harm: a formula, or a sign before a call of a function or of another program.
_ACTIVE_FORMULA = re.compile(r"\s*(=.|[+\-@].*?\w\(|[+\-@][^|]*\|.*!)", re.DOTALL)
_CSV_CELLS_AT_ONCE = 20_000
_LONG_TEXT = 40  # characters, beyond which LaTeX wraps a column
_LONG_TABLE = 35  # rows, beyond which LaTeX breaks a table over pages


def as_csv(table: Table, delimiter: str = ",") -> Iterator[str]:
    """Numbers keep their full precision, and a decimal point whatever the locale."""
    table, lines = table.with_numbers_apart(), list[str]()
    writer = csv.writer(SimpleNamespace(write=lines.append), delimiter=delimiter)
    writer.writerow([_csv_cell(column.name, column) for column in table.columns])
    yield lines.pop()
    step = _CSV_CELLS_AT_ONCE // max(len(table.columns), 1) + 1
    for first in range(0, len(table), step):
        rows = np.asarray(table.row_numbers[first : first + step])
        writer.writerows(zip(*(_csv_cells(column, rows) for column in table.columns), strict=True))
        yield from lines
        lines.clear()


def _csv_cells(column: Column, rows: np.ndarray) -> list[str]:
    """Values often repeat, so each distinct one is written out once."""
    values = column.values
    if isinstance(values, Phrases) and values.ids.shape[1] == 1:
        distinct, kinds = np.unique(values.ids[rows, 0], return_inverse=True)
        cells = [_csv_cell(values.words[word], column) if word >= 0 else "" for word in distinct.tolist()]
    elif isinstance(values, np.ndarray) and values.dtype in (np.float64, np.int64):
        distinct, kinds = np.unique(values[rows] + 0, return_inverse=True)  # adding 0 turns −0.0 into 0.0
        cells = ["" if math.isnan(value) else str(value) for value in distinct.tolist()]
    else:
        return [_csv_cell(values[row], column) for row in rows.tolist()]
    return list(np.array(cells, object)[kinds].tolist())


def _csv_cell(value: Any, column: Column) -> str:
    if isinstance(value, str):
        # A spreadsheet would run it, even in quotes. The apostrophe is its sign for text.
        return "'" + value if (_ACTIVE_FORMULA if column.verbatim else _FORMULA).match(value) else value
    return "" if value is None or math.isnan(value) else str(value)


def markdown_text(text: str) -> str:
    text = re.sub(r"[\\`*_\[\]|~$#]", r"\\\g<0>", printable(text))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def as_markdown(table: Table) -> Iterator[str]:
    def line(cells: Iterator[str]) -> str:
        return f"| {' | '.join(cells)} |\n"

    if table.title:
        yield f"**{markdown_text(table.title)}**\n\n"
    yield line(markdown_text(column.name) for column in table.columns)
    yield line({"left": ":--", "centre": ":-:", "right": "--:"}[column.side] for column in table.columns)
    for row in table.row_numbers:
        yield line(markdown_text(column.text(row)) for column in table.columns)
    for note in filter(None, (table.subtitle, table.caption)):
        yield f"\n{markdown_text(note)}\n"


def as_html(table: Table, most_rows: int) -> str:
    def line(tag: str, cells: list[str]) -> str:
        return "".join(
            f'<{tag} style="{_html_style(column, tag)}">{_html_text(cell)}</{tag}>'
            for column, cell in zip(table.columns, cells, strict=True)
        )

    heading, *body = _first_rows(table, most_rows)
    caption = f"<caption><b>{_html_text(table.title)}</b></caption>" if table.title else ""
    rows = "".join(f"<tr>{line('td', cells)}</tr>" for cells in body)
    notes = filter(None, (_shortening_note(table, most_rows), table.subtitle, table.caption))
    return (
        f"<table>{caption}<thead><tr>{line('th', heading)}</tr></thead><tbody>{rows}</tbody></table>"
        + "".join(f"<p><small>{_html_text(note)}</small></p>" for note in notes)
    )


def _html_style(column: Column, tag: str) -> str:
    """A browser that is short of room would break a number such as "1.4–1.6" in two."""
    style = f"text-align: {column.side.replace('centre', 'center')}"
    return f"{style}; white-space: nowrap" if tag == "td" and column.side == "right" else style


def _html_text(text: str) -> str:
    # A notebook takes what stands between two dollar signs for a formula, unless an element parts them.
    return html.escape(printable(text)).replace("$", "<span>$</span>")


def as_plain_text(table: Table, most_rows: int) -> str:
    rows = [[printable(cell) for cell in cells] for cells in _first_rows(table, most_rows)]
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    lines = [
        "  ".join(
            cell.rjust(width) if column.side == "right" else cell.ljust(width)
            for cell, width, column in zip(cells, widths, table.columns, strict=True)
        ).rstrip()
        for cells in rows
    ]
    return "\n".join(filter(None, [table.title, *lines, _shortening_note(table, most_rows)]))


def _first_rows(table: Table, count: int) -> list[list[str]]:
    """The headings, then the cells of the first rows."""
    body = [[column.text(row) for column in table.columns] for row in table.row_numbers[:count]]
    return [[column.name for column in table.columns], *body]


def _shortening_note(table: Table, most_rows: int) -> str:
    return f"The first {most_rows} of {len(table):,} rows." if len(table) > most_rows else ""


def latex_caption(figure: Figure) -> str:
    words = ". ".join(part.rstrip(".") for part in (figure.title, figure.subtitle, figure.caption) if part)
    return words and rf"\caption{{{latex_text(words)}.}}"


def as_latex(table: Table, placement: str = "htbp") -> Iterator[str]:
    def line(cells: Iterator[str]) -> str:
        return " & ".join(map(latex_text, cells)) + " \\\\\n"

    wrapped = [_is_long(column, table) for column in table.columns]
    sides = "".join(
        rf"p{{{0.6 / sum(wrapped):.2f}\linewidth}}" if wraps else column.side[0]
        for column, wraps in zip(table.columns, wrapped, strict=True)
    )
    caption = latex_caption(table)
    head = "\\toprule\n" + line(column.name for column in table.columns) + "\\midrule\n"
    if long := len(table) > _LONG_TABLE:
        yield f"% Needs the packages booktabs and longtable.\n\\begin{{longtable}}{{{sides}}}\n"
        yield caption and caption + " \\\\\n"
        yield f"{head}\\endfirsthead\n{head}\\endhead\n"
    else:
        yield f"% Needs the packages booktabs and graphicx.\n\\begin{{table}}[{placement}]\n\\centering\n"
        yield f"{caption}\n\\smallskip\n"
        yield "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%\n"
        yield f"\\begin{{tabular}}{{{sides}}}\n{head}"
    for row in table.row_numbers:
        yield line(column.text(row) for column in table.columns)
    yield "\\bottomrule\n" + ("\\end{longtable}\n" if long else "\\end{tabular}}\n\\end{table}\n")


def _is_long(column: Column, table: Table) -> bool:
    return column.format == "text" and any(
        len(column.text(row)) > _LONG_TEXT for row in table.row_numbers[:200]
    )
