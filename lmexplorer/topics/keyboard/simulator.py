"""Typing a text with the pane's own logic, as someone who never misses a suggestion or a key."""

from dataclasses import dataclass

from lmexplorer.core.arrays import Ints
from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.settings import Settings, setting
from lmexplorer.models.base import Model
from lmexplorer.text.text import END, SYMBOLS, Text
from lmexplorer.text.typed import join, spans
from lmexplorer.topics.keyboard.context import word_reading
from lmexplorer.topics.keyboard.learning import learn
from lmexplorer.topics.keyboard.typist import Typist


@dataclass(frozen=True)
class Trial(Settings):
    suggestions: int = setting(5, "How many words are offered at each key.", low=0, high=100)
    learn: bool = setting(True, "Learn from the text as it is typed.")


@dataclass(frozen=True)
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


def written(text: Text, tokens: Ints) -> str:
    """Some tokens of a text as they are to be typed: a sentence a line, with single spaces."""
    return join((text.types[i] for i in tokens.tolist()), text.reading)


def simulate(model: Model, text: str, trial: Trial, monitor: Monitor = SILENT) -> Keystrokes:
    """Type a `written` text. Where the model folds case, a word is taken whatever its capitals."""
    if not text:
        raise UserError("There is no text to type.")
    typist, reading = Typist(model), word_reading(model.vocabulary.reading)
    known = {*model.vocabulary.words, *model.vocabulary.rare}
    typed = ""
    keys = selections = free_breaks = words = spared = 0

    def show(before: str) -> None:
        change = typist.move(before)
        if trial.learn:
            learn(typist.learned, change)

    def type_up_to(stop: int) -> None:
        nonlocal typed, keys
        while len(typed) < stop:
            typed, keys = text[: len(typed) + 1], keys + 1
            show(typed)

    for start, stop, token in spans(text, reading):
        if token == SYMBOLS[END] or not token[0].isalnum():
            continue
        monitor.progress(start / len(text), "Typing")
        type_up_to(start)
        following, words = text[stop : stop + 1], words + 1
        if token in known or typist.predictor.speller:
            spared += stop - start - 1 + following.isspace()
        if trial.learn:
            known.add(token)
        while len(typed) < stop:
            if offer := next((s for s in typist.suggestions(trial.suggestions) if s.token == token), None):
                edit = typist.take(offer.text)
                show(edit.applied(typed))
                # A space that the text does not have, and that the next key leaves there, must be deleted.
                stray = edit.text[-1] == " " and bool(following) and not typist.press(following)
                keys, selections = keys + 1 + stray, selections + 1
                free_breaks += following == "\n" and edit.text[-1] == " "
                typed = text[: stop + (following.isspace() and edit.text[-1] == " ")]
                show(typed)
            else:
                type_up_to(len(typed) + 1)
    type_up_to(len(text))
    return Keystrokes(len(text), keys, len(text) - spared, words, selections, free_breaks)
