"""Four taggers, each of which turns a sentence into a lattice for the Viterbi search."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Protocol, Self, get_args

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.store import Record
from lmexplorer.topics.decoding import viterbi
from lmexplorer.topics.labs.tagging.features import SPECIFIC, WORD, TaggerFeatures, hashes

TaggerName = Literal["Baseline", "HMM", "Maxent", "CRF"]
TAGGERS: tuple[TaggerName, ...] = get_args(TaggerName)
_SMOOTHING = 1.0
"""How many observations a less specific estimate is worth."""


class Tagger(Protocol):
    def decode(self, columns: Ints) -> tuple[Ints, Floats]:
        """The best tags for a sentence's features, and the score of the best path to each word and tag."""


def _best_path(emissions: Floats, transitions: Floats) -> tuple[Ints, Floats]:
    """The last row of `transitions` leaves the start of the sentence, and the last column reaches its end."""
    emissions[-1] += transitions[:-1, -1]
    return viterbi(emissions, transitions[:-1, :-1], transitions[-1, :-1])


@dataclass(frozen=True, eq=False)
class BaselineTagger:
    """Each word's commonest tag."""

    counts: Floats
    prior: Floats

    def decode(self, columns: Ints) -> tuple[Ints, Floats]:
        seen = self.counts[columns[:, WORD]] + 0.5 * self.prior
        return viterbi(np.log2(seen / seen.sum(axis=1, keepdims=True)), np.zeros((len(self.prior),) * 2))


@dataclass(frozen=True, eq=False)
class HmmTagger:
    counts: Floats
    prior: Floats
    transitions: Floats

    def decode(self, columns: Ints) -> tuple[Ints, Floats]:
        """An emission is P(word | tag) / P(word), which is P(tag | word) / P(tag) by Bayes' rule.

        P(tag | word) is smoothed by the word's ending and shape (Brants, 2000), which new words have too.
        """
        p = self.prior
        for template in range(SPECIFIC):
            seen = self.counts[columns[:, template]]
            p = (seen + _SMOOTHING * p) / (seen.sum(axis=1, keepdims=True) + _SMOOTHING)
        return _best_path(np.log2(p / self.prior), self.transitions)


@dataclass(frozen=True, eq=False)
class MaxentTagger:
    """P(tag | word, previous tag) is normalised at each step."""

    weights: Floats
    transitions: Floats

    def decode(self, columns: Ints) -> tuple[Ints, Floats]:
        scores = self.weights[columns].sum(axis=1)[:, None] + self.transitions[:, :-1]  # words × from × to
        scores -= scores.max(axis=2, keepdims=True)
        scores -= np.log2(np.exp2(scores).sum(axis=2, keepdims=True))
        return viterbi(np.zeros(scores[:, 0].shape), scores[:, :-1], scores[0, -1])


@dataclass(frozen=True, eq=False)
class CrfTagger:
    """Only whole paths are normalised, which does not change their order."""

    weights: Floats
    transitions: Floats

    def decode(self, columns: Ints) -> tuple[Ints, Floats]:
        return _best_path(self.weights[columns].sum(axis=1), self.transitions)


@dataclass(frozen=True, eq=False)
class Taggers:
    """What the taggers learned from the same sentences."""

    tags: list[str]
    features: TaggerFeatures
    counts: Floats
    """Features × tags, for the `SPECIFIC` templates. Row 0, for what was never seen, is zero."""
    weights: dict[str, Floats]
    """Features × tags in bits, for maxent and the CRF."""
    transitions: dict[str, Floats]
    """From × to in bits, with a last row for the start of a sentence and a last column for its end."""

    @cached_property
    def by_name(self) -> dict[str, Tagger]:
        totals = self.counts[self.features.count(WORD) :].sum(axis=0, dtype=float)
        prior = totals / totals.sum()
        taggers: dict[str, Tagger] = {
            "Baseline": BaselineTagger(self.counts, prior),
            "HMM": HmmTagger(self.counts, prior, self.transitions["HMM"]),
        }
        for name, tagger_type in (("Maxent", MaxentTagger), ("CRF", CrfTagger)):
            if name in self.weights:
                taggers[name] = tagger_type(self.weights[name], self.transitions[name])
        return taggers

    def tag(self, name: TaggerName, words: list[str]) -> tuple[Ints, Floats]:
        return self.by_name[name].decode(self.features.columns(hashes([words])))

    def state(self) -> Record:
        kept = {name: getattr(self, name) for name in ("tags", "counts", "weights", "transitions")}
        return kept | {"features": self.features.known}

    @classmethod
    def restore(cls, state: Record) -> Self:
        features = TaggerFeatures(state["features"])
        return cls(state["tags"], features, state["counts"], state["weights"], state["transitions"])
