"""Count how often a model prefers the good sentence of a minimal pair. A tie earns a half."""

import argparse
from pathlib import Path

from lmexplorer.api.models import load_model
from lmexplorer.api.sentences import pairs
from lmexplorer.cli.options import add_json, add_model, add_settings, file_options
from lmexplorer.cli.terminal import Terminal, print_json
from lmexplorer.core.files import check_target
from lmexplorer.figures.export import kind_of
from lmexplorer.figures.spec import Table
from lmexplorer.figures.table_text import as_plain_text
from lmexplorer.text.options import Reading
from lmexplorer.text.readers.unpack import files_read


def declare(parser: argparse.ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument(
        "file",
        metavar="FILE",
        help="a table with the columns good and bad, lines such as “The keys {are/is} here”, "
        "BLiMP's files (one, a folder or the zip), or “blimp” to download those",
    )
    parser.add_argument("--by", metavar="COLUMN", help="the column of the groups, such as BLiMP's UID")
    parser.add_argument("--out", metavar="FILE", help="also write every pair, with the good sentence's lead")
    add_settings(parser, Reading, only=("encoding",))
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    if args.out:
        kind_of(args.out)
        check_target(args.out, args.model, *files_read(args.file))
    is_download = args.file == "blimp" and not Path(args.file).exists()
    with Terminal() as monitor:
        model, source = load_model(args.model, monitor), args.file if is_download else Path(args.file)
        result = pairs(model, source, by=args.by, monitor=monitor, **file_options(args))
    if args.out:
        result.table.save(args.out)
    if args.json:
        low, high = result.interval
        groups = {name: accuracy._asdict() for name, accuracy in result.groups.items()}
        print_json(
            {"pairs": result.pairs, "accuracy": result.accuracy, "low": low, "high": high, "groups": groups}
        )
        return
    print(as_plain_text(Table(result.summary.columns[1:]), len(result.summary)))
