"""The numbers that a lesson may quote. They are worked out in a worker, from what is on show."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from lmexplorer.core import formats
from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import Monitor
from lmexplorer.core.store import Record
from lmexplorer.models.base import Model
from lmexplorer.models.capabilities import HasEmbeddings, HasNgrams
from lmexplorer.models.ngram.counts import counts_of
from lmexplorer.models.ngram.statistics import counts_after
from lmexplorer.models.scoring.score import Score
from lmexplorer.text.concordance import occurrences
from lmexplorer.text.corpus import Corpus
from lmexplorer.topics.information import CodingCosts, Distributions
from lmexplorer.topics.inside.neural import neighbours
from lmexplorer.topics.labs.entropy.figures import EntropyOptions
from lmexplorer.topics.labs.maxent.constraints import MaxentStep, solved
from lmexplorer.topics.markov.stationary import long_run
from lmexplorer.topics.smoothing.held_out import HeldOutCounts, held_out, sparseness


@dataclass
class LessonMeasures:
    """Each public method is a measure. A context starts a sentence, and a model is named by its key."""

    corpus: Corpus
    models: dict[str, Model]
    scores: dict[str, Score]
    """On the dev text."""
    state: Record
    """Of the step's page."""
    values: dict[str, float] = field(default_factory=dict)

    def count(self, words: str) -> float:
        return len(occurrences(self.corpus.train, self._ids(words)))

    def contexts(self, word: str) -> float:
        return float(np.asarray(counts_of(self.corpus, 2)[1].continuations)[self._id(word)])

    def vocabulary(self) -> float:
        return float(self.corpus.vocabulary.predicted.sum())

    def unseen_share(self, order: int) -> float:
        return float(self._unseen[order - 1])

    def bigrams_seen(self, times: int) -> float:
        return float(self._held_out.types[times])

    def turing_count(self, times: int) -> float:
        return float(self._held_out.turing[times])

    def held_out_count(self, times: int) -> float:
        return float(self._held_out.held_out[times])

    def probability(self, model: str, context: str, word: str) -> float:
        return float(self._after(model, context)[self._id(word)])

    def phrase(self, model: str, words: str) -> float:
        """The probability that a sentence begins so. It may end with </s>."""
        return float(2 ** self._model(model).log_probs(self._ids(words)).sum())

    def unseen_mass(self, model: str, word: str) -> float:
        """The probability of all the words that never followed this one."""
        counts = counts_after(counts_of(self.corpus, 2), [self._id(word)])
        return float(self._after(model, word)[counts == 0].sum())

    def effective_count(self, model: str, before: str, word: str) -> float:
        return self.probability(model, before, word) * self.count(before)

    def perplexity(self, model: str, part: str) -> float:
        if part == "dev" and model in self.scores:
            return self.scores[model].perplexity
        ids = self.corpus.ids(part)
        return self._model(model).score(ids).perplexity if len(ids) else np.nan

    def entropy_rate(self, model: str) -> float:
        chain = self._model(model)
        return long_run(chain).entropy_rate if isinstance(chain, HasNgrams) else np.nan

    def cosine(self, model: str, word: str, other: str) -> float:
        if not isinstance(network := self._model(model), HasEmbeddings):
            return np.nan
        near = neighbours(network, self._id(word), len(self.corpus.vocabulary))
        return {each.word: each.cosine for each in near}[self.corpus.vocabulary.words[self._id(other)]]

    def cost(self, belief: str, name: str) -> float:
        """In the entropy lab: a field of the `CodingCosts` of believing "p" or "m"."""
        options = EntropyOptions.parse(self.state.get("options", {}))
        pair = Distributions.parse(options.p, options.m, options.names)
        return float(
            getattr(CodingCosts.of(getattr(pair, belief), pair.p, pair.encode(options.message)), name)
        )

    def outcome(self, number: int) -> float:
        """The probability of an outcome in the maximum-entropy lab, counting from 1."""
        if number > len(self._solution.p):
            raise UserError("There is no such outcome.")
        return float(self._solution.p[number - 1])

    def outcome_entropy(self) -> float:
        return self._solution.entropy

    def ratio(self, name: str, other: str) -> float:
        top, bottom = self._earlier(name), self._earlier(other)
        if bottom:
            return top / bottom
        return np.inf if top else np.nan

    def _earlier(self, name: str) -> float:
        if name not in self.values:
            raise UserError(f"There is no number {name}.")
        return self.values[name]

    def _model(self, key: str) -> Model:
        if key not in self.models:
            raise UserError(f"The model {key} is not ready.")
        return self.models[key]

    def _id(self, word: str) -> int:
        if word not in self.corpus.vocabulary.index:
            raise UserError(f"“{word}” is not in the vocabulary.")
        return self.corpus.vocabulary.index[word]

    def _ids(self, words: str) -> Ints:
        return np.array([self._id(word) for word in words.split()], np.int32)

    def _after(self, model: str, context: str) -> Floats:
        return self._model(model).distribution(self.corpus.vocabulary.context(context))

    @cached_property
    def _unseen(self) -> Floats:
        return np.asarray(sparseness(self.corpus, 5).tokens[-1])

    @cached_property
    def _held_out(self) -> HeldOutCounts:
        return held_out(self.corpus, 2, ())

    @cached_property
    def _solution(self) -> MaxentStep:
        return solved(self.state["outcomes"], self.state["constraints"]).solution


def _plain(value: float) -> str:
    return f"{value:,.0f}" if 100 <= value < np.inf else f"{value:.3g}".replace("inf", "∞")


_FORMATS: dict[str, Callable[[float], str]] = {
    "probability": formats.probability,
    "phrase": formats.probability,
    "outcome": formats.probability,
    "perplexity": formats.perplexity,
    "unseen_share": formats.percent,
    "unseen_mass": formats.percent,
}


def measure(
    measures: LessonMeasures, numbers: Mapping[str, list[Any]], monitor: Monitor
) -> tuple[dict[str, float], dict[str, str]]:
    """The numbers, and how they are written. Those that cannot be had just now are left out."""
    for done, (name, (kind, *arguments)) in enumerate(numbers.items()):
        monitor.progress(done / len(numbers), "Working out the lesson's numbers")
        with suppress(UserError):
            if not np.isnan(value := getattr(measures, kind)(*arguments)):
                measures.values[name] = value
    return measures.values, {
        name: _FORMATS.get(numbers[name][0], _plain)(v) for name, v in measures.values.items()
    }
