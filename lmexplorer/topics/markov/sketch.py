"""A small chain drawn by hand, with true probabilities p and a model's probabilities m on its arcs."""

import math
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import count
from string import ascii_uppercase
from typing import Self

import numpy as np

from lmexplorer.core.arrays import Floats
from lmexplorer.core.errors import UserError
from lmexplorer.core.store import Record
from lmexplorer.topics.information import cross_entropy

MOST_STATES = 26
_SQUARINGS = 60


@dataclass(frozen=True)
class Measures:
    p: Floats
    """The transition matrix. This and `m` have each row scaled to add up to 1."""
    m: Floats
    stationary: Floats
    entropy_rate: float
    cross_entropy: float
    scaled: list[str]
    """The states whose numbers did not add up to 1 as they were given."""


@dataclass
class Sketch:
    """The chain starts in its first state, and starts again from any state that has no way on."""

    states: dict[str, tuple[float, float]] = field(default_factory=dict)
    """Each one's place."""
    arcs: dict[tuple[str, str], tuple[float, float]] = field(default_factory=dict)
    """Each one's p and m."""

    @classmethod
    def example(cls) -> Self:
        """Two equally likely arcs from every state, and a model that favours one of them."""
        likely, unlikely = (0.5, 0.75), (0.5, 0.25)
        arcs = {("A", "B"): likely, ("A", "C"): unlikely, ("B", "C"): likely, ("B", "A"): unlikely}
        arcs |= {("C", "A"): likely, ("C", "C"): unlikely}
        return cls({"A": (0, 1), "B": (1, 0), "C": (2, 1)}, arcs)

    def record(self) -> Record:
        return {
            "states": [[name, *place] for name, place in self.states.items()],
            "arcs": [[*ends, *weights] for ends, weights in self.arcs.items()],
        }

    @classmethod
    def restore(cls, record: Record) -> Self:
        """The example, if the record holds no chain. A state need not be listed if an arc names it."""
        if "arcs" not in record:
            return cls.example()
        sketch = cls({name: (x, y) for name, x, y in record.get("states", ())})
        for source, target, p, m in record["arcs"]:
            sketch.arcs[sketch.add_state(source), sketch.add_state(target)] = (p, m)
        return sketch

    def add_state(self, name: str = "") -> str:
        if name not in self.states:
            if len(self.states) >= MOST_STATES:
                raise UserError(f"A drawn chain can have {MOST_STATES} states at most.")
            name = name or next(letter for letter in ascii_uppercase if letter not in self.states)
            # A zigzag, so that the arc between two states seldom runs through a third.
            spots = ((i % 5, i // 5 * 2 + (i % 5 + 1) % 2) for i in count())
            taken = self.states.values()
            self.states[name] = next(at for at in spots if all(math.dist(at, each) > 0.7 for each in taken))
        return name

    def remove_state(self, name: str) -> None:
        del self.states[name]
        self.arcs = {ends: weights for ends, weights in self.arcs.items() if name not in ends}

    def rename(self, old: str, new: str) -> None:
        if not (new := new.strip()) or (new != old and new in self.states):
            raise UserError(f"There is already a state called “{new}”." if new else "A state needs a name.")
        names = {name: new if name == old else name for name in self.states}
        self.states = {names[name]: place for name, place in self.states.items()}
        self.arcs = {(names[a], names[b]): weights for (a, b), weights in self.arcs.items()}

    def connect(self, source: str, target: str) -> None:
        """A new arc gets an equal share, and the others from its state keep their proportions."""
        if (source, target) in self.arcs:
            return
        others = [ends for ends in self.arcs if ends[0] == source]
        share, weights = 1 / (len(others) + 1), np.array([self.arcs[ends] for ends in others]).reshape(-1, 2)
        for ends, (p, m) in zip(others, ((1 - share) * _rows(weights.T).T).tolist(), strict=True):
            self.arcs[ends] = (p, m)
        self.arcs[source, target] = (share, share)

    def weigh(self, ends: tuple[str, str], of_model: bool, typed: str) -> None:
        try:
            weight = float(Fraction(typed.strip().replace(",", ".")))
        except (ValueError, ZeroDivisionError, OverflowError):
            weight = -1
        if not 0 <= weight <= 1:
            raise UserError(f"A probability is a number from 0 to 1, such as 0.25 or 1/3, not “{typed}”.")
        p, m = self.arcs[ends]
        self.arcs[ends] = (p, weight) if of_model else (weight, m)

    def measure(self) -> Measures:
        names = list(self.states)
        given = np.zeros((2, len(names), len(names)))
        for (source, target), weights in self.arcs.items():
            given[:, names.index(source), names.index(target)] = weights
        (p, m), sums, stay = _rows(given), given.sum(-1), np.eye(len(names))
        ends = sums[0] == 0
        # Staying put half the time changes no long-run share, and lets a periodic chain settle.
        lazy = (np.where(ends[:, None], stay[0], p) + stay) / 2
        for _ in range(_SQUARINGS):
            lazy = _rows(lazy @ lazy)
        flow = _rows((lazy[0][:, None] * p).ravel()).reshape(p.shape)  # starting again is not an arc
        rate, cross = cross_entropy(flow, p), cross_entropy(flow, m)
        off = ((sums > 0) & ~np.isclose(sums, 1)).any(0)
        return Measures(p, m, lazy[0], rate, cross, [names[i] for i in np.flatnonzero(off)])


def _rows(weights: Floats) -> Floats:
    sums = weights.sum(-1, keepdims=True)
    scaled: Floats = weights / np.where(sums > 0, sums, 1)
    return scaled
