"""The stationary distribution and the entropy rate of an n-gram model's whole chain, smoothing included.

A history that the model does not list behaves like its longest suffix that it does list, now and after any
further word. So the listed histories are the states of an exactly equivalent chain, and the back-off form
multiplies a vector by its transition matrix in one pass over the n-grams. A sentence's end starts the next.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.errors import UserError
from lmexplorer.core.limits import require_memory
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.models.capabilities import HasNgrams
from lmexplorer.models.likeliest import likeliest
from lmexplorer.models.ngram.table import BackoffTable
from lmexplorer.text.text import END, START

MOST_SHOWN = 40
_TOLERANCE = 1e-11
_LARGE_CHAIN, _LARGE_TOLERANCE = 1_000_000, 1e-7  # each further digit costs three passes over the n-grams
_PATIENCE = 5  # steps in which the residual must halve, or GMRES takes over
_BASIS_NUMBERS = 30_000_000  # what the solver may keep in memory
_BYTES_AN_NGRAM = 160


@dataclass(frozen=True)
class Commonest:
    """The listed n-grams of one length that the chain has most often just written."""

    ngrams: Ints
    probabilities: Floats
    counts: Ints | None


@dataclass(frozen=True)
class LongRun:
    entropy_rate: float
    """Bits a token."""
    sentence_length: float
    """The mean, not counting the end symbol; infinite if sentences never end."""
    states: int
    tokens: int
    """In the training text."""
    commonest: dict[int, Commonest]


class _Transitions:
    """States are numbered through the levels: the empty history, then single words, and so on."""

    def __init__(self, table: BackoffTable, has_start: bool) -> None:
        self.table, trie = table, table.trie
        self.orders = range(1, trie.order + 1)
        self.bounds = np.cumsum([0, 1, *(len(trie[n]) for n in self.orders[:-1])])
        self.size = int(self.bounds[-1])
        self.start = 1 + START if has_start and trie.order > 1 else 0
        self.sums = table.sums()
        """Not quite 1 in a quantised or imported model, whose rows are scaled to make it so."""
        self.sums[self.sums <= 0] = 1
        self.followers = {n: np.diff(trie[n].starts) for n in self.orders}
        """How many n-grams follow each history."""
        self.backing_off = {n: self._backing_off(n) for n in self.orders[1:]}
        self.corrections = {n: self._correction(n) for n in self.orders[:-1]}
        words = np.concatenate([[START], *(trie[n].words for n in self.orders[:-1])])
        self.restarting = np.flatnonzero((words == START) | (words == END))
        """The states that hand their mass to the start state."""

    def _backing_off(self, n: int) -> Any:
        """The matrix that passes the share α(h) of each history's mass to its shorter history."""
        from scipy.sparse import csc_array

        weights, shorter = self.table.weights[n], self.table.trie.suffixes(n - 1)
        shape = (len(self.followers[n - 1]), len(weights))
        return csc_array((weights, shorter, np.arange(len(weights) + 1, dtype=shorter.dtype)), shape)

    def _correction(self, n: int) -> Any:
        """The matrix from the histories of order n + 1 to the n-grams.

        A word that a longer n-gram writes is not written by backing off, so that mass is taken away. The
        longest n-grams are not states, so what they write is added to their suffixes.
        """
        from scipy.sparse import csc_array

        table, trie = self.table, self.table.trie
        values = -np.repeat(table.weights[n + 1], self.followers[n + 1]) * table.lower(n + 1)
        if n + 1 == trie.order:
            values += table.probabilities[n + 1]
        suffixes, shape = trie.suffixes(n + 1), (len(trie[n]), len(trie[n]))
        return csc_array((values, suffixes, trie[n + 1].starts.astype(suffixes.dtype)), shape)

    def level(self, values: Floats, n: int) -> Floats:
        """The part of a vector over states that belongs to the histories of n-grams."""
        return values[self.bounds[n - 1] : self.bounds[n]]

    def reaching(self, mass: Floats) -> dict[int, Floats]:
        """By order, the mass that is at each history or backs off to it."""
        mass = mass / self.sums
        levels = {n: self.level(mass, n) for n in self.orders}
        for n in reversed(self.orders[1:]):
            levels[n - 1] += self.backing_off[n] @ levels[n]
        return levels

    def arrivals(self, reaching: dict[int, Floats], n: int) -> Floats:
        """For each n-gram, the mass that has just written it, and is at no longer state."""
        arrived = np.repeat(reaching[n], self.followers[n])
        arrived *= self.table.probabilities[n]
        if n in self.corrections:
            arrived += self.corrections[n] @ reaching[n + 1]
        return arrived

    def advance(self, mass: Floats) -> Floats:
        """One step of the chain: πP."""
        if self.size == 1:
            return mass.copy()
        with ThreadPoolExecutor() as threads:
            levels = threads.map(partial(self.arrivals, self.reaching(mass)), self.orders[:-1])
            after = np.concatenate([[0.0], *levels])
        restarted = after[self.restarting].sum()
        after[self.restarting] = 0
        after[self.start] = restarted
        return after

    def entropies(self) -> Floats:
        """Of each state's arcs, from the entropy of the state that it backs off to."""
        table, trie = self.table, self.table.trie
        levels = [_surprise(table.probabilities[1]).sum(keepdims=True)]
        for n in self.orders[1:]:
            lower, shorter, weights = table.lower(n), trie.suffixes(n - 1), table.weights[n]
            rest = self.level(self.sums, n - 1)[shorter] - trie.sum_by_history(n, lower)
            inherited = levels[-1][shorter] - trie.sum_by_history(n, _surprise(lower))
            listed = trie.sum_by_history(n, _surprise(table.probabilities[n]))
            levels.append(listed + weights * inherited + _surprise(weights) * rest)
        entropies: Floats = np.concatenate(levels) / self.sums + np.log2(self.sums)
        return entropies


