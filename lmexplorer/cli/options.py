"""Command-line options made from declared settings."""

import argparse
from collections.abc import Collection
from typing import Any, TypeVar

from lmexplorer.core.errors import UserError
from lmexplorer.core.settings import Settings
from lmexplorer.models.inputs import FILE_OPTIONS
from lmexplorer.text.options import Reading

S = TypeVar("S", bound=Settings)
_PREFIX = "setting "  # keeps them apart from a command's own arguments


def add_settings(parser: argparse.ArgumentParser, kind: type[Settings], only: Collection[str] = ()) -> None:
    """An option for each field, or for those named."""
    for field in kind.fields().values():
        if not only or field.name in only:
            default = field.show(field.default)
            metavar = "|".join(field.choices) or {bool: "on|off", int: "N", float: "X"}.get(
                field.type, "TEXT"
            )
            option = parser.add_argument(
                "--" + field.name.rstrip("_").replace("_", "-"),
                dest=_PREFIX + field.name,
                metavar=metavar,
                help=(f"{field.help} Default: {default}." if default else field.help).replace("%", "%%"),
            )
            if field.type is bool:  # the flag alone means "on"
                option.nargs, option.const = "?", "on"


def given_options(args: argparse.Namespace, kind: type[Settings]) -> dict[str, Any]:
    """The fields that the user gave, as they were typed."""
    given = {name: getattr(args, _PREFIX + name, None) for name in kind.fields()}
    return {name: value for name, value in given.items() if value is not None}


def settings_from(args: argparse.Namespace, kind: type[S]) -> S:
    return kind.parse(given_options(args, kind))


def add_file_options(parser: argparse.ArgumentParser) -> None:
    """For a text that a model reads its own way."""
    add_settings(parser, Reading, only=FILE_OPTIONS)


def file_options(args: argparse.Namespace) -> dict[str, Any]:
    return given_options(args, Reading)


def add_set(parser: argparse.ArgumentParser, about: str) -> None:
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help=about)


def assignments(args: argparse.Namespace) -> dict[str, Any]:
    """What was given with `--set`."""
    values = {}
    for assignment in args.set:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise UserError(f"--set takes KEY=VALUE, not {assignment!r}.")
        values[name] = value
    return values


def add_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model",
        metavar="MODEL",
        help="a saved model, an ARPA file, hf:OWNER/NAME or a pretrained model's folder",
    )


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
