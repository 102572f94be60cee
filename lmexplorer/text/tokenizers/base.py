"""The contract that every tokenizer keeps."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar, NamedTuple, Self

import numpy as np
import xxhash

from lmexplorer.core.arrays import Ints
from lmexplorer.core.monitor import Monitor
from lmexplorer.core.store import Record
from lmexplorer.text import languages, layout
from lmexplorer.text.chunks import Chunks
from lmexplorer.text.options import Reading
from lmexplorer.text.written import WrittenText


class Span(NamedTuple):
    """A token and its place in a string, in characters. The bytes of one character all have its place."""

    start: int
    stop: int
    token: str


@dataclass(frozen=True)
class Capitals:
    """The tokens that lost capitals to folding in the middle of a sentence."""

    forms: list[str] = field(default_factory=list)
    """The distinct ones, as they were written."""
    positions: Ints = field(default_factory=lambda: np.zeros(0, np.int32))
    """Where each occurs among the tokens of the text."""
    form_ids: Ints = field(default_factory=lambda: np.zeros(0, np.int32))
    """Which of `forms` stood there."""


class Tokenized(NamedTuple):
    """The fields of a `Text` that a tokenizer makes."""

    types: list[str]
    tokens: Ints
    capitals: Capitals = Capitals()


class Tokenizer(ABC):
    """Cuts a sentence into tokens, and writes tokens out again. It never changes, and may be pickled.

    A token is a string that is not empty. A piece of a word or a byte needs a printable name.
    Where sentences end is no concern of a tokenizer: see `lmexplorer.text.sentences`.
    """

    name: ClassVar[str]
    """Its key in `KINDS`."""
    unit: ClassVar[str] = "word"
    """What to call one token. The plural adds an s."""
    whole_words: ClassVar[bool] = True
    """False if a word may take several tokens."""
    in_pieces: ClassVar[bool] = False
    """Whether its tokens are subwords, which can spell any text. `pieces.py` says how they are named."""
    tokens_per_word: ClassVar[int] = 1
    """Roughly, for scaling lengths and sizes that suit words."""
    separator: ClassVar[str] = " "
    """What stands between tokens when a few are shown together, as in an n-gram."""
    pretokenised: ClassVar[bool] = False
    """Whether the user has cut the text up already, so that lines are sentences and case is kept."""
    lossless: ClassVar[bool] = False
    """Whether its tokens spell a whole document exactly, so that capitals and spaces cost no further bits."""
    learns: ClassVar[bool] = False
    """Whether `learn` does anything. Until it is called, any quick way of cutting will do."""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading

    def __repr__(self) -> str:
        return f"<Tokenizer: {self.name}, case {'folded' if self.folds else 'kept'}>"

    @property
    def language(self) -> str:
        """One of `languages.NAMES`."""
        return self.reading.language or languages.OTHER

    @cached_property
    def folds(self) -> bool:
        """Whether capitals become small letters."""
        return self.reading.case == "fold" and not self.pretokenised

    @property
    def finds_sentences(self) -> bool:
        """Whether sentences can end within a line of the text that it is given."""
        return self.reading.sentences == "auto" and not self.pretokenised

    @cached_property
    def identity(self) -> str:
        """Equal for tokenizers that cut every sentence in the same way."""
        language = self.language if languages.has_own_tokens(self.language) else None
        described = json.dumps([self.folds, language, self.record()], sort_keys=True)
        return xxhash.xxh3_128_hexdigest(described.encode())

    @abstractmethod
    def spans(self, sentence: str, finished: bool = True) -> list[Span]:
        """The tokens of a sentence, with no end symbol. If it is not finished, a last space may count."""

    @abstractmethod
    def tokenize_all(self, written: WrittenText, chunks: Chunks | None, monitor: Monitor) -> Tokenized:
        """What `spans` gives for every sentence, in bulk. `chunks` are the text's, if they are at hand."""

    @abstractmethod
    def join(
        self, tokens: Iterable[str], spellings: Mapping[str, str] | None = None, opening: bool = True
    ) -> str:
        """Tokens as running text, with a line for each sentence.

        With `spellings`, folded words get their usual capitals back, and each sentence starts with one.
        `opening` says whether the first token starts a sentence.
        """

    def locate(self, tokens: list[str], sentence: str) -> list[Span]:
        """The places in a sentence of the tokens that `tokenize_all` gave it."""
        spans = self.spans(sentence)
        if len(spans) != len(tokens):
            return _search(tokens, sentence)
        return [Span(span.start, span.stop, token) for span, token in zip(spans, tokens, strict=True)]

    def split(self, string: str) -> list[str]:
        """The tokens of a few words that the user is looking for."""
        return [span.token for span in self.spans(string, finished=False)]

    def space_between(self, before: str, token: str) -> str:
        """What to put between the text so far and the next token: a space or nothing."""
        return self.separator if before and token and not before[-1].isspace() else ""

    def append(self, text: str, token: str) -> str:
        """Typed text with one more token."""
        written = self.join([token]) or token
        return text + self.space_between(text, written) + written

    def plain_form(self, word: str) -> str:
        """The one form of a word that can be typed in many ways, with its capitals kept."""
        return word

    def normalise(self, word: str) -> str:
        """A word in the form that tokens have, without cutting it up."""
        return self.fold(self.plain_form(word))

    def fold(self, word: str) -> str:
        """A word in small letters, if this tokenizer folds case."""
        if not self.folds:
            return word
        return lower_case(word.replace("I", "ı") if self.reading.language in languages.DOTLESS_I else word)

    def capitalise(self, word: str) -> str:
        """A word with a capital at its start."""
        dotted = word[:1] == "i" and self.language in languages.DOTLESS_I
        return ("İ" if dotted else word[:1].upper()) + word[1:]

    def runs_together(self, character: str) -> bool:
        """Whether tokens in this character's script have no spaces between them."""
        return layout.unspaced(character) and not (self.pretokenised or languages.is_segmented(self.language))

    def learn(self, training: WrittenText, monitor: Monitor) -> Self:
        """A tokenizer that is fitted to the training sentences."""
        return self

    def all_tokens(self) -> list[str]:
        """Every token that it can give, if they are known beforehand. They are then the vocabulary."""
        return []

    def special_tokens(self) -> list[str]:
        """Those of `all_tokens` that no text gives, such as a pretrained model's <|endoftext|>."""
        return []

    def state(self) -> Record:
        """What was learned, as plain JSON values."""
        return {}

    @classmethod
    def restore(cls, reading: Reading, state: Record) -> Self:
        """The inverse of `state`."""
        return cls(reading)

    def record(self) -> Record:
        """The whole tokenizer but for its reading options."""
        return {"name": self.name, "state": self.state()}


def lower_case(word: str) -> str:
    # Python would leave a second dot over the i of "İstanbul".
    return word.replace("İ", "i").lower()


def _search(tokens: list[str], sentence: str) -> list[Span]:
    """The places of tokens in a rebuilt sentence, where two may have run together, as "-" and "-" do."""
    spans, stop, lower = [], 0, lower_case(sentence)
    for token in tokens:
        found = lower.find(lower_case(token), stop)
        start, stop = (found, found + len(token)) if found >= 0 else (stop, stop)
        spans.append(Span(start, stop, token))
    return spans
