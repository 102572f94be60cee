"""Rescore an n-best list, or choose between hypotheses, as in "the {big:0.4/pig:0.6} dog"."""

import argparse
import os
from pathlib import Path

from lmexplorer.api.models import load_model
from lmexplorer.api.rescoring import NBestResult, rescore
from lmexplorer.cli.options import add_json, add_model, add_settings, file_options, given_options
from lmexplorer.cli.tables import json_rows, print_table
from lmexplorer.cli.terminal import Terminal, print_json
from lmexplorer.core.errors import UserError
from lmexplorer.core.files import check_target
from lmexplorer.figures.spec import Column, Line, Table
from lmexplorer.text.options import Reading
from lmexplorer.topics.sentences.hypotheses.n_best import NBestSettings
from lmexplorer.topics.sentences.hypotheses.n_best_figures import FLATTERY
from lmexplorer.topics.sentences.hypotheses.n_best_reading import NBestReading


def declare(parser: argparse.ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument(
        "text",
        metavar="TEXT",
        help="an n-best list; or a line with alternatives, or a file of them, where * marks a right answer",
    )
    parser.add_argument("--references", metavar="FILE", help="what was really said, if the list does not say")
    parser.add_argument("--sweep", action="store_true", help="also give the word error rate at other weights")
    parser.add_argument(
        "--out", metavar="FILE", help="save every hypothesis with its scores, such as in a CSV"
    )
    add_settings(parser, NBestSettings)
    add_settings(parser, NBestReading)
    add_settings(parser, Reading, only=["encoding"])
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    options = given_options(args, NBestSettings) | given_options(args, NBestReading) | file_options(args)
    is_file = os.path.isfile(args.text)  # noqa: PTH113 - unlike Path.is_file, it takes a line of any length
    if args.out:
        check_target(args.out, args.model, args.references, args.text if is_file else None)
    with Terminal() as monitor:
        model, text = load_model(args.model, monitor), Path(args.text) if is_file else args.text
        result = rescore(model, text, references=args.references, monitor=monitor, **options)
    if isinstance(result, NBestResult):
        _report(args, result)
    elif args.sweep or args.out:
        raise UserError("--sweep and --out are for an n-best list, not for lines in braces.")
    elif args.json:
        print_json({"accuracy": result.accuracy, "lines": [json_rows(table) for table in result.rankings]})
    else:
        print(result)


def _report(args: argparse.Namespace, result: NBestResult) -> None:
    sweep = None
    if args.sweep:
        (line,) = result.sweep().series
        assert isinstance(line, Line)
        sweep = Table([Column("Weight", line.x, "number"), Column("WER", line.y, "percent")])
    if args.out:
        result.hypotheses.save(args.out)
    if args.json:
        found = {
            "word_error_rate": result.word_error_rate,
            "first_pass_error_rate": result.first_pass_error_rate,
            "best_possible_error_rate": result.best_possible_error_rate,
            "chosen": result.chosen,
        }
        print_json(found | {"sweep": json_rows(sweep)} if sweep else found)
        return
    print(result)
    if sweep:
        print()
        print_table(sweep)
        print(FLATTERY)
