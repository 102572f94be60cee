"""The back-off form of a model, as ARPA files hold it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.store import Record
from lmexplorer.models.ngram.evidence import Evidence, Value
from lmexplorer.models.ngram.sorting import narrow, offsets
from lmexplorer.models.ngram.trie import Level, Trie


@dataclass(frozen=True, eq=False)
class BackoffTable:
    """P(w | h) is the probability of h w if that is listed, and otherwise α(h) P(w | shorter h).

    With every n-gram, its first and its last n − 1 words are listed too.
    """

    trie: Trie
    probabilities: dict[int, Floats]
    """By order n, for each row of `trie[n]`."""
    weights: dict[int, Floats]
    """By order n from 2, for each history of that order: each row of `trie[n - 1]`."""

    def formula(self, at: Evidence, lower: Value) -> Value:
        listed = at.named(at.of_ngram(self.probabilities[at.n]), "P", "listed", of="w|h")
        if at.n == 1:
            return listed
        return at.if_seen(listed, at.named(at.of_history(self.weights[at.n]), "α", of="h") * lower)

    def as_type(self, dtype: type[np.floating]) -> "BackoffTable":
        probabilities, weights = (
            {n: values.astype(dtype, copy=False) for n, values in by_order.items()}
            for by_order in (self.probabilities, self.weights)
        )
        return BackoffTable(self.trie, probabilities, weights)

    def lower(self, n: int) -> Floats:
        """For every n-gram h w, P(w | h without its first word)."""
        return self.probabilities[n - 1][self.trie.suffixes(n)]

    def sums(self) -> Floats:
        """What the distribution after each listed history adds up to, the empty history first."""
        sums = [self.probabilities[1].sum(keepdims=True)]
        for n in range(2, self.trie.order + 1):
            unlisted = sums[-1][self.trie.suffixes(n - 1)] - self.trie.sum_by_history(n, self.lower(n))
            sums.append(self.trie.sum_by_history(n, self.probabilities[n]) + self.weights[n] * unlisted)
        return np.concatenate(sums)

    def state(self) -> list[Record]:
        levels: list[Record] = [{"probabilities": self.probabilities[1]}]
        for n in range(2, self.trie.order + 1):
            level = self.trie[n]
            numbers = {
                "words": level.words,
                "probabilities": self.probabilities[n],
                "weights": self.weights[n],
            }
            # A 0 for each n-gram and a 1 to close each history take far less room than the starts do.
            closes = np.zeros(len(level) + len(level.starts) - 1, bool)
            closes[level.starts[1:] + np.arange(len(level.starts) - 1)] = True
            stored = {name: _pack(values) for name, values in numbers.items()}
            levels.append(stored | {"closes": np.packbits(closes)})
        return levels

    @classmethod
    def restore(cls, state: list[Record]) -> Self:
        probabilities, weights = {1: state[0]["probabilities"]}, {}
        levels = [Level.of_words(len(probabilities[1]))]
        for n, stored in enumerate(state[1:], 2):
            words, probabilities[n], weights[n] = (
                _unpack(**stored[name]) if isinstance(stored[name], dict) else stored[name]
                for name in ("words", "probabilities", "weights")
            )
            closes = np.flatnonzero(np.unpackbits(stored["closes"]).view(bool))
            levels.append(Level(offsets(np.diff(closes, prepend=-1) - 1), words))
        return cls(Trie(tuple(levels)).checked(), probabilities, weights)


def _pack(values: Floats) -> Record | Floats:
    """The distinct values and a row of packed bits for each bit of an index into them, if smaller."""
    palette = np.unique(values, return_counts=True)[0]  # far quicker than without the counts
    bits = max(len(palette) - 1, 0).bit_length()
    if palette.nbytes + len(values) * bits / 8 >= values.nbytes:
        return values
    codes = narrow(np.searchsorted(palette, values))
    planes = [np.packbits(codes >> bit & 1) for bit in range(bits)]
    return {"palette": palette, "planes": planes, "length": len(values)}


def _unpack(palette: Floats, planes: list[Ints], length: int) -> Floats:
    codes = np.zeros(length, np.min_scalar_type(len(palette)))
    for plane in reversed(planes):
        codes <<= 1
        codes |= np.unpackbits(plane, count=length)
    return palette[codes]
