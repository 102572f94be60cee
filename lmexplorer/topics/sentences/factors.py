"""The probability of one sentence as a product, with a factor for each token."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import MIN_EMIN, Decimal, localcontext
from fractions import Fraction
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np

from lmexplorer.core import formats
from lmexplorer.models.base import Model
from lmexplorer.models.explaining.notation import Latex
from lmexplorer.models.explaining.terms import Operation, Term
from lmexplorer.models.scoring.score import perplexity_of
from lmexplorer.text.text import END, START, SYMBOLS, UNK
from lmexplorer.topics.named_model import NamedModel, Probability
from lmexplorer.topics.sentences.scores import ModelBits, is_quick
from lmexplorer.topics.sentences.stimuli import Stimuli

MOST_FACTORS = 400
"""A longer sentence is shown only so far, though its totals are of all of it."""
_MOST_FRACTIONS = 60
_DECIMAL_BITS = math.log2(10_000)  # a smaller probability gets a power of ten
_LONGEST_DENOMINATOR, _LONGEST_PRODUCT = 10**7, 10**8
_HISTORY_WORDS = 4  # at the most
_VALUES_A_LINE = 5
_LINE = 75  # letters of LaTeX's output, roughly
_MOST_REMEMBERED = 10_000
_fractions: "WeakKeyDictionary[Model, dict[tuple[int, ...], tuple[int, int] | None]]" = WeakKeyDictionary()


@dataclass(frozen=True)
class Factor:
    """P(token | history); or, after `<unk>`, the probability of its spelling."""

    token: str
    history: str
    bits: float
    """NaN for a token that is taken as given."""
    key: Probability | None = None
    fraction: tuple[int, int] | None = None
    """Numerator and denominator. A ratio of counts is not reduced, so that the counts can be checked."""
    is_spelling: bool = False

    @property
    def exact(self) -> Fraction | None:
        return Fraction(*self.fraction) if self.fraction else None

    def written(self) -> str:
        if self.fraction is None:
            return probability_text(self.bits)
        top, bottom = self.fraction
        return str(top) if bottom == 1 else f"{top}/{bottom}"


@dataclass(frozen=True)
class Product:
    named_model: NamedModel
    factors: list[Factor]
    is_cut: bool
    bits: float
    tokens: int
    perplexity: float
    """Of the tokens, as everywhere: spelling is not in it."""

    @classmethod
    def of(cls, stimuli: Stimuli, result: ModelBits, number: int) -> Self:
        tokens, own = result.scores.tokens, result.scores.tokens_of(number)
        count = int(tokens.counted[own.start : own.stop].sum())
        mean = float(tokens.bits[own.start : own.stop].sum()) / count if count else math.nan
        factors = _factors(stimuli, result, own[:MOST_FACTORS])
        if is_quick(result.named_model.model) and len(own) <= _MOST_FRACTIONS:
            factors = _with_fractions(factors)
        total = float(result.scores.totals[number])
        return cls(result.named_model, factors, len(own) > MOST_FACTORS, total, count, perplexity_of(mean))

    @property
    def counted(self) -> list[Factor]:
        return [factor for factor in self.factors if not math.isnan(factor.bits)]

    @property
    def exact(self) -> Fraction | None:
        """The product as a fraction, if it is one that is short enough to read."""
        fractions = [factor.exact for factor in self.counted if factor.exact is not None]
        if not fractions or len(fractions) < len(self.counted):
            return None
        product = math.prod(fractions, start=Fraction(1))
        return product if product.denominator < _LONGEST_PRODUCT else None

    def written(self) -> str:
        terms = [factor.written() for factor in self.counted]
        if self.is_cut:
            terms.append("…")
        return " × ".join(terms)

    def result(self) -> str:
        decimal = probability_text(self.bits, digits=5)
        return decimal if self.exact is None or self.exact.denominator == 1 else f"{self.exact} ≈ {decimal}"


def probability_text(bits: float, digits: int = 3) -> str:
    """2 to the power of −bits, even where that is too small for a float."""
    if math.isnan(bits):
        return formats.MISSING
    if bits == 0 or math.isinf(bits):
        return formats.probability(2.0**-bits)
    if bits < _DECIMAL_BITS:
        return f"{2.0**-bits:#.{digits}g}"
    with localcontext(Emin=MIN_EMIN):
        return f"{2 ** Decimal(-bits):.{digits - 1}e}"


def token_names(result: ModelBits, positions: range) -> list[str]:
    """As the model has them, but with each unknown token spelt out."""
    ids, scores = result.scores.tokens.ids, result.scores
    names = result.named_model.model.vocabulary.decode(ids[positions.start : positions.stop].tolist())
    earlier = int(np.count_nonzero(ids[: positions.start] == UNK))
    for number, place in enumerate(np.flatnonzero(ids[positions.start : positions.stop] == UNK)):
        names[place] = scores.unknown_tokens[earlier + number]
    return names


def _factors(stimuli: Stimuli, result: ModelBits, positions: range) -> list[Factor]:
    model, tokens = result.named_model.model, result.scores.tokens
    vocabulary, tokenizer = model.vocabulary, model.vocabulary.tokenizer
    opening = [SYMBOLS[START]] if vocabulary.conventions.start else []
    most = _HISTORY_WORDS * tokenizer.tokens_per_word
    shown = most if model.window is None else min(model.window, most)
    factors, before = [], list(opening)
    for position, spelt in zip(positions, token_names(result, positions), strict=True):
        token, key = vocabulary.words[tokens.ids[position]], result.key(stimuli, position)
        history = tokenizer.separator.join(before[max(len(before) - shown, 0) :])
        if key and _sees_more(model.window, shown, len(before) - len(opening), len(key.context)):
            history = f"… {history}"
        if key:
            factors.append(Factor(token, history, float(tokens.bits[position]), key))
        elif tokens.ids[position] != END:
            factors.append(Factor(token, "", math.nan))
        if tokens.spelling_bits[position]:
            factors.append(Factor(spelt, token, float(tokens.spelling_bits[position]), is_spelling=True))
        if tokens.ids[position] != END:
            before.append(token)
        elif key or model.window is not None:
            before = list(opening)
    return factors


def _sees_more(window: int | None, shown: int, in_sentence: int, in_document: int) -> bool:
    """Whether a model looks back past the tokens that are shown as its history."""
    if window is None:
        return in_document > min(shown, in_sentence)
    return min(window, in_sentence) > shown


def _with_fractions(factors: list[Factor]) -> list[Factor]:
    """Unchanged unless every probability is a short fraction, since a mix is hard to read."""
    exact = []
    for factor in factors:
        if factor.key is None:
            exact.append(factor)
            continue
        if (fraction := _fraction_in_working(factor.key)) is None:
            return factors
        exact.append(replace(factor, fraction=fraction))
    return exact


def _short_fraction(term: Term) -> tuple[int, int] | None:
    value = term.value
    if isinstance(value, float) and value not in (0, 1):
        return None
    if isinstance(term, Operation) and term.operator == "/":
        top, bottom = (operand.value for operand in term.operands)
        if top == int(top) and bottom == int(bottom) and bottom < _LONGEST_DENOMINATOR:
            return int(top), int(bottom)
    reduced = Fraction(value)
    return reduced.as_integer_ratio() if reduced.denominator < _LONGEST_DENOMINATOR else None


def _fraction_in_working(key: Probability) -> tuple[int, int] | None:
    """Remembered, since a sentence that is being typed asks for all its earlier words again."""
    model = key.named_model.model
    known = _fractions.setdefault(model, {})
    ngram = (*np.asarray(key.context)[-(model.window or 1) :].tolist(), key.word)
    if ngram not in known:
        if len(known) > _MOST_REMEMBERED:
            known.clear()
        known[ngram] = _short_fraction(key.working().steps[-1].expression)
    return known[ngram]


def latex(sentence: str, products: Sequence[Product]) -> str:
    """For a document that uses amsmath: the chain of factors, their values and the total, for each model."""
    return "\n".join(_equation(sentence, product) for product in products if product.tokens)


def _equation(sentence: str, product: Product) -> str:
    notation = Latex()

    def name(factor: Factor) -> str:
        symbol = r"P_{\text{spelling}}" if factor.is_spelling else "P"
        history = (
            rf" \mid {notation.words(factor.history)}" if factor.history and not factor.is_spelling else ""
        )
        return f"{symbol}({notation.words(factor.token)}{history})"

    def decimal(bits: float) -> str:
        digits, _, power = probability_text(bits).partition("e")
        return rf"{digits} \cdot 10^{{{int(power)}}}" if power else digits

    def value(factor: Factor) -> str:
        if factor.fraction is None:
            return decimal(factor.bits)
        top, bottom = factor.fraction
        return str(top) if bottom == 1 else rf"\frac{{{top}}}{{{bottom}}}"

    def lines(terms: list[str], a_line: int) -> str:
        terms = [*terms, r"\cdots"] if product.is_cut else terms
        runs = [r" \times ".join(terms[start : start + a_line]) for start in range(0, len(terms), a_line)]
        return " \\\\\n&\\quad \\times ".join(runs)

    longest = max((len(factor.token + factor.history) for factor in product.counted), default=0)
    is_exact = all(factor.exact is not None for factor in product.counted)
    result = rf"\approx {decimal(product.bits)}"
    if math.isinf(product.bits):
        result = "= 0"
    elif product.exact is not None:
        result = f"= {notation.number(product.exact)} {result}"
    bits, perplexity = (
        r"\infty" if math.isinf(number) else f"{number:.3f}" for number in (product.bits, product.perplexity)
    )
    short = sentence if len(sentence) <= 70 else sentence[:70] + "…"
    rows = [
        f"&{notation.words(product.named_model.label + ':')}",
        f"&P({notation.words(short)})",
        "&= " + lines([*map(name, product.counted)], max(_LINE // (longest + 6), 1)),
        ("&= " if is_exact else r"&\approx ") + lines([*map(value, product.counted)], _VALUES_A_LINE),
        rf"&{result} \qquad ({bits}\text{{ bits; perplexity }}{perplexity})",
    ]
    return "\\begin{align*}\n" + " \\\\\n".join(rows) + "\n\\end{align*}\n"
