"""Choose between hypotheses, as in "the {big:0.4/pig:0.6} dog", by Bayes' rule."""

import argparse
import math
import os

from lmexplorer.cli.labs import print_table, records
from lmexplorer.cli.options import add_json, add_model, add_settings, settings_from
from lmexplorer.cli.terminal import Terminal, print_json
from lmexplorer.core import formats
from lmexplorer.core.errors import UserError
from lmexplorer.models.registry import load_model
from lmexplorer.topics.labs.hypotheses import rescoring
from lmexplorer.topics.labs.hypotheses.figures import ranking


def declare(parser: argparse.ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument(
        "text", metavar="TEXT", help="a line with alternatives, or a file of them; * marks a right answer"
    )
    add_settings(parser, rescoring.Rescoring)
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    weight = settings_from(args, rescoring.Rescoring).weight
    is_file = os.path.isfile(args.text)  # noqa: PTH113 - unlike Path.is_file, it takes a line of any length
    lattices = list(map(rescoring.parse, rescoring.read_lines(args.text) if is_file else [args.text]))
    with Terminal() as monitor:
        if not (model := load_model(args.model, monitor)).normalised:
            raise UserError(
                f"{model.title} gives scores, not probabilities, and Bayes' rule needs probabilities."
            )
        ranked = rescoring.rank_all(model, lattices, weight, monitor)
        if not all(ranked):
            monitor.notice("The model gives every hypothesis of some lines a probability of zero.")
    tables, accuracy = [ranking(each, weight) for each in ranked], rescoring.accuracy(lattices, ranked)
    if args.json:
        print_json({"accuracy": accuracy, "lines": list(map(records, tables))})
        return
    for table in tables:
        print_table(table)
        print()
    if not math.isnan(accuracy):
        print(f"Starred choices right: {formats.percent(accuracy)}")
