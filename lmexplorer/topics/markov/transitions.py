"""The transition matrix of an n-gram model's whole chain, smoothing included, in back-off form.

A history that the model does not list behaves like its longest suffix that it does list, now and after any
further word. So the listed histories are the states of an exactly equivalent chain, and the back-off form
multiplies a vector by its transition matrix in one pass over the n-grams. A sentence's end starts the next.
"""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.threads import do_in_parallel
from lmexplorer.models.ngram.table import BackoffTable
from lmexplorer.text.text import END, START

_BLOCK = 1 << 16  # n-grams whose arrays fit the processor's cache


class _Order:
    """The n-grams h w of one order n, as sparse matrices that act on the mass at their histories."""

    def __init__(self, table: BackoffTable, n: int, numbers: Ints, dtype: type[np.floating[Any]]) -> None:
        """`numbers` are 0, 1, 2 and so on, which all the orders share."""
        trie = table.trie
        size, histories = len(trie[n]), len(trie[n].starts) - 1
        self.histories = np.repeat(numbers[:histories], np.diff(trie[n].starts))
        p = table.probabilities[n].astype(dtype)
        self.writing = _matrix(p, numbers[:size], self.histories, (size, histories))
        """To the mass that writes each n-gram."""
        if n == 1:
            self.entropy_terms = _surprise(p)
            return
        self.weights = table.weights[n].astype(dtype)
        shape = (len(trie[n - 1].starts) - 1, histories)
        self.backing_off = _matrix(self.weights, trie.suffixes(n - 1), numbers[:histories], shape)
        """To the share α(h) that passes to each shorter history."""

        lower, suffixes = table.probabilities[n - 1].astype(dtype), trie.suffixes(n)
        corrections, self.entropy_terms = np.empty(size, dtype), np.empty(size, dtype)

        def fill(start: int) -> None:
            rows = slice(start, start + _BLOCK)
            by_backing_off = self.weights.take(self.histories[rows]) * lower.take(suffixes[rows])
            # The longest n-grams are not states, so what they write is added to their suffixes.
            corrections[rows] = p[rows] - by_backing_off if n == trie.order else -by_backing_off
            self.entropy_terms[rows] = _surprise(p[rows]) - _surprise(by_backing_off)

        do_in_parallel(fill, range(0, size, _BLOCK))
        self.correcting = _matrix(corrections, suffixes, self.histories, (len(trie[n - 1]), histories))
        """Takes away from each suffix what backing off would write, since the longer n-gram writes it."""


def _matrix(values: Floats, rows: Ints, columns: Ints, shape: tuple[int, int]) -> Any:
    # Most histories have one follower, and a product in this format has no inner loop to mispredict.
    from scipy.sparse import coo_array

    return coo_array((values, (rows, columns)), shape)


def _surprise(p: Floats) -> Floats:
    """−p log₂ p."""
    terms: Floats = -p * np.log2(np.maximum(p, np.finfo(p.dtype).tiny))
    return terms


class Transitions:
    """States are numbered through the levels: the empty history, then single words, and so on."""

    def __init__(
        self, table: BackoffTable, has_start: bool, sums: Floats | None, dtype: type[np.floating[Any]]
    ) -> None:
        """`sums` are the table's, if its distributions do not quite add up to 1. They are scaled to."""
        self.trie, self.sums, self.dtype = table.trie, sums, dtype
        self.top = self.trie.order
        self.bounds = np.cumsum([0, 1, *map(len, self.trie.levels[:-1])])
        self.size = int(self.bounds[-1])
        self.start = 1 + START if has_start and self.top > 1 else 0
        numbers = np.arange(max(map(len, self.trie.levels)), dtype=np.int32)
        with ThreadPoolExecutor(2) as threads:
            longest_first = range(self.top, 0, -1)
            made = threads.map(lambda n: _Order(table, n, numbers, dtype), longest_first)
            self.orders = dict(zip(longest_first, made, strict=True))
        words = np.concatenate(
            [np.array([START], np.uint8), *(level.words for level in self.trie.levels[:-1])]
        )
        self.restarting = np.flatnonzero((words == START) | (words == END))
        """The states that hand their mass to the start state."""

    def level(self, values: Floats, n: int) -> Floats:
        """The part of a vector over states that belongs to the histories of n-grams."""
        return values[self.bounds[n - 1] : self.bounds[n]]

    def _scaled(self, mass: Floats, n: int) -> Floats:
        own = self.level(mass, n)
        if self.sums is not None:
            own = own / self.level(self.sums, n)
        return own.astype(self.dtype, copy=False)

    def _back_off(self, mass: Floats) -> tuple[dict[int, Floats], dict[int, Floats]]:
        """By order, the mass that backs off to each history, and the correction of each n-gram."""
        backed_off, corrections = {}, {}
        reaching = self._scaled(mass, self.top)
        with ThreadPoolExecutor(1) as thread:
            for n in range(self.top - 1, 0, -1):
                longer = self.orders[n + 1]
                corrections[n] = thread.submit(_product, longer.correcting, reaching)
                backed_off[n] = _product(longer.backing_off, reaching)
                reaching = self._scaled(mass, n) + backed_off[n]
        return backed_off, {n: correction.result() for n, correction in corrections.items()}

    def advance(self, mass: Floats, ahead: bool = False) -> Floats:
        """One step of the chain: πP.

        With `ahead`, mass that reaches a longer state goes on from there within the same step, as in the
        Gauss-Seidel method. That has the same fixed point, and nears it sooner.
        """
        if self.size == 1:
            return mass.copy()
        backed_off, corrections = self._back_off(mass)
        after = np.zeros(self.size, self.dtype)
        for n in range(1, self.top):
            backed_off[n] += self._scaled(after if ahead and n > 2 else mass, n)
            np.add(
                _product(self.orders[n].writing, backed_off[n]), corrections[n], out=self.level(after, n + 1)
            )
        restarted = after[self.restarting].sum()
        after[self.restarting] = 0
        after[self.start] = restarted
        return after

    def flows(self, mass: Floats) -> tuple[dict[int, Floats], float]:
        """By order, the mass that has just written each n-gram; and the entropy of a step, in bits."""
        backed_off, corrections = self._back_off(mass)
        flows: dict[int, Floats] = {}
        entropy = 0.0 if self.sums is None else float((mass * np.log2(self.sums)).sum())
        for n, order in self.orders.items():
            reaching = self._scaled(mass, n) + backed_off.get(n, 0)
            flows[n] = _product(order.writing, reaching)
            if n < self.top:
                flows[n] += corrections[n]
            if n < self.top - 1:  # the longest n-grams are in the correction already
                flows[n] += np.bincount(self.trie.suffixes(n + 1), flows[n + 1], len(flows[n]))
            # A history's entropy is α(h) times its shorter history's, put right for α(h) and its own words.
            entropy += float((reaching[order.histories] * order.entropy_terms).sum())
            if n > 1:
                shorter = 1 if self.sums is None else self.level(self.sums, n - 1)[self.trie.suffixes(n - 1)]
                entropy += float((reaching * _surprise(order.weights) * shorter).sum())
        return flows, entropy


def _product(matrix: Any, vector: Floats) -> Floats:
    return np.atleast_1d(matrix @ vector)  # SciPy gives a number for a matrix of one row
