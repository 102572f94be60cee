"""Train maxent on words and a language model for each class, and score them side by side."""

import argparse

from lmexplorer.cli.labs import declare_training, print_result, trained
from lmexplorer.figures.spec import Column, Table
from lmexplorer.topics.labs.classifying.classifiers import Classifiers
from lmexplorer.topics.labs.classifying.lab import Classifying, train
from lmexplorer.topics.labs.held_out import example

_WORDS = 10


def declare(parser: argparse.ArgumentParser) -> None:
    declare_training(
        parser, Classifying, "a folder for each class, or a table with labels", "a text to class"
    )


def run(args: argparse.Namespace) -> None:
    result = trained(args, train, Classifying, example("topics.csv"))
    classifiers = Classifiers.restore(result["model"])
    found = classifiers.classify(args.text) if args.text else {}
    words = [
        " ".join(word for word, _ in classifiers.heaviest(i, _WORDS)) for i in range(len(classifiers.labels))
    ]
    columns = [Column(method, p.tolist(), "probability") for method, p in found.items()]
    table = Table([Column("Class", classifiers.labels), *columns, Column("Heaviest words", words)])
    print_result(args, result["report"], {"classes": table})
