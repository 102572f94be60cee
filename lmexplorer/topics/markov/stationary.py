"""The stationary distribution and the entropy rate of an n-gram model's whole chain."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.errors import UserError
from lmexplorer.core.limits import require_memory
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.models.capabilities import HasNgrams
from lmexplorer.models.likeliest import likeliest
from lmexplorer.models.ngram.statistics import has_counts
from lmexplorer.models.ngram.trie import Trie
from lmexplorer.text.text import END, START
from lmexplorer.topics.markov.transitions import Transitions

MOST_SHOWN = 40
_TOLERANCE = 1e-11
_LARGE_CHAIN, _LARGE_TOLERANCE = 1_000_000, 5e-7  # four digits of the states that are shown
_PATIENCE = 5  # steps in which the residual must halve, or GMRES takes over
_BASIS_NUMBERS = 30_000_000  # what the solver may keep in memory
_BYTES_AN_NGRAM = 70
_SAMPLE = 1 << 16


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


def _stationary(chain: Transitions, tolerance: float, ahead: bool, monitor: Monitor) -> Floats:
    """Solve π = πP.

    Each step of a smoothed chain about halves the residual, and costs less than one of GMRES. Steps never
    settle on a periodic chain, so GMRES finishes the work once they stop paying.
    """

    def report(residual: float) -> None:
        done = np.log(max(residual, tolerance)) / np.log(tolerance)
        monitor.progress(max(float(done), 0), "Finding the stationary distribution")

    mass, residuals = np.zeros(chain.size, chain.dtype), [np.inf] * (_PATIENCE + 1)
    mass[chain.start] = 1
    if ahead and (counts := chain.trie[chain.top - 1].counts) is not None and counts.any():
        # Any beginning leads to the same π, and the training text's own shares are near it.
        chain.level(mass, chain.top)[:] = counts
        chain.restart(mass)
        mass /= mass.sum()
    spare = np.empty_like(mass)
    while tolerance < residuals[-1] <= residuals[-1 - _PATIENCE] / 2:
        after = chain.advance(mass, ahead, out=spare)
        after /= after.sum()
        mass -= after
        residuals.append(float(np.linalg.norm(mass)))
        mass, spare = after, mass
        report(residuals[-1])
    del spare
    if residuals[-1] > tolerance:
        mass = mass + _by_gmres(chain, mass, tolerance, report)
    np.maximum(mass, 0, out=mass)
    mass /= mass.sum()
    return mass


def _by_gmres(chain: Transitions, mass: Floats, tolerance: float, report: Callable[[float], None]) -> Floats:
    """What must be added to some mass to make it stationary."""
    from scipy.sparse.linalg import LinearOperator, gmres

    change, failed = gmres(
        LinearOperator((chain.size, chain.size), lambda x: x - chain.advance(x), dtype=float),
        np.subtract(chain.advance(mass), mass, dtype=float),
        rtol=0,
        atol=tolerance,
        restart=min(max(_BASIS_NUMBERS // chain.size, 10), 2000),
        maxiter=200,
        callback=report,
        callback_type="pr_norm",
    )
    if failed:
        raise UserError("This chain mixes too slowly for its stationary distribution to be found.")
    return np.asarray(change)


def _commonest(trie: Trie, n: int, flows: Floats) -> Commonest:
    # The best of the first rows, which begin with common words, rule out nearly all the others.
    floor = np.sort(flows[:_SAMPLE])[-MOST_SHOWN] * 0.99 if len(flows) > _SAMPLE else 0
    rows = np.flatnonzero(flows > floor)
    # Rounded, so that the solver's noise neither breaks ties nor brings in what never happens.
    rounded = flows[rows].astype(float).round(10)
    rows, counts = rows[likeliest(rounded, MOST_SHOWN, np.flatnonzero(rounded > 0))], trie[n].counts
    return Commonest(
        trie.ngrams(n, rows), flows[rows].astype(float), None if counts is None else counts[rows]
    )


def long_run(model: HasNgrams, monitor: Monitor = SILENT) -> LongRun:
    if not model.normalised:
        raise UserError(f"{model.title} gives scores, not probabilities, so it has no entropy rate.")
    require_memory(_BYTES_AN_NGRAM * sum(map(len, model.trie.levels)), "Solving this chain")
    vocabulary, large = model.vocabulary, sum(map(len, model.trie.levels[:-1])) > _LARGE_CHAIN
    # Single precision halves the memory that each step of a large chain has to cross.
    table = model.backoff_form(monitor.part(0, 0.3), np.float32 if large else np.float64)
    sums = None
    if not has_counts(model):  # a quantised or imported model's distributions do not quite add up to 1
        sums = table.sums()
        sums[sums <= 0] = 1
    chain = Transitions(table, vocabulary.conventions.start, sums)
    # Without an end symbol a chain may fall into parts, and only true steps give each its right share.
    ahead = large and vocabulary.conventions.end
    mass = _stationary(chain, _LARGE_TOLERANCE if large else _TOLERANCE, ahead, monitor.part(0.35, 0.9))

    flows, rate = chain.flows(mass)
    commonest = {n: _commonest(chain.trie, n, flow) for n, flow in flows.items()}
    ends = float(flows[1][END])
    tokens = int(vocabulary.counts[vocabulary.predicted].sum())
    if vocabulary.predicted[START]:
        tokens -= int(vocabulary.counts[START])
    return LongRun(max(rate, 0.0), 1 / ends - 1 if ends > 0 else np.inf, chain.size, tokens, commonest)
