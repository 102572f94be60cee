"""A conditional maximum-entropy classifier over a sparse matrix of features."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.models.maxent.objective import Heartbeat, Objective
from lmexplorer.models.maxent.trainers import MaxentOptimiser


def _normalise(scores: Floats) -> Floats:
    """Turn each row of scores into probabilities, in place, and return its ln Z."""
    peak = scores.max(axis=1)
    scores -= peak[:, None]
    np.exp(scores, out=scores)
    z = scores @ np.ones(scores.shape[1], scores.dtype)
    scores /= z[:, None]
    return np.asarray(peak + np.log(z))


class ClassifierLikelihood(Objective):
    """There is a weight for each column and class that were seen together, which is a few for each column."""

    curvature_power = 0.6  # most examples are soon classed with confidence, and then add little

    def __init__(self, features: sparse.csr_array, labels: Ints, classes: int) -> None:
        self.features, self.classes, self.events = features, classes, len(labels)
        answers = sparse.csr_array(
            (np.ones(len(labels)), labels, np.arange(len(labels) + 1)), shape=(len(labels), classes)
        )
        together = (features.T @ answers).tocsr().sorted_indices().tocoo()
        self.cells = together.row.astype(np.intp) * classes + together.col
        self.observed = together.data
        self.ceiling = float(features.sum(axis=1).max())

    def table(self, weights: Floats) -> Floats:
        table = np.zeros(self.features.shape[1] * self.classes, self.features.dtype)
        table[self.cells] = weights
        return table.reshape(-1, self.classes)

    def expect(self, weights: Floats, heartbeat: Heartbeat) -> tuple[float, Floats]:
        p = self.features @ self.table(weights)
        log_z = _normalise(p).sum(dtype=np.float64)
        heartbeat()
        return float(log_z), (self.features.T @ p).ravel()[self.cells].astype(np.float64)


@dataclass(frozen=True, eq=False)
class Classifier:
    weights: Floats
    """Columns × classes. There is no intercept: give every example a column of ones for that."""
    l2: float

    @classmethod
    def fit(
        cls,
        features: sparse.sparray,
        labels: Ints,
        classes: int,
        optimiser: MaxentOptimiser | None = None,
        monitor: Monitor = SILENT,
        dev: tuple[sparse.sparray, Ints] | None = None,
    ) -> Self:
        """Learn from a row of features, none negative, for each label. With `dev`, tune the L2 strength."""
        optimiser = optimiser or MaxentOptimiser()
        features = sparse.csr_array(features, dtype=np.float32)
        if not features.count_nonzero():
            raise UserError("There is nothing to learn from: no example has any feature.")
        examples = ClassifierLikelihood(features, labels, classes)
        if dev is None:
            optimum = optimiser.maximise(examples, monitor)
        else:
            optimum = optimiser.tune_l2(
                examples, lambda w: cls(examples.table(w), optimiser.l2).loss(*dev), monitor
            )
        return cls(examples.table(optimum.weights), optimum.l2)

    def scores(self, features: sparse.sparray) -> Floats:
        """Examples × classes. The likeliest class has the highest score."""
        return np.asarray(sparse.csr_array(features, dtype=np.float32) @ self.weights, np.float64)

    def log_probs(self, features: sparse.sparray) -> Floats:
        """log₂ P(class | example), examples × classes."""
        scores = self.scores(features)
        return np.asarray((scores - _normalise(scores.copy())[:, None]) / np.log(2))

    def loss(self, features: sparse.sparray, labels: Ints) -> float:
        """Cross-entropy, in bits for each example."""
        return -float(self.log_probs(features)[np.arange(len(labels)), labels].mean())
