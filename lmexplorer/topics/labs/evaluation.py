"""How well a lab's methods do on some examples."""

from dataclasses import dataclass, field

import numpy as np

from lmexplorer.core.arrays import Ints


@dataclass(frozen=True, eq=False)
class Evaluation:
    scores: dict[str, dict[str, float]]
    """By method, and then by measure."""
    labels: list[str] = field(default_factory=list)
    """The rows and columns of the confusions."""
    confusions: dict[str, Ints] = field(default_factory=dict)
    """By method."""


def confusion(right: Ints, guessed: Ints, classes: int) -> Ints:
    """Counts by right label, then by guess."""
    return np.bincount(right * classes + guessed, minlength=classes**2).reshape(classes, classes)


def f1(hits: float, guessed: float, right: float) -> float:
    """The harmonic mean of precision (hits / guessed) and recall (hits / right)."""
    return float(2 * hits / (guessed + right)) if hits else 0.0
