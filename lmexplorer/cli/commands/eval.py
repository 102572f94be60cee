"""Score a text, read the way the model's training text was."""

import argparse

from lmexplorer.api.models import load_model
from lmexplorer.cli.options import add_file_options, add_json, add_model, file_options
from lmexplorer.cli.terminal import Terminal, print_facts, print_json
from lmexplorer.core import formats
from lmexplorer.models.scoring.seen_text import MAY_HAVE_SEEN

_JSON_NAMES = (
    "bits_per_character",
    "characters",
    "tokens",
    "log_probability",
    "oov",
    "bits_per_token",
    "perplexity",
    "known_perplexity",
    "oov_rate",
)


def declare(parser: argparse.ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument("text", metavar="TEXT", help="a file or a folder")
    add_file_options(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    with Terminal() as monitor:
        model = load_model(args.model, monitor)
        score = model.evaluate(args.text, monitor, **file_options(args))
        parts = score.code_length.parts_per_character()
        if model.is_pretrained:
            monitor.notice(f"The model is {MAY_HAVE_SEEN}.")
    conventions = model.vocabulary.conventions
    if args.json:
        figures = {name: getattr(score, name) for name in _JSON_NAMES}
        print_json(figures | {"parts_per_character": parts} | conventions.values())
        return
    print_facts(
        [
            ("Bits per character", f"{score.bits_per_character:.4f}"),
            *((f"  for {name}", f"{bits:.4f}") for name, bits in parts.items()),
            ("Characters", formats.count(score.characters)),
            ("Tokens", formats.count(score.tokens)),
            ("Log2 probability", f"{score.log_probability:,.3f}"),
            ("Unknown", f"{formats.count(score.oov)} ({formats.percent(score.oov_rate)})"),
            ("Bits per token", f"{score.bits_per_token:.4f}"),
            ("Perplexity", f"{score.perplexity:.3f}"),
            ("Without unknown", f"{score.known_perplexity:.3f}"),
            ("Conventions", conventions.describe().removeprefix("conventions ")),
        ]
    )
