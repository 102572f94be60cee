"""Caches: a word that has just been used is likely to be used again.

Each of the last tokens votes for its own word, and a host model stands in where the votes are few:

    P(w) = (votes for w + α · P_host(w)) / (all votes + α)

In the word cache (Kuhn and De Mori, 1990) every token has one vote. In the hidden-state cache (Grave et al.,
2017) a token's vote grows with the likeness between the LSTM's state before it and the state now.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, cast

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.monitor import Monitor
from lmexplorer.models.base import Model
from lmexplorer.models.neural.layers import unit
from lmexplorer.models.neural.lstm import Lstm
from lmexplorer.models.terms import Quantity
from lmexplorer.models.working import Step

_ROWS = 256


@dataclass(frozen=True)
class Cache(ABC):
    label: ClassVar[str]
    rule: ClassVar[str]

    host: int
    """Which member of the mixture stands in."""
    size: int
    prior: float
    """α. It keeps the few words of a short context from taking the cache's whole weight."""

    @abstractmethod
    def strengths(self, model: Model, context: Ints) -> Floats:
        """The vote of each token in the cache."""

    def smooth(self, votes: Any, total: Any, host: Any, prior: Any = None) -> Any:
        prior = self.prior if prior is None else prior
        return (votes + prior * host) / (total + prior)

    def votes(self, model: Model, context: Ints) -> Floats:
        """The votes for every word after a context."""
        recent = context[-self.size :].astype(np.intp)
        votes = np.bincount(recent, self.strengths(model, context), len(model.vocabulary))
        return votes * model.vocabulary.predicted

    def step(self, model: Model, context: Ints, word: int, host: Quantity, subscript: str) -> Step:
        votes = self.votes(model, context)
        mine, total = Quantity(votes[word], "votes", host.argument), Quantity(votes.sum(), "total")
        formula = self.smooth(mine, total, host, Quantity(self.prior, "α"))
        remark = f"{self.label}: each of the last {min(self.size, len(context)):,} tokens {self.rule}."
        return Step(Quantity(formula.value, "P", host.argument, subscript), formula, remark)


@dataclass(frozen=True)
class WordCache(Cache):
    label = "Word cache"
    rule = "has one vote"

    def strengths(self, model: Model, context: Ints) -> Floats:
        return np.ones(min(self.size, len(context)))

    def tally(self, model: Model, ids: Ints) -> tuple[Floats, Floats]:
        """Before each token of a text: the votes for that token, and all votes."""
        voting, positions = model.vocabulary.predicted[ids], np.arange(len(ids))
        # Sorted by word and then by position, a word's recent uses lie just before it.
        keys = np.sort(ids.astype(np.int64) * (len(ids) + self.size) + positions)
        votes = np.empty(len(ids))
        votes[keys % (len(ids) + self.size)] = positions - np.searchsorted(keys, keys - self.size)
        so_far = np.r_[0, np.cumsum(voting)]
        return votes * voting, so_far[:-1] - so_far[np.maximum(positions - self.size, 0)]


@dataclass(frozen=True)
class StateCache(Cache):
    label = "Hidden-state cache"
    rule = "votes by how like the present state its own was"

    prior: float = 1.0
    sharpness: float = 10.0
    """θ: a token's vote is exp(θ (cos(h then, h now) − 1)), so 1 at the most."""

    def strengths(self, model: Model, context: Ints) -> Floats:
        states = unit(cast(Lstm, model).recent(context, self.size))
        return _vote(states[:-1] @ states[-1], self.sharpness)

    def tallies(
        self, model: Model, ids: Ints, sharpnesses: Sequence[float], monitor: Monitor
    ) -> tuple[Floats, Floats]:
        """From one reading of a text: the LSTM's own log₂ probabilities, and a tally for each θ."""
        lstm, voting = cast(Lstm, model), model.vocabulary.predicted[ids]
        log_probs, tallies = np.empty(len(ids)), np.zeros((len(sharpnesses), 2, len(ids)))
        rows, columns = np.ogrid[:_ROWS, : self.size + _ROWS]
        reach = np.where((rows <= columns) & (columns < rows + self.size), 0, -np.inf).astype(np.float32)
        states, end = lstm.weights["embeddings"][:0], 0
        for hidden in lstm.read(ids):
            begin, end = end, end + len(hidden)
            log_probs[begin:end] = lstm.log_probs_after(hidden, ids[begin:end])
            states = np.concatenate([states[-self.size :], unit(hidden)])
            offset = end - len(states)
            for start in range(begin, end, _ROWS):
                monitor.progress(start / len(ids), "Filling the cache")
                first, stop = max(start - self.size, 0), min(start + _ROWS, end)
                likeness = states[start - offset : stop - offset] @ states[first - offset : stop - offset].T
                likeness += reach[: stop - start, first - start + self.size : stop - start + self.size]
                likeness[:, ~voting[first:stop]] = -np.inf
                same = ids[start:stop, None] == ids[first:stop]
                for tally, sharpness in zip(tallies, sharpnesses, strict=True):
                    votes = _vote(likeness, sharpness)
                    tally[:, start:stop] = np.einsum("ij,ij->i", votes, same), votes.sum(axis=1)
        return log_probs, tallies


def _vote(likeness: Floats, sharpness: float) -> Floats:
    votes = likeness - 1
    votes *= sharpness
    return np.exp(votes, out=votes)
