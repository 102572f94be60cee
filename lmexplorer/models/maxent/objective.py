"""What the trainers maximise: the log-likelihood of a log-linear model, less an L2 penalty."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lmexplorer.core.arrays import Floats

Heartbeat = Callable[[], None]
"""Called now and then within a pass over the data, so that a long pass can be cancelled."""


class Objective(ABC):
    """Events, each of which chose an outcome y with P(y) = exp(Σᵢ λᵢ fᵢ(y)) / Z. Features are never negative.

    The log-likelihood is λ · observed − Σ ln Z, and its gradient is observed − expected.
    """

    observed: Floats
    """Each feature's total over the events, with the outcomes that happened."""
    events: float
    ceiling: float
    """No outcome's features add up to more than this: the C of iterative scaling."""
    curvature_power = 1.0
    """The curvature along a feature grows about as its count to this power."""

    @abstractmethod
    def expect(self, weights: Floats, heartbeat: Heartbeat) -> tuple[float, Floats]:
        """One pass over the events: Σ ln Z, and each feature's expected total under the model."""

    def start(self, l2: float) -> Floats:
        return np.zeros(len(self.observed))

    def at(self, weights: Floats, l2: float, heartbeat: Heartbeat = lambda: None) -> "ObjectivePoint":
        # A trial step may overflow. Its value is then not a number, and the trainer steps back.
        with np.errstate(all="ignore"):
            log_z, expected = self.expect(weights, heartbeat)
            log_likelihood = float(weights @ self.observed) - log_z
        return ObjectivePoint(weights, self.observed, expected, log_likelihood, l2)


@dataclass(frozen=True, eq=False)
class ObjectivePoint:
    """The objective at one setting of the weights."""

    weights: Floats
    observed: Floats
    expected: Floats
    log_likelihood: float
    """In nats, over all events."""
    l2: float
    """1/σ² of the Gaussian prior."""
    filler: float = 0.0
    """The weight of iterative scaling's filler feature, which has been taken off each of `weights`."""

    @cached_property
    def value(self) -> float:
        return self.log_likelihood - self.l2 / 2 * float(self.weights @ self.weights)

    @cached_property
    def gradient(self) -> Floats:
        gradient = self.observed - self.expected
        gradient -= self.l2 * self.weights
        return gradient
