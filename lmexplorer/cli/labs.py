"""What the commands of the labs that learn from examples share."""

import argparse
from collections.abc import Callable, Mapping

from lmexplorer.cli.options import add_json, add_settings, settings_from
from lmexplorer.cli.terminal import Terminal, print_json
from lmexplorer.core.store import Record
from lmexplorer.figures.spec import Table
from lmexplorer.text.loading import Source
from lmexplorer.topics.labs.held_out import HeldOut
from lmexplorer.topics.labs.held_out_figure import scores


def declare_training(parser: argparse.ArgumentParser, kind: type[HeldOut], data: str, tried: str) -> None:
    parser.add_argument("data", nargs="?", metavar="DATA", help=f"{data}; without it, the bundled example")
    parser.add_argument("--test", metavar="FILE", help="score on this, and hold none of DATA out")
    parser.add_argument("--text", default="", metavar="TEXT", help=tried)
    add_settings(parser, kind)
    add_json(parser)


def trained(
    args: argparse.Namespace, train: Callable[..., Record], kind: type[HeldOut], example: Source
) -> Record:
    source = Source.of(args.data or example.paths[0], test=args.test)
    with Terminal() as monitor:
        return train(source, settings_from(args, kind), monitor)


def print_table(table: Table) -> None:
    cells = [[column.name, *map(column.text, table.row_numbers)] for column in table.columns]
    widths = [max(map(len, column)) for column in cells]
    for row in zip(*cells, strict=True):
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def records(table: Table) -> list[Record]:
    """The rows, for JSON."""
    return [
        {column.name.lower(): column.values[row] for column in table.columns} for row in table.row_numbers
    ]


def print_result(args: argparse.Namespace, report: Record, tables: Mapping[str, Table]) -> None:
    if args.json:
        found = {name: records(table) for name, table in tables.items()}
        print_json({name: report[name] for name in ("caption", "scores")} | found)
        return
    print(report["caption"])
    for table in (scores(report), *tables.values()):
        print()
        print_table(table)
