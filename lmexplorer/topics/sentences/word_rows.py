"""Putting the sentences of a table together when it has a word on each row, as reading-time data do."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lmexplorer.core.arrays import Ints
from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import Monitor
from lmexplorer.topics.sentences.stored_table import StoredTable

CONDITION_NAMES = ("condition", "cond", "conditionid", "conditionname")
_UNITS = (
    "item",
    "sentence",
    "sent",
    "story",
    "text",
    "passage",
    "paragraph",
    "stimulus",
    "trial",
    "document",
)
_READERS = ("subject", "subj", "participant", "worker", "reader")
_NUMBERING = ("", "id", "no", "nr", "num", "number", "index")
_POSITION_NAMES = (
    *(unit + suffix for unit in ("word", "token") for suffix in (*_NUMBERING[1:], "pos", "position")),
    *("position", "zone", "wnum", "iaid", "pos", "region", "regionnumber"),
)


class WordRows(NamedTuple):
    sentences: list[list[str]]
    word_of_row: Ints
    """For each row, which of all the sentences' words it has. Several readers' rows can have the same."""


class _Clash(UserError):
    """Two different words have the same place."""


def gather_words(table: StoredTable, column: int, group: str, monitor: Monitor) -> WordRows:
    """`group` names the columns that tell sentences apart, with commas between. Empty is a guess."""
    words = [cell.strip() for cell in table.cells[column]]
    if group:
        units, readers = [table.column(name) for name in group.split(",")], []
    else:
        units = _numbered(table, _UNITS) + table.columns_named(CONDITION_NAMES)
        units, readers = [each for each in units if each != column], _numbered(table, _READERS)
    position, numbers = _positions(table, [column, *units])
    if position is None or not units:
        told_by = units + readers
        found = _from_runs(words, _keys(table, told_by), numbers)
    else:
        # Readers' rows are pooled where they agree, which fills in the words that one of them skipped.
        try:
            told_by = units
            found = _from_positions(table, column, words, _keys(table, told_by), numbers, monitor)
        except _Clash:
            if not readers:
                raise
            told_by = units + readers
            found = _from_positions(table, column, words, _keys(table, told_by), numbers, monitor)
    told = ", ".join(f"“{table.columns[each]}”" for each in told_by)
    monitor.notice(
        f"Each row is a word, in “{table.columns[column]}”. "
        + (f"Sentences are told apart by {told}" if told else "No column tells sentences apart")
        + ("." if position is None else f", and ordered by “{table.columns[position]}”.")
    )
    return found


def _numbered(table: StoredTable, stems: tuple[str, ...]) -> list[int]:
    return table.columns_named([stem + suffix for stem in stems for suffix in _NUMBERING])


def _keys(table: StoredTable, columns: list[int]) -> list[tuple[str, ...]]:
    if not columns:
        return [()] * len(table)
    return list(zip(*(map(str.strip, table.cells[each]) for each in columns), strict=True))


def _positions(table: StoredTable, taken: list[int]) -> tuple[int | None, list[float]]:
    """The column that numbers the words, and its numbers. Without one, those of the rows."""
    for column in table.columns_named(_POSITION_NAMES):
        numbers = [_number(cell) for cell in table.cells[column]]
        wrong = [row for row, number in enumerate(numbers) if not math.isfinite(number)]
        if column in taken or len(wrong) > len(table) / 2:  # "pos" may hold parts of speech
            continue
        if wrong:
            cell = table.cells[column][wrong[0]]
            raise UserError(f"{table.place(wrong[0], column)}: “{cell}” is not the number of a word.")
        return column, numbers
    return None, list(range(len(table)))


def _number(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        return math.nan


def _from_runs(words: list[str], keys: list[tuple[str, ...]], numbers: list[float]) -> WordRows:
    """A sentence goes on while its key stays the same and its words' numbers rise."""
    rows = range(1, len(words))
    starts = [row for row in rows if keys[row] != keys[row - 1] or numbers[row] <= numbers[row - 1]]
    return WordRows([words[a:b] for a, b in pairwise([0, *starts, len(words)])], np.arange(len(words)))


def _from_positions(
    table: StoredTable,
    column: int,
    words: list[str],
    keys: list[tuple[str, ...]],
    numbers: list[float],
    monitor: Monitor,
) -> WordRows:
    """The rows may come in any order, and a word may come many times."""
    first_rows: dict[tuple[str, ...], dict[float, int]] = {}
    sources = []
    for row, (key, number) in enumerate(zip(keys, numbers, strict=True)):
        first = first_rows.setdefault(key, {}).setdefault(number, row)
        if words[first] != words[row]:
            raise _Clash(
                f"{table.place(row, column)}: “{words[row]}” has the same place in its sentence as "
                f"“{words[first]}” in row {table.lines[first]:,}. Name the columns that tell sentences apart "
                "(the option “group”)."
            )
        sources.append(first)
    sentences, in_order, after_gaps = [], [], []
    for by_number in first_rows.values():
        places = sorted(by_number)
        in_order += [by_number[number] for number in places]
        sentences.append([words[by_number[number]] for number in places])
        after_gaps += [by_number[b] for a, b in pairwise(places) if b - a > 1]
    if after_gaps:
        monitor.notice(
            f"Words seem to be missing in {len(after_gaps):,} places, first before "
            f"{table.place(after_gaps[0], column)}. What follows them is scored without them."
        )
    word_of = np.zeros(len(words), np.int64)
    word_of[in_order] = np.arange(len(in_order))
    return WordRows(sentences, word_of[sources])
