"""Caches: a word that has just been used is likely to be used again.

Each of the last tokens votes for its own word, and a host model smooths the result where the votes are few:

    P(w) = (votes for w + α · P_host(w)) / (all votes + α)

In the word cache (Kuhn and De Mori, 1990) every token has one vote. In the hidden-state cache (Grave et al.,
2017) a token's vote grows with the cosine between a network's state before it and the state now.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, cast

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.monitor import Monitor
from lmexplorer.models.base import Model
from lmexplorer.models.capabilities import HasHiddenStates
from lmexplorer.models.explaining.terms import Quantity
from lmexplorer.models.explaining.working import Equation
from lmexplorer.models.neural.layers import unit_rows

_TOKENS_AT_ONCE = 256


@dataclass(frozen=True)
class Cache(ABC):
    label: ClassVar[str]
    rule: ClassVar[str]

    host: int
    """The index of the member of the mixture whose probability is P_host."""
    size: int
    prior: float
    """α. It keeps the few words of a short context from taking the cache's whole weight."""

    @abstractmethod
    def vote_sizes(self, model: Model, context: Ints) -> Floats:
        """The vote of each token in the cache."""

    def smooth(self, votes: Any, total: Any, host: Any, prior: Any = None) -> Any:
        prior = self.prior if prior is None else prior
        return (votes + prior * host) / (total + prior)

    def votes(self, model: Model, context: Ints) -> Floats:
        """The votes for every word after a context."""
        recent = context[-self.size :].astype(np.intp)
        votes = np.bincount(recent, self.vote_sizes(model, context), len(model.vocabulary))
        return votes * model.vocabulary.predicted

    def step(self, model: Model, context: Ints, word: int, host: Quantity, subscript: str) -> Equation:
        votes = self.votes(model, context)
        mine, total = Quantity(votes[word], "votes", host.argument), Quantity(votes.sum(), "total")
        formula = self.smooth(mine, total, host, Quantity(self.prior, "α"))
        remark = f"{self.label}: each of the last {min(self.size, len(context)):,} tokens {self.rule}."
        return Equation(Quantity(formula.value, "P", host.argument, subscript), formula, remark)


@dataclass(frozen=True)
class WordCache(Cache):
    label = "Word cache"
    rule = "has one vote"

    def vote_sizes(self, model: Model, context: Ints) -> Floats:
        return np.ones(min(self.size, len(context)))

    def count_votes(self, model: Model, ids: Ints, starts: Ints) -> tuple[Floats, Floats]:
        """Before each token of documents that begin at `starts`: the votes for that token, and all votes."""
        voting, positions = model.vocabulary.predicted[ids], np.arange(len(ids))
        reach = np.minimum(positions - starts.repeat(np.diff(starts, append=len(ids))), self.size)
        # Sorted by word and then by position, a word's recent uses lie just before it.
        keys = np.sort(ids.astype(np.int64) * (len(ids) + self.size) + positions)
        votes = np.empty(len(ids))
        places = keys % (len(ids) + self.size)
        votes[places] = positions - np.searchsorted(keys, keys - reach[places])
        so_far = np.r_[0, np.cumsum(voting)]
        return votes * voting, so_far[:-1] - so_far[positions - reach]


@dataclass(frozen=True)
class StateCache(Cache):
    label = "Hidden-state cache"
    rule = "votes by how like the present state its own was"

    prior: float = 1.0
    sharpness: float = 10.0
    """θ: a token's vote is exp(θ (cos(h then, h now) − 1)), so 1 at the most."""

    def vote_sizes(self, model: Model, context: Ints) -> Floats:
        states = unit_rows(cast(HasHiddenStates, model).recent_hidden_states(context, self.size))
        return _vote(states[:-1] @ states[-1], self.sharpness)

    def count_votes(
        self, model: Model, ids: Ints, sharpnesses: Sequence[float], monitor: Monitor
    ) -> tuple[Floats, Floats]:
        """From one reading of a text: the network's own log₂ probabilities, and for each θ
        the votes for each token and all votes before it."""
        network, voting = cast(HasHiddenStates, model), model.vocabulary.predicted[ids]
        log_probs, tallies = np.empty(len(ids)), np.zeros((len(sharpnesses), 2, len(ids)))
        at_once = min(len(ids), _TOKENS_AT_ONCE)
        rows, columns = np.ogrid[:at_once, : self.size + at_once]
        # Added to the cosines, this hides every token but the `size` before each position.
        mask = np.where((rows <= columns) & (columns < rows + self.size), 0, -np.inf).astype(np.float32)
        states, end = np.zeros((0, 0), np.float32), 0
        for hidden in network.hidden_states(ids):
            begin, end = end, end + len(hidden)
            log_probs[begin:end] = network.log_probs_after(hidden, ids[begin:end])
            fresh = unit_rows(hidden)
            states = np.concatenate([states[-self.size :], fresh]) if begin else fresh
            offset = end - len(states)
            for start in range(begin, end, _TOKENS_AT_ONCE):
                monitor.progress(start / len(ids), "Filling the cache")
                first, stop = max(start - self.size, 0), min(start + _TOKENS_AT_ONCE, end)
                cosines = states[start - offset : stop - offset] @ states[first - offset : stop - offset].T
                cosines += mask[: stop - start, first - start + self.size : stop - start + self.size]
                cosines[:, ~voting[first:stop]] = -np.inf
                same = ids[start:stop, None] == ids[first:stop]
                for tally, sharpness in zip(tallies, sharpnesses, strict=True):
                    votes = _vote(cosines, sharpness)
                    tally[:, start:stop] = np.einsum("ij,ij->i", votes, same), votes.sum(axis=1)
        return log_probs, tallies


def _vote(cosines: Floats, sharpness: float) -> Floats:
    votes = cosines - 1
    votes *= sharpness
    return np.exp(votes, out=votes)
