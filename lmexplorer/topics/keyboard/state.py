"""All that the typing pane holds, with no Qt in it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from lmexplorer.core import formats
from lmexplorer.core.errors import UserError
from lmexplorer.core.settings import Settings, setting
from lmexplorer.core.store import Record
from lmexplorer.models.base import Model
from lmexplorer.topics.keyboard.context import TokenChange, lead_in
from lmexplorer.topics.keyboard.learned_words import LearnedWords
from lmexplorer.topics.keyboard.suggester import Suggester, Suggestion
from lmexplorer.topics.labs.transliteration.model import Transliterator

SUGGESTIONS = 5


@dataclass(frozen=True)
class TypingOptions(Settings):
    learn: bool = setting(
        True,
        "Suggest your own words and phrases sooner. What you delete is forgotten, and no model changes.",
        label="Learn from what I type",
    )
    shade: bool = setting(
        True,
        "The stronger the colour, the less the model expected the word. Point at one for its bits.",
        label="Colour words by surprisal",
    )
    follow: bool = setting(
        False, "Make the sentence at the cursor the context of every view.", label="Views follow the cursor"
    )


class TypingState:
    """`saved` is the project's record of the pane, and is changed in place.

    With `on_progress`, a slow model works in a thread, which calls it when `suggestions` has more to give.
    """

    def __init__(self, saved: Record, on_progress: Callable[[], object] | None = None) -> None:
        self.saved, self._on_progress = saved, on_progress
        self.learned = LearnedWords(saved.setdefault("learned", []), saved.setdefault("learned_places", []))
        if len(self.learned.tokens) != len(self.learned.places):
            self.learned.tokens.clear()
            self.learned.places.clear()
        self.options = TypingOptions()
        with suppress(UserError):
            self.options = TypingOptions.parse(saved.get("options", {}))
        self.suggesters: list[Suggester] = []
        """The chosen model's, and then the second model's if there is one."""
        self.script: Transliterator | None = None
        self.before = ""
        """The text before the cursor."""

    @property
    def text(self) -> str:
        return str(self.saved.get("text", ""))

    @property
    def after(self) -> str:
        return self.text[len(self.before) :]

    def set_options(self, **changes: Any) -> None:
        self.options = self.options.replace(**changes)
        self.saved["options"] = self.options.values()
        self.use([suggester.predictor.model for suggester in self.suggesters])

    def use(self, models: list[Model]) -> None:
        kept = {suggester.predictor.model: suggester for suggester in self.suggesters}
        self.suggesters = [kept.pop(model) if model in kept else Suggester(model) for model in models]
        for suggester in self.suggesters:
            suggester.learned = self.learned.tokens if self.options.learn else []
            suggester.script = self.script
            if self._on_progress:
                suggester.predictor.work_in_background(self._on_progress)
            suggester.move(self.before)

    def move(self, text: str, before: str, typed: bool = False) -> bool:
        """Follow an edit or the cursor. `typed` is for one key. Returns whether the text has changed."""
        old = self.text
        if typed:
            self.saved["keys"] = self.saved.get("keys", 0) + 1
            self.saved["characters"] = max(self.saved.get("characters", 0) + len(text) - len(old), 0)
        self.saved["text"], self.before = text, before
        changes = [suggester.move(before) for suggester in self.suggesters]
        if text == old:
            return False
        change = changes[0] if changes else TokenChange([], [])
        # Tokens beyond the cursor have left the context, but perhaps not the text.
        self.learned.remove([span for span in change.removed if span.start <= len(before)])
        self.learned.follow_edit(old, text)
        if typed and self.options.learn:
            self.learned.add(change.added)
        return True

    def suggestions(self) -> list[list[Suggestion]]:
        return [suggester.suggestions(SUGGESTIONS) for suggester in self.suggesters]

    def ghost(self, best: Suggestion) -> str:
        """What would follow the cursor. The words after the first are shown only at the end of the text."""
        suggester, after = self.suggesters[0], self.after
        words, typed = best.text if after else suggester.phrase(best), self.before[suggester.context.start :]
        if not words.lower().startswith(typed.lower()) or after.partition("\n")[0].strip():
            return ""
        gap = "" if typed else suggester.context.tokenizer.space_between(self.before[-200:], words)
        return gap + words[len(typed) :]

    def sentence(self) -> str:
        """The finished words of the sentence at the cursor."""
        context = self.suggesters[0].context
        return self.before[context.sentence_start() : context.start].strip()

    def abbreviated(self) -> tuple[list[str], str, str]:
        """For `expand`: what was learned before this line, the line's context, and it up to the cursor."""
        start = max(self.before.rfind("\n") + 1, lead_in(self.before, len(self.before)))
        learned = self.learned.before(start) if self.options.learn else []
        return learned, self.before[lead_in(self.before, start) : start], self.before[start:]

    def counter(self) -> str:
        characters = self.saved.get("characters", 0)
        spared = max(characters - self.saved.get("keys", 0), 0)
        keys = "1 key" if spared == 1 else f"{formats.count(spared)} keys"
        return f"{keys} saved ({spared / characters:.0%})" if spared else f"{keys} saved"

    def reset_counter(self) -> None:
        self.saved.update(keys=0, characters=0)
