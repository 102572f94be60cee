"""The maximum-entropy lab: the most uniform distribution that meets some constraints."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from string import ascii_lowercase
from typing import Self

import numpy as np

from lmexplorer.core.arrays import Floats
from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.models.maxent.objective import Heartbeat, Objective, ObjectivePoint
from lmexplorer.models.maxent.trainers import MaxentOptimiser
from lmexplorer.topics.information import entropy

_NUMBER = r"\d{0,9}[.,]?\d{1,18}(?:\s*/\s*0*[1-9]\d{0,8})?"
_TERM = re.compile(rf"\s*(?:({_NUMBER})\s*[*×·]?\s*)?p\s*\((.+?)\)\s*(?:\+(?=\s*\S)|$)", re.IGNORECASE)
_TARGET = re.compile(rf"\s*({_NUMBER})\s*(%?)\s*")
_MOST_STEPS = 200


@dataclass(frozen=True, eq=False)
class Constraint:
    """Σ feature(x) p(x) = target."""

    text: str
    feature: Floats
    target: float


@dataclass(frozen=True, eq=False)
class MaxentStep:
    """p(x) = Πᵢ multiplierᵢ^fᵢ(x) / Z, with a multiplier for each feature. The filler is last."""

    step: int
    multipliers: Floats
    """exp(λ) for each feature."""
    products: Floats
    """For each outcome, before dividing by Z."""
    z: float
    p: Floats
    observed: Floats
    expected: Floats

    @property
    def entropy(self) -> float:
        return entropy(self.p)


class MaxentProblem(Objective):
    """The distribution with the most entropy is the log-linear one that makes the targets likeliest."""

    events = 1.0

    def __init__(self, outcomes: Sequence[str], constraints: Sequence[Constraint]) -> None:
        self.outcomes, self.constraints = tuple(outcomes), tuple(constraints)
        own = np.reshape([constraint.feature for constraint in constraints], (-1, len(outcomes)))
        self.observed = np.array([constraint.target for constraint in constraints])
        self.ceiling = float(own.sum(axis=0).max()) or 1.0
        self.features = np.vstack([own, self.ceiling - own.sum(axis=0)])
        """Constraints and then the filler × outcomes."""

    @classmethod
    def parse(cls, outcomes: str, constraints: str) -> Self:
        """An outcome on each line, and on each line a constraint such as `p(a) + p(b) = 3/10`.

        A constraint calls an outcome by its name, or by its place in the list as a letter.
        """
        names = _lines(outcomes)
        if not names:
            raise UserError("List at least one outcome.")
        if twice := [name for name in names if names.count(name) > 1]:
            raise UserError(f"The outcome “{twice[0]}” is listed twice.")
        return cls(names, [_constraint(line, names) for line in _lines(constraints)])

    def expect(self, weights: Floats, heartbeat: Heartbeat) -> tuple[float, Floats]:
        scores = weights @ self.features[:-1]
        log_z = float(np.logaddexp.reduce(scores))
        return log_z, self.features[:-1] @ np.exp(scores - log_z)

    def contradiction(self) -> tuple[Constraint, ...]:
        """Constraints that no distribution meets, though one does if any is dropped. Empty if all is well."""
        from scipy.optimize import linprog

        def possible(some: Sequence[Constraint]) -> bool:
            ones = np.ones(len(self.outcomes))
            rows, targets = [ones, *(c.feature for c in some)], [1, *(c.target for c in some)]
            return bool(linprog(ones, A_eq=rows, b_eq=targets).success)

        culprits = self.constraints
        if possible(culprits):
            return ()
        for constraint in self.constraints:
            if not possible(others := tuple(c for c in culprits if c is not constraint)):
                culprits = others
        return culprits

    def steps(self, trainer: str = "gis", limit: int = _MOST_STEPS) -> list[MaxentStep]:
        """From the uniform distribution until nothing changes, or for `limit` steps."""
        if culprits := self.contradiction():
            named = " and ".join(f"“{constraint.text}”" for constraint in culprits)
            together = " together" if len(culprits) > 1 else ""
            raise UserError(f"No distribution meets {named}{together}.")
        points = MaxentOptimiser(trainer, 0.0, limit if self.constraints else 0, tolerance=1e-16).points(self)
        return [self.state(_multipliers(point), step) for step, (_, point) in enumerate(points)]

    def solve(self) -> MaxentStep:
        """The most uniform distribution that meets the constraints."""
        return self.steps("lbfgs", 500)[-1]

    def state(self, multipliers: Sequence[float] | Floats, step: int = 0) -> MaxentStep:
        """What any weights give: a positive multiplier for each constraint, then one for the filler."""
        alphas = np.asarray(multipliers, float)
        if alphas.shape != (len(self.features),) or not (alphas > 0).all():
            raise UserError("Give a positive weight for each constraint, and one for the filler.")
        with np.errstate(over="ignore"):
            products = np.exp(np.log(alphas) @ self.features)
        if not 0 < products.sum() < np.inf:
            raise UserError("The weights are too large or too small to compute with.")
        p = products / products.sum()
        observed = np.append(self.observed, self.ceiling - self.observed.sum())
        return MaxentStep(step, alphas, products, float(products.sum()), p, observed, self.features @ p)

    def typed(self, weights: str) -> MaxentStep:
        """From multipliers such as "4 2", "4, 2" or "1.5 2/3"."""
        numbers, wanted = re.split(r"[,;]?\s+|;", weights.strip(" ,;")), len(self.features)
        if len(numbers) < wanted:  # so the commas were not decimal ones
            numbers = re.split(r"[,;\s]+", weights.strip(" ,;"))
        if len(numbers) != wanted or not all(re.fullmatch(_NUMBER, number) for number in numbers):
            raise UserError(f"Type {wanted} positive weights: one for each constraint, then the filler's.")
        return self.state([_number(number) for number in numbers])


@dataclass(frozen=True, eq=False)
class SolvedProblem:
    problem: MaxentProblem
    steps: list[MaxentStep]
    """Of iterative scaling."""
    solution: MaxentStep
    """Their last if they got there, and otherwise what L-BFGS finds."""


def solved(outcomes: str, constraints: str, monitor: Monitor = SILENT) -> SolvedProblem:
    problem = MaxentProblem.parse(outcomes, constraints)
    steps = problem.steps()
    arrived = np.allclose(steps[-1].expected, steps[-1].observed, rtol=0, atol=5e-8)
    return SolvedProblem(problem, steps, steps[-1] if arrived else problem.solve())


def _multipliers(point: ObjectivePoint) -> Floats:
    return np.exp(np.append(point.weights, 0) + point.filler)


def _lines(text: str) -> list[str]:
    return [line.strip() for line in unicodedata.normalize("NFC", text).splitlines() if line.strip()]


def _number(text: str) -> float:
    top, _, bottom = text.replace(",", ".").partition("/")
    return float(Fraction(top.strip()) / int(bottom or 1))


def _constraint(line: str, outcomes: list[str]) -> Constraint:
    left, _, right = line.rpartition("=")
    target, terms = _TARGET.fullmatch(right), list(_TERM.finditer(left))
    if not target or not terms or "".join(term[0] for term in terms) != left:
        raise UserError(f"Cannot read “{line}”: write a constraint like p(a) + p(b) = 3/10.")
    place = {letter: i for i, letter in enumerate(ascii_lowercase[: len(outcomes)])}
    place |= {name.replace(" ", "").strip("()"): i for i, name in enumerate(outcomes)}
    place |= {name: i for i, name in enumerate(outcomes)}
    feature = np.zeros(len(outcomes))
    for term in terms:
        name = term[2].strip()
        if (at := place.get(name, place.get(name.replace(" ", "").strip("()")))) is None:
            raise UserError(f"There is no outcome “{name}”, which “{line}” speaks of.")
        feature[at] += _number(term[1] or "1")
    return Constraint(line, feature, _number(target[1]) / (100 if target[2] else 1))
