"""Typing a text with the pane's own logic, as someone who never misses a suggestion or a key."""

from collections.abc import Sequence
from dataclasses import dataclass

from lmexplorer.core.arrays import Ints
from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.settings import Settings, setting
from lmexplorer.models.base import Model
from lmexplorer.text.text import END, SYMBOLS, Text
from lmexplorer.text.tokenizers import word_tokenizer
from lmexplorer.text.typed import typed_spans
from lmexplorer.topics.keyboard.learned_words import LONGEST_WORD, LearnedWords
from lmexplorer.topics.keyboard.suggester import Suggester


@dataclass(frozen=True)
class SimulationSettings(Settings):
    suggestions: int = setting(5, "How many words are offered at each key.", low=0, high=100)
    learn: bool = setting(True, "Learn from the text as it is typed.")


@dataclass(frozen=True, repr=False)
class Keystrokes:
    """A character, a space and a selection cost one key each. A line break counts as a space."""

    characters: int
    keys: int
    fewest_keys: int
    """If every word of the corpus, or typed before, were offered before its first letter."""
    words: int
    selections: int
    free_breaks: int
    """Line breaks that stood in for a selection's space. On a keyboard each would be one more key."""

    @property
    def savings(self) -> float:
        return 1 - self.keys / self.characters

    @property
    def ceiling(self) -> float:
        return 1 - self.fewest_keys / self.characters

    def __repr__(self) -> str:
        return (
            f"<Keystrokes: {self.keys:,} keys for {self.characters:,} characters, {self.savings:.1%} saved>"
        )


def written(text: Text, tokens: Ints) -> str:
    """Some tokens of a text as they are to be typed: a sentence a line, with single spaces."""
    return text.tokenizer.join(text.types[i] for i in tokens.tolist())


def simulate(model: Model, text: str, settings: SimulationSettings, monitor: Monitor = SILENT) -> Keystrokes:
    """Type a `written` text. Where the model folds case, a word is taken whatever its capitals."""
    return simulate_each(model, text, [settings.suggestions], settings.learn, monitor)[0]


def simulate_each(
    model: Model, text: str, counts: Sequence[int], learn: bool, monitor: Monitor = SILENT
) -> list[Keystrokes]:
    """`simulate` for several numbers of suggestions. The model is slow, so the text is typed once."""
    if not text:
        raise UserError("There is no text to type.")
    typing = _Simulation(model, text, counts, learn)
    known = {*model.vocabulary.words, *model.vocabulary.rare}
    words = most_saved = 0
    for start, stop, token in typed_spans(text, word_tokenizer(model.vocabulary.tokenizer)):
        if token == SYMBOLS[END] or not token[0].isalnum():
            continue
        monitor.progress(start / len(text), "Typing")
        typing.type_up_to(start)
        typing.enter_word(token, stop)
        words += 1
        if token in known or typing.suggester.predictor.completer:
            most_saved += stop - start - 1
            if text[stop : stop + 1].isspace():
                most_saved += 1
        if learn and len(token) <= LONGEST_WORD:
            known.add(token)
    return [
        Keystrokes(
            len(text),
            len(text) - each.saved,
            len(text) - most_saved,
            words,
            each.selections,
            each.free_breaks,
        )
        for each in typing.typists
    ]


@dataclass
class _Typist:
    """Someone who is offered `count` words at each key, and the keys that this has saved."""

    count: int
    saved: int = 0
    selections: int = 0
    free_breaks: int = 0


class _Simulation:
    """How far the text has been typed. A word's letters go on until every typist has been offered it."""

    def __init__(self, model: Model, text: str, counts: Sequence[int], learn: bool) -> None:
        self.text, self.learn = text, learn
        self.typists = [_Typist(count) for count in counts]
        self.learned = LearnedWords()
        self.suggester = Suggester(model, self.learned.tokens)
        self.position = 0

    def type_up_to(self, stop: int) -> None:
        while self.position < stop:
            self._move(stop if self._past_help() else self.position + 1)

    def enter_word(self, token: str, stop: int) -> None:
        waiting = self.typists
        while self.position < stop and not self._past_help():
            strips, still_waiting = self.suggester.suggestions_for([each.count for each in waiting]), []
            for typist, strip in zip(waiting, strips, strict=True):
                if word := next((each.text for each in strip if each.token == token), None):
                    self._select(typist, word, stop)
                else:
                    still_waiting.append(typist)
            waiting = still_waiting
            self._move(self.position + 1 if waiting else stop)
        self.type_up_to(stop)

    def _past_help(self) -> bool:
        return len(self.suggester.context.prefix) > LONGEST_WORD

    def _select(self, typist: _Typist, word: str, stop: int) -> None:
        edit, following = self.suggester.take(word), self.text[stop : stop + 1]
        typist.saved += stop - self.position - 1
        typist.selections += 1
        if edit.text.endswith(" ") and following:
            if not self.suggester.replaces_space(edit.applied(self.suggester.context.text), following):
                typist.saved -= 1  # the text has no space here, and the next key would leave it: Backspace
            if following.isspace():
                typist.saved += 1
            if following == "\n":
                typist.free_breaks += 1

    def _move(self, position: int) -> None:
        self.position = position
        change = self.suggester.move(self.text[:position])
        if self.learn:
            self.learned.remove(change.removed)
            self.learned.add(change.added)
