"""Arithmetic that remembers itself, so that one formula can both compute and explain.

A formula written for NumPy arrays also runs on `Term`s, and then yields its own expression tree.
"""

import math
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np

Number = int | Fraction | float
"""Whole numbers and fractions are exact, and stay so until they meet a float."""


def _divide(a: Number, b: Number) -> Number:
    return a / b if isinstance(a, float) or isinstance(b, float) else Fraction(a) / b


_OPERATIONS: dict[str, Callable[..., Number]] = {
    "+": lambda *values: sum(values),
    "-": operator.sub,
    "*": lambda *values: reduce(operator.mul, values),
    "/": _divide,
    "max": max,
    "exp": math.exp,
}
_UFUNCS = {np.add: "+", np.subtract: "-", np.multiply: "*", np.divide: "/", np.maximum: "max", np.exp: "exp"}


class Term:
    """A `Quantity`, or an `Operation` on terms."""

    @property
    def value(self) -> Number:
        raise NotImplementedError

    def __add__(self, other: Any) -> "Term":
        return apply("+", self, other)

    def __radd__(self, other: Any) -> "Term":
        return apply("+", other, self)

    def __sub__(self, other: Any) -> "Term":
        return apply("-", self, other)

    def __rsub__(self, other: Any) -> "Term":
        return apply("-", other, self)

    def __mul__(self, other: Any) -> "Term":
        return apply("*", self, other)

    def __rmul__(self, other: Any) -> "Term":
        return apply("*", other, self)

    def __truediv__(self, other: Any) -> "Term":
        return apply("/", self, other)

    def __rtruediv__(self, other: Any) -> "Term":
        return apply("/", other, self)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *operands: Any) -> "Term":
        return apply(_UFUNCS[ufunc], *operands)


@dataclass(frozen=True)
class Quantity(Term):
    """A number with a name, shown as `symbol_subscript(argument)`: c(of the), D₂, P(most | the)."""

    number: Number
    symbol: str = ""
    """Empty for a plain constant."""
    argument: str = ""
    """The user's own words, which are never read as mathematics."""
    subscript: str = ""
    ngram: tuple[int, ...] = ()
    """For a count: the ids whose concordance lines stand behind it. It may begin with `START`."""

    @property
    def value(self) -> Number:
        return self.number.item() if isinstance(self.number, np.generic) else self.number


@dataclass(frozen=True)
class Operation(Term):
    operator: str
    operands: tuple[Term, ...]

    @property
    def value(self) -> Number:
        return _OPERATIONS[self.operator](*(operand.value for operand in self.operands))


def apply(operator: str, *operands: Any) -> Term:
    return Operation(operator, tuple(term if isinstance(term, Term) else Quantity(term) for term in operands))


def quantities(term: Term) -> Iterator[Quantity]:
    """Those in a term, from left to right."""
    if isinstance(term, Operation):
        for operand in term.operands:
            yield from quantities(operand)
    elif isinstance(term, Quantity):
        yield term
