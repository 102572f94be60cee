"""Write one of the window's figures to a file: PNG, SVG or PDF, or its data as CSV, Markdown or LaTeX."""

import argparse
import inspect
import pkgutil
from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

from lmexplorer.api.arguments import labelled_by_file
from lmexplorer.api.models import load_model
from lmexplorer.cli.options import (
    add_file_options,
    add_set,
    add_settings,
    assignments,
    file_options,
    given_options,
)
from lmexplorer.cli.terminal import Terminal
from lmexplorer.core.errors import UserError
from lmexplorer.core.files import check_target
from lmexplorer.figures.export import kind_of
from lmexplorer.figures.page import Page
from lmexplorer.figures.spec import Figure
from lmexplorer.text.readers.unpack import files_read


class _Kind(NamedTuple):
    function: str
    """In `lmexplorer.api.plots`. It is named, so that only its own topic is imported."""
    about: Literal["context", "text", "model"]
    """What it takes after the models: `--context`, `--text` or nothing."""
    flags: tuple[str, ...] = ()
    """Those of `_FLAGS` that it takes."""


_KINDS = {
    "next-word": _Kind("next_word:next_word", "context", ("top", "find", "log")),
    "markov": _Kind("markov:markov", "context", ("top", "find", "memory", "threshold", "states")),
    "sentence-path": _Kind("markov:sentence_path", "context", ("top", "memory", "threshold")),
    "random-walk": _Kind("markov:random_walk", "context", ("top", "memory", "threshold")),
    "long-run": _Kind("markov:long_run", "model", ("top",)),
    "smoothing": _Kind("smoothing:smoothing", "context", ("top", "find", "log")),
    "bigram-tables": _Kind("smoothing:bigram_tables", "context"),
    "perplexity": _Kind("perplexity:perplexity", "text"),
    "training": _Kind("perplexity:training", "model", ("log",)),
    "sentences": _Kind("sentences:sentences", "text"),
    "coloured-text": _Kind("sentences:coloured_text", "text"),
    "surprisal": _Kind("sentences:surprisal", "context"),
    "conditions": _Kind("sentences:conditions", "text"),
    "all-strings": _Kind("sentences:all_strings", "model"),
    "pairs": _Kind("sentences:pairs", "text"),
    "features": _Kind("inside:features", "context"),
    "weights": _Kind("inside:weights", "model", ("find",)),
    "embeddings": _Kind("inside:embeddings", "model", ("find",)),
    "influence": _Kind("inside:influence", "context"),
    "attention": _Kind("inside:attention", "context", ("find",)),
    "layers": _Kind("inside:layers", "context"),
    "mixture": _Kind("inside:mixture", "context"),
    "hypotheses": _Kind("hypotheses:hypotheses", "context"),
}
_FLAGS = {
    "top": ("N", "how many words, or arcs from each state"),
    "find": ("TEXT", "words to show too, or the job of the heads to look for"),
    "log": ("on|off", "a logarithmic scale"),
    "memory": ("N", "how many words a state of the chain holds"),
    "threshold": ("X", "hide arcs that are less likely than this"),
    "states": ("N", "how many states to draw"),
}


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("kind", choices=_KINDS, metavar="KIND", help=", ".join(_KINDS))
    parser.add_argument(
        "models",
        nargs="+",
        metavar="MODEL",
        help="saved models, ARPA files, hf:OWNER/NAME or pretrained models' folders",
    )
    parser.add_argument("--context", default="", help="the start of a sentence, or the line to follow")
    parser.add_argument("--text", help="the file to score, for the figures that need one")
    parser.add_argument("--out", required=True, metavar="FILE")
    for name, (metavar, about) in _FLAGS.items():
        if name == "log":
            parser.add_argument("--log", nargs="?", const="on", metavar=metavar, help=about)
        else:
            parser.add_argument(f"--{name}", metavar=metavar, help=about)
    add_set(parser, "any other option of the figure, as in lmexplorer.plot")
    add_file_options(parser)
    add_settings(parser, Page)


def run(args: argparse.Namespace) -> None:
    kind = _KINDS["training" if args.kind == "perplexity" and not args.text else args.kind]
    if kind.about == "text" and not args.text:
        raise UserError(f"{args.kind} needs a file to score: give it with --text.")
    kind_of(args.out)
    check_target(args.out, *args.models, *files_read(args.text))
    page = Page.parse(given_options(args, Page))
    options = {name: getattr(args, name) for name in kind.flags if getattr(args, name) is not None}
    options |= assignments(args)
    subject: list[str | Path] = [args.context] if kind.about == "context" else []
    if kind.about == "text":
        subject, options = [Path(args.text)], options | file_options(args)
    draw: Callable[..., Figure] = pkgutil.resolve_name(f"lmexplorer.api.plots.{kind.function}")
    try:
        inspect.signature(draw).bind(args.models, *subject, monitor=None, **options)
    except TypeError as error:
        raise UserError(f"--set does not suit {args.kind}: {error}.") from None
    with Terminal() as monitor:
        models = labelled_by_file([(path, load_model(path, monitor)) for path in args.models])
        draw(models, *subject, monitor=monitor, **options).save(args.out, **page.values())
