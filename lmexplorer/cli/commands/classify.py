"""Train maxent on words and a language model for each class, and score them side by side."""

import argparse

from lmexplorer.api.labs import classify
from lmexplorer.cli.labs import declare_training, print_result
from lmexplorer.cli.options import settings_from
from lmexplorer.cli.terminal import Terminal
from lmexplorer.topics.labs.classifying.lab import ClassifyingSettings


def declare(parser: argparse.ArgumentParser) -> None:
    declare_training(
        parser, ClassifyingSettings, "a folder for each class, or a table with labels", "a text to class"
    )


def run(args: argparse.Namespace) -> None:
    settings = settings_from(args, ClassifyingSettings).values()
    with Terminal() as monitor:
        result = classify(args.data, test=args.test, monitor=monitor, **settings)
    print_result(args, result, {"classes": result.classes(args.text)})
