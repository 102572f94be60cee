"""Sorting a table, however long."""

import numpy as np

from lmexplorer.figures.spec import Phrases, Table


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
