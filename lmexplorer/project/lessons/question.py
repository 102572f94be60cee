"""A step's question, and whether an answer to it is right."""

import math
import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal

from lmexplorer.core.errors import UserError

Verdict = Literal["right", "too rough", "wrong"]
HOW_TO_ANSWER = "Give a number, such as 0.25, 1/4 or 25%."
_LONGEST_ANSWER = 40
_EXACT = 1e-6
_ROUNDED_ON_THE_WAY = 2e-3
_FEWEST_DIGITS = 2
_DECIMAL = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,3})?")
_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?"),
}
"""Numbers with marks between their thousands, by their decimal mark."""


@dataclass(frozen=True)
class Question:
    """Its answer is either one of the step's numbers or one of its `choices`."""

    ask: str
    """Like `choices` and `solution`, it may name the step's numbers in braces."""
    number: str = ""
    """The name of the number that is the answer."""
    choices: list[str] = field(default_factory=list)
    right: int = 0
    """Which of the choices, counting from 1."""
    solution: str = ""
    hide: bool = False
    """Cover the step's page until the student has tried."""

    def lack(self, numbers: Collection[str]) -> str:
        """What keeps it from being asked, given the names of its step's numbers. Empty if nothing does."""
        if not self.ask.strip():
            return "its question is empty"
        if not self.choices and not self.right:
            return "" if self.number in numbers else "its question has no answer"
        if len(self.choices) < 2:
            return "its question needs two choices or more"
        return "" if 1 <= self.right <= len(self.choices) else "none of its choices is marked as right"


def check_number(typed: str, value: float, is_percentage: bool = False, rounding: float = 0) -> Verdict:
    """A decimal may be rounded to two digits or more. A fraction of whole numbers has to be exact.

    Where the value is shown as a percentage, the sign may be left out. `rounding` is how far the true
    number may be from `value`.
    """
    text = _tidied(typed)
    if text in ("∞", "inf", "infinity", "infinite"):
        return "right" if value == math.inf else "wrong"
    if text.endswith("%"):
        text, scales = text[:-1], [100]
    else:
        scales = [1, 100] if is_percentage else [1]
    top, slash, bottom = text.partition("/")
    if slash:
        pairs = [(a, b) for a in _readings(top) for b in _readings(bottom) if float(b)]
        verdicts = {_check_fraction(a, b, n * value, n * rounding) for a, b in pairs for n in scales}
    else:
        verdicts = {_check_decimal(each, n * value, n * rounding) for each in _readings(text) for n in scales}
    if not verdicts:
        raise UserError(HOW_TO_ANSWER)
    if "right" in verdicts:
        return "right"
    return "too rough" if "too rough" in verdicts else "wrong"


def number_in(text: str) -> float | None:
    """A number as this program writes it, such as "1,204", "−0.5" or "12.5%". None for any other text."""
    text = _tidied(text)
    if text == "∞":
        return math.inf
    readings = _readings(text.removesuffix("%"), marks=".")
    return float(readings[0]) / (100 if text.endswith("%") else 1) if readings else None


def rounding_of(text: str) -> float:
    """Half of the last place of such a number. One with no decimals is taken to be exact."""
    text = _tidied(text)
    readings = _readings(text.removesuffix("%"), marks=".")
    exponent = int(readings[0].as_tuple().exponent) if readings else 0
    return 0.5 * 10.0**exponent / (100 if text.endswith("%") else 1) if exponent < 0 else 0


def _tidied(typed: str) -> str:
    text = re.sub(r"\s", "", unicodedata.normalize("NFKC", typed)).lower().lstrip("=≈~")
    text = text.replace("−", "-").replace("\N{FRACTION SLASH}", "/")
    return re.sub(r"[x×*·]10\^?", "e", text) if len(text) <= _LONGEST_ANSWER else ""


def _readings(text: str, marks: str = ".,") -> list[Decimal]:
    """What a number may mean with each decimal mark: "1,250" has two readings."""
    readings = []
    for mark in marks:
        other = "," if mark == "." else "."
        plain = text.replace(other, "") if _GROUPED[mark].fullmatch(text) else text
        if other not in plain and _DECIMAL.fullmatch(plain := plain.replace(mark, ".")):
            readings.append(Decimal(plain))
    return readings


def _check_fraction(top: Decimal, bottom: Decimal, value: float, rounding: float) -> Verdict:
    # 3/1001 for 3/1000 is the very mistake that an exercise on smoothing looks for.
    is_whole = float(top).is_integer() and float(bottom).is_integer()
    tolerance = _EXACT if is_whole else _ROUNDED_ON_THE_WAY
    is_close = math.isclose(float(top) / float(bottom), value, rel_tol=tolerance, abs_tol=rounding)
    return "right" if is_close else "wrong"


def _check_decimal(given: Decimal, value: float, rounding: float) -> Verdict:
    if not (math.isfinite(value) and math.isfinite(given)):
        return "wrong"
    is_whole = math.isclose(value, round(value), rel_tol=1e-9)
    if math.isclose(float(given), value, rel_tol=1e-9 if is_whole else _ROUNDED_ON_THE_WAY, abs_tol=rounding):
        return "right"
    _, digits, exponent = given.as_tuple()
    last_place = float(Decimal(1).scaleb(int(exponent)))
    if given and abs(float(given) - value) <= (0.5 + _EXACT) * last_place:
        return "right" if len(digits) >= _FEWEST_DIGITS else "too rough"
    return "wrong"
