"""The working of an n-gram probability: the smoother's formula, run on named terms instead of arrays."""

from collections.abc import Callable, Sequence
from fractions import Fraction

import numpy as np

from lmexplorer.models.explaining.terms import Number, Quantity, Term, quantities
from lmexplorer.models.explaining.working import Equation, Share, Working
from lmexplorer.models.ngram.evidence import RowEvidence, Value
from lmexplorer.text.text import START

_ORDER_NAMES = {0: "uniform", 1: "unigram", 2: "bigram", 3: "trigram"}


def order_name(n: int) -> str:
    return _ORDER_NAMES.get(n, f"{n}-gram")


def _given(words: Sequence[str]) -> str:
    return f"{words[-1]} | {' '.join(words[:-1])}" if len(words) > 1 else words[-1]


def exact(value: Value) -> Number:
    """The fraction that a float stands for, if it is a short decimal or a small ratio."""
    if not isinstance(value := np.asarray(value).item(), float):
        return value
    if value.is_integer():
        return int(value)
    if float(f"{value:.6g}") == value:
        return Fraction(f"{value:.6g}")
    ratio = Fraction(value).limit_denominator(10_000)
    return ratio if abs(ratio - value) <= 1e-13 * value else value


class NamedEvidence(RowEvidence):
    """One history and one word. `steps` collects the lines that the formula defines."""

    def __init__(
        self, row: RowEvidence, ngram: Sequence[int], words: Sequence[str], place: int, continuations: bool
    ):
        """`place` is the n-gram's row, or −1; `continuations` says which kind the counts are."""
        self.__dict__.update(row.__dict__)
        self.ngram, self.place, self.steps = tuple(ngram), place, list[Equation]()
        history = " ".join(words[:-1])
        self.arguments = {"": "", "h": history, "hw": " ".join(words), "w|h": _given(words)}
        if self.counts is None:
            return
        self.whole_count, total = self.of_ngram(self.counts), self.whole_total
        if continuations and (self.n == 1 or ngram[0] != START):
            self.count = Quantity(self.whole_count, "N", f"• {' '.join(words)}", "1+", self.ngram)
            self.total = Quantity(total, "N", " ".join(["•", *words[:-1], "•"]), "1+", self.ngram[:-1])
        else:
            self.count = Quantity(self.whole_count, "c", self.arguments["hw"], ngram=self.ngram)
            self.total = Quantity(total, "c" if history else "N", history, ngram=self.ngram[:-1])

    def types_seen(self, times: int, or_more: bool = False) -> Term:
        argument = f"{self.arguments['h']} •".lstrip()
        subscript = f"{times}+" if or_more else str(times)
        return Quantity(super().types_seen(times, or_more), "N", argument, subscript, self.ngram[:-1])

    def named(self, value: Value, symbol: str, subscript: str = "", of: str = "") -> Quantity:
        if subscript == "r":
            subscript = str(self.whole_count)
        elif subscript == "r+1":
            subscript = str(self.whole_count + 1)
        return Quantity(exact(value), symbol, self.arguments[of], subscript)

    def define(
        self, expression: Value, symbol: str, subscript: str = "", of: str = "h", remark: str = ""
    ) -> Quantity:
        name = Quantity(expression.value, symbol, self.arguments[of], subscript)
        self.steps.append(Equation(name, expression, remark))
        return name

    def if_seen(self, then: Value, otherwise: Value) -> Value:
        return then if self.seen else otherwise

    def by_count(self, *values: Value) -> Value:
        return values[min(int(self.whole_count), len(values) - 1)]

    @property
    def seen(self) -> bool:
        return self.place >= 0 and (self.counts is None or self.counts.item(self.place) > 0)

    def of_ngram(self, table: Value) -> Value:
        return table.item(self.place) if self.seen else 0


class WorkingBuilder:
    """A working, built up an order at a time from the uniform distribution."""

    def __init__(self, symbol: str, words: Sequence[str], size: int) -> None:
        self.symbol, self.words = symbol, words
        uniform = Quantity(Fraction(1, size), symbol, words[-1], "0")
        self.steps = [Equation(uniform, 1 / Quantity(size, "V"), "Every word is equally likely.")]
        self.shares = {0: 1 / size}
        self.unseen_history = self.longest_ngram = ""

    def apply(self, formula: Callable[[NamedEvidence, Term], Term], at: NamedEvidence) -> None:
        """Add one order. The formula is linear in the lower order, so 0 and 1 give its share and weight."""
        own, with_all = (formula(at, Quantity(lower)).value for lower in (0, 1))
        at.steps.clear()
        expression = formula(at, self.steps[-1].name)
        self.steps += at.steps
        self._add_probability(at.n, expression, float(with_all - own))
        self.shares[at.n], self.longest_ngram = float(own), at.arguments["hw"]

    def note_unseen_history(self, n: int, to_uniform: bool) -> None:
        if not self.unseen_history:
            instead = "every word is equally likely" if to_uniform else "a shorter history is used"
            self.unseen_history = f"Nothing was seen after “{' '.join(self.words[-n:-1])}”, so {instead}."

    def skip(self, n: int, weight: float) -> None:
        """Pass over an order whose history was never seen."""
        lower = self.steps[-1].name
        self._add_probability(n, lower if weight == 1 else Quantity(exact(weight), "α") * lower, weight)

    def working(self) -> Working:
        notes = [self.unseen_history] if self.unseen_history else []
        if self.steps[-1].name.value == 0:
            notes.append(f"“{self.longest_ngram}” was never seen, and nothing is set aside for it.")
        shares = (Share(order_name(n), share) for n, share in reversed(self.shares.items()) if share > 0)
        # A formula need not use the lower orders, or all that it defines.
        needed, wanted = [], {self.steps[-1].name}
        for step in reversed(self.steps):
            if step.name in wanted:
                needed.append(step)
                wanted.update(quantities(step.expression))
        return Working(tuple(reversed(needed)), tuple(shares), tuple(notes))

    def _add_probability(self, n: int, expression: Term, weight: float) -> None:
        self.steps.append(
            Equation(Quantity(expression.value, self.symbol, _given(self.words[-n:])), expression)
        )
        self.shares = {k: weight * share for k, share in self.shares.items()}
