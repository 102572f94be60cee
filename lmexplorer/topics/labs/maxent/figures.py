"""The maximum-entropy lab: the distribution, and the weights that give it."""

from dataclasses import dataclass
from fractions import Fraction
from string import ascii_lowercase

from lmexplorer.core import formats
from lmexplorer.figures.spec import Axis, Bars, Column, Plot, Table, at
from lmexplorer.topics.labs.maxent.constraints import MaxentStep, SolvedProblem


@dataclass(frozen=True)
class MaxentExample:
    outcomes: str
    constraints: str
    story: str


EXAMPLES = {
    "Star": MaxentExample(
        "सितारा\nतारा\nतारक\nप्रसिद्ध अभिनेता\nभाग्य",
        "p(a) + p(b) = 3/10\np(a) + p(d) = 1/2",
        "Five Hindi translations of “star”.",
    ),
    "Profit": MaxentExample(
        "(0, 0)\n(0, 1)\n(1, 0)\n(1, 1)",
        "p(1, 1) = 2/5",
        "Each pair is (has “profit”, is about earnings). Two of five articles are (1, 1).",
    ),
}


def _exactly(p: float) -> str:
    """Six places, and the simple fraction that they stand for, if there is one."""
    fraction, decimal = Fraction(p).limit_denominator(100), f"{round(p, 6):.6f}".rstrip("0").rstrip(".")
    return f"{decimal} = {fraction}" if abs(fraction - p) < 1e-7 and fraction.denominator > 1 else decimal


def _factor(weight: float, power: float) -> str:
    return f"{weight:.4g}" if power == 1 else f"{weight:.4g}^{power:g}"


def _heading(solved: SolvedProblem, step: int | None, weights: str) -> tuple[MaxentStep, str]:
    if weights.strip():
        return solved.problem.typed(weights), "The distribution under your weights"
    if step is None:
        return solved.solution, "The most uniform distribution that fits"
    state = solved.steps[min(step, len(solved.steps) - 1)]
    return state, f"Iterative scaling, step {state.step} of {len(solved.steps) - 1}"


def maxent_figures(solved: SolvedProblem, step: int | None, weights: str) -> tuple[Plot, Table]:
    """Under typed `weights` if there are any; else at a `step` of iterative scaling; else the solution."""
    problem, (state, title) = solved.problem, _heading(solved, step, weights)
    constraints = [constraint.text for constraint in problem.constraints]
    caption = f"Constraints: {'; '.join(constraints) or 'none'}."
    caption += " An outcome's probability is the product of its features' weights, over Z."
    texts, tips = [], []
    for outcome, values, product, p in zip(
        problem.outcomes, problem.features.T, state.products, state.p, strict=True
    ):
        firing = [(weight, power) for weight, power in zip(state.multipliers, values, strict=True) if power]
        factors = " × ".join(_factor(weight, power) for weight, power in firing)
        texts.append(f"{product:.4g} / Z = {_exactly(float(p))}")
        tips.append(f"{outcome}\n{factors} / {state.z:.6g} = {_exactly(float(p))}")
    names = [
        f"{name}  ({letter})" if (letter := at(ascii_lowercase, i)) else name
        for i, name in enumerate(problem.outcomes)
    ]
    plot = Plot(
        [Bars(state.p, texts=texts, tips=tips)],
        Axis("Probability"),
        Axis(categories=names),
        title=title,
        subtitle=f"Z = {state.z:.6g}. Entropy {formats.bits(state.entropy)} bits, "
        f"of at most {formats.bits(solved.steps[0].entropy)}.",
        caption=caption,
    )
    filler = (
        f"Brings every outcome's features up to a total of {problem.ceiling:g}, as iterative scaling needs."
    )
    columns = [
        Column("Feature", [*constraints, "filler"], tips=[*constraints, filler]),
        Column(
            "Weight", state.multipliers, "number", help="exp(λ): it multiplies the outcomes that have it."
        ),
        Column("Observed", state.observed.round(9), "number", help="What the constraint asks for."),
        Column(
            "Expected",
            state.expected.round(9),
            "number",
            help=f"What the distribution gives. A step multiplies the weight by (observed / expected)"
            f"^(1/{problem.ceiling:g}).",
        ),
    ]
    return plot, Table(columns, caption=caption)


def distribution_table(solved: SolvedProblem, step: int | None, weights: str) -> Table:
    """The numbers behind the plot of `maxent_figures`."""
    plot, _ = maxent_figures(solved, step, weights)
    state, _ = _heading(solved, step, weights)
    columns = [Column("Outcome", solved.problem.outcomes), Column("Probability", state.p, "probability")]
    return Table(columns, title=plot.title, subtitle=plot.subtitle, caption=plot.caption)
