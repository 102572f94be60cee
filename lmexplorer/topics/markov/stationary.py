"""The stationary distribution and the entropy rate of an n-gram model's whole chain, smoothing included.

A history that the model does not list behaves like its longest suffix that it does list, now and after any
further word. So the listed histories are the states of an exactly equivalent chain, and the back-off form
multiplies a vector by its transition matrix in one pass over the n-grams. A sentence's end starts the next.
"""

from dataclasses import dataclass

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.errors import UserError
from lmexplorer.core.limits import require_memory
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.models.base import likeliest
from lmexplorer.models.capabilities import HasNgrams
from lmexplorer.models.ngram.table import BackoffTable
from lmexplorer.text.text import END, START

MOST_SHOWN = 40
_TOLERANCE = 1e-11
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
        self.histories = {n: trie.histories(n) for n in self.orders}
        self.suffixes = {n: trie.suffixes(n).astype(np.intp) for n in self.orders}
        self.sums = table.sums()
        """Not quite 1 in a quantised or imported model, whose rows are scaled to make it so."""
        self.sums[self.sums <= 0] = 1
        self.targets = {}
        for n in self.orders:
            rows = self.suffixes[n] if n == trie.order else np.arange(len(trie[n]))
            rows = rows + self.bounds[min(n, trie.order - 1)]
            self.targets[n] = np.where(np.isin(trie[n].words, (START, END)), self.start, rows)

    def level(self, values: Floats, n: int) -> Floats:
        """The part of a vector over states that belongs to the histories of n-grams."""
        return values[self.bounds[n - 1] : self.bounds[n]]

    def flows(self, mass: Floats) -> dict[int, Floats]:
        """For each n-gram, the mass that writes its last word and finds no longer n-gram to do it with."""
        mass, flows, table = mass / self.sums, {}, self.table
        served: Floats | float = 0.0
        for n in reversed(self.orders):
            here = self.level(mass, n)
            flows[n] = (here.take(self.histories[n]) - served) * table.probabilities[n]
            if n > 1:
                passed, shorter = here * table.weights[n], self.level(mass, n - 1)
                shorter += np.bincount(self.suffixes[n - 1], passed, len(shorter))
                served = np.bincount(self.suffixes[n], passed.take(self.histories[n]), len(table.trie[n - 1]))
        return flows

    def advance(self, mass: Floats) -> Floats:
        after = np.zeros(self.size)
        for n, flow in self.flows(mass).items():
            after += np.bincount(self.targets[n], flow, self.size)
        return after

    def entropies(self) -> Floats:
        """Of each state's arcs, from the entropy of the state that it backs off to."""
        table, trie = self.table, self.table.trie
        levels = [_surprise(table.probabilities[1]).sum(keepdims=True)]
        for n in self.orders[1:]:
            lower, shorter, weights = table.lower(n), self.suffixes[n - 1], table.weights[n]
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
    """Solve π = πP from the start state. Unlike repeated steps, GMRES settles on a periodic chain too."""
    from scipy.sparse.linalg import LinearOperator, gmres

    def report(residual: float) -> None:
        done = np.log(max(residual, _TOLERANCE)) / np.log(_TOLERANCE)
        monitor.progress(max(float(done), 0), "Finding the stationary distribution")

    size, start = chain.size, np.zeros(chain.size)
    start[chain.start] = 1
    change, failed = gmres(
        LinearOperator((size, size), lambda x: x - chain.advance(x), dtype=float),
        chain.advance(start) - start,
        rtol=0,
        atol=_TOLERANCE,
        restart=min(max(_BASIS_NUMBERS // size, 10), 2000),
        maxiter=200,
        callback=report,
        callback_type="pr_norm",
    )
    if failed:
        raise UserError("This chain mixes too slowly for its stationary distribution to be found.")
    mass: Floats = np.maximum(start + change, 0)
    return mass / mass.sum()


def long_run(model: HasNgrams, monitor: Monitor = SILENT) -> LongRun:
    if not model.normalised:
        raise UserError(f"{model.title} gives scores, not probabilities, so it has no entropy rate.")
    require_memory(_BYTES_AN_NGRAM * sum(map(len, model.trie.levels)), "Solving this chain")
    vocabulary, table = model.vocabulary, model.backoff_form(monitor.part(0, 0.15))
    chain, trie = _Transitions(table, vocabulary.conventions.start), table.trie
    mass = _stationary(chain, monitor.part(0.15, 1))

    flows, commonest = chain.flows(mass), {}
    for n in reversed(chain.orders):
        if n < trie.order:
            flows[n] += np.bincount(chain.suffixes[n + 1], flows[n + 1], len(flows[n]))
        # Rounded, so that the solver's noise neither breaks ties nor brings in what never happens.
        rounded = flows[n].round(10)
        rows, counts = likeliest(rounded, MOST_SHOWN, np.flatnonzero(rounded > 0)), trie[n].counts
        commonest[n] = Commonest(
            trie.ngrams(n, rows), flows[n][rows], None if counts is None else counts[rows]
        )
    ends = float(flows[1][END])
    tokens = int(
        vocabulary.counts[vocabulary.predicted].sum() - vocabulary.counts[START] * vocabulary.predicted[START]
    )
    rate = max(float(mass @ chain.entropies()), 0.0)
    return LongRun(rate, 1 / ends - 1 if ends > 0 else np.inf, chain.size, tokens, commonest)
