"""Leaves the columns that the user has hidden out of a table, and out of what it exports."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial

from lmexplorer.core.monitor import Monitor
from lmexplorer.figures.spec import Figure, Table


def hidden_in(table: Table, hidden: Collection[str]) -> list[str]:
    """Those of the names that the table has. None, if that would leave nothing of it."""
    names = [name for name in table.names if name in hidden]
    return names if len(names) < len(table.columns) else []


def with_columns_hidden(table: Table, hidden: Collection[str]) -> Table:
    if not (names := hidden_in(table, hidden)):
        return table
    return replace(table.without(*names), whole=table.whole and partial(_whole, table.whole, names))


def _whole(make_whole: Callable[..., Figure], hidden: list[str], monitor: Monitor) -> Figure:
    figure = make_whole(monitor=monitor)
    return with_columns_hidden(figure, hidden) if isinstance(figure, Table) else figure
