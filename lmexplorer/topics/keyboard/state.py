"""All that the typing pane holds, with no Qt in it."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from lmexplorer.core import formats
from lmexplorer.core.errors import UserError
from lmexplorer.core.settings import Settings, setting
from lmexplorer.core.store import Record
from lmexplorer.models.base import Model
from lmexplorer.text.typed import space_between
from lmexplorer.topics.keyboard.context import Change, Context, lead_in
from lmexplorer.topics.keyboard.learning import learn
from lmexplorer.topics.keyboard.typist import Suggestion, Typist
from lmexplorer.topics.labs.transliteration.model import Transliterator

SUGGESTIONS = 5


@dataclass(frozen=True)
class PadOptions(Settings):
    learn: bool = setting(
        True,
        "Suggest your own words and phrases sooner. They stay in this project, and no model changes.",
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


class Pad:
    """`state` is the project's record of the pane, and is changed in place."""

    def __init__(self, state: Record) -> None:
        self.state = state
        self.learned: list[str] = state.setdefault("learned", [])
        self.options = PadOptions()
        with suppress(UserError):
            self.options = PadOptions.parse(state.get("options", {}))
        self.typists: list[Typist] = []
        """The chosen model's, and then the second model's if there is one."""
        self.script: Transliterator | None = None
        self.before = ""

    @property
    def text(self) -> str:
        return str(self.state.get("text", ""))

    @property
    def after(self) -> str:
        return self.text[len(self.before) :]

    def set_options(self, **changes: Any) -> None:
        self.options = self.options.replace(**changes)
        self.state["options"] = self.options.values()
        self.use([typist.predictor.model for typist in self.typists])

    def use(self, models: list[Model]) -> None:
        kept = {typist.predictor.model: typist for typist in self.typists}
        self.typists = [kept.pop(model) if model in kept else Typist(model) for model in models]
        for typist in self.typists:
            typist.learned = self.learned if self.options.learn else []
            typist.script = self.script
            typist.move(self.before)

    def move(self, text: str, before: str, typed: bool = False) -> bool:
        """Follow an edit or the cursor. `typed` is for one key. Returns whether the text has changed."""
        changed = text != self.text
        if typed:
            self.state["keys"] = self.state.get("keys", 0) + 1
            self.state["characters"] = max(self.state.get("characters", 0) + len(text) - len(self.text), 0)
        self.state["text"], self.before = text, before
        for number, typist in enumerate(self.typists):
            change = typist.move(before)
            if changed and self.options.learn and not number:
                learn(self.learned, change if typed else Change(change.removed, []))
        return changed

    def suggestions(self) -> list[list[Suggestion]]:
        return [typist.suggestions(SUGGESTIONS) for typist in self.typists]

    def ghost(self, best: Suggestion) -> str:
        """What would follow the cursor. The words after the first are shown only at the end of the text."""
        typist, after = self.typists[0], self.after
        words, typed = best.text if after else typist.phrase(best), self.before[typist.context.start :]
        fits = words.lower().startswith(typed.lower()) and not after.partition("\n")[0].strip()
        gap = "" if typed else space_between(self.before[-200:], words, typist.context.reading)
        return gap + words[len(typed) :] if fits else ""

    def sentence(self) -> str:
        """The finished words of the sentence at the cursor."""
        context = self.typists[0].context
        return self.before[context.sentence_start() : context.start].strip()

    def abbreviated(self) -> tuple[list[str], str, str]:
        """For `expand`: what was learned before this line, the line's context, and it up to the cursor."""
        context = Context(self.typists[0].context.vocabulary)
        start = max(self.before.rfind("\n") + 1, lead_in(self.before, len(self.before)))
        before, learned = self.before[lead_in(self.before, start) : start], list(self.typists[0].learned)
        context.move(self.before[start:])
        learn(learned, context.move(""))
        return learned, before, self.before[start:]

    def counter(self) -> str:
        characters = self.state.get("characters", 0)
        saved = max(characters - self.state.get("keys", 0), 0)
        share = f" ({saved / characters:.0%})" if saved else ""
        return f"{formats.count(saved)} key{'s' * (saved != 1)} saved{share}"

    def reset_counter(self) -> None:
        self.state.update(keys=0, characters=0)
