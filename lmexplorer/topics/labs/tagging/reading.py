"""Tagged sentences from CoNLL-U, CoNLL columns or word/TAG text."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import groupby
from pathlib import PurePosixPath
from typing import NamedTuple

from lmexplorer.core.errors import UserError
from lmexplorer.core.files import PathLike
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.text import layout
from lmexplorer.text.readers import unpack
from lmexplorer.text.readers.decoding import decode
from lmexplorer.text.readers.formats.tagged import without_doubled_stops

_FORM, _UPOS = 1, 3  # columns of CoNLL-U
_MOST_FAULTY = 0.1
_FORMATS = "CoNLL-U, a word and its tags on each line, or word/TAG"

TaggedWord = tuple[int, str, str]
"""A line's number, a word and its tag. A word or a tag is empty if the line is faulty."""


class TaggedSentence(NamedTuple):
    words: tuple[str, ...]
    tags: tuple[str, ...]


def read_tagged(
    path: PathLike,
    column: int | None = None,
    monitor: Monitor = SILENT,
    only: str = "",
    encoding: str | None = None,
) -> list[TaggedSentence]:
    """A file, or those in a folder or archive whose names start with `only`. `column` counts from 1."""
    sentences, failures, size = [], [], 0
    with ExitStack() as opened:
        for member in unpack.members(path, opened):
            # NLTK's list of a corpus's categories would pass for two columns.
            index = PurePosixPath(member.name).name == "cats.txt" and unpack.is_collection(path)
            if index or not member.name.startswith(only):
                continue
            monitor.progress(0, "Reading the sentences")
            data = member.read()
            unpack.check_size(size := size + len(data), str(path))
            try:
                sentences += parse_tagged(decode(data, member.name, encoding), member.name, column, monitor)
            except UserError as error:
                failures.append(str(error))
    if not sentences:
        raise UserError(failures[0] if failures else f"{path} holds no text files.")
    for failure in failures:
        monitor.notice(f"Left out: {failure}")
    return sentences


def parse_tagged(
    string: str, name: str, column: int | None = None, monitor: Monitor = SILENT
) -> list[TaggedSentence]:
    string = unicodedata.normalize("NFC", without_doubled_stops(layout.plain_line_ends(string)))
    lines = [(number, line.strip()) for number, line in enumerate(string.split("\n"), 1)]
    chunks = [chunk for _, line in lines[:200] if not line.startswith("# ") for chunk in line.split()]
    slashed = sum("/" in chunk[1:-1] for chunk in chunks) > 0.7 * len(chunks)
    sentences, faults = [], []
    for found in filter(None, _slashed(lines) if slashed else _columns(lines, column)):
        if faulty := [number for number, word, tag in found if not word or tag in ("", "_")]:
            faults.append(faulty[0])
        else:
            _, words, tags = zip(*found, strict=True)
            sentences.append(TaggedSentence(words, tags))
    if not sentences or len(faults) > 1 + _MOST_FAULTY * len(sentences):
        where = f", line {faults[0]:,}: a word or its tag is missing" if faults else " has no tagged words"
        raise UserError(f"{name}{where}. The formats are {_FORMATS}.")
    if faults:
        monitor.notice(
            f"{name}: sentences lacking a word or tag were left out: {len(faults):,} (line {faults[0]:,})."
        )
    return sentences


def _slashed(lines: list[tuple[int, str]]) -> Iterator[list[TaggedWord]]:
    for number, line in lines:
        if not line.startswith("# "):
            yield [(number, *chunk.rpartition("/")[::2]) for chunk in line.split()]


def _columns(lines: list[tuple[int, str]], column: int | None) -> Iterator[list[TaggedWord]]:
    cells = {n: re.split(r" *\t *", line) if "\t" in line else line.split() for n, line in lines if line}
    if not cells:
        return
    width = Counter(len(row) for row in cells.values() if row[0] != "#").most_common(1)
    usual = width[0][0] if width else 0
    # In CoNLL-U a line starts with the word's number, or else it is a comment.
    starts = sum(row[0][:1].isdigit() or row[0].startswith("#") for row in cells.values())
    numbered = usual > 2 and starts > 0.9 * len(cells)
    word = _FORM if numbered else 0
    usual_tag = _UPOS if numbered and usual >= 8 else usual - 1
    tag = column - 1 if column else usual_tag
    for filled, block in groupby(lines, lambda line: bool(line[1])):
        found = []
        for number, _ in block if filled else ():
            row = cells[number]
            # "#" is also a word. Ranges (1-2) and decimals (8.1) number things that are not words.
            comment = row[0].startswith("#") and (numbered or len(row) != usual or "=" in row)
            if comment or row[0] == "-DOCSTART-" or (numbered and re.fullmatch(r"\d+[-.]\d+", row[0])):
                continue
            whole = len(row) == usual and word < tag < usual
            found.append((number, row[word], row[tag]) if whole else (number, "", ""))
        yield found
