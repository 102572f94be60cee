"""What several models expect after one context."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lmexplorer.core.arrays import Floats
from lmexplorer.models.likeliest import likeliest
from lmexplorer.models.whole_words.next_words import NextWords
from lmexplorer.topics.information import entropy
from lmexplorer.topics.named_model import NamedModel, Probability, WordProbability


@dataclass(frozen=True)
class WordProbabilities:
    """One model's view of the words on show."""

    probabilities: Floats
    """NaN for a word that this model does not know."""
    ranks: list[int | None]
    """None for such a word, and for a word of pieces that is not among the likeliest."""
    keys: Sequence[Probability | WordProbability]
    entropy: float
    """NaN for a model of scores, and over the endless words that pieces can make."""
    tail: float
    """The mass of all the words not on show; NaN for a model of scores."""


class _Tokens:
    """A model's own tokens. They are found by spelling, because each model may have other ids."""

    def __init__(self, named_model: NamedModel, context: str, top: int) -> None:
        self.named_model, self.vocabulary = named_model, named_model.model.vocabulary
        self.context = self.vocabulary.context(context)
        self.p = named_model.model.distribution(self.context)
        self.leaders = self.vocabulary.decode(likeliest(self.p, top, np.flatnonzero(self.p)).tolist())

    def probabilities(self, words: list[str]) -> Floats:
        known = np.array([word in self.vocabulary.index for word in words], bool)
        return np.where(known, self.p[self.vocabulary.ids(words)], np.nan)

    def view(self, words: list[str]) -> WordProbabilities:
        shown, normalised = self.probabilities(words), self.named_model.model.normalised
        return WordProbabilities(
            shown,
            [None if np.isnan(value) else 1 + int(np.count_nonzero(self.p > value)) for value in shown],
            [Probability(self.named_model, self.context, i) for i in self.vocabulary.ids(words).tolist()],
            entropy(self.p) if normalised else np.nan,
            _tail(shown) if normalised else np.nan,
        )


class _WholeWords:
    """The words that a model's pieces make."""

    def __init__(self, named_model: NamedModel, context: str, top: int, fold: bool) -> None:
        self.named_model, self.context, self.fold = named_model, context, fold
        self.next_words = NextWords(named_model.model, context, fold)
        self.ranks = {word: rank for rank, (word, _) in enumerate(self.next_words.likeliest(top), 1)}
        self.leaders = list(self.ranks)

    def probabilities(self, words: list[str]) -> Floats:
        return self.next_words.probabilities(words)

    def view(self, words: list[str]) -> WordProbabilities:
        shown = self.probabilities(words)
        return WordProbabilities(
            shown,
            [self.ranks.get(word) for word in words],
            [WordProbability(self.named_model, self.context, word, self.fold) for word in words],
            np.nan,
            _tail(shown) if self.named_model.model.normalised else np.nan,
        )


def _tail(shown: Floats) -> float:
    return max(0.0, round(1 - float(np.nansum(shown)), 12))


def forecasts(
    named_models: Sequence[NamedModel],
    context: str,
    top: int,
    sought: Sequence[str] = (),
    whole_words: bool = False,
) -> tuple[list[str], list[WordProbabilities]]:
    """The `top` words by their mean probability, then any `sought` ones; and each model's view of them.

    With `whole_words`, a subword model puts words together. They are in small letters if any model folds.
    """
    fold = any(each.model.vocabulary.tokenizer.folds for each in named_models)
    sources = [
        _WholeWords(each, context, top, fold)
        if whole_words and not each.model.vocabulary.tokenizer.whole_words
        else _Tokens(each, context, top)
        for each in named_models
    ]
    candidates = list(dict.fromkeys(word for source in sources for word in source.leaders))
    totals = np.nansum([source.probabilities(candidates) for source in sources], axis=0)
    words = list(dict.fromkeys([*(candidates[i] for i in likeliest(totals, top)), *sought]))
    return words, [source.view(words) for source in sources]
