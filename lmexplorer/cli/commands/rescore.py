"""Choose between hypotheses, as in "the {big:0.4/pig:0.6} dog", by Bayes' rule."""

import argparse
import os
from pathlib import Path

from lmexplorer.api.labs import rescore
from lmexplorer.api.models import load_model
from lmexplorer.cli.labs import json_rows
from lmexplorer.cli.options import (
    add_json,
    add_model,
    add_settings,
    file_options,
    settings_from,
)
from lmexplorer.cli.terminal import Terminal, print_json
from lmexplorer.text.options import Reading
from lmexplorer.topics.sentences.hypotheses.rescoring import RescoringSettings


def declare(parser: argparse.ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument(
        "text", metavar="TEXT", help="a line with alternatives, or a file of them; * marks a right answer"
    )
    add_settings(parser, RescoringSettings)
    add_settings(parser, Reading, only=["encoding"])
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    weight = settings_from(args, RescoringSettings).weight
    is_file = os.path.isfile(args.text)  # noqa: PTH113 - unlike Path.is_file, it takes a line of any length
    with Terminal() as monitor:
        model = load_model(args.model, monitor)
        result = rescore(
            model, Path(args.text) if is_file else args.text, weight, monitor=monitor, **file_options(args)
        )
    if args.json:
        print_json({"accuracy": result.accuracy, "lines": [json_rows(table) for table in result.rankings]})
    else:
        print(result)
