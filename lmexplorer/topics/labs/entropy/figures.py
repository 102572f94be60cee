"""The entropy lab: two distributions, what they cost, their codes, and the coin's curve."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lmexplorer.core import formats
from lmexplorer.core.arrays import Floats
from lmexplorer.core.errors import UserError
from lmexplorer.core.settings import Settings, setting
from lmexplorer.figures.spec import Axis, Bars, Column, Line, Mark, Plot, Table, shown
from lmexplorer.models.scoring.score import perplexity_of
from lmexplorer.topics.information import (
    CodingCosts,
    Distributions,
    cross_entropy,
    entropy,
    huffman,
)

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
    p: str = setting(_FIRST[0], "The true probabilities, as decimals, fractions or counts.", label="Truth p")
    m: str = setting(
        _FIRST[1], "The model's probabilities. Leave it empty for a uniform model.", label="Model m"
    )
    message: str = setting(_FIRST[2], "Some outcomes in a row, to be encoded and scored.")
    names: str = setting("", "Names for the outcomes, in place of A, B, C…", more=True)


class DraggableBar(NamedTuple):
    """The key of a bar that can be dragged, with its distribution as it was when the drag began."""

    distribution: str
    outcome: int
    before: Floats


class EntropyFigures(NamedTuple):
    bars: Plot
    coin: Plot
    costs: Table
    codes: Table


def _exact(value: float) -> str:
    """Four decimals, as exercises ask for, without the zeros at the end."""
    return f"{value:,.4f}".rstrip("0").rstrip(".") if np.isfinite(value) else shown(value)


class _Measure(NamedTuple):
    name: str
    help: str
    of: Callable[[CodingCosts], float]


_COSTS = (
    _Measure("Entropy", "−Σ q log₂ q, where q is this row's distribution.", lambda c: c.entropy),
    _Measure("Cross-entropy", "−Σ p log₂ q: what outcomes from p cost.", lambda c: c.cross_entropy),
    _Measure("KL from p", "D(p ‖ q): the cross-entropy less the entropy of p.", lambda c: c.divergence),
    _Measure("Perplexity", "2 to the power of the cross-entropy.", lambda c: perplexity_of(c.cross_entropy)),
    _Measure("Message, per token", "The mean of −log₂ q over the message.", lambda c: c.message_bits),
    _Measure("Its perplexity", "2 to the power of that.", lambda c: perplexity_of(c.message_bits)),
)
_CODE_LENGTHS = (
    _Measure("Mean bits", "The code's mean length when outcomes come from p.", lambda c: c.code_length),
    _Measure("Message bits", "The length of the message in this code.", lambda c: c.message_length),
)


def _code_words(belief: Floats) -> list[str]:
    return [formats.MISSING if code is None else code or "no bits" for code in huffman(belief)]


def _caption(options: EntropyOptions, pair: Distributions) -> str:
    typed = f"p = {options.p}; m = {options.m or 'uniform'}; message: {options.message or 'none'}."
    return " ".join([typed, *pair.notices, "Logarithms are to base 2."])


def costs_table(options: EntropyOptions) -> Table:
    """All that the page's two tables show, as numbers."""
    pair = Distributions.parse(options.p, options.m, options.names)
    costs = [CodingCosts.of(belief, pair.p, pair.encode(options.message)) for belief in (pair.p, pair.m)]
    columns = [Column("In bits", [*_HEADINGS.values()])]
    for measure in (*_COSTS, *_CODE_LENGTHS):
        columns.append(
            Column(measure.name, [measure.of(each) for each in costs], "number", help=measure.help)
        )
    columns.append(Column("Huffman code", [", ".join(_code_words(belief)) for belief in (pair.p, pair.m)]))
    return Table(columns, subtitle=" ".join(pair.notices), caption=_caption(options, pair))


def _tables(pair: Distributions, message: list[int], caption: str) -> tuple[Table, Table]:
    """The costs and the codes, each with a row for p and a row for m."""
    costs = [CodingCosts.of(belief, pair.p, message) for belief in (pair.p, pair.m)]

    def column(measure: _Measure) -> Column:
        values = [_exact(measure.of(each)) for each in costs]
        return Column(measure.name, values, align="right", help=measure.help)

    measures = [Column("In bits", [*_HEADINGS.values()]), *map(column, _COSTS)]
    words = zip(pair.outcomes, _code_words(pair.p), _code_words(pair.m), strict=True)
    codes = [
        Column("Huffman code", [f"For {name}" for name in _HEADINGS]),
        *(Column(name, both, align="right") for name, *both in words),
        *map(column, _CODE_LENGTHS),
    ]
    styles = [*_STYLES.values()]
    return Table(measures, styles=styles, caption=caption), Table(codes, styles=styles, caption=caption)


def _coin(pair: Distributions, caption: str) -> Plot:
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
        Axis(f"Probability of {pair.outcomes[0]}", limits=(-0.04, 1.04)),
        Axis("Bits", limits=(-0.1, top)),
        title=f"A coin: {pair.outcomes[0]} or not",
        caption=caption,
        marks=marks,
    )


def entropy_figures(options: EntropyOptions) -> EntropyFigures:
    pair, problem = Distributions.parse(options.p, options.m, options.names), ""
    try:
        message = pair.encode(options.message)
    except UserError as error:
        message, problem = [], str(error)
    caption = _caption(options, pair)
    series = [
        Bars(
            belief,
            label=heading,
            style=_STYLES[name],
            texts=[f"{share:.3g}" for share in belief],
            tips=[
                f"{name}({o}) = {share:.4g}\nDrag it up or down"
                for o, share in zip(pair.outcomes, belief, strict=True)
            ],
            keys=[DraggableBar(name, n, belief) for n in range(len(belief))],
        )
        for (name, heading), belief in zip(_HEADINGS.items(), (pair.p, pair.m), strict=True)
    ]
    bars = Plot(
        series,
        Axis(categories=pair.outcomes),
        Axis("Probability", limits=(0, 1.1)),
        title="A distribution and a model of it",
        subtitle=" ".join([*pair.notices, problem]).strip(),
        caption=caption,
    )
    return EntropyFigures(bars, _coin(pair, caption), *_tables(pair, message, caption))
