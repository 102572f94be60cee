"""Declared settings. Forms, command-line options, sweeps and saved files all read the declaration."""

import dataclasses
import math
import numbers
import types
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, Self, TypeVar, Union, cast, get_args, get_origin, get_type_hints

from lmexplorer.core.errors import UserError

T = TypeVar("T")

AUTO = "auto"
_TRUTH = {"true": True, "yes": True, "on": True, "1": True}
_TRUTH |= {"false": False, "no": False, "off": False, "0": False}


def setting(
    default: T,
    help: str,
    *,
    label: str = "",
    low: float | None = None,
    high: float | None = None,
    log: bool = False,
    more: bool = False,
    multiline: bool = False,
) -> T:
    """Declare a field of a `Settings` class.

    The field's annotation gives its type: `int`, `float`, `bool` or `str`; `Literal["a", "b"]` for a choice;
    `tuple[X, ...]` for several; `X | None` where None ("auto") leaves the choice to the program.
    `log` asks for a logarithmic slider and sweep, and `more` puts the field under "More" in a form.
    """
    declared = {"help": help, "label": label, "low": low, "high": high}
    return dataclasses.field(
        default=default, metadata=declared | {"log": log, "more": more, "multiline": multiline}
    )


@dataclass(frozen=True)
class Field:
    """One declared setting."""

    name: str
    type: type
    """Of one value: `str` for a choice, `int` for `tuple[int, ...]`."""
    optional: bool
    """Whether it may be None, which is shown as "auto"."""
    many: bool
    """Whether it is a tuple of values."""
    default: Any
    help: str
    label: str
    low: float | None
    high: float | None
    choices: tuple[str, ...]
    log: bool
    more: bool
    multiline: bool

    @property
    def numeric(self) -> bool:
        return self.type in (int, float) and not self.many

    def parse(self, value: Any) -> Any:
        """The checked value of something typed, saved or passed in."""
        if self.optional and (value is None or (isinstance(value, str) and value.strip() in ("", AUTO))):
            return None
        if not self.many:
            return self._parse_one(value)
        if isinstance(value, str):
            value = value.replace(",", " ").split()
        elif not hasattr(value, "__iter__"):
            value = [value]
        return tuple(self._parse_one(item) for item in value)

    def show(self, value: Any) -> str:
        """The value as a user would type it."""
        if value is None:
            return AUTO
        if isinstance(value, tuple):
            return ", ".join(self.show(item) for item in value)
        if isinstance(value, bool):
            return "on" if value else "off"
        return f"{value:.10g}" if isinstance(value, float) else str(value)

    @property
    def expected(self) -> str:
        """What is accepted, in words."""
        if self.choices:
            return "one of " + ", ".join(self.choices)
        kind = {int: "a whole number", float: "a number", bool: "on or off", str: "text"}[self.type]
        if self.low is not None and self.high is not None:
            return f"{kind} from {self.low:.10g} to {self.high:.10g}"
        return kind if self.low is None else f"{kind} of at least {self.low:.10g}"

    def _parse_one(self, value: Any) -> Any:
        try:
            return self._convert(value)
        except (ValueError, KeyError, TypeError, OverflowError):
            raise UserError(f"{self.name.rstrip('_')} must be {self.expected}, not {value!r}.") from None

    def _convert(self, value: Any) -> Any:
        if self.type is bool:
            return _TRUTH[str(value).lower()]
        if self.type is str:
            if not isinstance(value, str) or (self.choices and value not in self.choices):
                raise ValueError
            return value
        number = self.type(value)
        rounded = isinstance(value, numbers.Real) and number != value
        too_low = self.low is not None and number < self.low
        too_high = self.high is not None and number > self.high
        if rounded or too_low or too_high or not math.isfinite(number):
            raise ValueError
        return number


@cache
def _fields(cls: Any) -> dict[str, Field]:
    hints, fields = get_type_hints(cls), {}
    if undeclared := sorted(hints.keys() - cls.__dataclass_fields__.keys()):
        raise UserError(f"{cls.__name__} needs @dataclass(frozen=True), or {undeclared[0]} is no setting.")
    for declared in dataclasses.fields(cls):
        if "help" not in declared.metadata:
            raise UserError(f'Declare {cls.__name__}.{declared.name} with setting(default, "help").')
        # Unwrap `X | None`, then `tuple[X, ...]`, then `Literal[...]`.
        hint = hints[declared.name]
        optional = get_origin(hint) in (types.UnionType, Union)
        if optional:
            hint = get_args(hint)[0]
        many = get_origin(hint) is tuple
        if many:
            hint = get_args(hint)[0]
        label = declared.metadata["label"] or declared.name.replace("_", " ").capitalize()
        if hint not in (int, float, bool, str) and get_origin(hint) is not Literal:
            raise UserError(f"{cls.__name__}.{declared.name} must be an int, float, bool, str or Literal.")
        metadata: dict[str, Any] = {**declared.metadata, "label": label, "choices": ()}
        if get_origin(hint) is Literal:
            metadata["choices"], hint = get_args(hint), str
        fields[declared.name] = Field(declared.name, hint, optional, many, declared.default, **metadata)
    return fields


@dataclass(frozen=True)
class Settings:
    """Base of every frozen dataclass of `setting` fields. Values are checked on construction."""

    def __post_init__(self) -> None:
        for name, field in self.fields().items():
            object.__setattr__(self, name, field.parse(getattr(self, name)))
        self.check()

    def check(self) -> None:
        """Raise `UserError` if settings that are each in range do not go together."""

    @classmethod
    def fields(cls) -> dict[str, Field]:
        return _fields(cast(Hashable, cls))

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Self:
        """Settings from names and values, either of which may be as a user typed them."""
        if not isinstance(values, Mapping):  # a saved file may hold anything
            raise UserError("Settings must be names with values.")
        named = {name.replace("-", "_"): value for name, value in values.items()}
        # `lambda` is a keyword, so its field is `lambda_`.
        known = {name.rstrip("_"): name for name in cls.fields()}
        for name in named:
            if name.rstrip("_") not in known:
                raise UserError(f"There is no setting {name!r}. The settings are: {', '.join(known)}.")
        return cls(**{known[name.rstrip("_")]: value for name, value in named.items()})

    def replace(self, **changes: Any) -> Self:
        return self.parse(self.values() | changes)

    def values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.fields()}

    def describe(self) -> str:
        """For captions: every changed setting, the seed, and the common ones that are not off or empty."""
        parts = []
        for name, field in self.fields().items():
            value = getattr(self, name)
            off_or_empty = value is False or value in ((), "")
            if value != field.default or name == "seed" or not (field.more or off_or_empty):
                parts.append(f"{name.rstrip('_').replace('_', ' ')} {field.show(value)}")
        return ", ".join(parts)
