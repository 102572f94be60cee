"""Learn to spell Latin letters in another script from pairs of words, and score the result."""

import argparse

from lmexplorer.api.labs import transliterate
from lmexplorer.cli.labs import declare_training, print_result
from lmexplorer.cli.options import add_settings, settings_from
from lmexplorer.cli.terminal import Terminal
from lmexplorer.topics.labs.transliteration.figures import TransliterationView
from lmexplorer.topics.labs.transliteration.lab import TransliterationSettings
from lmexplorer.topics.labs.transliteration.model import SCRIPTS


def declare(parser: argparse.ArgumentParser) -> None:
    declare_training(parser, TransliterationSettings, "a table of word pairs", "words to spell")
    parser.add_argument("--script", choices=SCRIPTS, default=SCRIPTS[0], help="which bundled example")
    add_settings(parser, TransliterationView, only=["top"])


def run(args: argparse.Namespace) -> None:
    settings = settings_from(args, TransliterationSettings).values()
    top = settings_from(args, TransliterationView).top
    with Terminal() as monitor:
        result = transliterate(args.data, test=args.test, script=args.script, monitor=monitor, **settings)
    print_result(args, result, {"spellings": result.spellings(args.text, top)} if args.text else {})
