"""Choosing a command, and turning what goes wrong into one line."""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Callable, Sequence
from typing import NoReturn

from lmexplorer.core.errors import UserError

# Each is a module in `commands` with `declare(parser)` and `run(args)`, imported only when it is used.
COMMANDS = {
    "tokenize": "print a corpus, a sentence a line",
    "train": "train a model and save it",
    "eval": "score a text",
    "score": "write the bits of every word or sentence as a table",
    "pairs": "count how often a model prefers the good sentence of a pair",
    "predict": "list the likeliest next words",
    "explain": "show the working of one probability",
    "generate": "sample sentences",
    "keystrokes": "count the keys that suggestions save on a text",
    "keywords": "list what sets two texts apart",
    "arpa": "write a model as an ARPA file",
    "plot": "write a figure to a file",
    "report": "list, edit or write out the report of a project",
    "rescore": "choose between hypotheses",
    "transliterate": "learn to spell Latin letters in another script",
    "tag": "train and score taggers",
    "classify": "train and score text classifiers",
    "lesson": "print the answer key of a recorded lesson",
    "help": "look up a term, a page or a job in the manual",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message}. See “{self.prog} --help”.")


def _dispatch(argv: Sequence[str], window: Callable[[str | None], int]) -> int:
    if argv and argv[0] in COMMANDS:
        command = importlib.import_module(f"lmexplorer.cli.commands.{argv[0]}")
        parser = _Parser(f"lmexplorer {argv[0]}", description=command.__doc__)
        command.declare(parser)
        command.run(parser.parse_intermixed_args(argv[1:]))
        sys.stdout.flush()
        return 0
    parser = _Parser(
        "lmexplorer",
        usage="lmexplorer [CORPUS | PROJECT | LESSON]\n       lmexplorer COMMAND ...",
        description="Explore language models. With no command, the window opens.",
        epilog="commands:\n" + "\n".join(f"  {name:15}{about}" for name, about in COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "path", nargs="?", metavar="CORPUS | PROJECT | LESSON", help="what to open in the window"
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    args, extra = parser.parse_known_args(argv)
    if args.version:
        from importlib.metadata import version

        print(f"lmexplorer {version('lmexplorer')}")
        return 0
    if args.path and not os.path.exists(args.path):  # noqa: PTH110 - unlike Path.exists, it never raises
        parser.error(f"“{args.path}” is neither a file, a folder nor a command")
    if extra:
        parser.error(f"unrecognised arguments: {' '.join(extra)}")
    return window(args.path)


def run(argv: Sequence[str], window: Callable[[str | None], int]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Whatever the locale: redirected output on Windows would otherwise refuse most scripts.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        return _dispatch(argv, window)
    except BrokenPipeError:
        # The reader, such as `head`, has all it wants. Without this, Python complains as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130
    except MemoryError:
        problem = "There is not enough memory for this."
    except (UserError, OSError) as error:
        problem = str(error)
    print(f"lmexplorer: {' '.join(problem.splitlines())}", file=sys.stderr)
    return 1
