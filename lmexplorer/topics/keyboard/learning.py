"""Learning from the user: n-gram counts of what was typed, laid over a model that itself never changes.

Each order in turn, from single words up to trigrams, is smoothed towards the estimate below it:

    P(w | h) = (c(h w) + α · P_lower(w)) / (c(h) + α)

Before that, a word that the user uses more often than the corpus does is boosted in every context (Kneser,
Peters and Klakow, 1997). Both count for more when the user's text is unlike the corpus.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.models.explaining.terms import Quantity
from lmexplorer.models.explaining.working import Equation
from lmexplorer.topics.keyboard.learned_words import MOST_TOKENS

_PRIORS = ((2500, 49), (20, 8), (20, 8))
"""α = (a + b · c(h)) / novelty for each order, so however much is typed the model keeps a share."""
_BOOST, _BOOST_GROWTH, _BOOST_PRIOR = 0.4, 0.4, 250
_USUAL_UNKNOWN, _NOVELTY_PRIOR, _MOST_NOVELTY = 0.04, 50, 6
"""Novelty is how many times the usual share of the typed tokens the model does not know."""
_HALF_WEIGHT = 300
"""A token this far back counts half towards the unigrams."""
_RECENCY = 1 / (1 + np.arange(MOST_TOKENS)[::-1] / _HALF_WEIGHT)


class TypedCounts:
    """What the typed tokens say about the word after one history."""

    def __init__(self, typed: Ints, history: Sequence[int], shares: Floats, modelled: int) -> None:
        """`shares` are the words' relative frequencies in the corpus. The model has `modelled` of them."""
        typed, self._history, self._shares = typed[-MOST_TOKENS:], history, shares
        recency, places = _RECENCY[MOST_TOKENS - len(typed) :], np.arange(len(typed))
        self._counts = [np.bincount(typed, recency, len(shares))] if len(typed) else []
        """c(h w) for every w, at each order whose history has been typed."""
        for back in range(1, len(_PRIORS)):
            places = places[places >= back]
            if len(places := places[typed[places - back] == history[-back]]):
                self._counts.append(np.bincount(typed[places], minlength=len(shares)))
        unknown = recency[typed >= modelled].sum()
        novelty = (unknown / _USUAL_UNKNOWN + _NOVELTY_PRIOR) / (recency.sum() + _NOVELTY_PRIOR)
        self._novelty = min(max(novelty, 1), _MOST_NOVELTY)

    def adapt(self, p: Floats) -> Floats:
        p = self._boosts(p) * p if self._counts else p
        for n, counts in enumerate(self._counts):
            p = _smooth(counts, counts.sum(), p, self._prior(n))
        return p

    def steps(self, p: Floats, word: int, words: Sequence[str], lower: Quantity) -> Iterator[Equation]:
        """How `adapt` treats one word, whose probability so far is `lower`."""
        if self._counts:
            boosted = Quantity(self._boosts(p)[word], "boost", words[word]) * lower
            lower = Quantity(boosted.value, "P", words[word], "boosted")
            yield Equation(lower, boosted, "Words that you type more often than the corpus does are boosted.")
        for n, counts in enumerate(self._counts):
            history = " ".join(words[i] for i in self._history[len(self._history) - n :])
            mine = Quantity(counts[word], "c", f"{history} {words[word]}".strip(), "typed")
            total = Quantity(counts.sum(), "c", f"{history} •".strip(), "typed")
            formula = _smooth(mine, total, lower, Quantity(self._prior(n), "α"))
            lower = Quantity(formula.value, "P", f"{words[word]} | {history}" if n else words[word], "typed")
            remark = f"What you typed after “{history}”." if n else "What you typed; recent words count more."
            yield Equation(lower, formula, remark)

    def _prior(self, n: int) -> float:
        a, b = _PRIORS[n]
        return float((a + b * self._counts[n].sum()) / self._novelty)

    def _boosts(self, p: Floats) -> Floats:
        """(the user's rate / the corpus's rate)^β, scaled so that the total mass stays the same."""
        counts, beta = self._counts[0], _BOOST * self._novelty**_BOOST_GROWTH
        boosts, used = np.ones(len(p)), np.flatnonzero(counts > 0)
        boosts[used] = (1 + counts[used] / (_BOOST_PRIOR * self._shares[used])) ** beta
        # Not `@`: BLAS would wait for its second thread, whose core may be busy training a model.
        boosted = (boosts * p).sum()
        return boosts * (p.sum() / boosted) if boosted else boosts


def _smooth(count: Any, total: Any, lower: Any, prior: Any) -> Any:
    """The formula above: on arrays to compute, and on quantities to explain."""
    return (count + prior * lower) / (total + prior)
