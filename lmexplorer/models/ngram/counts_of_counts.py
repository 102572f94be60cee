"""Counts of counts, and the Simple Good-Turing estimate from them (Gale and Sampson, 1995)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.models.ngram.trie import Trie
from lmexplorer.text.vocabulary import Vocabulary

FALLBACK_SLOPE = -2.0
_USUAL_COUNTS = 1000


@dataclass(frozen=True, eq=False)
class CountsOfCounts:
    """`types[i]` different n-grams were seen `r[i]` times each, and `unseen` were never seen."""

    r: Ints
    types: Ints
    unseen: int
    """N₀: the pairs of a history that was seen and a word that never followed it."""

    @cached_property
    def averaged(self) -> Floats:
        """Zᵣ: each Nᵣ spread over the gap to its neighbours, where the counts of counts are 0."""
        before = np.r_[0, self.r[:-1]]
        return np.asarray(2 * self.types / (np.r_[self.r[1:], 2 * self.r[-1:] - before[-1:]] - before))

    @cached_property
    def line(self) -> tuple[float, float] | None:
        """The slope and intercept of ln Zᵣ against ln r; None if the method cannot use it."""
        if len(self.r) < 3 or (self.unseen and self.r[0] > 1):
            return None
        slope, intercept = np.polyfit(np.log(self.r), np.log(self.averaged), 1).tolist()
        return (slope, intercept) if slope < -1 else None

    def smoothed(self, r: Floats) -> Floats:
        """S(r), the height of the fitted line."""
        slope, intercept = self.line or (FALLBACK_SLOPE, 0.0)
        return np.asarray(np.exp(intercept + slope * np.log(r)))

    @cached_property
    def trusted(self) -> int:
        """Up to this r the raw Nᵣ are used, as they are over 1.96 standard deviations from the line."""
        r = 1
        while self.line and r < len(self.r) and self.r[r] == r + 1:
            same, following = self.types[r - 1 : r + 1].tolist()
            on_line = self.smoothed(np.array([r, r + 1]))
            deviation = np.sqrt(following * (1 + following / same)) / same
            if abs(following / same - on_line[1] / on_line[0]) <= 1.96 * deviation:
                break
            r += 1
        return r - 1

    @cached_property
    def unseen_tokens(self) -> float:
        """N₁; or, if that would be nothing or everything, Witten-Bell's share of the N tokens."""
        tokens, types = int(self.r @ self.types), int(self.types.sum())
        if not self.unseen:
            return 0
        return int(self.types[0]) if self.r[0] == 1 and len(self.r) > 1 else tokens * types / (tokens + types)

    def terms(self, r: Ints) -> tuple[Floats, Floats]:
        """For counts r from 0: what stands for Nᵣ, and what stands for Nᵣ₊₁."""
        same, following = self._raw_terms
        is_raw = r <= self.trusted
        return (
            np.where(is_raw, same.take(r, mode="clip"), self.smoothed(np.maximum(r, 1))),
            np.where(is_raw, following.take(r, mode="clip"), self.smoothed(r + 1)),
        )

    @cached_property
    def _raw_terms(self) -> tuple[Floats, Floats]:
        raw = self.trusted
        return np.r_[self.unseen or 1, self.types[:raw]], np.r_[self.unseen_tokens, self.types[1 : raw + 1]]

    @cached_property
    def scale(self) -> float:
        """Makes the adjusted counts of all n-grams, seen or not, add up to the number of tokens."""
        adjusted = turing(self.r, *self.terms(self.r))
        return float((self.r @ self.types - self.unseen_tokens) / (adjusted @ self.types or 1))

    def adjusted(self, r: Ints) -> Floats:
        """r* for counts r from 0. A count may be in the billions, so only the usual ones are in a table."""
        values, large = self._usual_adjusted.take(r, mode="clip"), np.flatnonzero(r >= _USUAL_COUNTS)
        if len(large):
            values[large] = self._adjust(r[large].astype(np.int64))
        return values

    @cached_property
    def _usual_adjusted(self) -> Floats:
        return self._adjust(np.arange(_USUAL_COUNTS))

    @property
    def adjusted_unseen(self) -> float:
        """0*"""
        return float(self._usual_adjusted[0])

    def _adjust(self, r: Ints) -> Floats:
        return np.asarray(turing(r, *self.terms(r)) * np.where(r > 0, self.scale, 1))


def turing(r: Floats, same: Floats, following: Floats) -> Floats:
    """r* = (r + 1) Nᵣ₊₁ / Nᵣ"""
    return (r + 1) * following / same


def counts_of_counts(trie: Trie, n: int, vocabulary: Vocabulary) -> CountsOfCounts:
    level = trie[n]
    if "counts of counts" not in level.derived:
        counts = np.asarray(level.counts)
        r, types = np.unique(counts[counts > 0], return_counts=True)
        cells = int(np.count_nonzero(np.diff(level.starts))) * vocabulary.size
        unseen = cells - int(types.sum())
        level.derived["counts of counts"] = CountsOfCounts(r.astype(np.int64), types, unseen)
    found: CountsOfCounts = level.derived["counts of counts"]
    return found
