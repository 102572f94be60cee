"""Sorting a table, however long."""

from dataclasses import replace

import numpy as np

from lmexplorer.figures.spec import Column, Phrases, Table


def sorted_rows(table: Table, column: int, descending: bool) -> np.ndarray:
    """The table's rows in the order of one column. Ties keep their order, and missing numbers come last."""
    rows = table.row_array
    chosen = table.columns[column]
    values = chosen.values
    if isinstance(values, Phrases):
        ids = np.maximum(values.ids[rows], -1).T[::-1]
        ranks = np.zeros(len(values.words) + 1, np.int32)
        ranks[ids] = 1
        used = np.flatnonzero(ranks[:-1])
        ranks[used], ranks[-1] = _ranks([values.words[i] for i in used.tolist()]), -1
        keys = ranks[ids]
    elif isinstance(values, np.ndarray) and values.dtype.kind in "biuf":
        keys = values[rows][None].astype(float)
    elif chosen.format == "text":
        keys = _ranks([chosen.text(row) for row in rows.tolist()])[None]
    else:
        keys = np.array([[None if isinstance(value, str) else value for value in values]], float)[:, rows]
    return rows[np.lexsort(-keys if descending else keys)]


def _ranks(texts: list[str]) -> np.ndarray:
    rank = {text: number for number, text in enumerate(sorted(set(texts), key=lambda t: (t.casefold(), t)))}
    return np.array([rank[text] for text in texts], np.int32)


def excerpt(table: Table, around: int | None, count: int) -> Table:
    """A small table of the first rows; or of those near the row with the index `around`, which stands out."""
    if len(table) <= count:
        return table
    places = np.flatnonzero(table.row_array == around)
    first = (
        0 if not len(places) or places[0] < count else min(int(places[0]) - count // 2, len(table) - count)
    )
    rows = table.row_array[first : first + count].tolist()
    note = f"Rows {first + 1:,} to {first + count:,} of {len(table):,}."
    return replace(
        table,
        columns=[_only_rows(each, rows) for each in table.columns],
        styles=[table.styles[row] for row in rows] if len(table.styles) else (),
        highlighted=[place for place, row in enumerate(rows) if row == around],
        caption=f"{note} {table.caption}".strip(),
        keys=(),
        order=None,
        data=None,
        whole=None,
    )


def _only_rows(column: Column, rows: list[int]) -> Column:
    numbers = [_only_rows(each, rows) for each in column.numbers]
    return replace(column, values=[column.value(row) for row in rows], numbers=numbers, keys=(), tips=())
