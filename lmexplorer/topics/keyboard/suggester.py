"""What to offer at the cursor, and what taking an offer does to the text."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from lmexplorer.core.arrays import Ints
from lmexplorer.models.base import Model
from lmexplorer.models.explaining.working import Working
from lmexplorer.models.likeliest import likeliest
from lmexplorer.topics.keyboard.context import TokenChange
from lmexplorer.topics.keyboard.learned_words import LONGEST_WORD
from lmexplorer.topics.keyboard.predictor import NextWordProbabilities, Predictor
from lmexplorer.topics.keyboard.scripts import rerank
from lmexplorer.topics.labs.transliteration.model import Transliterator

_SHORTEST_TYPO = 3  # letters
_TYPO_ODDS = 0.003
_SPELLINGS = 10
_SURE, _LONGEST_PHRASE = 0.5, 3


class Suggestion(NamedTuple):
    text: str
    """With its capitals."""
    token: str
    word: int
    """Its id in the lexicon."""
    probability: float
    working: Callable[[], Working]


class TextEdit(NamedTuple):
    """Replace `back` characters before the cursor, and `forward` after it."""

    back: int
    text: str
    forward: int = 0

    def applied(self, before: str) -> str:
        return before[: len(before) - self.back] + self.text


class Suggester:
    """Call `move` after every change of the text or the cursor, and then `suggestions`."""

    def __init__(self, model: Model, learned: list[str] | None = None) -> None:
        self.predictor = Predictor(model)
        self.context = self.predictor.context
        self.learned = [] if learned is None else learned
        """The tokens typed so far. `LearnedWords` changes this list in place."""
        self.script: Transliterator | None = None
        """If there is one, Latin letters are read as the sounds of a word in its script."""
        self._forecast: NextWordProbabilities | None = None
        self._offered: dict[int, dict[str, list[int]]] = {}
        """For each number of suggestions, and each prefix of the present word."""
        self._phrases: dict[int, str] = {}
        self._spaced: str | None = None
        """The text up to the space that the last selection added."""

    def move(self, before: str) -> TokenChange:
        """`before` is the text before the cursor."""
        start, anchor = self.context.start, self.context.anchor
        change = self.context.move(before)
        if change.removed or change.added or (start, anchor) != (self.context.start, self.context.anchor):
            self._forecast, self._offered = None, {}
        if before != self._spaced:
            self._spaced = None
        return change

    def forecast(self) -> NextWordProbabilities:
        predictor, last = self.predictor, self._forecast
        if (
            predictor.catch_up(self.learned)
            or not last
            or len(last.own) < len(predictor.lexicon)
            or predictor.completer
        ):
            last = self._forecast = predictor.forecast()
            self._phrases = {}
        return last

    def suggestions(self, count: int = 5) -> list[Suggestion]:
        """The likeliest completion, then the likeliest that were not on offer at an earlier letter."""
        return self.suggestions_for([count])[0]

    def suggestions_for(self, counts: Sequence[int]) -> list[list[Suggestion]]:
        """What strips of each of these lengths would offer. The model is asked once."""
        prefix = self.context.prefix
        if len(prefix) > LONGEST_WORD:
            return [[] for _ in counts]
        if self.script and self._is_latin(prefix):
            spellings = self._transliterations(self.script)
            return [spellings[:count] for count in counts]
        forecast = self.forecast()
        return [self._choose(forecast, count) for count in counts]

    def _choose(self, forecast: NextWordProbabilities, count: int) -> list[Suggestion]:
        prefix, lexicon = self.context.prefix, self.predictor.lexicon
        typed, before = self.context.text[self.context.start :], self._offered.get(count, {})
        offered = {start: ids for start, ids in before.items() if prefix[:-1].startswith(start)}
        passed = {word for start, ids in offered.items() if start != prefix for word in ids}

        def ranked(among: Ints, top: int) -> list[int]:
            """Without the word that has been typed in full."""
            words = likeliest(forecast.p, top + 1, among).tolist()
            return [word for word in words if self.spell(forecast.words[word]) != typed][:top]

        exact = lexicon.starting(prefix)
        # A corpus word is worth completing even where an unsmoothed model gives it nothing.
        exact = exact[(forecast.p[exact] > 0) | (exact < (self.predictor.known if prefix else 0))]
        words = ranked(exact, count + len(passed))
        found = (words[:1] + [word for word in words[1:] if word not in passed])[:count]
        self._offered[count] = offered | {prefix: found}
        mended: list[int] = []
        if len(found) < count and len(prefix) >= _SHORTEST_TYPO:
            # Spare places go to words that are likelier, typo and all, than every word that starts as typed.
            near = lexicon.nearly_starting(prefix)
            near = near[_TYPO_ODDS * forecast.p[near] > forecast.p[exact].sum()]
            mended = ranked(near, count - len(found))
        # Any places that are still empty go back to the words that were passed over.
        again = [word for word in words if word not in found][: count - len(found) - len(mended)]
        completions = [word for word in words if word in found or word in again]
        return [self._offer(word, forecast) for word in completions + mended]

    def _offer(self, word: int, forecast: NextWordProbabilities) -> Suggestion:
        text = self.spell(forecast.words[word])
        return Suggestion(text, forecast.words[word], word, forecast.p[word], partial(forecast.working, word))

    def _transliterations(self, script: Transliterator) -> list[Suggestion]:
        spelt = dict(script.candidates(self.context.prefix, _SPELLINGS))
        ids = self.predictor.lexicon.ids(spelt).tolist()
        ranked = rerank(self.context.prefix, dict(zip(ids, spelt.values(), strict=True)), self.forecast())
        words = self.predictor.lexicon.words
        return [Suggestion(words[i], words[i], i, p, working) for i, p, working in ranked]

    @staticmethod
    def _is_latin(prefix: str) -> bool:
        return prefix.isascii() and prefix.isalpha()

    def spell(self, token: str) -> str:
        """A word with the capitals that it usually has, that its place asks for, or that were typed."""
        context = self.context
        if not context.tokenizer.folds:
            return token
        typed, word = context.text[context.start :], self.predictor.spellings.get(token, token)
        if len(typed) > 1 and typed.isupper():
            return "".join(map(context.tokenizer.capitalise, word))
        has_capital = typed[:1].isupper() or context.opens(len(context.spans))
        return context.tokenizer.capitalise(word) if has_capital else word

    def phrase(self, first: Suggestion) -> str:
        """The suggestion, and any words after it that are each likelier than all the others together."""
        if self.predictor.completer or not self.predictor.model.normalised:
            return first.text
        if first.word not in self._phrases:
            tokens, more = [first.token], ""
            while len(tokens) <= _LONGEST_PHRASE:
                forecast = self.predictor.forecast(*tokens)
                token = forecast.words[word := int(np.argmax(forecast.p))]
                if forecast.p[word] <= _SURE or not token[0].isalnum():
                    break
                more += self.context.tokenizer.space_between(tokens[-1], token)
                more += self.predictor.spellings.get(token, token)
                tokens.append(token)
            self._phrases[first.word] = more
        return first.text + self._phrases[first.word]

    def take(self, words: str, after: str = "") -> TextEdit:
        """Put a suggestion and a space in place of the unfinished word. `after` follows the cursor."""
        before, tokenizer = self.context.text, self.context.tokenizer
        head, typed = before[: self.context.start], before[self.context.start :]
        rest = "".join(takewhile(lambda letter: not letter.isspace() and letter not in '.,;:!?")', after))
        forward = len(rest) if typed and words.lower() == (typed + rest).lower() else 0
        following = after[forward : forward + 1]
        is_elided = words[-1] in "'’" and not tokenizer.space_between(words, "a")
        space = "" if is_elided or tokenizer.runs_together(words[-1]) else " "
        if following.strip():
            space = tokenizer.space_between(words, following)
        gap = "" if typed else tokenizer.space_between(head[-200:], words)
        if following == space == " ":
            forward += 1
        edit = TextEdit(len(typed), gap + words + space, forward)
        self._spaced = edit.applied(before) if space and not after[forward:].partition("\n")[0] else None
        return edit

    def press(self, key: str) -> TextEdit | None:
        """What a key does, if that is more than usual.

        Closing punctuation or white space replaces a selection's space, and ends a word in another script.
        """
        before, key = self.context.text, key.replace("\r", "\n")
        if not _ends_word(key):
            return None
        if self.script and self._is_latin(self.context.prefix) and (found := self.suggestions(1)):
            return TextEdit(len(before) - self.context.start, found[0].text + key)
        spaced, self._spaced = before == self._spaced, None
        return TextEdit(1, key) if spaced and self.replaces_space(before, key) else None

    def replaces_space(self, before: str, key: str) -> bool:
        """Whether a key takes the place of a selection's space, with which `before` ends."""
        if not _ends_word(key):
            return False
        return key.isspace() or not self.context.tokenizer.space_between(before[-200:-1], key)


def _ends_word(key: str) -> bool:
    return bool(key) and (key.isprintable() or key == "\n") and not key.isalnum()
