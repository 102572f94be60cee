"""The entropy and maximum-entropy labs, which work on small distributions and need no corpus."""

from collections.abc import Iterable
from fractions import Fraction
from numbers import Real

from lmexplorer.core.errors import UserError, require_type
from lmexplorer.figures.spec import Table
from lmexplorer.topics.labs.entropy.figures import EntropyOptions, costs_table
from lmexplorer.topics.labs.maxent import figures as maxent_figures
from lmexplorer.topics.labs.maxent.constraints import SolvedProblem, solved

Numbers = str | Iterable[float | Fraction]
"""As they would be typed, such as "1/2 1/4 1/4", or a list."""
Strings = str | Iterable[str]


def typed_numbers(name: str, numbers: Numbers) -> str:
    require_type(name, numbers, Iterable, "a list of numbers, or a string of them")
    if isinstance(numbers, str):
        return numbers
    words = []
    for number in numbers:
        require_type(name, number, Real, "a list of numbers, or a string of them")
        words.append(f"{float(number):.12f}".rstrip("0").rstrip("."))
    return " ".join(words)


def _joined(name: str, strings: Strings, separator: str) -> str:
    require_type(name, strings, Iterable, "a string or a list of strings")
    listed = [strings] if isinstance(strings, str) else list(strings)
    for each in listed:
        require_type(name, each, str, "a string or a list of strings")
    return separator.join(listed)


def entropy_options(p: Numbers, m: Numbers, message: Strings, names: Strings) -> EntropyOptions:
    return EntropyOptions(
        typed_numbers("p", p),
        typed_numbers("m", m),
        _joined("message", message, " "),
        _joined("names", names, " "),
    )


def entropy(p: Numbers, m: Numbers = "", message: Strings = "", names: Strings = "") -> Table:
    """What it costs in bits to believe `p`, and to believe `m`, when outcomes come from `p`.

    With no `m` the model is uniform. The outcomes are A, B, C and so on, unless they have `names`.
    """
    return costs_table(entropy_options(p, m, message, names))


def solved_problem(outcomes: Strings, constraints: Strings, step: int | None) -> SolvedProblem:
    require_type("step", step, int | None, "a whole number")
    if step is not None and step < 0:
        raise UserError(f"step must be at least 0, not {step}.")
    return solved(_joined("outcomes", outcomes, "\n"), _joined("constraints", constraints, "\n"))


def maximum_entropy(
    outcomes: Strings, constraints: Strings = "", *, step: int | None = None, weights: Numbers = ""
) -> Table:
    """The most uniform distribution that meets constraints such as "p(a) + p(b) = 3/10".

    `step` gives that step of iterative scaling instead, and `weights` the distribution under your own.
    """
    problem = solved_problem(outcomes, constraints, step)
    return maxent_figures.distribution_table(problem, step, typed_numbers("weights", weights))


def maximum_entropy_weights(
    outcomes: Strings, constraints: Strings = "", *, step: int | None = None, weights: Numbers = ""
) -> Table:
    """The weight, target and expectation of each feature behind `maximum_entropy`."""
    problem = solved_problem(outcomes, constraints, step)
    return maxent_figures.maxent_figures(problem, step, typed_numbers("weights", weights))[1]
