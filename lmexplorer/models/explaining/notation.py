"""The working of a probability, written as text, LaTeX or HTML."""

import html
import math
import re
from dataclasses import dataclass
from fractions import Fraction

from lmexplorer.core import formats
from lmexplorer.models.explaining.symbols import meaning
from lmexplorer.models.explaining.terms import Number, Operation, Quantity, Term, quantities
from lmexplorer.models.explaining.working import Equation, Working

_LONGEST_FRACTION = 10**9
_UNBROKEN = 24  # letters, below which a quantity's argument stays on one line
_LINE = 80  # letters
_CELL = '<td valign="middle">'
_BINDING = {"+": 1, "-": 1, "*": 2, "/": 2}
_MATHJAX_SIGNS = {sign: "\\" + sign for sign in "{}$&#%_"}
_MATHJAX_SIGNS |= {"\\": r"{\backslash}", "^": r"{\wedge}", "~": r"{\sim}"}


def _decimal(value: Number) -> str:
    return f"{float(value):.6g}".replace("e-0", "e-")


def _is_short(value: Fraction) -> bool:
    return value.denominator < _LONGEST_FRACTION


class Notation:
    """Plain text. The other notations change only how each piece is spelt."""

    minus, times, about = "−", "×", "≈"

    def stacks(self, fraction: Operation, numeric: bool) -> bool:
        """Whether a fraction is written with one part over the other."""
        return False

    def words(self, text: str) -> str:
        return text

    def name(self, quantity: Quantity) -> str:
        subscript = f"_{quantity.subscript}" if quantity.subscript else ""
        return quantity.symbol + subscript + (f"({quantity.argument})" if quantity.argument else "")

    def amount(self, quantity: Quantity, written: str) -> str:
        return written

    def decimal(self, value: Number) -> str:
        return re.sub("^-", self.minus, _decimal(value))

    def fraction(self, top: str, bottom: str) -> str:
        return f"{top} / {bottom}"

    def ratio(self, value: Fraction) -> str:
        return f"{value.numerator}/{value.denominator}"

    def bracket(self, inside: str) -> str:
        return f"({inside})"

    def call(self, function: str, arguments: list[str]) -> str:
        return function + self.bracket(", ".join(arguments))

    def number(self, value: Number, given: bool = False) -> str:
        """Exact where that is short enough to read. A `given` number such as 0.75 keeps its decimals."""
        if isinstance(value, float):
            return self.decimal(value)
        value = Fraction(value)
        if value.denominator == 1:
            return str(value).replace("-", self.minus)
        if not _is_short(value) or (given and Fraction(_decimal(value)) == value):
            return self.decimal(value)
        return self.ratio(value)

    def term(self, term: Term, numeric: bool, binding: float = 0) -> str:
        """`binding` is how tightly the operator outside holds the term, and so whether it needs brackets."""
        if isinstance(term, Quantity):
            if term.symbol and not numeric:
                return self.name(term)
            written = self.number(term.value, given=True)
            crowded = binding > 0 and (term.value < 0 or ("/" in written and binding >= _BINDING["*"]))
            return self.amount(term, self.bracket(written) if crowded else written)
        assert isinstance(term, Operation)
        if term.operator not in _BINDING:
            return self.call(term.operator, [self.term(operand, numeric) for operand in term.operands])
        if term.operator == "/" and self.stacks(term, numeric):
            return self.fraction(*(self.term(operand, numeric) for operand in term.operands))
        own = _BINDING[term.operator]
        later = own + 0.5 if term.operator in ("-", "/") else own  # a − (b − c) needs its brackets
        parts = [self.term(each, numeric, later if i else own) for i, each in enumerate(term.operands)]
        sign = {"-": self.minus, "*": self.times}.get(term.operator, term.operator)
        written = f" {sign} ".join(parts)
        return self.bracket(written) if own < binding else written

    def sides(self, step: Equation) -> list[str]:
        """The right-hand sides of a step, each after its sign: the formula, its numbers, and the result."""
        value = step.expression.value
        sides = [f"= {self.term(step.expression, numeric)}" for numeric in (False, True)]
        if not isinstance(value, float) and _is_short(Fraction(value)):
            sides.append(f"= {self.number(value)}")
        if isinstance(value, float) or Fraction(value).denominator > 1:
            exact = Fraction(_decimal(value)) == value if abs(value) != float("inf") else True
            sides.append(f"{'=' if exact else self.about} {self.decimal(value)}")
        # "3 / 14 = 3/14" and "= 0.2 ≈ 0.2" say nothing twice.
        distinct: dict[str, str] = {}
        for side in sides:
            distinct.setdefault(side.partition(" ")[2].replace(" ", ""), side)
        return list(distinct.values())


