"""Write a model in the ARPA back-off format, which other toolkits read."""

import argparse

from lmexplorer.cli.options import add_model
from lmexplorer.cli.terminal import Terminal
from lmexplorer.core.files import check_target
from lmexplorer.models.ngram.arpa_writer import write_arpa
from lmexplorer.models.registry import load_model


def declare(parser: argparse.ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument("--out", required=True, metavar="FILE")


def run(args: argparse.Namespace) -> None:
    check_target(args.out, args.model)
    with Terminal() as monitor:
        write_arpa(load_model(args.model, monitor), args.out, monitor)
