"""Command-line options made from declared settings."""

import argparse
from collections.abc import Collection
from typing import Any, TypeVar

from lmexplorer.core.settings import Settings
from lmexplorer.text.options import Reading

S = TypeVar("S", bound=Settings)
_FILE_OPTIONS = ("format", "encoding", "column")
_PREFIX = "setting "  # keeps them apart from a command's own arguments


def add_settings(parser: argparse.ArgumentParser, kind: type[Settings], only: Collection[str] = ()) -> None:
    """An option for each field, or for those named."""
    for field in kind.fields().values():
        if not only or field.name in only:
            default = field.show(field.default)
            metavar = "|".join(field.choices) or {bool: "on|off", int: "N", float: "X"}.get(
                field.type, "TEXT"
            )
            parser.add_argument(
                "--" + field.name.rstrip("_").replace("_", "-"),
                dest=_PREFIX + field.name,
                metavar=metavar,
                help=(field.help + f" Default: {default}." * bool(default)).replace("%", "%%"),
                **({"nargs": "?", "const": "on"} if field.type is bool else {}),  # type: ignore[arg-type]
            )


def settings_from(args: argparse.Namespace, kind: type[S]) -> S:
    given = {name: getattr(args, _PREFIX + name, None) for name in kind.fields()}
    return kind.parse({name: value for name, value in given.items() if value is not None})


def add_file_options(parser: argparse.ArgumentParser) -> None:
    """How to get the text out of a file, for a command whose model decides how it is cut up."""
    add_settings(parser, Reading, only=_FILE_OPTIONS)


def file_options(args: argparse.Namespace) -> dict[str, Any]:
    reading = settings_from(args, Reading)
    return {name: getattr(reading, name) for name in _FILE_OPTIONS}


def add_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a saved model or an ARPA file")


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
