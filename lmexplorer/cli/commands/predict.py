"""List the likeliest next words. The context starts a sentence."""

import argparse

from lmexplorer.api.models import load_model
from lmexplorer.cli.options import add_json, add_model
from lmexplorer.cli.terminal import Terminal, print_facts, print_json


def declare(parser: argparse.ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument("context", metavar="CONTEXT")
    parser.add_argument("--top", type=int, default=10, metavar="K", help="how many; 0 lists all")
    parser.add_argument("--words", action="store_true", help="whole words, from a model of smaller tokens")
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    with Terminal() as monitor:
        model = load_model(args.model, monitor)
        predictions = model.predict(args.context, args.top, words=args.words, monitor=monitor)
    if args.json:
        print_json([{"word": word, "probability": p} for word, p in predictions])
    else:
        print_facts((word, f"{p:.6g}") for word, p in predictions)
