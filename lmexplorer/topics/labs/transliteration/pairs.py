"""Lists of word pairs."""

import unicodedata
from typing import NamedTuple

from lmexplorer.core.errors import UserError
from lmexplorer.core.files import PathLike
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.topics.labs.transliteration.alignment import LONGEST

LONGEST_WORD = 40


class WordPair(NamedTuple):
    latin: str
    native: str


def normalised(latin: str) -> str:
    return unicodedata.normalize("NFC", latin.strip().lower())


def _is_latin(cell: str) -> bool | None:
    """None for a cell with no letters, such as a count."""
    scripts = [unicodedata.name(c, "").startswith("LATIN") for c in cell if c.isalpha()]
    return all(scripts) if scripts else None


def read_pairs(path: PathLike, monitor: Monitor = SILENT, encoding: str | None = None) -> list[WordPair]:
    """A table with a column in Latin letters and one in another script, in either order."""
    from lmexplorer.text.readers import tables  # the window's keyboard imports this module as it starts

    table = tables.read_table(path, encoding, has_header=False)
    # A row that holds both scripts is a pair, even if it was taken for a header.
    rows = [[cell.strip() for cell in row] for row in (table.columns, *table.rows)]
    if len(table.columns) == 1:
        rows = [row[0].split() for row in rows]
    scripts = [[_is_latin(cell) for cell in row] for row in rows]

    def column(latin: bool) -> int:
        return max(range(max(map(len, rows))), key=lambda i: sum(s[i : i + 1] == [latin] for s in scripts))

    left, right = column(True), column(False)
    pairs, left_out = [], []
    for number, (row, script) in enumerate(zip(rows, scripts, strict=True)):
        if script[left : left + 1] == [True] and script[right : right + 1] == [False]:
            pair = WordPair(normalised(row[left]), unicodedata.normalize("NFC", row[right]))
            if len(pair.latin) <= LONGEST_WORD and len(pair.native) <= LONGEST * len(pair.latin):
                pairs.append(pair)
                continue
        if number:
            left_out.append(" ".join(row).strip()[:40])
    if not pairs:
        raise UserError(
            f"{path} has no word pairs: it needs a column in Latin letters and one in another script."
        )
    if left_out:
        monitor.notice(
            f"Rows that are not a pair of words were left out: {len(left_out):,}, such as “{left_out[0]}”."
        )
    return pairs
