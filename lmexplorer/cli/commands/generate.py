"""Sample sentences from a model."""

import argparse

from lmexplorer.cli.options import add_model, add_settings, settings_from
from lmexplorer.cli.terminal import Terminal
from lmexplorer.models.registry import load_model
from lmexplorer.models.sampling import Sampling, sample
from lmexplorer.text.typed import typed_spans


def declare(parser: argparse.ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument("--context", default="", help="how every sentence starts")
    add_settings(parser, Sampling)


def run(args: argparse.Namespace) -> None:
    sampling = settings_from(args, Sampling)
    with Terminal() as monitor:
        model = load_model(args.model, monitor)
        sentences = sample(model, model.vocabulary.context(args.context), sampling, monitor)
    vocabulary = model.vocabulary
    start = [span.token for span in typed_spans(args.context, vocabulary.tokenizer)]
    for sentence in sentences:
        print(vocabulary.tokenizer.join(start + vocabulary.decode(sentence)))
