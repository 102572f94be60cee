"""Write a model in the ARPA back-off format, which other toolkits read."""

import argparse

from lmexplorer.api.models import load_model
from lmexplorer.cli.options import add_model
from lmexplorer.cli.terminal import Terminal
from lmexplorer.core.files import check_target


def declare(parser: argparse.ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument("--out", required=True, metavar="FILE", help="compressed if it ends .gz, .bz2 or .xz")


def run(args: argparse.Namespace) -> None:
    check_target(args.out, args.model)
    with Terminal() as monitor:
        load_model(args.model, monitor).save_arpa(args.out, monitor)