class Latex(Notation):
    minus, times, about = "-", r"\times", r"\approx"

    def __init__(self) -> None:
        # Late, so that a working in plain text does not wait for the plotting library.
        from lmexplorer.figures.latex import escape
        from lmexplorer.figures.latex_signs import MATH_SIGNS

        self.escape, self.signs = escape, MATH_SIGNS | {"|": r"\mid", "*": "^{*}"}

    def stacks(self, fraction: Operation, numeric: bool) -> bool:
        return True

    def words(self, text: str) -> str:
        return rf"\text{{{self.escape(text)}}}"

    def _symbol(self, symbol: str) -> str:
        """A word is set as text, and letters, digits and signs as mathematics."""
        is_word = re.search("[A-Za-z]{2}", symbol)
        if is_word or not all(each in self.signs or re.match("[A-Za-z0-9+]", each) for each in symbol):
            return self.words(symbol)
        return " ".join(self.signs.get(each, each) for each in symbol).replace(" ^", "^")

    def name(self, quantity: Quantity) -> str:
        subscript = f"_{{{self._symbol(quantity.subscript)}}}" if quantity.subscript else ""
        pieces = [
            self.signs[piece] if piece in ("|", "•") else self.words(piece)
            for piece in quantity.argument.split()
        ]
        argument = r"\ ".join(pieces).replace(r"\ \mid\ ", r" \mid ")
        return self._symbol(quantity.symbol) + subscript + (f"({argument})" if argument else "")

    def decimal(self, value: Number) -> str:
        if math.isinf(value):
            return r"\infty" if value > 0 else r"-\infty"
        digits, _, power = _decimal(value).partition("e")
        return rf"{digits} \cdot 10^{{{int(power)}}}" if power else digits

    def fraction(self, top: str, bottom: str) -> str:
        return rf"\frac{{{top}}}{{{bottom}}}"

    def ratio(self, value: Fraction) -> str:
        return self.fraction(str(value.numerator), str(value.denominator))

    def bracket(self, inside: str) -> str:
        return rf"\left({inside}\right)"

    def call(self, function: str, arguments: list[str]) -> str:
        return "\\" + super().call(function, arguments)


class MathJax(Latex):
    """For notebooks, whose LaTeX has no commands within text: special signs are set as mathematics."""

    def words(self, text: str) -> str:
        pieces = filter(None, re.split(r"([\\{}$&#%_^~])", text))
        return "{" + "".join(_MATHJAX_SIGNS.get(piece, rf"\text{{{piece}}}") for piece in pieces) + "}"


