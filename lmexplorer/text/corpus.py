"""A text with its split into train, dev and test parts, and its vocabulary."""

import json
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import xxhash

from lmexplorer.core import formats
from lmexplorer.core.arrays import Bools, Ints
from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.store import Record
from lmexplorer.text.options import Conventions, Reading, Split
from lmexplorer.text.part_ids import PartIds
from lmexplorer.text.repeats import first_copies
from lmexplorer.text.splits import Overlap, Part, divide, hold_out, hold_out_passages, retokenize
from lmexplorer.text.text import Text, look_up
from lmexplorer.text.tokenizers import reading_again, tokenizer_for
from lmexplorer.text.tokenizers.base import Tokenizer
from lmexplorer.text.vocabulary import Vocabulary

SMALL_TEXT = 10_000
PARTS = ("train", "dev", "test")
_FEWEST_TO_SPARE = 20
_READINGS_KEPT = 4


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
    min_count: int | None = 1
    """None if the vocabulary was taken from elsewhere."""
    copies_left_out: int = 0
    """How many sentences are in no part, because they only repeat earlier passages."""
    _readings: dict[Hashable, "Corpus"] = field(default_factory=dict, init=False)
    _overlaps: dict[str, Overlap] = field(default_factory=dict, init=False)

    @classmethod
    def build(
        cls,
        name: str,
        text: Text,
        split: Split | None = None,
        conventions: Conventions | None = None,
        dev: Text | None = None,
        test: Text | None = None,
        monitor: Monitor = SILENT,
    ) -> Self:
        """Split a text. A separate `dev` or `test` text takes the place of that share."""
        split = split or Split()
        if not len(text.written):
            raise UserError(f"{name} is empty: it has no words.")
        parts = divide(text, 0 if dev else split.dev, 0 if test else split.test, split.seed)
        left_out = len(text.written) - sum(map(len, parts.values()))
        if left_out:
            monitor.notice(f"Much of {name} is repeated, so {left_out:,} copies of sentences were left out.")
        if dev:
            parts["dev"] = Part.whole(dev)
        if test:
            parts["test"] = Part.whole(test)
        corpus = cls._from_parts(name, split, parts, text.tokenizer, conventions or Conventions(), monitor)
        return replace(corpus, copies_left_out=left_out)

    @classmethod
    def _from_parts(
        cls,
        name: str,
        split: Split,
        parts: dict[str, Part],
        tokenizer: Tokenizer,
        conventions: Conventions,
        monitor: Monitor,
    ) -> Self:
        """Learn the tokenizer and the vocabulary from the training part."""
        if tokenizer.learns:
            tokenizer = tokenizer.learn(parts["train"].written, monitor.part(0, 0.5))
            monitor = monitor.part(0.5, 1)
        parts = retokenize(parts, tokenizer, monitor)
        training = parts["train"].tokens()
        min_count = split.min_count or (1 if len(training) < SMALL_TEXT else 2)
        vocabulary = Vocabulary.build(parts["train"], training, min_count, conventions)
        del training
        return cls._encoded(name, split, vocabulary, parts, min_count)

    @classmethod
    def _encoded(
        cls, name: str, split: Split, vocabulary: Vocabulary, parts: dict[str, Part], min_count: int | None
    ) -> Self:
        ids = _encode(parts, vocabulary)
        ids["dev"].training = ids["test"].training = parts["train"]
        text = parts["train"].text
        return cls(name, text, split, vocabulary, ids["train"], ids["dev"], ids["test"], {}, parts, min_count)

    def __repr__(self) -> str:
        return f"<Corpus {self.describe()}>"

    def __getstate__(self) -> dict[str, Any]:
        # A worker is sent only the reading that it needs.
        return vars(self) | {"_readings": {}}

    @property
    def title(self) -> str:
        """Its name, with the categories that were chosen unless the name says them."""
        chosen = ", ".join(self.text.reading.categories)
        return self.name if chosen in self.name else f"{self.name} ({chosen})"

    @cached_property
    def identity(self) -> str:
        """A hash of the text as written. Its name, tokens, split and vocabulary make no difference."""
        texts = (self.text, self._separate("dev"), self._separate("test"))
        return xxhash.xxh3_128_hexdigest(repr([text and text.written.identity for text in texts]).encode())

    @cached_property
    def reading_identity(self) -> str:
        """Equal for corpora that give equal figures: the same text, tokens, split and vocabulary."""
        vocabulary = self.vocabulary
        described = (self.identity, vocabulary.tokenizer.identity, vocabulary.conventions.values())
        digest = xxhash.xxh3_128(json.dumps([*described, vocabulary.words]).encode())
        for name in PARTS:
            digest.update(np.packbits(self.parts[name].chosen).data)
        return digest.hexdigest()

    def read_as(self, reading: Reading, min_count: int | None = None, monitor: Monitor = SILENT) -> "Corpus":
        """The same sentences and the same split, in the tokens and case of `reading`. It needs no files.

        Without a `min_count`, the one that was asked of this corpus holds.
        """
        own = self.text.tokenizer
        reading = reading_again(own, reading)
        split = self.split.replace(min_count=min_count or self.split.min_count)
        if (reading, split) == (own.reading, self.split) and self.min_count:
            return self
        conventions = self.vocabulary.conventions
        return self._cached(
            (reading, split),
            lambda: self._from_parts(
                self.name, split, self.parts, tokenizer_for(reading), conventions, monitor
            ),
        )

    def with_vocabulary(self, vocabulary: Vocabulary, monitor: Monitor = SILENT) -> "Corpus":
        """The same sentences and the same split, in the tokens and ids of another model or corpus."""
        if vocabulary is self.vocabulary:
            return self

        def encode() -> Corpus:
            parts = retokenize(self.parts, vocabulary.tokenizer, monitor)
            return self._encoded(self.name, self.split, vocabulary, parts, None)

        return self._cached(vocabulary, encode)

    def _cached(self, key: Hashable, make: Callable[[], "Corpus"]) -> "Corpus":
        corpus = self._readings.pop(key, None) or replace(make(), copies_left_out=self.copies_left_out)
        self._readings[key] = corpus
        if len(self._readings) > _READINGS_KEPT:
            del self._readings[next(iter(self._readings))]
        return corpus

    def overlap(self, part: str) -> Overlap:
        """How much of the dev or test part also occurs in the training part."""
        if part not in self._overlaps:
            self._overlaps[part] = self.parts[part].overlap(self.parts["train"])
        return self._overlaps[part]

    def work_ahead(self) -> None:
        """Work out the overlaps and the identity now, in a worker, so that the window finds them ready."""
        _ = self.reading_identity
        for part in PARTS[1:]:
            self.overlap(part)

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
        _, held = hold_out_passages(first_copies(self.text)[training.chosen], 0, 0.1, self.split.seed)
        return self._with_parts(train=training.only(~held), dev=training.only(held))

    def for_measuring(self, monitor: Monitor) -> Self:
        """`with_dev`, for a dev figure that is shown: words that only the held-out text has are unknown."""
        held = self.with_dev(monitor)
        if held is self or held.dev is held.train or self.min_count is None:
            return held
        split = self.split.replace(min_count=self.min_count)
        tokenizer, conventions = self.vocabulary.tokenizer, self.vocabulary.conventions
        return self._from_parts(self.name, split, held.parts, tokenizer, conventions, monitor)

    def fraction(self, share: float) -> Self:
        """Less training text, for learning curves, with the same vocabulary, dev and test parts.

        A larger share holds every smaller one.
        """
        if share >= 1:
            return self
        return self._with_parts(train=self.parts["train"].only(self.sentences_in(share)))

    def sentences_in(self, share: float) -> Bools:
        """Which of the training sentences `fraction` keeps."""
        _, dropped = hold_out(len(self.parts["train"]), 0, 1 - share, self.split.seed)
        return ~dropped

    def _with_parts(self, **changed: Part) -> Self:
        encoded: dict[str, Any] = _encode(changed, self.vocabulary)
        return replace(self, **encoded, parts=self.parts | changed, shared={})

    def words(self, part: str, start: int = 0, stop: int | None = None) -> list[str]:
        """A stretch of a part as it was read, with the original words in the place of `<unk>`."""
        source = self.parts[part]
        return [source.text.types[i] for i in source.tokens()[start:stop].tolist()]

    def describe(self) -> str:
        """For captions: the corpus, its split, vocabulary, conventions and seed."""
        conventions = self.vocabulary.conventions
        sizes = ", ".join(
            f"{formats.count(self.vocabulary.tokens_in(self.ids(part)))} {part}"
            for part in PARTS
            if len(self.ids(part))
        )
        seed = "" if self.parts["train"].chosen.all() else f" (split seed {self.split.seed})"
        copies = f", without {self.copies_left_out:,} repeated sentences" if self.copies_left_out else ""
        tokenizer = self.vocabulary.tokenizer
        case = "case folded" if tokenizer.folds else "case kept"
        origin = f"minimum count {self.min_count}" if self.min_count else "taken from another model"
        off = "".join(f", no {name} symbol" for name in ("start", "end") if not getattr(conventions, name))
        return (
            f"{self.title}: {sizes} tokens{seed}{copies}; "
            f"vocabulary of {formats.count(self.vocabulary.size)} {tokenizer.unit}s, {case}, {origin}; "
            f"{conventions.conventions} conventions{off}"
        )

    def state(self) -> Record:
        # The choice of sentences and words is saved, not made again, so that saved models always fit.
        return {
            "name": self.name,
            "text": self.text.state(),
            "split": self.split.values(),
            "vocabulary": self.vocabulary.state(),
            "min_count": self.min_count,
            "copies_left_out": self.copies_left_out,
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
            if part.chosen.dtype != bool or part.chosen.shape != (len(part.text.written),):
                raise ValueError("the split does not match the text")
        if not len(parts["train"]):
            raise ValueError("there is no training text")
        split, vocabulary = Split.parse(state["split"]), Vocabulary.restore(state["vocabulary"])
        min_count = state["min_count"] and int(state["min_count"])
        corpus = cls._encoded(str(state["name"]), split, vocabulary, parts, min_count)
        return replace(corpus, copies_left_out=int(state["copies_left_out"]))


def _encode(parts: dict[str, Part], vocabulary: Vocabulary) -> dict[str, PartIds]:
    """The ids of parts that are in the vocabulary's tokens. Each text's types are looked up once."""
    ids = {text: vocabulary.ids(text.types) for text in {part.text for part in parts.values()}}
    encoded = {}
    for name, part in parts.items():
        tokens = part.tokens()
        is_copy = tokens.flags.owndata and tokens is not part.text.tokens
        encoded[name] = PartIds.of(
            look_up(ids[part.text], tokens, out=tokens if is_copy else None), part, vocabulary
        )
    return encoded
