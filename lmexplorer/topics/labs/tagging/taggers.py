"""Four taggers, each of which turns a sentence into a lattice for the Viterbi search."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.store import Record
from lmexplorer.topics.decoding import viterbi
from lmexplorer.topics.labs.tagging.features import SPECIFIC, WORD, Features, hashes

TAGGERS = ("Baseline", "HMM", "Maxent", "CRF")
_CAUTION = 1.0
"""How many observations a less specific estimate is worth."""


@dataclass(frozen=True, eq=False)
class Taggers:
    tags: list[str]
    features: Features
    counts: Floats
    """Features × tags, for the `SPECIFIC` templates. Row 0, for what was never seen, is zero."""
    weights: dict[str, Floats]
    """Features × tags in bits, for maxent and the CRF."""
    transitions: dict[str, Floats]
    """From × to in bits, with a last row for the start of a sentence and a last column for its end."""

    def tag(self, name: str, words: list[str]) -> tuple[Ints, Floats]:
        return self.decode(name, self.features.columns(hashes([words])))

    def decode(self, name: str, columns: Ints) -> tuple[Ints, Floats]:
        """The best tags for a sentence's features, and the score of the best path to each word and tag."""
        size = len(self.tags)
        if name == "Baseline":
            seen = self.counts[columns[:, WORD]] + 0.5 * self._prior
            return viterbi(np.log2(seen / seen.sum(axis=1, keepdims=True)), np.zeros((size, size)))
        arcs = self.transitions[name]
        if name == "Maxent":
            # P(tag | word, previous tag) is normalised at each step, where a CRF normalises whole paths.
            scores = self.weights[name][columns].sum(axis=1)[:, None] + arcs[:, :size]
            scores -= scores.max(axis=2, keepdims=True)
            scores -= np.log2(np.exp2(scores).sum(axis=2, keepdims=True))
            return viterbi(np.zeros((len(columns), size)), scores[:, :size], scores[0, size])
        emissions = self._emissions(columns) if name == "HMM" else self.weights[name][columns].sum(axis=1)
        emissions[-1] += arcs[:size, size]
        return viterbi(emissions, arcs[:size, :size], arcs[size, :size])

    def _emissions(self, columns: Ints) -> Floats:
        """log₂ P(word | tag) / P(word), which is P(tag | word) / P(tag) by Bayes' rule.

        P(tag | word) is smoothed by the word's ending and shape (Brants, 2000), which new words have too.
        """
        p = self._prior
        for template in range(SPECIFIC):
            seen = self.counts[columns[:, template]]
            p = (seen + _CAUTION * p) / (seen.sum(axis=1, keepdims=True) + _CAUTION)
        return np.asarray(np.log2(p / self._prior))

    @cached_property
    def _prior(self) -> Floats:
        totals = self.counts[self.features.count(WORD) :].sum(axis=0, dtype=float)
        return np.asarray(totals / totals.sum())

    def state(self) -> Record:
        kept = {name: getattr(self, name) for name in ("tags", "counts", "weights", "transitions")}
        return kept | {"features": self.features.known}

    @classmethod
    def restore(cls, state: Record) -> Self:
        features = Features(state["features"])
        return cls(state["tags"], features, state["counts"], state["weights"], state["transitions"])
