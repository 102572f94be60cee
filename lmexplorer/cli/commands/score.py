"""Write a CSV table with the bits of every word or sentence. A table of stimuli keeps its own columns."""

import argparse
import sys
from pathlib import Path

from lmexplorer.api.arguments import labelled_by_file
from lmexplorer.api.models import load_model
from lmexplorer.api.sentences import surprisal
from lmexplorer.cli.options import add_file_options, add_settings, file_options, given_options
from lmexplorer.cli.terminal import Terminal
from lmexplorer.core.files import atomic_write, check_target
from lmexplorer.figures.table_text import as_csv
from lmexplorer.text.readers.unpack import files_read
from lmexplorer.topics.sentences.stimuli import StimulusOptions


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "models",
        nargs="+",
        metavar="MODEL",
        help="saved models, ARPA files, hf:OWNER/NAME or pretrained models' folders",
    )
    parser.add_argument(
        "--text", required=True, metavar="TEXT", help="a text, a folder or a table of stimuli"
    )
    parser.add_argument("--per", choices=("word", "sentence"), default="word", help="what a row is for")
    parser.add_argument("--out", metavar="FILE", help="in place of standard output; a .tsv has tabs")
    add_file_options(parser)
    add_settings(parser, StimulusOptions, only=("rows", "group"))


def run(args: argparse.Namespace) -> None:
    if args.out:
        check_target(args.out, *args.models, *files_read(args.text))
    options = file_options(args) | given_options(args, StimulusOptions)
    with Terminal() as monitor:
        models = labelled_by_file([(path, load_model(path, monitor)) for path in args.models])
        table = surprisal(models, Path(args.text), args.per, monitor=monitor, **options)
    # As bytes, or Windows would double each row's carriage return.
    if not args.out:
        sys.stdout.buffer.writelines(map(str.encode, as_csv(table)))
        return
    with atomic_write(args.out) as file:
        file.writelines(map(str.encode, as_csv(table, "\t" if args.out.lower().endswith(".tsv") else ",")))
