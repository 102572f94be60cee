"""Score a text, read the way the model's training text was."""

import argparse

from lmexplorer.api.models import load_model
from lmexplorer.cli.options import add_file_options, add_json, add_model, file_options
from lmexplorer.cli.terminal import Terminal, print_facts, print_json
from lmexplorer.core import formats


def declare(parser: argparse.ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument("text", metavar="TEXT", help="a file or a folder")
    add_file_options(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    with Terminal() as monitor:
        model = load_model(args.model, monitor)
        score = model.evaluate(args.text, monitor, **file_options(args))
    conventions = model.vocabulary.conventions
    if args.json:
        names = ("tokens", "oov", "bits_per_token", "perplexity", "known_perplexity", "oov_rate")
        print_json({name: getattr(score, name) for name in names} | conventions.values())
        return
    print_facts(
        [
            ("Tokens", formats.count(score.tokens)),
            ("Unknown", f"{formats.count(score.oov)} ({formats.percent(score.oov_rate)})"),
            ("Bits per token", f"{score.bits_per_token:.4f}"),
            ("Perplexity", f"{score.perplexity:.3f}"),
            ("Without unknown", f"{score.known_perplexity:.3f}"),
            ("Conventions", conventions.describe().removeprefix("conventions ")),
        ]
    )
