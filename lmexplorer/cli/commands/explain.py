"""Show the working of the probability of a word. The context starts a sentence."""

import argparse

from lmexplorer.api.models import load_model
from lmexplorer.cli.options import add_model
from lmexplorer.cli.terminal import Terminal


def declare(parser: argparse.ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument("context", metavar="CONTEXT")
    parser.add_argument("word", metavar="WORD")
    parser.add_argument("--piece", action="store_true", help="WORD is one token of a subword model")
    parser.add_argument("--latex", action="store_true", help="print LaTeX")


def run(args: argparse.Namespace) -> None:
    with Terminal() as monitor:
        model = load_model(args.model, monitor)
        explanation = model.explain(args.context, args.word, piece=args.piece, monitor=monitor)
    print(explanation.latex() if args.latex else explanation)
