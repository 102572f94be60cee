"""Learning from the typist: n-gram counts of what was typed, laid over a model that itself never changes.

Each order in turn, from single words up to trigrams, is smoothed towards the estimate below it:

    P(w | h) = (c(h w) + α · P_lower(w)) / (c(h) + α)

Before that, a word that the typist uses more often than the corpus does is boosted in every context (Kneser,
Peters and Klakow, 1997). The constants were chosen on text held out from the training text.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from lmexplorer.apps.entry.context import Change
from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.models.terms import Quantity
from lmexplorer.models.working import Step

MOST_TOKENS = 20_000
_PRIORS = ((2500, 49), (20, 8), (20, 8))
"""α = a + b · c(h) for each order, so the typist's counts never take more than 1 / (1 + b) of the mass."""
_BOOST, _BOOST_PRIOR = 0.4, 250
_HALF_WEIGHT = 300
"""A token this far back counts half towards the unigrams."""
_RECENCY = 1 / (1 + np.arange(MOST_TOKENS)[::-1] / _HALF_WEIGHT)


def learn(learned: list[str], change: Change) -> None:
    """Note an edit in the list of typed tokens. What is deleted straight after it was typed is forgotten."""
    if change.removed and learned[-len(change.removed) :] == change.removed:
        del learned[-len(change.removed) :]
    learned += change.added
    if len(learned) > MOST_TOKENS:
        del learned[: -MOST_TOKENS * 9 // 10]


class Habits:
    """What the typed tokens say about the word after one history."""

    def __init__(self, typed: Ints, history: Sequence[int], corpus_shares: Floats) -> None:
        """`corpus_shares` is each word's relative frequency in the corpus, for every id in the lexicon."""
        self._typed, self._history, self._shares = typed[-MOST_TOKENS:], history, corpus_shares

    def adapt(self, p: Floats) -> Floats:
        for n, counts in enumerate(self._counts()):
            if n == 0:
                p = self._boosts(p, counts) * p
            p = _smooth(counts, counts.sum(), p, _prior(n, counts.sum()))
        return p

    def steps(self, p: Floats, word: int, words: Sequence[str], lower: Quantity) -> Iterator[Step]:
        """How `adapt` treats one word, whose probability so far is `lower`."""
        for n, counts in enumerate(self._counts()):
            history = " ".join(words[i] for i in self._history[len(self._history) - n :])
            if n == 0:
                boosted = Quantity(self._boosts(p, counts)[word], "boost", words[word]) * lower
                lower = Quantity(boosted.value, "P", words[word], "boosted")
                yield Step(lower, boosted, "Words that you type more often than the corpus does are boosted.")
            mine = Quantity(counts[word], "c", f"{history} {words[word]}".strip(), "typed")
            total = Quantity(counts.sum(), "c", f"{history} •".strip(), "typed")
            formula = _smooth(mine, total, lower, Quantity(_prior(n, counts.sum()), "α"))
            lower = Quantity(formula.value, "P", f"{words[word]} | {history}" if n else words[word], "typed")
            remark = (
                f"What you typed after “{history}”." if n else "All that you typed; recent words count more."
            )
            yield Step(lower, formula, remark)

    def _counts(self) -> Iterator[Floats]:
        """c(h w) for every w, for each order whose history has been typed."""
        typed, size = self._typed, len(self._shares)
        if not len(typed):
            return
        yield np.bincount(typed, _RECENCY[-len(typed) :], size)
        places = np.arange(len(typed))
        for back in range(1, len(_PRIORS)):
            places = places[
                (places >= back) & (typed.take(places - back, mode="clip") == self._history[-back])
            ]
            if not len(places):
                return
            yield np.bincount(typed[places], minlength=size)

    def _boosts(self, p: Floats, counts: Floats) -> Floats:
        """(the typist's rate / the corpus's rate)^β, scaled so that the total mass stays the same."""
        boosts, used = np.ones(len(p)), np.flatnonzero(counts > 0)
        boosts[used] = (1 + counts[used] / (_BOOST_PRIOR * self._shares[used])) ** _BOOST
        return boosts * (p.sum() / (boosts @ p)) if p.any() else boosts


def _prior(n: int, total: Any) -> Any:
    return _PRIORS[n][0] + _PRIORS[n][1] * total


def _smooth(count: Any, total: Any, lower: Any, prior: Any) -> Any:
    return (count + prior * lower) / (total + prior)