class Html(Notation):
    """Each count may be a link, whose target is the ids of its n-gram.

    Qt's rich text has no inline blocks, so a formula is a row of table cells, and a fraction is one of them.
    """

    def __init__(self, linked: bool, line: float = _LINE) -> None:
        """`line` is how many letters fit across."""
        self.linked, self.line = linked, line

    def stacks(self, fraction: Operation, numeric: bool) -> bool:
        """One that is too wide is written with a slash, since a line may not break inside a stacked one."""
        return all(len(Notation().term(part, numeric)) <= self.line for part in fraction.operands)

    def words(self, text: str) -> str:
        return html.escape(text)

    def name(self, quantity: Quantity) -> str:
        subscript = f"<sub>{self.words(quantity.subscript)}</sub>" if quantity.subscript else ""
        # A line may break between quantities, but not inside a short one.
        gap = "&nbsp;" if len(quantity.argument) < _UNBROKEN else " "
        argument = f"\u2060({self.words(quantity.argument).replace(' ', gap)})" if quantity.argument else ""
        return f"<i>{self.words(quantity.symbol)}</i>{subscript}{argument}"

    def amount(self, quantity: Quantity, written: str) -> str:
        if not (quantity.ngram and self.linked):
            return written
        return f'<a href="ngram:{",".join(map(str, quantity.ngram))}">{written}</a>'

    def row(self, formula: str, attributes: str = 'align="center"') -> str:
        return f'<table {attributes} cellspacing="0"><tr>{_CELL}{formula}</td></tr></table>'

    def fraction(self, top: str, bottom: str) -> str:
        top, bottom = (self.row(part) if _CELL in part else part for part in (top, bottom))
        cell = '<td align="center" class='
        rows = f'<tr>{cell}"over">{top}</td></tr><tr>{cell}"under">{bottom}</td></tr>'
        return f'</td>{_CELL}<table class="fraction" cellspacing="0">{rows}</table></td>{_CELL}'

    def side(self, side: str) -> str:
        """One right-hand side. What is added to a fraction goes under it, since cells wrap badly."""
        # A line breaks before a term of a sum, and not inside a product.
        side = (
            re.sub(" ([+−]) ", r" \1&nbsp;", side).replace(" × ", "&nbsp;×&nbsp;").replace(" / ", " /&nbsp;")
        )
        if _CELL not in side:
            return f'<p class="side">{side}</p>'
        first, *added = side.split(f"</td>{_CELL} +") if side.count("<table") == 1 else [side]
        return self.row(first, 'class="side"') + "".join(f'<p class="added">+{rest}</p>' for rest in added)

    def ratio(self, value: Fraction) -> str:
        # A word joiner keeps the fraction on one line.
        return super().ratio(value).replace("/", "/\u2060")


@dataclass(frozen=True)
class Written:
    """A working in each of its notations."""

    working: Working

    def name(self) -> str:
        return Notation().name(self.working.steps[-1].name)

    def text(self) -> str:
        notation, blocks = Notation(), []
        for step in self.working.steps:
            sides = "".join(f"\n    {side}" for side in notation.sides(step))
            blocks.append("\n".join(filter(None, [step.remark, notation.name(step.name) + sides])))
        if len(self.working.shares) > 1:
            shares = (
                f"\n    {each.label}: {formats.probability(each.value)}" for each in self.working.shares
            )
            blocks.append("Shares" + "".join(shares))
        defined = _definitions(notation, self.working.steps)
        if key := [sentence for sentences in defined for sentence in sentences]:
            blocks.append("\n".join(key))
        return "\n\n".join([*blocks, *self.working.notes])

    def latex(self) -> str:
        """Needs the amsmath package. Each step is a block of its own, so that a page can break between."""
        notation = Latex()
        equations = (
            notation.name(step.name) + " \\\\\n".join(f" &{side}" for side in notation.sides(step))
            for step in self.working.steps
        )
        return "\n".join(f"\\begin{{align*}}\n{equation}\n\\end{{align*}}" for equation in equations)

    def html(self, linked: bool = True, line: float = _LINE) -> str:
        """From the answer back to the counts, since that is the order in which one asks."""
        notation, steps = Html(linked, line), self.working.steps[::-1]
        blocks = [f'<p class="note">{notation.words(note)}</p>' for note in self.working.notes]
        for step, definitions in zip(steps, _definitions(notation, steps), strict=True):
            blocks.append(f'<p class="name">{notation.name(step.name)}</p>')
            blocks += map(notation.side, notation.sides(step))
            if step.remark:
                blocks.append(f'<p class="remark">{notation.words(step.remark)}</p>')
            blocks += (f'<p class="remark">{sentence}</p>' for sentence in definitions)
        return "".join(blocks)


def _definitions(notation: Notation, steps: tuple[Equation, ...]) -> list[list[str]]:
    """For each step, a sentence on each kind of symbol that no earlier step has used."""
    said, definitions = {""}, []
    for step in steps:
        sentences = []
        for quantity in quantities(step.expression):
            if (words := meaning(quantity)) not in said:
                said.add(words)
                sentences.append(f"{notation.name(quantity)} is {notation.words(words)}.")
        definitions.append(sentences)
    return definitions
