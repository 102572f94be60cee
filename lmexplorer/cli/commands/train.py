"""Train a model on the whole of a corpus, and save it."""

import argparse
from pathlib import Path

from lmexplorer.cli.options import add_settings, settings_from
from lmexplorer.cli.terminal import Terminal
from lmexplorer.core import formats
from lmexplorer.core.errors import UserError
from lmexplorer.core.files import check_target
from lmexplorer.core.settings import Settings
from lmexplorer.models import registry
from lmexplorer.text.loading import Source, load_corpus
from lmexplorer.text.options import Conventions, Reading, Split
from lmexplorer.text.readers.unpack import files_read


class _ListSettings(argparse.Action):
    def __call__(
        self, parser: argparse.ArgumentParser, _: object, name: object, option: object = None
    ) -> None:
        for field in registry.model_type(str(name)).settings_type.fields().values():
            print(
                f"{field.name.rstrip('_')}={field.show(field.default)}\n    {field.help} ({field.expected})"
            )
        parser.exit()


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", metavar="CORPUS", help="a file or a folder")
    parser.add_argument("--model", required=True, metavar="NAME", help=", ".join(registry.names()))
    parser.add_argument(
        "--out", required=True, metavar="FILE", help="where to save it; as ARPA if it ends .arpa"
    )
    parser.add_argument("--order", metavar="N", help="the n of the n-grams")
    parser.add_argument("--dev", metavar="TEXT", help="a text for tuning and early stopping")
    parser.add_argument("--seed", metavar="N", help="for whatever is random in training")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="any other setting")
    parser.add_argument("--settings", action=_ListSettings, metavar="NAME", help="list a model's settings")
    add_settings(parser, Split, only=["min_count"])
    add_settings(parser, Reading)
    add_settings(parser, Conventions)


def _model_settings(args: argparse.Namespace) -> Settings:
    kind, values = registry.trainable_type(args.model).settings_type, {}
    for assignment in args.set:
        name, equals, values[name] = assignment.partition("=")
        if not equals:
            raise UserError(f"--set takes KEY=VALUE, not {assignment!r}.")
    if args.order is not None and "order" in kind.fields():
        values["order"] = args.order
    elif args.order is not None:
        Terminal().notice(f"--order is ignored: {args.model} is not a model of n-grams.")
    if args.seed is not None and "seed" in kind.fields():
        values["seed"] = args.seed
    return kind.parse(values)


def run(args: argparse.Namespace) -> None:
    settings = _model_settings(args)
    split = settings_from(args, Split).replace(seed=args.seed or 0)
    reading, conventions = settings_from(args, Reading), settings_from(args, Conventions)
    check_target(args.out, *files_read(args.corpus, args.dev))
    with Terminal() as monitor:
        corpus = load_corpus(Source.of(args.corpus, dev=args.dev), reading, split, conventions, monitor)
    with Terminal() as monitor:
        model = registry.train(corpus, args.model, settings, monitor)
        if args.out.lower().endswith(".arpa"):
            from lmexplorer.models.ngram.arpa_writer import write_arpa

            write_arpa(model, args.out, monitor)
        else:
            model.save(args.out)
    size = formats.size(Path(args.out).stat().st_size)
    monitor.notice(f"Saved {args.out} ({size}) after {formats.duration(model.training.seconds)} of training.")
