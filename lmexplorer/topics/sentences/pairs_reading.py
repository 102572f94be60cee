"""Minimal pairs from lines with braces, from tables, and from BLiMP's files."""

import re
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path, PurePosixPath

import numpy as np

from lmexplorer.core.errors import UserError
from lmexplorer.core.files import PathLike
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.text import catalogue
from lmexplorer.text.layout import plain_line_ends
from lmexplorer.text.readers import unpack
from lmexplorer.text.readers.decoding import decode
from lmexplorer.text.readers.tables import TableFile, is_table, table_from
from lmexplorer.topics.sentences.stimuli import has_words
from lmexplorer.topics.sentences.stored_table import PackedStrings, StoredTable

BLIMP = catalogue.CatalogueEntry(
    "blimp",
    "BLiMP",
    "67,000 minimal pairs of English, in 67 paradigms.",
    licence="CC BY 4.0",
    credit="Warstadt et al. 2020",
    test="BLiMP.zip",
    url="https://raw.githubusercontent.com/alexwarstadt/blimp/3e56b06fcabca9b30822fc66435fca6b1aa40bb1/",
    size=2354164,
    sha256={"BLiMP.zip": "172a1a714d72e72a89e8384dd531483f3d0f8a9aee3d33dccaf7992d8cecbb73"},
)
EXAMPLE = "The keys to the cabinet {are/is} here."
_CHOICE = re.compile(r"\{([^{}]*)\}")
_SIDES = {"good": ("good", "sentence_good", "grammatical"), "bad": ("bad", "sentence_bad", "ungrammatical")}
_BLIMP_GROUPS = ("linguistics_term", "UID", "field")
Columns = dict[str, list[str]]


def typed_pairs(text: str, name: str = "", monitor: Monitor = SILENT) -> StoredTable:
    """Each line has its choices in braces, the good one first, or two sentences with a tab between."""
    goods, bads, lines = [], [], []
    for number, line in enumerate(plain_line_ends(text).split("\n"), 1):
        if has_words(line):
            good, *others = _versions(
                line.strip(), f"{name}, line {number:,}" if name else f"Line {number:,}"
            )
            goods += [good] * len(others)
            bads += others
            lines += [number] * len(others)
    if not goods:
        raise UserError(f"{name} has no pairs." if name else f"Type a pair, such as: {EXAMPLE}")
    return StoredTable(name, ["good", "bad"], [*map(PackedStrings.of, (goods, bads))], np.array(lines))


def _versions(line: str, place: str) -> list[str]:
    pieces = _CHOICE.split(line)
    choices = [re.split("[/|]", piece) for piece in pieces[1::2]]
    if not choices and line.count("\t") == 1:
        versions = line.split("\t")
    elif any("{" in piece or "}" in piece for piece in pieces[::2]):
        raise UserError(f"{place}: a brace is not closed, or not opened.")
    elif not choices or min(map(len, choices)) < 2:
        raise UserError(f"{place}: put the choices in braces, the good one first, as in “{EXAMPLE}”")
    elif len(set(map(len, choices))) > 1:
        raise UserError(f"{place}: each pair of braces must hold the same number of choices.")
    else:
        versions = []
        for chosen in zip(*choices, strict=True):
            pieces[1::2] = map(str.strip, chosen)
            versions.append(re.sub(" +", " ", "".join(pieces)).strip())
    if not all(map(has_words, versions)):
        raise UserError(f"{place}: one of the sentences has no words.")
    return versions


def pasted_pairs(text: str, monitor: Monitor = SILENT) -> StoredTable:
    return _gathered(
        "Pasted text", [_from_bytes(text.encode(errors="replace"), "Pasted text", "utf-8", monitor)]
    )


def download_blimp(entry: catalogue.CatalogueEntry = BLIMP, monitor: Monitor = SILENT) -> StoredTable:
    path = catalogue.fetch(entry, monitor.part(0, 0.7))["test"]
    return replace(read_pairs(path, monitor=monitor.part(0.7, 1)), name=entry.title)


def read_pairs(path: PathLike, encoding: str | None = None, monitor: Monitor = SILENT) -> StoredTable:
    """From a file, or from the tables in a folder or archive, whose names then make a column."""
    name, files, size = Path(path).resolve().name, [], 0
    with ExitStack() as opened:
        members = unpack.members(path, opened)
        if is_collection := unpack.is_collection(path):
            members = [member for member in members if is_table(member.name)]
            # BLiMP's repository also has tables of results.
            members = [member for member in members if member.ending == ".jsonl"] or members
        if not members:
            raise UserError(f"{path} holds no table of pairs.")
        for number, member in enumerate(members):
            monitor.progress(number / len(members), "Reading the pairs")
            data = member.read(unpack.MAX_BYTES - size)
            unpack.check_size(size := size + len(data), str(path))
            columns, lines = _from_bytes(data, member.name if is_collection else name, encoding, monitor)
            if len(members) > 1 and not any(each in columns for each in _BLIMP_GROUPS):
                columns.setdefault("group", [PurePosixPath(member.name).stem] * len(lines))
            files.append((columns, lines))
    return _gathered(name, files)


def _from_bytes(data: bytes, name: str, encoding: str | None, monitor: Monitor) -> tuple[Columns, list[int]]:
    if not is_table(name):
        text = decode(data, name, encoding)
        first_line = text.lstrip().partition("\n")[0].lower()
        if not re.search(r"(^|[\t,;])\W*good\W*([\t,;]|$)", first_line):
            typed = typed_pairs(text, name)
            return {"good": list(typed.cells[0]), "bad": list(typed.cells[1])}, typed.lines.tolist()
    table = table_from(data, name, encoding, named="good")
    for notice in table.notices:
        monitor.notice(notice)
    sides = {side: _side(table, names) for side, names in _SIDES.items()}
    is_blimp = "sentence_good" in table.columns and "UID" in table.columns
    others = {
        column: i
        for i, column in enumerate(table.columns)
        if i not in sides.values() and column not in sides and (column in _BLIMP_GROUPS or not is_blimp)
    }
    columns = {column: [row[i] for row in table.rows] for column, i in (sides | others).items()}
    for side, i in sides.items():
        for cell, line in zip(columns[side], table.lines, strict=True):
            if not (cell[:1].isalpha() or has_words(cell)):
                raise UserError(
                    f"{name}, row {line:,}, column “{table.columns[i]}”: the sentence is missing."
                )
    return columns, table.lines


def _side(table: TableFile, names: tuple[str, ...]) -> int:
    given = [column.strip().lower() for column in table.columns]
    for name in names:
        if name in given:
            return given.index(name)
    raise UserError(
        f"{table.name} has no column “{names[0]}”. Pairs need the columns “good” and “bad”, and it has: "
        f"{', '.join(table.columns[:50])}."
    )


def _gathered(name: str, files: list[tuple[Columns, list[int]]]) -> StoredTable:
    def cells(column: str) -> Iterable[str]:
        for columns, lines in files:
            yield from columns.get(column) or [""] * len(lines)

    names = list(dict.fromkeys(column for columns, _ in files for column in columns))
    all_lines = np.concatenate([lines for _, lines in files])
    if not len(all_lines):
        raise UserError(f"{name} has no pairs.")
    return StoredTable(name, names, [PackedStrings.of(cells(column)) for column in names], all_lines)
