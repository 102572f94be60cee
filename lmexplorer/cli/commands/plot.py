"""Write one of the window's figures to a file: PNG, SVG or PDF, or its data as CSV, Markdown or LaTeX."""

import argparse
from pathlib import Path

from lmexplorer.cli.options import add_file_options, add_settings, file_options, settings_from
from lmexplorer.cli.terminal import Terminal
from lmexplorer.core.files import check_target
from lmexplorer.core.monitor import Monitor
from lmexplorer.figures.export import export, kind_of
from lmexplorer.figures.page import Page
from lmexplorer.figures.spec import Figure
from lmexplorer.models.registry import load_model
from lmexplorer.text.readers.unpack import files_read
from lmexplorer.topics.markov.graph_figure import GraphOptions, markov
from lmexplorer.topics.named_model import NamedModel, default_label
from lmexplorer.topics.next_word.distribution_figure import NextWordOptions, next_word
from lmexplorer.topics.perplexity.saved_models_figure import perplexity_figure
from lmexplorer.topics.smoothing.compare_figure import SmoothingOptions, smoothing

_KINDS = ("next-word", "markov", "smoothing", "perplexity")


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("kind", choices=_KINDS)
    parser.add_argument("models", nargs="+", metavar="MODEL", help="saved models or ARPA files")
    parser.add_argument("--context", default="", help="the start of a sentence")
    parser.add_argument("--text", help="the text to score, for perplexity")
    parser.add_argument("--out", required=True, metavar="FILE")
    add_settings(parser, NextWordOptions)
    add_settings(parser, GraphOptions, only=GraphOptions.fields().keys() - NextWordOptions.fields())
    add_file_options(parser)
    add_settings(parser, Page)


def _subjects(paths: list[str], monitor: Monitor) -> list[NamedModel]:
    models = [load_model(path, monitor) for path in paths]
    labels = [default_label(type(model), model.settings) for model in models]
    return [
        NamedModel(label if labels.count(label) == 1 else f"{label} ({Path(path).name})", style, model)
        for style, (label, path, model) in enumerate(zip(labels, paths, models, strict=True))
    ]


def _figure(args: argparse.Namespace, named_models: list[NamedModel], monitor: Monitor) -> Figure:
    match args.kind:
        case "next-word":
            return next_word(named_models, args.context, settings_from(args, NextWordOptions))[0]
        case "markov":
            return markov(named_models, args.context, settings_from(args, GraphOptions))
        case "smoothing":
            return smoothing(named_models, args.context, settings_from(args, SmoothingOptions))
    return perplexity_figure(named_models, args.text, monitor, **file_options(args))


def run(args: argparse.Namespace) -> None:
    kind_of(args.out)
    check_target(args.out, *files_read(args.text), *args.models)
    page = settings_from(args, Page)
    with Terminal() as monitor:
        export(_figure(args, _subjects(args.models, monitor), monitor), args.out, page, monitor)
