"""The transition matrix of an n-gram model's whole chain, smoothing included, in back-off form.

A history that the model does not list behaves like its longest suffix that it does list, now and after any
further word. So the listed histories are the states of an exactly equivalent chain, and the back-off form
multiplies a vector by its transition matrix in one pass over the n-grams. A sentence's end starts the next.
"""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.threads import do_in_parallel, in_parallel
from lmexplorer.models.ngram.table import BackoffTable
from lmexplorer.models.ngram.trie import HistoryBlock
from lmexplorer.text.text import END, START

_BLOCK = 1 << 18  # n-grams worked on at a time


class _Order:
    """The n-grams h w of one order n, and what they do to the mass at their histories."""

    def __init__(self, table: BackoffTable, n: int, numbers: Ints) -> None:
        """`numbers` are 0, 1, 2 and so on, which all the orders share."""
        trie, self.p = table.trie, table.probabilities[n]
        self.is_top = n == trie.order > 1
        self.histories, self.corrections = np.zeros(len(self.p), np.int32), np.zeros_like(self.p)
        self.weights = table.weights.get(n, np.ones(1, self.p.dtype))
        if n == 1:
            return
        lower, suffixes = table.probabilities[n - 1], trie.suffixes(n)

        def fill(block: HistoryBlock) -> None:
            rows, each = block.rows, np.arange(block.histories.start, block.histories.stop)
            histories = self.histories[rows] = np.repeat(each, block.sizes)
            by_backing_off = self.weights.take(histories) * lower.take(suffixes[rows])
            # The longest n-grams are not states, so what they write is added to their suffixes.
            self.corrections[rows] = self.p[rows] - by_backing_off if self.is_top else -by_backing_off

        do_in_parallel(fill, trie.history_blocks(n))
        size, shorter = len(self.weights), len(trie[n - 1].starts) - 1
        self.backing_off = _matrix(self.weights, trie.suffixes(n - 1), numbers[:size], (shorter, size))
        """Passes the share α(h) to each shorter history."""
        self.correcting = _matrix(self.corrections, suffixes, self.histories, (size, size))
        """Takes away from each suffix what backing off would write, since the longer n-gram writes it."""

    def write(self, reaching: Floats, correction: Floats | None, out: Floats) -> None:
        """From the mass that reaches each history to the mass that writes each n-gram."""

        def fill(start: int) -> None:
            rows = slice(start, start + _BLOCK)
            np.multiply(reaching.take(self.histories[rows]), self.p[rows], out=out[rows])
            if correction is not None:
                out[rows] += correction[rows]

        do_in_parallel(fill, range(0, len(out), _BLOCK))

    def entropy(self, reaching: Floats, shorter_sums: Floats | None) -> float:
        """This order's part. A history has α(h) times its shorter one's entropy, and these terms besides."""

        def of_block(start: int) -> float:
            rows = slice(start, start + _BLOCK)
            p, corrections = self.p[rows], self.corrections[rows]
            by_backing_off = p - corrections if self.is_top else -corrections
            of_words = reaching.take(self.histories[rows]) * (_surprise(p) - _surprise(by_backing_off))
            of_weights = reaching[rows] * _surprise(self.weights[rows])
            if shorter_sums is not None:
                of_weights *= shorter_sums[rows]
            return float(of_words.sum() + of_weights.sum())

        return sum(in_parallel(of_block, range(0, max(len(self.p), len(reaching)), _BLOCK)))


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

    def __init__(self, table: BackoffTable, has_start: bool, sums: Floats | None) -> None:
        """`sums` are the table's, if its distributions do not quite add up to 1. They are scaled to."""
        self.trie, self.sums, self.dtype = table.trie, sums, table.probabilities[1].dtype
        self.top = self.trie.order
        self.bounds = np.cumsum([0, 1, *map(len, self.trie.levels[:-1])])
        self.size = int(self.bounds[-1])
        self.start = 1 + START if has_start and self.top > 1 else 0
        numbers = np.arange(max(map(len, self.trie.levels)), dtype=np.int32)
        self.orders = {n: _Order(table, n, numbers) for n in range(self.top, 0, -1)}
        self._reaching = {n: np.empty(len(self.trie[n].starts) - 1, self.dtype) for n in range(1, self.top)}
        """By order, the mass that is at each history or backs off to it. Each step uses these again."""
        words = np.concatenate(
            [np.array([START], np.uint8), *(level.words for level in self.trie.levels[:-1])]
        )
        self.restarting = np.flatnonzero((words == START) | (words == END))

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
                reaching = np.add(self._scaled(mass, n), backed_off[n], out=self._reaching[n])
            # Rather than wait, take over the products that the other thread has not begun.
            taken = {
                n: _product(self.orders[n + 1].correcting, self._reaching[n + 1])
                for n in range(1, self.top - 1)
                if corrections[n].cancel()
            }
        return backed_off, {n: taken[n] if n in taken else corrections[n].result() for n in corrections}

    def advance(self, mass: Floats, ahead: bool = False, out: Floats | None = None) -> Floats:
        """One step of the chain: πP.

        With `ahead`, mass that reaches a longer state goes on from there within the same step, as in the
        Gauss-Seidel method. That has the same fixed point, and nears it sooner.
        """
        if self.size == 1:
            return mass.copy()
        backed_off, corrections = self._back_off(mass)
        after = np.empty(self.size, self.dtype) if out is None else out
        for n in range(1, self.top):
            backed_off[n] += self._scaled(after if ahead and n > 2 else mass, n)
            self.orders[n].write(backed_off[n], corrections[n], self.level(after, n + 1))
        after[0] = 0
        self.restart(after)
        return after

    def restart(self, mass: Floats) -> None:
        """Hand what is at the end of a sentence to the start state."""
        restarted = mass[self.restarting].sum()
        mass[self.restarting] = 0
        mass[self.start] = restarted

    def flows(self, mass: Floats) -> tuple[dict[int, Floats], float]:
        """By order, the mass that has just written each n-gram; and the entropy of a step, in bits."""
        corrections = self._back_off(mass)[1]
        flows: dict[int, Floats] = {}
        entropy = 0.0 if self.sums is None else float((mass * np.log2(self.sums)).sum())
        for n, order in self.orders.items():
            reaching = self._reaching[n] if n < self.top else self._scaled(mass, n)
            flows[n] = np.empty(len(self.trie[n]), self.dtype)
            order.write(reaching, corrections.pop(n, None), flows[n])
            if n < self.top - 1:  # the longest n-grams are in the correction already
                np.add.at(flows[n], self.trie.suffixes(n + 1), flows[n + 1])
            shorter_sums = None
            if self.sums is not None and n > 1:
                shorter_sums = self.level(self.sums, n - 1)[self.trie.suffixes(n - 1)]
            entropy += order.entropy(reaching, shorter_sums)
        return flows, entropy


def _product(matrix: Any, vector: Floats) -> Floats:
    return np.atleast_1d(matrix @ vector)  # SciPy gives a number for a matrix of one row
