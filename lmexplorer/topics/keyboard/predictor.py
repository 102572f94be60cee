"""The probability of every word at the cursor: the model's, the rare words', and those that were typed."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.models.base import Model
from lmexplorer.models.explaining.terms import Quantity
from lmexplorer.models.explaining.working import Equation, Working
from lmexplorer.text.text import SYMBOLS, UNK
from lmexplorer.text.vocabulary import Vocabulary
from lmexplorer.topics.keyboard.characters import CharacterCompleter
from lmexplorer.topics.keyboard.context import TypedContext, lead_in
from lmexplorer.topics.keyboard.learning import TypedCounts
from lmexplorer.topics.keyboard.lexicon import Lexicon
from lmexplorer.topics.keyboard.pieces import Completions, PieceCompleter

_RARE_SHARE = 0.4
"""How much of P(<unk>) goes to the corpus's rare words. The rest is for words that it never had."""
_SPELT = 10  # words found by each beam search
_STRIDE = 200  # characters
_UNSETTLED = 64  # typed tokens that may have been taken back


@dataclass(frozen=True, eq=False)
class NextWordProbabilities:
    """The next word after one context. Its arrays are indexed by the lexicon's ids."""

    model: Model
    words: list[str]
    context: Ints | None
    """None for a model of characters or subwords."""
    own: Floats
    """Before learning."""
    typed_counts: TypedCounts
    completions: Completions | None = None
    """Of a subword model."""

    @cached_property
    def p(self) -> Floats:
        return self.typed_counts.adapt(self.own)

    def working(self, word: int) -> Working:
        vocabulary, context = self.model.vocabulary, self.context
        name = Quantity(self.own[word], "P", self.words[word])
        if self.completions:
            own = self.completions.working(self.words[word])
        elif context is None:
            remark = "The product over the letters still to type and the word's end, found by beam search."
            own = Working((Equation(name, Quantity(name.value), remark),))
        elif word < len(vocabulary):
            own = self.model.working(context, word)
        elif word < len(vocabulary) + len(vocabulary.rare):
            steps = self.model.working(context, UNK).steps
            share = Quantity(_RARE_SHARE) * steps[-1].name / Quantity(len(vocabulary.rare), "rare")
            remark = "The corpus's rare words share a part of the probability of <unk>."
            own = Working((*steps, Equation(name, share, remark)))
        else:
            own = Working((Equation(name, Quantity(0), "The corpus does not have this word."),))
        learned = tuple(self.typed_counts.steps(self.own, word, self.words, own.steps[-1].name))
        return Working(own.steps + learned) if learned else own


class Predictor:
    def __init__(self, model: Model) -> None:
        self.model, self.context = model, TypedContext(model.vocabulary)
        self.completer: CharacterCompleter | PieceCompleter | None = None
        if model.vocabulary.tokenizer.in_pieces:
            self.completer = PieceCompleter(model)
        elif not model.vocabulary.tokenizer.whole_words:
            self.completer = CharacterCompleter(model)
        words = (
            Vocabulary(list(SYMBOLS), np.zeros(3), self.context.tokenizer)
            if self.completer
            else model.vocabulary
        )
        self.lexicon = Lexicon(words)
        self.spellings = dict(model.vocabulary.spellings)
        self.known = len(self.lexicon)
        """The ids below this are the corpus's."""
        # Where the counts are not known, the model's first guess stands in for them.
        counts = (
            words.counts if words.counts.any() or self.completer else 1e6 * model.distribution(words.ids([]))
        )
        self._shares = np.maximum(counts, 1) / max(counts.sum(), 1e3)
        self._learned: list[str] = []
        self._typed: Ints = np.zeros(0, np.intp)

    def work_in_background(self, on_progress: Callable[[], object]) -> None:
        """A subword model may be slow. From now on `forecast` never waits, but gives what is at hand.

        `on_progress` is called from another thread when there is more.
        """
        if isinstance(self.completer, PieceCompleter):
            self.completer.on_progress = on_progress

    def catch_up(self, learned: list[str]) -> bool:
        """Catch up with the tokens that have been typed. Returns whether anything is new."""
        if learned == self._learned:
            return False
        same = max(min(len(learned), len(self._learned)) - _UNSETTLED, 0)
        if learned[:same] != self._learned[:same]:
            same = 0
        tokens = list(map(self.token, learned[same:]))
        ids = self.lexicon.ids(tokens)
        self._typed, self._learned = np.r_[self._typed[:same], ids], list(learned)
        for place in np.flatnonzero(ids >= self.known).tolist():
            self.spellings[tokens[place]] = learned[same + place]
        return True

    def token(self, word: str) -> str:
        return self.context.tokenizer.fold(word)

    def forecast(self, *further: str) -> NextWordProbabilities:
        """After the context's finished tokens, and then these."""
        context, vocabulary = self.context, self.model.vocabulary
        history = self.lexicon.ids([*context.last(2), *further]).tolist()
        if isinstance(self.completer, PieceCompleter):
            return self._from_pieces(self.completer, history)
        if self.completer:
            # The start moves on in strides, so a recurrent model seldom has to begin again.
            before = context.text[lead_in(context.text, context.start // _STRIDE * _STRIDE) : context.start]
            spelt = self.completer.completions(before, context.prefix, _SPELT)
            ids, found = None, self.lexicon.ids(spelt)
            own = np.zeros(len(self.lexicon))
            own[found] = list(spelt.values())
        else:
            ids = np.concatenate([context.ids, vocabulary.ids(further)])
            own = np.zeros(len(self.lexicon))
            own[: len(vocabulary)] = self.model.distribution(ids)
            if vocabulary.rare:
                own[len(vocabulary) : self.known] = _RARE_SHARE * own[UNK] / len(vocabulary.rare)
                own[UNK] *= 1 - _RARE_SHARE
        shares = np.concatenate([self._shares, np.full(len(own) - len(self._shares), self._shares.min())])
        typed_counts = TypedCounts(self._typed, history, shares, len(self._shares))
        return NextWordProbabilities(self.model, self.lexicon.words, ids, own, typed_counts)

    def _from_pieces(self, completer: PieceCompleter, history: list[int]) -> NextWordProbabilities:
        completions = completer.completions(self.context.text[: self.context.start], self.context.prefix)
        spelt = completions.probabilities() if completions else {}
        found = self.lexicon.ids(spelt)
        own = np.zeros(len(self.lexicon))
        own[found] = list(spelt.values())
        # No word is unknown to the model, and none has a share of a corpus by which it could be boosted.
        typed = self._typed if completions else self._typed[:0]
        typed_counts = TypedCounts(typed, history, np.ones(len(own)), len(own))
        return NextWordProbabilities(self.model, self.lexicon.words, None, own, typed_counts, completions)
