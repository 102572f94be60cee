"""Leaves the columns that the user has hidden out of a table, and out of what it exports."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from typing import TypeVar

from lmexplorer.core.monitor import Monitor
from lmexplorer.figures.spec import Figure, Table

FigureT = TypeVar("FigureT", bound=Figure)


def hidden_in(table: Table, hidden: Collection[str]) -> list[str]:
    """Those of the names that the table has. None, if that would leave nothing of it."""
    names = [name for name in table.names if name in hidden]
    return names if len(names) < len(table.columns) else []


def with_columns_hidden(figure: FigureT, hidden: Collection[str]) -> FigureT:
    """Any other figure than a table stays as it is."""
    if not (hidden and isinstance(figure, Table)):
        return figure
    names = hidden_in(figure, hidden)
    chosen = figure.without(*names) if names else figure
    whole = figure.whole and partial(_whole, figure.whole, hidden)
    return replace(figure, columns=chosen.columns, data=chosen.data, whole=whole)


def _whole(make_whole: Callable[..., Figure], hidden: Collection[str], monitor: Monitor) -> Figure:
    return with_columns_hidden(make_whole(monitor=monitor), hidden)
