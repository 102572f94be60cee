"""Print the answer key of a recorded lesson: its steps, with their numbers and right answers."""

import argparse

from lmexplorer.api.lessons import load_lesson
from lmexplorer.cli.options import add_json
from lmexplorer.cli.tables import json_rows
from lmexplorer.cli.terminal import Terminal, print_json
from lmexplorer.core.files import check_target
from lmexplorer.figures.printable import printable


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="LESSON", help="a .lmxl file")
    parser.add_argument("--out", metavar="FILE", help="write it as a table (CSV, MD, TEX)")
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    if args.out:
        check_target(args.out, args.file)
    with Terminal() as monitor:
        lesson = load_lesson(args.file, monitor)
    if args.out:
        lesson.steps.save(args.out)
    if args.json:
        steps, numbers = json_rows(lesson.steps), json_rows(lesson.numbers)
        print_json({"title": lesson.title, "steps": steps, "numbers": numbers})
    elif not args.out:
        print(printable(lesson.title))
        for row in lesson.steps:
            print(f"\n{row.pop('Step')}. {printable(row.pop('Title'))}")
            for name, text in row.items():
                if text:
                    print(f"   {name}: {printable(' '.join(text.split()))}")
