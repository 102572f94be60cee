"""One text, one split and one vocabulary, which all models share."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from lmexplorer.core import formats
from lmexplorer.core.arrays import Ints
from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import Monitor
from lmexplorer.core.store import Record
from lmexplorer.text.options import Conventions, Split
from lmexplorer.text.splits import Part, hold_out
from lmexplorer.text.text import UNK, Text, look_up
from lmexplorer.text.vocabulary import Vocabulary

SMALL_TEXT = 10_000
PARTS = ("train", "dev", "test")
_FEWEST_TO_SPARE = 20


@dataclass(frozen=True, eq=False)
class Corpus:
    name: str
    text: Text
    split: Split
    vocabulary: Vocabulary
    train: Ints
    """Vocabulary ids, with `END` after each sentence. `dev` and `test` are the same, and may be empty."""
    dev: Ints
    test: Ints
    shared: dict[str, Any] = field(default_factory=dict)
    """What was worked out from `train` and is worth keeping, such as its n-gram counts."""
    parts: dict[str, Part] = field(default_factory=dict)
    """The sentences behind each of `PARTS`."""
    min_count: int = 1

    @classmethod
    def build(
        cls,
        name: str,
        text: Text,
        split: Split | None = None,
        conventions: Conventions | None = None,
        dev: Text | None = None,
        test: Text | None = None,
    ) -> Self:
        """Split a text. A separate `dev` or `test` text takes the place of that share."""
        split, whole = split or Split(), Part.whole(text)
        if not len(whole):
            raise UserError(f"{name} is empty: it has no words.")
        tested, tuned = hold_out(len(whole), 0 if test else split.test, 0 if dev else split.dev, split.seed)
        parts = {
            "train": whole.only(~(tested | tuned)),
            "dev": Part.whole(dev) if dev else whole.only(tuned),
            "test": Part.whole(test) if test else whole.only(tested),
        }
        training = parts["train"].tokens()
        min_count = split.min_count or (1 if len(training) < SMALL_TEXT else 2)
        vocabulary = Vocabulary.build(text, training, min_count, conventions or Conventions())
        return cls._encoded(name, split, vocabulary, parts, min_count)

    @classmethod
    def _encoded(
        cls, name: str, split: Split, vocabulary: Vocabulary, parts: dict[str, Part], min_count: int
    ) -> Self:
        ids = {text: vocabulary.ids(text.types) for text in {part.text for part in parts.values()}}
        train, dev, test = (look_up(ids[parts[name].text], parts[name].tokens()) for name in PARTS)
        return cls(name, parts["train"].text, split, vocabulary, train, dev, test, {}, parts, min_count)

    def rebuild(self, split: Split | None = None, conventions: Conventions | None = None) -> Self:
        """The same text under another split or other conventions. It needs no files."""
        dev, test = (self._separate(part) for part in PARTS[1:])
        conventions = conventions or self.vocabulary.conventions
        return self.build(self.name, self.text, split or self.split, conventions, dev, test)

    def _separate(self, part: str) -> Text | None:
        return None if (text := self.parts[part].text) is self.text else text

    def ids(self, part: str) -> Ints:
        """One of `PARTS` by name."""
        return {"train": self.train, "dev": self.dev, "test": self.test}[part]

    def with_dev(self, monitor: Monitor) -> Self:
        """This corpus if it has a dev part; otherwise one that holds out some training text, and says so.

        The vocabulary stays the same. A text too small to spare any is its own dev part.
        """
        if len(self.dev):
            return self
        training = self.parts["train"]
        if len(training) < _FEWEST_TO_SPARE:
            monitor.notice(
                "There is no dev text and too little to hold out, so tuning uses the training text."
            )
            return replace(self, dev=self.train, parts=self.parts | {"dev": training})
        monitor.notice("There is no dev text, so a tenth of the training text is held out for tuning.")
        _, held = hold_out(len(training), 0, 0.1, self.split.seed)
        return self._with_parts(train=training.only(~held), dev=training.only(held))

    def fraction(self, share: float) -> Self:
        """Less training text, for learning curves, with the same vocabulary, dev and test parts.

        A larger share holds every smaller one.
        """
        if share >= 1:
            return self
        training = self.parts["train"]
        _, dropped = hold_out(len(training), 0, 1 - share, self.split.seed)
        return self._with_parts(train=training.only(~dropped))

    def _with_parts(self, **changed: Part) -> Self:
        ids = self.vocabulary.ids(self.text.types)
        encoded: dict[str, Any] = {name: look_up(ids, part.tokens()) for name, part in changed.items()}
        return replace(self, **encoded, parts=self.parts | changed, shared={})

    def words(self, part: str, start: int = 0, stop: int | None = None) -> list[str]:
        """A stretch of a part as it was read, with the original words in the place of `<unk>`."""
        source = self.parts[part]
        return [source.text.types[i] for i in source.tokens()[start:stop].tolist()]

    def unknown_words(self, part: str, top: int | None = None) -> list[tuple[str, int]]:
        """The words behind `<unk>` in a part, with their counts, commonest first."""
        source = self.parts[part]
        counts = np.bincount(source.tokens()[self.ids(part) == UNK])
        order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)][:top]
        return [(source.text.types[i], int(counts[i])) for i in order.tolist()]

    def describe(self) -> str:
        """For captions: the corpus, its split, vocabulary, conventions and seed."""
        reading, conventions = self.text.reading, self.vocabulary.conventions
        chosen = f" ({', '.join(reading.categories)})" if reading.categories else ""
        sizes = ", ".join(
            f"{formats.count(self.vocabulary.tokens_in(self.ids(part)))} {part}"
            for part in PARTS
            if len(self.ids(part))
        )
        seed = "" if self.parts["train"].chosen.all() else f" (split seed {self.split.seed})"
        unit = "characters" if reading.tokens == "characters" else "words"
        case = "case folded" if reading.folds else "case kept"
        off = "".join(f", no {name} symbol" for name in ("start", "end") if not getattr(conventions, name))
        return (
            f"{self.name}{chosen}: {sizes} tokens{seed}; vocabulary of {formats.count(self.vocabulary.size)} "
            f"{unit}, {case}, minimum count {self.min_count}; {conventions.conventions} conventions{off}"
        )

    def state(self) -> Record:
        # The choice of sentences and words is saved, not made again, so that saved models always fit.
        return {
            "name": self.name,
            "text": self.text.state(),
            "split": self.split.values(),
            "vocabulary": self.vocabulary.state(),
            "min_count": self.min_count,
            "parts": {
                name: {"chosen": part.chosen, "text": (text := self._separate(name)) and text.state()}
                for name, part in self.parts.items()
            },
        }

    @classmethod
    def restore(cls, state: Record) -> Self:
        text, parts = Text.restore(state["text"]), {}
        for name in PARTS:
            saved = state["parts"][name]
            part = parts[name] = Part(Text.restore(saved["text"]) if saved["text"] else text, saved["chosen"])
            if part.chosen.dtype != bool or part.chosen.shape != (len(part.text.sentence_starts) - 1,):
                raise ValueError("the split does not match the text")
        if not len(parts["train"]):
            raise ValueError("there is no training text")
        split, vocabulary = Split.parse(state["split"]), Vocabulary.restore(state["vocabulary"])
        return cls._encoded(str(state["name"]), split, vocabulary, parts, int(state["min_count"]))
