"""The words that a model knows, and their ids."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import repeat
from typing import Self

import numpy as np

from lmexplorer.core.arrays import Bools, Ints
from lmexplorer.core.store import Record, digest
from lmexplorer.text.capitals import usual_spellings
from lmexplorer.text.options import Conventions, Reading
from lmexplorer.text.part_ids import PartIds
from lmexplorer.text.splits import Part
from lmexplorer.text.text import END, START, SYMBOLS, UNK, Text, look_up, tally
from lmexplorer.text.tokenizers import restore_tokenizer, word_tokenizer
from lmexplorer.text.tokenizers.base import Tokenizer
from lmexplorer.text.typed import typed_spans


@dataclass(frozen=True, eq=False)
class Vocabulary:
    words: list[str]
    """By id: `SYMBOLS`, then the kept words, commonest first."""
    counts: Ints
    """How often each id occurs in the training text; all zero if that is not known."""
    tokenizer: Tokenizer
    conventions: Conventions = field(default_factory=Conventions)
    rare: list[str] = field(default_factory=list)
    """Training words below the minimum count: commonest first, then in alphabetical order."""
    spellings: dict[str, str] = field(default_factory=dict)
    """The usual capitals of folded training words, where they have any: "america" to "America"."""

    def __repr__(self) -> str:
        return f"<Vocabulary: {self.size:,} {self.tokenizer.unit}s>"

    @property
    def reading(self) -> Reading:
        """How a file is read for a model with this vocabulary."""
        return self.tokenizer.reading

    def __len__(self) -> int:
        """The length of a distribution. `size` is the V of the formulas."""
        return len(self.words)

    @cached_property
    def identity(self) -> str:
        """A hash of all that is saved of it."""
        return digest(self.state())

    @cached_property
    def index(self) -> dict[str, int]:
        index = dict(zip(self.words, range(len(self.words)), strict=True))
        # Text is read with its accents composed, which the words of another toolkit's model may not be.
        joined = " ".join(self.words)
        if not (joined.isascii() or unicodedata.is_normalized("NFC", joined)):
            index = {unicodedata.normalize("NFC", word): i for word, i in index.items()} | index
        return index

    @cached_property
    def predicted(self) -> Bools:
        """Which ids may have probability. Every model gives the others none."""
        preset = self.conventions.conventions
        predicted = np.ones(len(self), bool)
        # Without counts, as after an ARPA file, it cannot be told whether training had an unknown word.
        predicted[UNK] = preset != "textbook" or self.counts[UNK] > 0 or not self.counts.any()
        predicted[END] = self.conventions.end
        predicted[START] = self.conventions.start and preset != "kenlm"
        return predicted

    @cached_property
    def size(self) -> int:
        return int(self.predicted.sum())

    def scored(self, ids: Ints) -> Bools:
        """Which positions of a text are counted and scored: all, unless the end symbol is off."""
        return np.ones(len(ids), bool) if self.conventions.end else ids != END

    def tokens_in(self, ids: Ints) -> int:
        """How many positions are `scored`."""
        return len(ids) if self.conventions.end else int(np.count_nonzero(ids != END))

    def ids(self, words: Iterable[str]) -> Ints:
        return np.fromiter(map(self.index.get, words, repeat(UNK)), np.int32)

    def encode(self, text: Text | Part | Ints) -> Ints:
        """The ids of any text, cut up by this vocabulary's tokenizer, with `END` after each sentence.

        A corpus's `train`, `dev` or `test` is encoded afresh. Any other array is taken to be ids already.
        """
        if isinstance(text, PartIds) and text.part is not None and text.vocabulary is not self:
            text = text.part
        if isinstance(text, np.ndarray):
            return text
        part = (Part.whole(text) if isinstance(text, Text) else text).read_as(self.tokenizer)
        return look_up(self.ids(part.text.types), part.tokens())

    def context(self, typed: str) -> Ints:
        """The ids of typed text. `END` closes each finished sentence, and the last is left open."""
        return self.ids(span.token for span in typed_spans(typed, self.tokenizer))

    def decode(self, ids: Iterable[int]) -> list[str]:
        return [self.words[i] for i in ids]

    def comparable(self, other: "Vocabulary") -> bool:
        """Whether ids mean the same in both, so that perplexities can be ranked and models mixed."""
        return self is other or (
            (self.reading.tokens, self.conventions) == (other.reading.tokens, other.conventions)
            and self.tokenizer.state() == other.tokenizer.state()
            and self.words == other.words
        )

    def state(self) -> Record:
        return {
            "words": self.words,
            "counts": self.counts,
            "reading": self.reading.values(),
            "tokenizer": self.tokenizer.record(),
            "conventions": self.conventions.values(),
            "rare": self.rare,
            "spellings": self.spellings,
        }

    @classmethod
    def restore(cls, state: Record) -> Self:
        words, counts = state["words"], state["counts"]
        if tuple(words[: len(SYMBOLS)]) != SYMBOLS or counts.shape != (len(words),) or "" in words:
            raise ValueError("the vocabulary is incomplete")
        if set(map(type, [*words, *state["rare"], *state["spellings"].values()])) != {str}:
            raise ValueError("the vocabulary holds something other than words")
        tokenizer = restore_tokenizer(state["tokenizer"], Reading.parse(state["reading"]))
        conventions = Conventions.parse(state["conventions"])
        return cls(words, counts, tokenizer, conventions, state["rare"], state["spellings"])

    @classmethod
    def of_pretrained(cls, tokenizer: Tokenizer, size: int | None = None) -> Self:
        """`SYMBOLS`, then a tokenizer's tokens in their order. No end symbol is predicted.

        They are cut or padded to `size`, which is how many the model has embeddings for.
        """
        tokens = tokenizer.all_tokens()[:size]
        words = [*SYMBOLS, *tokens, *(f"<token{i}>" for i in range(len(tokens), size or 0))]
        return cls(words, np.zeros(len(words), np.int64), tokenizer, Conventions(end=False))

    @classmethod
    def build(cls, training: Part, tokens: Ints, min_count: int, conventions: Conventions) -> Self:
        """The vocabulary of a training part, whose `tokens()` are given."""
        types, tokenizer, symbols = training.text.types, training.text.tokenizer, len(SYMBOLS)
        counts = tally(tokens, len(types))
        if tokenizer.folds and tokenizer.in_pieces:
            # Capitals belong to words, however those are cut up.
            in_words = training.read_as(word_tokenizer(tokenizer))
            word_ids = in_words.tokens()
            spellings = usual_spellings(in_words, word_ids, tally(word_ids, len(in_words.text.types)))
        else:
            spellings = usual_spellings(training, tokens, counts)
        fixed = tokenizer.all_tokens()
        by_count = symbols + np.argsort(-counts[symbols:], kind="stable")
        kept = by_count[counts[by_count] >= (1 if fixed else min_count)]
        rare = by_count[len(kept) : np.count_nonzero(counts[symbols:])]
        counts[UNK] += counts[rare].sum()
        ids = np.r_[:symbols, kept]
        words = [types[i] for i in ids.tolist()]
        unseen = sorted(set(fixed).difference(words))
        # In the order of their first occurrence, rare words would give away stretches of the text.
        same_count = np.split(rare, np.flatnonzero(np.diff(counts[rare])) + 1)
        rare_words = [word for group in same_count for word in sorted([types[i] for i in group.tolist()])]
        word_counts = np.pad(counts[ids], (0, len(unseen)))
        return cls(words + unseen, word_counts, tokenizer, conventions, rare_words, spellings)
