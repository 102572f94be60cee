"""Train a baseline, an HMM, a maxent tagger and a CRF, and score them side by side."""

import argparse

from lmexplorer.api.labs import tag
from lmexplorer.cli.labs import declare_training, print_result
from lmexplorer.cli.options import settings_from
from lmexplorer.cli.terminal import Terminal
from lmexplorer.topics.labs.tagging.lab import TaggingSettings


def declare(parser: argparse.ArgumentParser) -> None:
    declare_training(
        parser, TaggingSettings, "CoNLL-U, CoNLL columns or word/TAG text", "sentences to tag, with | between"
    )


def run(args: argparse.Namespace) -> None:
    settings = settings_from(args, TaggingSettings).values()
    with Terminal() as monitor:
        result = tag(args.data, test=args.test, monitor=monitor, **settings)
    print_result(args, result, {"tags": result.tags(args.text)} if args.text.strip() else {})
