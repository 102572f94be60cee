"""Typing a text with the pane's own logic, as someone who never misses a suggestion or a key."""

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
    if not text:
        raise UserError("There is no text to type.")
    typing = _Simulation(model, text, settings)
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
        if settings.learn and len(token) <= LONGEST_WORD:
            known.add(token)
    typing.type_up_to(len(text))
    fewest_keys = len(text) - most_saved
    return Keystrokes(len(text), typing.keys, fewest_keys, words, typing.selections, typing.free_breaks)


class _Simulation:
    """How far the text has been typed, and the keys that it took."""

    def __init__(self, model: Model, text: str, settings: SimulationSettings) -> None:
        self.text, self.settings = text, settings
        self.learned = LearnedWords()
        self.suggester = Suggester(model, self.learned.tokens)
        self.position = self.keys = self.selections = self.free_breaks = 0

    def type_up_to(self, stop: int) -> None:
        while self.position < stop:
            step = stop - self.position if self._past_help() else 1
            self.position += step
            self.keys += step
            self._show(self.text[: self.position])

    def enter_word(self, token: str, stop: int) -> None:
        """Type its letters until it is offered."""
        while self.position < stop and not self._past_help():
            for suggestion in self.suggester.suggestions(self.settings.suggestions):
                if suggestion.token == token:
                    self._select(suggestion.text, stop)
                    return
            self.type_up_to(self.position + 1)
        self.type_up_to(stop)

    def _past_help(self) -> bool:
        return len(self.suggester.context.prefix) > LONGEST_WORD

    def _select(self, word: str, stop: int) -> None:
        edit, following = self.suggester.take(word), self.text[stop : stop + 1]
        self._show(edit.applied(self.text[: self.position]))
        self.keys += 1
        self.selections += 1
        self.position = stop
        if edit.text.endswith(" ") and following:
            if not self.suggester.press(following):
                self.keys += 1  # the text has no space here, and the next key would leave it: Backspace
            if following.isspace():
                self.position += 1
            if following == "\n":
                self.free_breaks += 1
        self._show(self.text[: self.position])

    def _show(self, before: str) -> None:
        change = self.suggester.move(before)
        if self.settings.learn:
            self.learned.remove(change.removed)
            self.learned.add(change.added)
