"""Lining up the letters of word pairs by expectation maximisation (Ristad and Yianilos, 1998)."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.monitor import SILENT, Monitor

Link = tuple[str, str]
"""A Latin letter and the characters that it stands for, which may be none."""

LONGEST = 3
"""The most characters for one letter: x is क्स."""
_ROUNDS = 8


def align(pairs: Sequence[tuple[str, str]], monitor: Monitor = SILENT) -> list[list[Link]]:
    """The likeliest links of each (Latin, native) pair. A native word has at most `LONGEST` for a letter."""
    letters = {letter: i for i, letter in enumerate(sorted({c for latin, _ in pairs for c in latin}))}
    pieces: dict[str, int] = {}
    by_shape = defaultdict(list)
    for number, (latin, native) in enumerate(pairs):
        by_shape[len(latin), len(native)].append(number)
    # Pairs of one shape are worked together. A lattice is letters × piece lengths × piece starts × pairs.
    lattices = []
    for (_, size), numbers in by_shape.items():
        spans = [slice(start, start + k) for k in range(LONGEST + 1) for start in range(size + 1)]
        rows = np.array([[letters[letter] for letter in pairs[n][0]] for n in numbers], np.int32).T
        columns = np.array(
            [[pieces.setdefault(pairs[n][1][span], len(pieces)) for n in numbers] for span in spans], np.int32
        )
        lattices.append(columns.reshape(LONGEST + 1, size + 1, -1) * len(letters) + rows[:, None, None])
        monitor.progress(0, "Lining up the letters")
    # Most letters stand for one character or none, and a start that says so keeps EM from odd optima.
    p = np.repeat([0.1 ** max(len(piece) - 1, 0) for piece in pieces], len(letters))
    for done in range(_ROUNDS):
        counts = np.full(len(p), 1e-9)
        for links in lattices:
            monitor.progress(done / _ROUNDS, "Lining up the letters")
            np.add.at(counts, links.ravel(), _posteriors(p[links]).ravel())
        p = counts / counts.sum()
    aligned: list[list[Link]] = [[] for _ in pairs]
    for numbers, links in zip(by_shape.values(), lattices, strict=True):
        for number, cuts in zip(numbers, _best_cuts(p[links]).T.tolist(), strict=True):
            latin, native = pairs[number]
            aligned[number] = [(letter, native[cuts[i] : cuts[i + 1]]) for i, letter in enumerate(latin)]
    return aligned


def _arrivals(reached: Floats, arcs: Floats) -> Floats:
    """The weight of reaching each place in the native word by a piece of each length."""
    weights = np.zeros_like(arcs)
    for k in range(min(len(arcs), len(reached))):
        weights[k, k:] = (reached * arcs[k])[: len(reached) - k]
    return weights


def _posteriors(arcs: Floats) -> Floats:
    """The forward-backward algorithm: how likely each arc is to be used."""
    length, _, places, pairs = arcs.shape
    forward, backward = np.zeros((length + 1, places, pairs)), np.zeros((places + LONGEST, pairs))
    forward[0, 0] = backward[places - 1] = 1
    for i in range(length):
        forward[i + 1] = _arrivals(forward[i], arcs[i]).sum(axis=0)
    used = np.empty_like(arcs)
    for i in reversed(range(length)):
        onward = arcs[i] * [backward[k : k + places] for k in range(LONGEST + 1)]
        used[i], backward[:places] = forward[i] * onward, onward.sum(axis=0)
    return used / np.maximum(forward[-1, -1], 1e-300)


def _best_cuts(arcs: Floats) -> Ints:
    """Where the likeliest alignment cuts each native word: (letters + 1) × pairs."""
    length, _, places, pairs = arcs.shape
    best, steps = np.zeros((places, pairs)), []
    best[0] = 1
    for i in range(length):
        weights = _arrivals(best, arcs[i])
        steps.append(weights.argmax(axis=0))
        best = weights.max(axis=0)
        best /= best.max(axis=0)
    cuts = np.full((length + 1, pairs), places - 1)
    for i in reversed(range(length)):
        cuts[i] = cuts[i + 1] - steps[i][cuts[i + 1], np.arange(pairs)]
    return cuts
