"""Train maxent on words and a language model for each class, and score them side by side."""

import argparse

from lmexplorer.api.labs import classify
from lmexplorer.api.plots.labs import classifying
from lmexplorer.cli.labs import declare_training, print_result
from lmexplorer.cli.options import add_settings, given_options
from lmexplorer.cli.terminal import Terminal
from lmexplorer.core.files import check_target
from lmexplorer.figures.spec import Table
from lmexplorer.text.readers.unpack import files_read
from lmexplorer.topics.labs.classifying.figures import ClassifyingView
from lmexplorer.topics.labs.classifying.settings import ClassifyingSettings


def declare(parser: argparse.ArgumentParser) -> None:
    data = "a file or folder for each class; or one table with labels, or one folder of such folders"
    declare_training(parser, ClassifyingSettings, data, "a text to class", several=True)
    add_settings(parser, ClassifyingView, only=("show",))
    parser.add_argument("--out", metavar="FILE", help="write the figure of --show or --text, or its numbers")


def run(args: argparse.Namespace) -> None:
    view = given_options(args, ClassifyingView)
    ClassifyingView.parse(view)  # a misspelt choice is refused before the training
    if args.out:
        check_target(args.out, *files_read(*args.data, args.test))
    with Terminal() as monitor:
        settings = given_options(args, ClassifyingSettings)
        result = classify(args.data or None, test=args.test, monitor=monitor, **settings)
    tables = {"classes": result.classes(args.text)}
    if args.out:
        classifying(result, args.text, **view).save(args.out)
    elif view.get("show") == "words" and args.text:
        tables["shown"] = result.evidence(args.text)
    elif view:
        shown = classifying(result, **view)
        tables["shown"] = shown if isinstance(shown, Table) and not args.json else shown.to_table()
    print_result(args, result, tables)
