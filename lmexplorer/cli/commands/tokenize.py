"""Print a corpus as the models see it: a sentence a line, tokens separated by one space."""

import argparse
import sys

import numpy as np

from lmexplorer.cli.options import add_settings, settings_from
from lmexplorer.cli.terminal import Terminal
from lmexplorer.text.options import Reading
from lmexplorer.text.readers.sources import read_text
from lmexplorer.text.text import END

_BLOCK = 1 << 18


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", metavar="CORPUS", help="a file or a folder")
    add_settings(parser, Reading)


def run(args: argparse.Namespace) -> None:
    with Terminal() as monitor:
        text = read_text(args.corpus, settings_from(args, Reading), monitor).with_learned_tokens(monitor)
    # Every token in two spellings: as the first of its line, and after another.
    spellings = np.array([text.types, [f" {token}" for token in text.types]], object)
    spellings[:, END] = "\n"
    follows = (np.roll(text.tokens, 1) != END).view(np.int8)
    for start in range(0, len(follows), _BLOCK):
        block = slice(start, start + _BLOCK)
        sys.stdout.write("".join(spellings[follows[block], text.tokens[block]].tolist()))
