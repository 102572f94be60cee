"""Entropy, cross-entropy and codes, and two small distributions that the user types or drags."""

import heapq
import math
import re
import string
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

import numpy as np

from lmexplorer.core.arrays import Floats
from lmexplorer.core.errors import UserError
from lmexplorer.topics.shares import moved

_MOST_OUTCOMES = len(string.ascii_uppercase)
_ROUNDING = 0.02  # "0.33 0.33 0.33" means thirds
_NUMBER = re.compile(r"(\d{0,12}\.?\d{1,12}|\d{1,12}/\d{0,11}[1-9]\d{0,11})")


def cross_entropy(p: Floats, m: Floats) -> float:
    """In bits: the cost of outcomes drawn from p to a model that expects m."""
    with np.errstate(divide="ignore"):
        return 0.0 - float(p[p > 0] @ np.log2(m[p > 0]))


def entropy(p: Floats) -> float:
    return cross_entropy(p, p)


def huffman(p: Floats) -> list[str | None]:
    """A shortest prefix code. An outcome that cannot happen needs no word, and a certain one no bits."""
    codes: list[str | None] = ["" if share > 0 else None for share in p]
    heap = [(share, [i]) for i, share in enumerate(p.tolist()) if share > 0]
    heapq.heapify(heap)
    while len(heap) > 1:
        pair = sorted((heapq.heappop(heap) for _ in range(2)), key=lambda node: node[1])
        for bit, (_, outcomes) in zip("01", pair, strict=True):
            for i in outcomes:
                codes[i] = f"{bit}{codes[i]}"
        heapq.heappush(heap, (pair[0][0] + pair[1][0], pair[0][1] + pair[1][1]))
    return codes


def code_lengths(p: Floats) -> Floats:
    """Of the Huffman code; infinite for an outcome that it cannot express."""
    return np.array([math.inf if code is None else len(code) for code in huffman(p)])


def dragged(p: Floats, outcome: int, height: float) -> str:
    """The distribution, as it would be typed, with one bar set and the others keeping their proportions."""
    if len(p) == 1:
        return "1"
    shares = moved(p, outcome, round(200 * min(max(height, 0), 1)) / 200)
    # Rounding the running total keeps the sum at 1.
    thousandths = np.diff(np.round(1000 * shares.cumsum() + 1e-6), prepend=0)
    return " ".join(f"{share / 1000:g}" for share in thousandths)


def _numbers(name: str, typed: str) -> list[Fraction]:
    words = [word.rstrip(",;") for word in re.sub(r"\s*/\s*", "/", typed).split()]
    # Commas part the numbers only where nothing else does, so that "0,5 0,5" is two halves.
    words = words[0].split(",") if len(words) == 1 else [w.replace(",", ".") for w in words if w]
    for word in words:
        if not _NUMBER.fullmatch(word):
            raise UserError(
                f"Cannot read “{word}” in {name}: type numbers such as 0.25 or 1/8, with spaces between."
            )
    return [Fraction(word) for word in words]


@dataclass(frozen=True)
class Distributions:
    """A true distribution p and a model m, over the same outcomes."""

    outcomes: list[str]
    p: Floats
    m: Floats
    notices: list[str]

    @classmethod
    def parse(cls, p: str, m: str, names: str = "") -> Self:
        """An empty m is uniform. What a distribution lacks of 1 goes to a further outcome."""
        typed, notices = {"p": _numbers("p", p), "m": _numbers("m", m)}, []
        if not any(typed["p"]) or (typed["m"] and not any(typed["m"])):
            raise UserError("Give p, and m if you like, some probabilities above 0, such as 1/2 1/4 1/4.")
        size = max(map(len, typed.values()))
        if size >= _MOST_OUTCOMES:
            raise UserError(f"There is room for {_MOST_OUTCOMES - 1} outcomes, not {size}.")
        rows = np.zeros((2, size + 1))
        for row, (name, numbers) in zip(rows, typed.items(), strict=True):
            row[: len(numbers)], total = numbers, float(sum(numbers))
            if 0 < total < 1 - _ROUNDING:
                row[size] = 1 - total
                notices.append(f"{name} adds up to {total:.4g}, so a last outcome takes the rest.")
            elif total not in (0, 1):
                notices.append(f"{name} adds up to {total:.4g}, so it is scaled to 1.")
        if not rows[:, size].any():
            rows = rows[:, :size]
        if not typed["m"]:
            rows[1] = 1
        given = unicodedata.normalize("NFC", names).replace(",", " ").split()
        outcomes = list(dict.fromkeys([*given, *string.ascii_uppercase]))[: rows.shape[1]]
        rows /= rows.sum(1, keepdims=True)
        return cls(outcomes, rows[0], rows[1], notices)

    def encode(self, message: str) -> list[int]:
        """The outcomes of a message. Those of one letter need no spaces between them."""
        words = unicodedata.normalize("NFC", message).replace(",", " ").split()
        symbols = [symbol for word in words for symbol in ([word] if word in self.outcomes else word)]
        index = {name.upper(): i for i, name in enumerate(self.outcomes)}
        if strange := [symbol for symbol in symbols if symbol.upper() not in index]:
            raise UserError(f"The message holds “{strange[0]}”, which is no outcome.")
        return [self.outcomes.index(s) if s in self.outcomes else index[s.upper()] for s in symbols]


@dataclass(frozen=True)
class CodingCosts:
    """What believing in one distribution costs, in bits, when outcomes come from p."""

    entropy: float
    cross_entropy: float
    divergence: float
    code_length: float
    """The mean length of its Huffman code."""
    message_length: float
    """In that code."""
    message_bits: float
    """The message's mean surprisal; NaN if there is no message."""

    @classmethod
    def of(cls, belief: Floats, p: Floats, message: Sequence[int]) -> Self:
        lengths, cost = code_lengths(belief), cross_entropy(p, belief)
        counts = np.bincount(np.array(message, int), minlength=len(p))
        return cls(
            entropy(belief),
            cost,
            max(cost - entropy(p), 0.0),
            float(p[p > 0] @ lengths[p > 0]),
            float(lengths[list(message)].sum()) if message else math.nan,
            cross_entropy(counts / len(message), belief) if message else math.nan,
        )
