"""Three ways to maximise an `Objective`. Each yields its starting point, then the point after every step."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from lmexplorer.core.arrays import Floats
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.models.maxent.objective import Objective, ObjectivePoint

Evaluate = Callable[[Floats], ObjectivePoint]

_MEMORY = 6  # steps that L-BFGS remembers
_LONGEST_STEP = 10.0  # for any one weight: after a longer one exp() overflows, and the pass is wasted
_PATIENCE = 3  # steps over which the gain is averaged


def iterative_scaling(
    objective: Objective, evaluate: Evaluate, point: ObjectivePoint
) -> Iterator[ObjectivePoint]:
    """Generalised iterative scaling (Darroch and Ratcliff, 1972): λᵢ += ln(observedᵢ / expectedᵢ) / C.

    It needs every outcome's features to add up to C, so a filler feature makes up the difference. A weight
    on the filler comes to the same as that much less on every other feature, which is how it is kept.
    """
    ceiling, l2 = objective.ceiling, point.l2
    total = ceiling * objective.events
    while True:
        yield point
        weights = point.weights
        observed, expected = (max(total - counts.sum(), 0.0) for counts in (point.observed, point.expected))
        filler = float(_scaling(observed + l2 * weights.sum(), expected, l2 * len(weights), ceiling))
        weights = weights - filler
        weights += _scaling(point.observed - l2 * weights, point.expected, l2, ceiling)
        point = replace(evaluate(weights), filler=point.filler + filler)


def _scaling(target: Floats | float, expected: Floats | float, l2: float, ceiling: float) -> Floats:
    """The δ at which expected · exp(C δ) + l2 · δ = target (Chen and Rosenfeld, 1999)."""
    tiny = 1e-12  # keeps the weight of a feature that was never observed finite
    if not l2:
        return np.asarray(np.log((target + tiny) / (expected + tiny)) / ceiling)
    from scipy.special import wrightomega

    offset = np.log(ceiling * (expected + tiny) / l2)
    omega = wrightomega(offset + ceiling * target / l2)
    # Two forms of one solution, each exact where the other loses its digits.
    return np.where(omega > 1, np.log(np.maximum(omega, 1)) - offset, ceiling * target / l2 - omega) / ceiling


def gradient_ascent(
    objective: Objective, evaluate: Evaluate, point: ObjectivePoint
) -> Iterator[ObjectivePoint]:
    """λ += rate · gradient. The rate grows while steps succeed, and shrinks when one overshoots."""
    rate = 1 / objective.events
    while True:
        yield point
        if not (found := _line_search(evaluate, point, point.gradient, rate)):
            return
        point, rate = found[0], 1.5 * found[1]


def lbfgs(objective: Objective, evaluate: Evaluate, point: ObjectivePoint) -> Iterator[ObjectivePoint]:
    """Limited-memory BFGS (Nocedal, 1980): the last few steps give an estimate of the inverse Hessian.

    SciPy's takes no preconditioner, and here one is worked out afresh at every step.
    """
    history: deque[tuple[Floats, Floats, float]] = deque(maxlen=_MEMORY)  # step s, fall in gradient y, s·y
    scale = 1.0
    while True:
        yield point
        # A direction need not be exact, and single precision halves the memory that is read.
        direction = point.gradient.astype(np.float32)
        # The first guess at the curvature along a feature comes from its count, which spans many magnitudes.
        inverse = np.add(point.observed, point.expected, dtype=np.float32)
        inverse += 2 * point.l2 + 1e-9
        np.divide(2, inverse, out=inverse)
        inverse **= objective.curvature_power
        alphas = []
        for s, y, curvature in reversed(history):
            alphas.append(float(s @ direction) / curvature)
            direction -= alphas[-1] * y
        direction *= scale * inverse
        for s, y, curvature in history:
            direction += (alphas.pop() - float(y @ direction) / curvature) * s
        if not (found := _line_search(evaluate, point, direction, 1.0)):
            return
        s, y = found[1] * direction, (point.gradient - found[0].gradient).astype(np.float32)
        if (curvature := float(s @ y)) > 1e-30 and (second := float(y @ (inverse * y))) > 0:
            history.append((s, y, curvature))
            scale = curvature / second
        point = found[0]


def _line_search(
    evaluate: Evaluate, at: ObjectivePoint, direction: Floats, step: float
) -> tuple[ObjectivePoint, float] | None:
    """Shorten a step until it gains enough (Armijo's rule). None if there is nothing left to gain."""
    slope = float(at.gradient @ direction)
    if not slope > 0:
        return None
    step = min(step, _LONGEST_STEP / float(max(direction.max(), -direction.min())))
    for _ in range(12):
        point = evaluate(at.weights + step * direction)
        gain, promised = point.value - at.value, step * slope
        if 1e-4 * promised <= gain < math.inf:
            return point, step
        # To the maximum of the parabola through both ends, but at least a tenth as far.
        step *= max(0.1, promised / (2 * (promised - gain))) if math.isfinite(gain) else 0.1
    return None


TRAINERS = {"lbfgs": lbfgs, "gis": iterative_scaling, "gradient": gradient_ascent}
TITLES = {"lbfgs": "L-BFGS", "gis": "Generalised iterative scaling", "gradient": "Gradient ascent"}


@dataclass(frozen=True)
class MaxentOptimiser:
    """Which trainer to run, under which prior, and when to stop."""

    trainer: str = "lbfgs"
    l2: float = 1.0
    steps: int = 100
    tolerance: float = 1e-4
    """Stop when a step gains less than this, in nats for each event."""

    def points(
        self, objective: Objective, monitor: Monitor = SILENT, start: Floats | None = None
    ) -> Iterator[tuple[int, ObjectivePoint]]:
        """Each point on the way, with the number of passes over the data that it took to get there."""
        passes, done = -1, 0.0
        values: list[float] = []

        def heartbeat() -> None:
            monitor.progress(done, f"{TITLES[self.trainer]}, pass {passes}")

        def evaluate(weights: Floats) -> ObjectivePoint:
            nonlocal passes
            passes += 1
            heartbeat()
            return objective.at(weights, self.l2, heartbeat)

        first = evaluate(objective.start(self.l2) if start is None else start)
        for point in islice(TRAINERS[self.trainer](objective, evaluate, first), self.steps + 1):
            if not math.isfinite(point.value):
                monitor.notice("The weights grew too large to compute with, so training stopped early.")
                return
            yield passes, point
            values.append(point.value / objective.events)
            done = max(done, len(values) / (self.steps + 1))
            if len(values) > _PATIENCE:
                gain = (values[-1] - values[-1 - _PATIENCE]) / _PATIENCE
                if gain <= self.tolerance:
                    return
                if self.tolerance and (opening := (values[_PATIENCE] - values[0]) / _PATIENCE) > gain:
                    # Gains shrink about geometrically, so their logarithm tells how far there is to go.
                    done = max(done, (math.log(opening / gain) / math.log(opening / self.tolerance)) ** 2)

    def maximise(
        self, objective: Objective, monitor: Monitor = SILENT, start: Floats | None = None
    ) -> ObjectivePoint:
        """Run the trainer until it stops, and return its last point."""
        return deque(self.points(objective, monitor, start), maxlen=1)[0][1]

    def tune_l2(
        self, objective: Objective, dev_loss: Callable[[Floats], float], monitor: Monitor = SILENT
    ) -> ObjectivePoint:
        """The optimum for the L2 strength with the least dev loss, searching from `l2` by doubling."""
        tried: dict[float, tuple[float, ObjectivePoint]] = {}

        def best() -> float:
            return min(tried, key=lambda octave: tried[octave][0])

        def attempt(octave: float) -> None:
            stage = monitor.part(1 - 0.7 ** len(tried), 1 - 0.7 ** (len(tried) + 1))
            start = tried[best()][1].weights if tried else None
            point = replace(self, l2=self.l2 * 2.0**octave).maximise(objective, stage, start)
            tried[octave] = dev_loss(point.weights), point

        attempt(0)
        while abs(centre := best()) < 8 and (untried := {centre - 1, centre + 1} - set(tried)):
            attempt(max(untried))
        if abs(centre) < 8:
            below, here, above = (tried[centre + side][0] for side in (-1, 0, 1))
            if (second := below - 2 * here + above) > 0:
                attempt(centre + (below - above) / (2 * second))
        return tried[best()][1]
