"""CSV and TSV, as spreadsheets and people write them: a document for each row."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator

from lmexplorer.core.errors import UserError
from lmexplorer.text.readers import unpack
from lmexplorer.text.readers.columns import LABEL_NAMES, TEXT_NAMES, Body, Row, find_body, row_documents
from lmexplorer.text.readers.input_file import InputFile
from lmexplorer.text.text import Document

_DECLARED = re.compile(r'"?sep=(.)"?[^\S\n]*(?=\n)')
_QUOTED_CELL = re.compile(r'(?<![^\t\n])(?:"(?:[^"\t]|"")*+"|"(?:[^"\n]|"")*+")(?= *(?:[\t\n]|$))')
_LOOSE_QUOTE = re.compile(r'(?<![^\t\n])"')
_LINE = re.compile(r".*\n|.+")
_NO_SEPARATOR = "\x1f"
_SAMPLE = 1 << 16


def read(file: InputFile) -> Iterator[Document]:
    return row_documents(file, body(file, file.reading.column), file.short_name)


def body(file: InputFile, named: str | None, has_header: bool = False, keep_spaces: bool = False) -> Body:
    text = file.text.replace("\0", "")
    if declared := _DECLARED.match(text):
        text, separator = text[declared.end() :], declared[1]
    else:
        tabs_first = unpack.ending_of(file.name) in (".tsv", ".tab")
        separator = _separator(text[:_SAMPLE], "\t,;|" if tabs_first else ",;\t|")
    first_line = text[:_SAMPLE].lstrip().partition("\n")[0]
    is_padded = 0 < first_line.count(separator) == first_line.count(separator + " ")
    rows = _rows(text, file.name, separator, skip_spaces=is_padded or not keep_spaces)
    has_own_commas = ", " in text and "\t" not in text
    return find_body(rows, file.name, named, has_header, suspect="all" if has_own_commas else "past header")


def _rows(text: str, name: str, separator: str, skip_spaces: bool) -> Iterator[Row]:
    csv.field_size_limit(unpack.MAX_BYTES)
    # Tab-separated files are often written with no quoting, so that a cell can open with a quotation mark.
    is_quoted = separator != "\t" or not _LOOSE_QUOTE.search(_QUOTED_CELL.sub("", text))
    source: list[str] = []

    def lines() -> Iterator[str]:
        for found in _LINE.finditer(text):
            source.append(found[0])
            yield found[0]

    line = 1
    for cells in csv.reader(
        lines(),
        delimiter=separator,
        skipinitialspace=skip_spaces,
        quoting=csv.QUOTE_MINIMAL if is_quoted else csv.QUOTE_NONE,
    ):
        if len(source) > 1 and not _is_one_row(source, cells, separator):
            raise UserError(
                f"{name}, line {line:,}: a quotation mark is never closed, or closes only in a later row. "
                'Write it as "" inside a quoted cell.'
            )
        if "".join(cells).strip():
            yield line, cells
        line += len(source)
        source.clear()


def _is_one_row(lines: list[str], cells: list[str], separator: str) -> bool:
    """Whether lines were rightly joined by a quoted cell, and not by a stray quotation mark."""
    gap = re.escape(separator)
    cell = rf'(?: *"(?:[^"]|"")*+" *|[^"{gap}\n][^{gap}\n]*+|)'
    next_row = f"{int(cells[0]) + 1}{separator}" if cells[0].isdecimal() and len(cells[0]) < 19 else None
    if next_row and lines[1].startswith(next_row) and not lines[1].startswith(next_row + " "):
        return False
    return bool(re.fullmatch(rf"{cell}(?:{gap}{cell})*+\n?", "".join(lines)))


def _separator(sample: str, candidates: str) -> str:
    """The separator that gives most rows the same number of cells, or one that never occurs.

    csv.Sniffer goes by how often characters occur in each line, which the commas of prose defeat.
    """

    def evenness(separator: str) -> float:
        reader = csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True)
        rows = [row for row in reader if "".join(row).strip()]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if not widths or (len(rows[0]) == 1 and rows[0][0].strip().lower() in TEXT_NAMES):
            return 0
        width, even = widths.most_common(1)[0]
        score = even / len(rows) + 0.001 * min(width, 9)
        first = next(row for row in rows if len(row) > 1)
        if any(cell.strip().lower() in TEXT_NAMES + LABEL_NAMES for cell in first):
            score += 1
        # A comma in prose has a space after it, and one between cells seldom has.
        if separator != "\t" and sample.count(separator + " ") == sample.count(separator):
            score -= 0.3
        return score

    scores = {separator: evenness(separator) for separator in candidates}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] >= 0.5 else _NO_SEPARATOR
