"""Evidence as named terms, on which a formula yields its own working."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from lmexplorer.models.ngram.evidence import RowEvidence, Value
from lmexplorer.models.terms import Number, Quantity, Term
from lmexplorer.models.working import Step
from lmexplorer.text.text import START


def exact(value: Value) -> Number:
    """The fraction that a float stands for, if it is a short decimal or a small ratio."""
    if not isinstance(value := value.item() if isinstance(value, np.generic) else value, float):
        return value
    if value.is_integer():
        return int(value)
    if float(f"{value:.6g}") == value:
        return Fraction(f"{value:.6g}")
    ratio = Fraction(value).limit_denominator(10_000)
    return ratio if abs(ratio - value) <= 1e-13 * value else value


class NamedEvidence(RowEvidence):
    """One history and one word. `steps` collects the lines that the formula defines."""

    def __init__(self, row: RowEvidence, ngram: Sequence[int], words: Sequence[str], place: int, kn: bool):
        """`place` is the n-gram's row, or −1; `kn` says whether the counts are continuation counts."""
        self.__dict__.update(row.__dict__)
        self.ngram, self.place, self.steps = tuple(ngram), place, list[Step]()
        history = " ".join(words[:-1])
        self.arguments = {"": "", "h": history, "hw": " ".join(words)}
        self.arguments["w|h"] = f"{words[-1]} | {history}" if history else words[-1]
        if self.counts is None:
            return
        self.whole_count, total = self.of_ngram(self.counts), self.sum(self.followers)
        if kn and (self.n == 1 or ngram[0] != START):
            self.count = Quantity(self.whole_count, "N", f"• {' '.join(words)}", "1+", self.ngram)
            self.total = Quantity(total, "N", " ".join(["•", *words[:-1], "•"]), "1+", self.ngram[:-1])
        else:
            self.count = Quantity(self.whole_count, "c", self.arguments["hw"], ngram=self.ngram)
            self.total = Quantity(total, "c" if history else "N", history, ngram=self.ngram[:-1])

    def types_seen(self, times: int, or_more: bool = False) -> Term:
        argument, subscript = f"{self.arguments['h']} •".lstrip(), f"{times}{'+' * or_more}"
        return Quantity(super().types_seen(times, or_more), "N", argument, subscript, self.ngram[:-1])

    def named(self, value: Value, symbol: str, subscript: str = "", of: str = "") -> Quantity:
        number = exact(value[()] if isinstance(value, np.ndarray) else value)
        return Quantity(number, symbol, self.arguments[of], subscript)

    def define(self, expression: Value, symbol: str, of: str = "h", remark: str = "") -> Quantity:
        name = Quantity(expression.value, symbol, self.arguments[of])
        self.steps.append(Step(name, expression, remark))
        return name

    def if_seen(self, then: Value, otherwise: Value) -> Value:
        return then if self.seen else otherwise

    def by_count(self, *values: Value) -> Value:
        return values[min(int(self.whole_count), len(values) - 1)]

    @property
    def seen(self) -> bool:
        return self.place >= 0

    def of_ngram(self, table: Value) -> Value:
        return table.item(self.place) if self.seen else 0
