"""List the words and n-grams in which two texts differ most."""

import argparse

from lmexplorer.api.corpora import load_corpus
from lmexplorer.api.keywords import keywords_of
from lmexplorer.cli.options import add_json, add_settings, given_options
from lmexplorer.cli.terminal import Terminal, print_json
from lmexplorer.core.files import check_target
from lmexplorer.figures.table_text import as_plain_text
from lmexplorer.text.options import Reading
from lmexplorer.text.readers.unpack import files_read
from lmexplorer.topics.corpus.keywords import KeywordOptions
from lmexplorer.topics.corpus.keywords_figure import BACKGROUND, keywords_plot, keywords_table

_JSON_NAMES = {
    "ngram": "N-gram",
    "count_a": "Count A",
    "count_b": "Count B",
    "g2": "G²",
    "log_ratio": "Log ratio",
}


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("a", metavar="A", help="a file or a folder")
    parser.add_argument("b", metavar="B", help="the one to compare it with")
    parser.add_argument("--within", metavar="CORPUS", help="A and B are categories or documents of this")
    parser.add_argument(
        "--out", metavar="FILE", help="write the plot (PNG, SVG, PDF) or table (CSV, MD, TEX)"
    )
    add_settings(parser, KeywordOptions)
    add_json(parser)
    add_settings(parser, Reading)


def run(args: argparse.Namespace) -> None:
    options, reading = given_options(args, KeywordOptions), given_options(args, Reading)
    if args.out:
        check_target(args.out, *files_read(*([args.within] if args.within else [args.a, args.b])))
    with Terminal() as monitor:
        within = load_corpus(args.within, monitor=monitor, **reading) if args.within else None
        options = options if within else options | reading
        keywords = keywords_of(args.a, args.b, within, options, monitor, BACKGROUND if args.out else 0)
        if args.out:
            keywords_plot(keywords).save(args.out)
    table = keywords_table(keywords)
    if args.json:
        columns = [table.column(name) for name in _JSON_NAMES.values()]
        print_json([dict(zip(_JSON_NAMES, row, strict=True)) for row in zip(*columns, strict=True)])
    elif not args.out:
        print(as_plain_text(table, len(table)))
