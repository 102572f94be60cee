"""Learn to spell Latin letters in another script from pairs of words, and score the result."""

import argparse

from lmexplorer.cli.labs import declare_training, print_result, trained
from lmexplorer.cli.options import add_settings, settings_from
from lmexplorer.topics.labs.held_out import example
from lmexplorer.topics.labs.transliteration.figures import TransliterationView, figure
from lmexplorer.topics.labs.transliteration.lab import Transliterating, train
from lmexplorer.topics.labs.transliteration.model import SCRIPTS


def declare(parser: argparse.ArgumentParser) -> None:
    declare_training(parser, Transliterating, "a table of word pairs", "words to spell")
    parser.add_argument("--script", choices=SCRIPTS, default=SCRIPTS[0], help="which bundled example")
    add_settings(parser, TransliterationView, only=["top"])


def run(args: argparse.Namespace) -> None:
    view = settings_from(args, TransliterationView).replace(text=args.text)
    result = trained(args, train, Transliterating, example(f"{args.script}.tsv"))
    tables = {"spellings": figure(result, view)} if args.text else {}
    print_result(args, result["report"], tables)
