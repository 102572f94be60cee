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
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.store import Record
from lmexplorer.models.base import Model
from lmexplorer.models.capabilities import HasAttention, HasEmbeddings, HasNgrams
from lmexplorer.models.ngram.counts import counts_of
from lmexplorer.models.ngram.statistics import counts_after
from lmexplorer.models.scoring.score import Score
from lmexplorer.project.pretrained import sample_of
from lmexplorer.text.concordance import occurrences
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.tokenizers.subwords import SubwordTokenizer
from lmexplorer.text.vocabulary import Vocabulary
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
    monitor: Monitor = SILENT
    """For the number that is being worked out."""

    def count(self, words: str) -> float:
        return len(occurrences(self.corpus.train, self._ids(words)))

    def contexts(self, word: str) -> float:
        return float(np.asarray(counts_of(self.corpus, 2)[1].continuations)[self._id(word)])

    def vocabulary(self, model: str = "") -> float:
        return float(self._vocabulary(model).predicted.sum())

    def tokens(self, model: str, text: str) -> float:
        """How many tokens the model cuts a text into."""
        return len(self._vocabulary(model).context(text))

    def unknown_share(self, model: str) -> float:
        """Of the dev text's tokens."""
        return self._score(model, "dev").oov_rate

    def merge_count(self, model: str, number: int) -> float:
        """How often a merge's pair occurred when its turn came, counting merges from 1."""
        tokenizer = self._vocabulary(model).tokenizer
        if not isinstance(tokenizer, SubwordTokenizer) or number > len(tokenizer.merges):
            raise UserError("There is no such merge.")
        return tokenizer.merges[number - 1][2]

    def unseen_share(self, order: int) -> float:
        return float(self._unseen[order - 1])

    def bigrams_seen(self, times: int) -> float:
        return float(self._held_out.types[times])

    def turing_count(self, times: int) -> float:
        return float(self._held_out.turing[times])

    def held_out_count(self, times: int) -> float:
        return float(self._held_out.held_out[times])

    def probability(self, model: str, context: str, word: str) -> float:
        return float(self._after(model, context)[self._id(word, model)])

    def phrase(self, model: str, words: str) -> float:
        """The probability that a sentence begins so. It may end with </s>."""
        return float(2 ** self._model(model).log_probs(self._ids(words, model)).sum())

    def surprisal(self, model: str, sentence: str, word: str) -> float:
        """The bits of a word of the sentence, as it is written there."""
        return {each.word: each.bits for each in self._model(model).score(sentence).detail.words()}[word]

    def unseen_mass(self, model: str, history: str) -> float:
        """The probability of all the words that never followed these."""
        ids = self._ids(history).tolist()
        counts = counts_after(counts_of(self.corpus, len(ids) + 1), ids)
        return float(self._after(model, history)[counts == 0].sum())

    def effective_count(self, model: str, before: str, word: str) -> float:
        return self.probability(model, before, word) * self.count(before)

    def perplexity(self, model: str, part: str) -> float:
        if part == "dev" and model in self.scores:
            return self.scores[model].perplexity
        return self._score(model, part).perplexity

    def bits_per_character(self, model: str, part: str) -> float:
        return self._score(model, part).bits_per_character

    def spelling_per_character(self, model: str, part: str) -> float:
        """The part of `bits_per_character` that goes to spelling unknown words."""
        return self._score(model, part).code_length.parts_per_character()["spelling"]

    def entropy_rate(self, model: str) -> float:
        chain = self._model(model)
        return long_run(chain).entropy_rate if isinstance(chain, HasNgrams) else np.nan

    def cosine(self, model: str, word: str, other: str) -> float:
        if not isinstance(network := self._model(model), HasEmbeddings):
            return np.nan
        near = neighbours(network, self._id(word, model), len(network.vocabulary))
        return {each.word: each.cosine for each in near}[network.vocabulary.words[self._id(other, model)]]

    def attention(self, model: str, context: str, word: str) -> float:
        """From the context's last token to a word of it, in the head that gives that word most."""
        if not isinstance(network := self._model(model), HasAttention):
            return np.nan
        ids = network.vocabulary.context(context)
        places = network.last_inputs(ids) == self._id(word, model)
        return float(network.attention(ids)[:, :, -1, places].sum(axis=-1).max())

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

    def ratio(self, name: str | float, other: str | float) -> float:
        top, bottom = self._earlier(name), self._earlier(other)
        if bottom:
            return top / bottom
        return np.inf if top else np.nan

    def difference(self, name: str | float, other: str | float) -> float:
        return self._earlier(name) - self._earlier(other)

    def _earlier(self, name: str | float) -> float:
        """An earlier number of the step, or a constant."""
        if not isinstance(name, str):
            return name
        if name not in self.values:
            raise UserError(f"There is no number {name}.")
        return self.values[name]

    def _model(self, key: str) -> Model:
        if key not in self.models:
            raise UserError(f"The model {key} is not ready.")
        return self.models[key]

    def _vocabulary(self, model: str) -> Vocabulary:
        """The model's, or the corpus's if none is named."""
        return self._model(model).vocabulary if model else self.corpus.vocabulary

    def _score(self, model: str, part: str) -> Score:
        """The part "sample" is the start of the dev text, which pages score beside a pretrained model."""
        text = sample_of(self.corpus.parts["dev"]) if part == "sample" else self.corpus.parts[part]
        if not len(text):
            raise UserError(f"There is no {part} text.")
        return self._model(model).score(text, self.monitor)

    def _id(self, word: str, model: str = "") -> int:
        index = self._vocabulary(model).index
        if word not in index:
            raise UserError(f"“{word}” is not in the vocabulary.")
        return index[word]

    def _ids(self, words: str, model: str = "") -> Ints:
        return np.array([self._id(word, model) for word in words.split()], np.int32)

    def _after(self, model: str, context: str) -> Floats:
        return self._model(model).distribution(self._vocabulary(model).context(context))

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
    "bits_per_character": formats.bits,
    "spelling_per_character": formats.bits,
    "attention": formats.percent,
    "unknown_share": formats.percent,
    "unseen_share": formats.percent,
    "unseen_mass": formats.percent,
}


def measure(
    measures: LessonMeasures, numbers: Mapping[str, list[Any]], monitor: Monitor
) -> tuple[dict[str, float], dict[str, str]]:
    """The numbers, and how they are written. Those that cannot be had just now are left out."""
    for done, (name, (kind, *arguments)) in enumerate(numbers.items()):
        monitor.progress(done / len(numbers), "Working out the lesson's numbers")
        measures.monitor = monitor.part(done / len(numbers), (done + 1) / len(numbers))
        with suppress(UserError):
            if not np.isnan(value := getattr(measures, kind)(*arguments)):
                measures.values[name] = value
    return measures.values, {
        name: _FORMATS.get(numbers[name][0], _plain)(v) for name, v in measures.values.items()
    }
