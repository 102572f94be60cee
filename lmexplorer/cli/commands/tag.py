"""Train a baseline, an HMM, a maxent tagger and a CRF, and score them side by side."""

import argparse

from lmexplorer.cli.labs import declare_training, print_result, trained
from lmexplorer.topics.labs.held_out import example
from lmexplorer.topics.labs.tagging.figures import side_by_side
from lmexplorer.topics.labs.tagging.lab import Tagging, train, typed_sentences
from lmexplorer.topics.labs.tagging.taggers import Taggers


def declare(parser: argparse.ArgumentParser) -> None:
    declare_training(
        parser, Tagging, "CoNLL-U, CoNLL columns or word/TAG text", "sentences to tag, with | between"
    )


def run(args: argparse.Namespace) -> None:
    result = trained(args, train, Tagging, example("parts-of-speech.txt"))
    taggers, sentences = Taggers.restore(result["model"]), typed_sentences(args.text)
    tables = {"tags": side_by_side(taggers, sentences)} if sentences else {}
    print_result(args, result["report"], tables)
