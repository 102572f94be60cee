"""The entropy bench: two distributions, what they cost, their codes, and the coin's curve."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lmexplorer.analysis.information import Costs, Pair, cross_entropy, huffman
from lmexplorer.analysis.next_word import entropy
from lmexplorer.core import formats
from lmexplorer.core.arrays import Floats
from lmexplorer.core.errors import UserError
from lmexplorer.core.settings import Settings, setting
from lmexplorer.figures.spec import Axis, Bars, Column, Line, Mark, Plot, Table, shown

_STYLES = {"p": 0, "m": 1}
_HEADINGS = {"p": "Truth p", "m": "Model m"}
EXAMPLES = {
    "A short code for a common letter": ("1/2 1/4 1/4 0", "1/4 1/4 1/4 1/4", "AAACBA"),
    "Four unequal outcomes": ("1/2 1/8 1/8 1/4", "1/4 1/4 1/4 1/4", "ADABADCA"),
    "Eight equally likely words": (" ".join(["1/8"] * 8), "", "BADGE"),
    "A fair coin and a biased model": ("1/2 1/2", "3/4 1/4", "ABBA"),
    "A coin with two heads": ("1 0", "1/2 1/2", "AAAA"),
    "The perplexity of four tokens": ("1/4 1/4 1/4 1/4", "1/8 1/8 1/8 1/16", "ABCD"),
}
"""p, m and a message."""
_FIRST = next(iter(EXAMPLES.values()))


@dataclass(frozen=True)
class EntropyOptions(Settings):
    p: str = setting(_FIRST[0], "The true probabilities, as decimals, fractions or counts.", label="p")
    m: str = setting(_FIRST[1], "The model's probabilities. Leave it empty for a uniform model.", label="m")
    message: str = setting(_FIRST[2], "Some outcomes in a row, to be encoded and scored.")
    names: str = setting("", "Names for the outcomes, in place of A, B, C…", more=True)


class Bar(NamedTuple):
    """The key of a bar that can be dragged, with its distribution as it was when the drag began."""

    distribution: str
    outcome: int
    before: Floats


class EntropyFigures(NamedTuple):
    bars: Plot
    costs: Table
    coin: Plot
    codes: Table


def _exact(value: float) -> str:
    """Four decimals, as exercises ask for, without the zeros at the end."""
    return f"{value:,.4f}".rstrip("0").rstrip(".") if np.isfinite(value) else shown(value)


def _costs(pair: Pair, message: list[int], caption: str, problem: str) -> Table:
    def rows(belief: Floats) -> dict[str, float]:
        costs = Costs.of(belief, pair.p, message)
        return {
            "Entropy (bits)": costs.entropy,
            "Cross-entropy on p (bits)": costs.cross_entropy,
            "KL divergence from p (bits)": costs.divergence,
            "Perplexity on p": 2**costs.cross_entropy,
            "Huffman code, mean (bits)": costs.code_length,
            "Message in that code (bits)": costs.message_length,
            "Message, bits per token": costs.message_bits,
            "Message, perplexity": 2**costs.message_bits,
        }

    found = {name: rows(getattr(pair, name)) for name in _HEADINGS}
    columns = [Column(_HEADINGS[name], [*map(_exact, found[name].values())], align="right") for name in found]
    return Table([Column("Measure", list(found["p"])), *columns], subtitle=problem, caption=caption)


def _codes(pair: Pair, caption: str) -> Table:
    columns = [Column("Outcome", pair.outcomes)]
    for name in _HEADINGS:
        belief = getattr(pair, name)
        words = [formats.MISSING if code is None else code or "no bits" for code in huffman(belief)]
        columns += [Column(name, belief, "probability"), Column(f"Code for {name}", words)]
    return Table(columns, caption=f"Huffman codes. {caption}")


def _coin(pair: Pair, caption: str) -> Plot:
    """The first outcome against all the others, which for two outcomes is the whole story."""
    heads, p, m = np.linspace(0, 1, 201), pair.p[0], pair.m[0]

    def coin(share: float) -> Floats:
        return np.array([share, 1 - share])

    curve = [entropy(coin(share)) for share in heads]
    lines = [Line(heads, curve, label="Entropy", style=_STYLES["p"], markers=False)]
    marks = [Mark(p, entropy(coin(p)), _exact(entropy(coin(p))), _STYLES["p"])]
    if 0 < m < 1:
        cost = [cross_entropy(coin(share), coin(m)) for share in heads]
        lines.append(Line(heads, cost, label="Cross-entropy of m", style=_STYLES["m"], markers=False))
        if not np.isclose(mine := cross_entropy(coin(p), coin(m)), marks[0].y):
            marks.append(Mark(p, mine, _exact(mine), _STYLES["m"]))
    top = max(1.5, *(1.25 * mark.y for mark in marks))
    return Plot(
        lines,
        Axis(f"A coin: the probability of {pair.outcomes[0]}", limits=(-0.04, 1.04)),
        Axis("Bits", limits=(-0.1, top)),
        caption=f"The entropy of a coin. {caption}",
        marks=marks,
    )


def entropy_figures(options: EntropyOptions) -> EntropyFigures:
    pair, problem = Pair.parse(options.p, options.m, options.names), ""
    try:
        message = pair.encode(options.message)
    except UserError as error:
        message, problem = [], str(error)
    caption = f"p = {options.p}; m = {options.m or 'uniform'}; message: {options.message or 'none'}."
    caption = " ".join([caption, *pair.notices, "Logarithms are to base 2."])
    series = [
        Bars(
            belief := getattr(pair, name),
            label=heading,
            style=_STYLES[name],
            texts=[f"{share:.3g}" for share in belief],
            keys=[Bar(name, n, belief) for n in range(len(belief))],
        )
        for name, heading in _HEADINGS.items()
    ]
    bars = Plot(
        series,
        Axis(categories=pair.outcomes),
        Axis("Probability", limits=(0, 1.1)),
        title="A distribution and a model of it",
        caption=caption,
    )
    remark = " ".join(filter(None, [*pair.notices, problem]))
    return EntropyFigures(
        bars, _costs(pair, message, caption, remark), _coin(pair, caption), _codes(pair, caption)
    )
