"""What the commands of the labs share."""

import argparse
from collections.abc import Mapping
from typing import Any

from lmexplorer.api.labs import LabResult
from lmexplorer.cli.options import add_json, add_settings
from lmexplorer.cli.tables import json_rows, print_table
from lmexplorer.cli.terminal import print_json
from lmexplorer.figures.spec import Table
from lmexplorer.topics.labs.held_out import HeldOutSettings


def declare_training(
    parser: argparse.ArgumentParser, kind: type[HeldOutSettings], data: str, tried: str, several: bool = False
) -> None:
    parser.add_argument(
        "data", nargs="*" if several else "?", metavar="DATA", help=f"{data}; without it, the bundled example"
    )
    parser.add_argument("--test", metavar="FILE", help="score on this, in place of a share of DATA")
    parser.add_argument("--text", default="", metavar="TEXT", help=tried)
    add_settings(parser, kind)
    add_json(parser)


def print_result(args: argparse.Namespace, result: LabResult[Any], tables: Mapping[str, Table]) -> None:
    if args.json:
        scores = result.trained.report.evaluation.scores
        rows = {name: json_rows(table) for name, table in tables.items()}
        print_json({"caption": result.caption, "scores": scores, "notices": result.notices, **rows})
        return
    print(result.caption)
    for table in (result.scores, *tables.values()):
        print()
        print_table(table)
