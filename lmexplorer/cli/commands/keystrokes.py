"""Type a text with the typing pane's suggestions, and count the keys that they save."""

import argparse
from dataclasses import asdict
from pathlib import Path

from lmexplorer.api.keyboard import keystrokes
from lmexplorer.api.models import load_model
from lmexplorer.cli.options import (
    add_file_options,
    add_json,
    add_model,
    add_settings,
    file_options,
    settings_from,
)
from lmexplorer.cli.terminal import Terminal, print_facts, print_json
from lmexplorer.core import formats
from lmexplorer.topics.keyboard.simulator import SimulationSettings


def declare(parser: argparse.ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument("text", metavar="TEXT", help="a file or a folder")
    add_settings(parser, SimulationSettings)
    add_file_options(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    settings = settings_from(args, SimulationSettings)
    with Terminal() as monitor:
        model = load_model(args.model, monitor)
        result = keystrokes(
            model, Path(args.text), monitor=monitor, **settings.values(), **file_options(args)
        )
    if args.json:
        print_json(
            {"savings": result.savings, "ceiling": result.ceiling} | asdict(result) | settings.values()
        )
        return
    print_facts(
        [
            ("Characters", formats.count(result.characters)),
            ("Keys", formats.count(result.keys)),
            ("Words selected", f"{formats.count(result.selections)} of {formats.count(result.words)}"),
            ("Savings", formats.percent(result.savings)),
            ("Ceiling", formats.percent(result.ceiling)),
        ]
    )
