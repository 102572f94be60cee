"""Print what the manual says about a term, a page or a job. With no words, print the commands' page."""

import argparse

from lmexplorer.api.manual import look_up


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", metavar="WORD", help="such as: surprisal, or: word error rate")


def run(args: argparse.Namespace) -> None:
    print(look_up(" ".join(args.words) or "The command line"))
