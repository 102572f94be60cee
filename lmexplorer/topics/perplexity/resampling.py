"""How far a figure can be trusted: a bootstrap interval, and a paired permutation test."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.monitor import SILENT, Monitor

DRAWS = 2000
FEWEST_SENTENCES = 10
"""A bootstrap over fewer gives an interval that is far too narrow."""
_MOST_UNITS = 10_000
_AT_ONCE = 50


@dataclass(frozen=True)
class Resampled:
    """A text's bits under seeded draws. Every model gets the same draws, so any two can be paired later."""

    bits: float
    mean: float
    """Bits per token, or per character."""
    interval: tuple[float, float] | None
    """Holds the middle 95% of the bootstrap's means."""
    flipped: Floats
    """For each draw, the sum of the sentences' bits under random signs."""

    @classmethod
    def of(cls, bits: Floats, sizes: Ints, monitor: Monitor = SILENT) -> Self | None:
        """From the bits of each sentence and its size in tokens or characters. None if any is infinite."""
        if not np.isfinite(bits).all():
            return None
        # In a very long text, runs of neighbouring sentences are drawn together.
        runs = np.arange(0, len(bits), -(-len(bits) // _MOST_UNITS))
        bits, sizes = np.add.reduceat(bits, runs), np.add.reduceat(sizes, runs)
        rng, shape, means, flipped = np.random.default_rng(0), (_AT_ONCE, len(bits)), [], []
        for done in range(0, DRAWS, _AT_ONCE):
            monitor.progress(done / DRAWS, "Resampling the sentences")
            drawn = rng.integers(len(bits), size=shape)
            means.append(bits.take(drawn).sum(1) / sizes.take(drawn).sum(1))
            flipped.append((2 * rng.integers(2, size=shape, dtype=np.int8) - 1) @ bits)
        low, high = np.quantile(means, [0.025, 0.975]).tolist()
        interval = (low, high) if len(bits) >= FEWEST_SENTENCES else None
        return cls(float(bits.sum()), float(bits.sum() / sizes.sum()), interval, np.concatenate(flipped))

    def p_value(self, other: "Resampled") -> float:
        """The chance of so large a gap if each sentence's two scores could as well have been swapped."""
        gap = abs(self.bits - other.bits) - 1e-9 * self.bits  # rounding must not break a tie
        return (1 + int(np.count_nonzero(np.abs(self.flipped - other.flipped) >= gap))) / (1 + DRAWS)
