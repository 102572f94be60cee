"""Print a corpus as the models see it: a sentence a line, tokens separated by one space."""

import argparse
import sys

from lmexplorer.api.corpora import tokenized
from lmexplorer.cli.options import add_settings, given_options
from lmexplorer.cli.terminal import Terminal
from lmexplorer.text.options import Reading


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", metavar="CORPUS", help="a file or a folder")
    add_settings(parser, Reading)


def run(args: argparse.Namespace) -> None:
    with Terminal() as monitor:
        blocks = tokenized(args.corpus, monitor=monitor, **given_options(args, Reading))
    sys.stdout.writelines(blocks)
