"""Show the working of the probability of a word. The context starts a sentence."""

import argparse

from lmexplorer.cli.options import add_model
from lmexplorer.cli.terminal import Terminal
from lmexplorer.core.errors import UserError
from lmexplorer.models.notation import Written
from lmexplorer.models.registry import load_model


def declare(parser: argparse.ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument("context", metavar="CONTEXT")
    parser.add_argument("word", metavar="WORD")
    parser.add_argument("--latex", action="store_true", help="print LaTeX")


def run(args: argparse.Namespace) -> None:
    with Terminal() as monitor:
        model = load_model(args.model, monitor)
    vocabulary = model.vocabulary
    tokens = vocabulary.tokenizer.split(args.word)
    if len(tokens) != 1:
        raise UserError(f"WORD must be one token, and this model reads {args.word!r} as {len(tokens)}.")
    if tokens[0] not in vocabulary.index:
        monitor.notice(f"“{tokens[0]}” is not in the vocabulary, so this is the working of <unk>.")
    written = Written(model.working(vocabulary.context(args.context), int(vocabulary.ids(tokens)[0])))
    print(written.latex() if args.latex else written.text())
