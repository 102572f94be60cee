"""Train a model on the whole of a corpus, or on a table of counts, and save it."""

import argparse
from pathlib import Path
from typing import Any

from lmexplorer.api.corpora import load_corpus
from lmexplorer.api.count_tables import load_counts
from lmexplorer.api.models import check_format, load_model, model_kind, model_names, train
from lmexplorer.cli.options import add_set, add_settings, assignments, given_options
from lmexplorer.cli.terminal import Terminal
from lmexplorer.core import formats
from lmexplorer.core.errors import UserError
from lmexplorer.core.files import check_target
from lmexplorer.core.monitor import Monitor
from lmexplorer.models.base import Model
from lmexplorer.project.training_text import TOKEN_OPTIONS
from lmexplorer.text.count_table import TableSizes
from lmexplorer.text.options import Conventions, Reading, Split
from lmexplorer.text.readers.unpack import files_read

_OF_A_VOCABULARY = (*TOKEN_OPTIONS, "min_count", *Conventions.fields())


class _ListSettings(argparse.Action):
    def __call__(
        self, parser: argparse.ArgumentParser, _: object, name: object, option: object = None
    ) -> None:
        for field in model_kind(str(name)).settings_type.fields().values():
            print(
                f"{field.name.rstrip('_')}={field.show(field.default)}\n    {field.help} ({field.expected})"
            )
        parser.exit()


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", metavar="CORPUS", help="a file or a folder")
    parser.add_argument("--model", required=True, metavar="NAME", help=", ".join(model_names()))
    parser.add_argument(
        "--out", required=True, metavar="FILE", help="where to save it; as ARPA if it ends .arpa or .arpa.gz"
    )
    parser.add_argument("--order", metavar="N", help="the n of the n-grams")
    parser.add_argument("--dev", metavar="TEXT", help="a text for tuning and early stopping")
    parser.add_argument("--seed", metavar="N", help="for whatever is random in training")
    parser.add_argument("--vocabulary", metavar="MODEL", help="use this model's tokens and words")
    add_set(parser, "any other setting")
    parser.add_argument("--settings", action=_ListSettings, metavar="NAME", help="list a model's settings")
    parser.add_argument(
        "--counts", action="store_true", help="CORPUS is a table of n-gram counts, not a text"
    )
    add_settings(parser, TableSizes)
    add_settings(parser, Split, only=["min_count"])
    add_settings(parser, Reading)
    add_settings(parser, Conventions)


def _model_settings(args: argparse.Namespace) -> dict[str, Any]:
    kind, values = model_kind(args.model).settings_type, assignments(args)
    if args.order is not None and "order" in kind.fields():
        values["order"] = args.order
    elif args.order is not None:
        Terminal().notice(f"--order is ignored: {args.model} is not a model of n-grams.")
    if args.seed is not None and "seed" in kind.fields():
        values["seed"] = args.seed
    return values


def _tell_overruled(options: dict[str, Any], monitor: Monitor) -> None:
    for name in options:
        if name in _OF_A_VOCABULARY:
            monitor.notice(f"--{name.replace('_', '-')} is ignored: the model of --vocabulary decides that.")


def _from_text(args: argparse.Namespace, options: dict[str, Any]) -> Model:
    if given_options(args, TableSizes):
        raise UserError("--vocabulary-size and --total-tokens are for a count table: add --counts.")
    settings = model_kind(args.model).settings_type.parse(_model_settings(args)).values()
    with Terminal() as monitor:
        lender = load_model(args.vocabulary, monitor) if args.vocabulary else None
        if lender:
            _tell_overruled(options, monitor)
        corpus = load_corpus(args.corpus, dev_file=args.dev, seed=args.seed or 0, monitor=monitor, **options)
    with Terminal() as monitor:
        return train(corpus, args.model, vocabulary=lender, monitor=monitor, **settings)


def _from_counts(args: argparse.Namespace, options: dict[str, Any]) -> Model:
    unused = [name for name in options if name != "encoding"]
    unused += [name for name in ("dev", "vocabulary") if getattr(args, name)]
    if unused:
        raise UserError(f"--{unused[0].replace('_', '-')} is for a text, and does not go with --counts.")
    table = load_counts(args.corpus, **given_options(args, TableSizes), **options)
    with Terminal() as monitor:
        return train(table, args.model, monitor=monitor, **_model_settings(args))


def run(args: argparse.Namespace) -> None:
    options = given_options(args, Split) | given_options(args, Reading) | given_options(args, Conventions)
    check_format(args.model, args.out)
    check_target(args.out, args.vocabulary, *files_read(args.corpus, args.dev))
    model = _from_counts(args, options) if args.counts else _from_text(args, options)
    with Terminal() as monitor:
        model.save(args.out, monitor)
    size = f" ({formats.size(Path(args.out).stat().st_size)})" if Path(args.out).is_file() else ""
    monitor.notice(f"Saved {args.out}{size} after {formats.duration(model.training.seconds)} of training.")
