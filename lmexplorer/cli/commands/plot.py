"""Write one of the window's figures to a file: PNG, SVG or PDF, or its data as CSV, Markdown or LaTeX."""

import argparse
from pathlib import Path

from lmexplorer.cli.options import add_settings, settings_from
from lmexplorer.cli.terminal import Terminal
from lmexplorer.core.files import check_target
from lmexplorer.core.monitor import Monitor
from lmexplorer.figures.export import export, kind_of
from lmexplorer.figures.markov import GraphOptions, markov
from lmexplorer.figures.next_word import NextWordOptions, next_word
from lmexplorer.figures.page import Page
from lmexplorer.figures.perplexity.saved import perplexity_figure
from lmexplorer.figures.smoothing.compare import SmoothingOptions, smoothing
from lmexplorer.figures.spec import Figure
from lmexplorer.figures.subject import Subject, default_label
from lmexplorer.models.registry import load_model

_KINDS = ("next-word", "markov", "smoothing", "perplexity")


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("kind", choices=_KINDS)
    parser.add_argument("models", nargs="+", metavar="MODEL", help="saved models or ARPA files")
    parser.add_argument("--context", default="", help="the start of a sentence")
    parser.add_argument("--text", help="the text to score, for perplexity")
    parser.add_argument("--out", required=True, metavar="FILE")
    add_settings(parser, NextWordOptions)
    add_settings(parser, GraphOptions, only=GraphOptions.fields().keys() - NextWordOptions.fields())
    add_settings(parser, Page)


def _subjects(paths: list[str], monitor: Monitor) -> list[Subject]:
    models = [load_model(path, monitor) for path in paths]
    labels = [default_label(type(model), model.settings) for model in models]
    return [
        Subject(label if labels.count(label) == 1 else f"{label} ({Path(path).name})", style, model)
        for style, (label, path, model) in enumerate(zip(labels, paths, models, strict=True))
    ]


def _figure(args: argparse.Namespace, subjects: list[Subject], monitor: Monitor) -> Figure:
    match args.kind:
        case "next-word":
            return next_word(subjects, args.context, settings_from(args, NextWordOptions))[0]
        case "markov":
            return markov(subjects, args.context, settings_from(args, GraphOptions))
        case "smoothing":
            return smoothing(subjects, args.context, settings_from(args, SmoothingOptions))
    return perplexity_figure(subjects, args.text, monitor)


def run(args: argparse.Namespace) -> None:
    kind_of(args.out)
    check_target(args.out, args.text, *args.models)
    page = settings_from(args, Page)
    with Terminal() as monitor:
        export(_figure(args, _subjects(args.models, monitor), monitor), args.out, page, monitor)
