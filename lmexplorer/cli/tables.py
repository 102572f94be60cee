"""A table as a command's output."""

from dataclasses import replace

from lmexplorer.core.store import Record
from lmexplorer.figures.spec import Table
from lmexplorer.figures.table_text import as_plain_text


def print_table(table: Table) -> None:
    print(as_plain_text(replace(table, title=""), len(table)))


def json_rows(table: Table) -> list[Record]:
    return [{name.lower(): value for name, value in row.items()} for row in table]
