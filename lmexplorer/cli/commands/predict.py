"""List the likeliest next words. The context starts a sentence."""

import argparse

from lmexplorer.cli.options import add_json, add_model
from lmexplorer.cli.terminal import Terminal, print_facts, print_json
from lmexplorer.models.registry import load_model


def declare(parser: argparse.ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument("context", metavar="CONTEXT")
    parser.add_argument("--top", type=int, default=10, metavar="K", help="how many; 0 lists all")
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    with Terminal() as monitor:
        model = load_model(args.model, monitor)
        if not model.normalised:
            monitor.notice(f"{model.title} gives scores, not probabilities: they do not sum to 1.")
    predictions = model.predict(args.context, args.top)
    if args.json:
        print_json([{"word": word, "probability": p} for word, p in predictions])
    else:
        print_facts((word, f"{p:.6g}") for word, p in predictions)
