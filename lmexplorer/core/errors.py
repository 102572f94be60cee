"""The errors that are meant for the user to read."""

import reprlib
from types import UnionType


class UserError(Exception):
    """Bad input. The message is one line that names the cause, and the fix if there is one."""


class Cancelled(Exception):
    """Raised inside a job, by its monitor, once the job has been cancelled."""


def require_type(name: str, value: object, kind: type | UnionType, expected: str) -> None:
    """Refuse an argument of the wrong type. `expected` says in words what it should be."""
    if not isinstance(value, kind):
        raise UserError(f"{name} must be {expected}, not {reprlib.repr(value)}.")
