"""The errors that are meant for the user to read."""

import reprlib
from collections.abc import Iterable, Mapping
from numbers import Integral
from types import UnionType


class UserError(Exception):
    """Bad input. The message is one line that names the cause, and the fix if there is one."""


class Cancelled(Exception):
    """Raised inside a job, by its monitor, once the job has been cancelled."""


def require_type(name: str, value: object, kind: type | UnionType, expected: str) -> None:
    """Refuse an argument of the wrong type. `expected` says in words what it should be."""
    if not isinstance(value, kind):
        raise UserError(f"{name} must be {expected}, not {reprlib.repr(value)}.")


def require_count(name: str, value: int, least: int = 0) -> int:
    require_type(name, value, Integral, "a whole number")
    if value < least:
        raise UserError(f"{name} must be {least} or more, not {value}.")
    return value


def string_list(name: str, strings: object) -> list[str]:
    """One string, or several but not none, as a list."""
    if isinstance(strings, str):
        return [strings]
    if (
        not isinstance(strings, Iterable)
        or isinstance(strings, bytes | Mapping)
        or hasattr(strings, "columns")
    ):
        # Going through a dictionary or a data frame would give its keys.
        raise UserError(f"{name} must be a string or a list of strings, not {reprlib.repr(strings)}.")
    listed = list(strings)
    if not listed:
        raise UserError(f"{name} must hold at least one string.")
    for each in listed:
        require_type(f"Each item of {name}", each, str, "a string")
    return listed
