"""Sample sentences from a model."""

import argparse

from lmexplorer.api.models import load_model
from lmexplorer.cli.options import add_model, add_settings, settings_from
from lmexplorer.cli.terminal import Terminal
from lmexplorer.models.sampling import Sampling


def declare(parser: argparse.ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument("--context", default="", help="how every sentence starts")
    add_settings(parser, Sampling)


def run(args: argparse.Namespace) -> None:
    options = settings_from(args, Sampling).values()
    with Terminal() as monitor:
        sentences = load_model(args.model, monitor).generate(args.context, monitor=monitor, **options)
    print("\n".join(sentences))