def _surprise(p: Floats) -> Floats:
    """−p log₂ p."""
    terms: Floats = -p * np.log2(np.where(p > 0, p, 1))
    return terms


def _stationary(chain: _Transitions, monitor: Monitor) -> Floats:
    """Solve π = πP from the start state.

    Each step of a smoothed chain about halves the residual, and costs less than one of GMRES. Steps never
    settle on a periodic chain, so GMRES finishes the work once they stop paying.
    """
    from scipy.sparse.linalg import LinearOperator, gmres

    size = chain.size
    tolerance = _LARGE_TOLERANCE if size > _LARGE_CHAIN else _TOLERANCE

    def report(residual: float) -> None:
        done = np.log(max(residual, tolerance)) / np.log(tolerance)
        monitor.progress(max(float(done), 0), "Finding the stationary distribution")

    mass, residuals = np.zeros(size), [np.inf] * (_PATIENCE + 1)
    mass[chain.start] = 1
    while tolerance < residuals[-1] <= residuals[-1 - _PATIENCE] / 2:
        after = chain.advance(mass)
        mass -= after
        residuals.append(float(np.linalg.norm(mass)))
        mass = after
        report(residuals[-1])
    if residuals[-1] > tolerance:
        change, failed = gmres(
            LinearOperator((size, size), lambda x: x - chain.advance(x), dtype=float),
            chain.advance(mass) - mass,
            rtol=0,
            atol=tolerance,
            restart=min(max(_BASIS_NUMBERS // size, 10), 2000),
            maxiter=200,
            callback=report,
            callback_type="pr_norm",
        )
        if failed:
            raise UserError("This chain mixes too slowly for its stationary distribution to be found.")
        mass += change
    mass = np.maximum(mass, 0)
    return mass / mass.sum()


def long_run(model: HasNgrams, monitor: Monitor = SILENT) -> LongRun:
    if not model.normalised:
        raise UserError(f"{model.title} gives scores, not probabilities, so it has no entropy rate.")
    require_memory(_BYTES_AN_NGRAM * sum(map(len, model.trie.levels)), "Solving this chain")
    vocabulary, table = model.vocabulary, model.backoff_form(monitor.part(0, 0.15))
    chain, trie = _Transitions(table, vocabulary.conventions.start), table.trie
    mass = _stationary(chain, monitor.part(0.15, 1))

    reaching, commonest = chain.reaching(mass), {}
    flows = {n: chain.arrivals(reaching, n) for n in chain.orders}
    for n in reversed(chain.orders):
        if n < trie.order - 1:  # the longest n-grams have been added already
            flows[n] += np.bincount(trie.suffixes(n + 1), flows[n + 1], len(flows[n]))
        # Rounded, so that the solver's noise neither breaks ties nor brings in what never happens.
        rounded = flows[n].round(10)
        rows, counts = likeliest(rounded, MOST_SHOWN, np.flatnonzero(rounded > 0)), trie[n].counts
        commonest[n] = Commonest(
            trie.ngrams(n, rows), flows[n][rows], None if counts is None else counts[rows]
        )
    ends = float(flows[1][END])
    tokens = int(vocabulary.counts[vocabulary.predicted].sum())
    if vocabulary.predicted[START]:
        tokens -= int(vocabulary.counts[START])
    rate = max(float(mass @ chain.entropies()), 0.0)
    return LongRun(rate, 1 / ends - 1 if ends > 0 else np.inf, chain.size, tokens, commonest)
