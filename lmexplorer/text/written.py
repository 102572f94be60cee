"""Documents and their sentences as they were written."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Self

import numpy as np
import xxhash

from lmexplorer.core.arrays import Bools, Ints
from lmexplorer.core.errors import UserError
from lmexplorer.core.store import Record

LINES, PARAGRAPHS, WRAPPED = "one sentence a line", "one paragraph a line", "hard-wrapped paragraphs"


@dataclass(frozen=True, eq=False)
class WrittenText:
    """A sequence of sentences. They are kept in a few large arrays, which workers share without copying."""

    data: np.ndarray
    """The documents in UTF-8, with spaces for the line breaks that hard wrapping made."""
    starts: Ints
    """Where each sentence begins in `data`. `stops` are where they end."""
    stops: Ints
    document_starts: Ints
    """How many sentences come before each document. `names` and `labels` also have one for each."""
    names: list[str]
    labels: list[str]
    layout: str = LINES
    """How the sentences were found to lie in the lines."""
    rebuilt: bool = False
    """Whether it was put together from tokens, so that its capitals, spaces and quotes are guesses."""

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, sentence: int) -> str:
        return str(self.data.data[self.starts[sentence] : self.stops[sentence]], "utf-8", "replace")

    def __iter__(self) -> Iterator[str]:
        data = self.data.data
        return (
            str(data[a:b], "utf-8", "replace") for a, b in zip(self.starts.data, self.stops.data, strict=True)
        )

    def __repr__(self) -> str:
        return f"<WrittenText: {len(self):,} sentences>"

    @cached_property
    def identity(self) -> str:
        """A hash of the content: the documents, their categories, and where their sentences lie."""
        digest = xxhash.xxh3_128(repr((self.labels, self.rebuilt, len(self))).encode())
        if len(self):
            first = self.starts[0]
            digest.update(self.data.data[first : self.stops[-1]])
            for places in (self.starts - first, self.stops - first, self.document_starts):
                digest.update(places.astype("<i8").data)
        return digest.hexdigest()

    def lines(self, first: int, stop: int) -> bytes:
        """A range of sentences in UTF-8, with a line break after each."""
        data = self.data.data
        bounds = zip(self.starts[first:stop].tolist(), self.stops[first:stop].tolist(), strict=True)
        return b"\n".join([*(data[a:b] for a, b in bounds), b""])

    def only(self, chosen: Bools) -> Self:
        """Some of the sentences, in the same documents."""
        if chosen.all():
            return self
        before = np.searchsorted(np.flatnonzero(chosen), self.document_starts)
        return replace(self, starts=self.starts[chosen], stops=self.stops[chosen], document_starts=before)

    def document_of(self, sentence: int) -> int:
        return int(np.searchsorted(self.document_starts, sentence, side="right")) - 1

    def sentence_documents(self) -> Ints:
        """`document_of` every sentence."""
        return np.searchsorted(self.document_starts, np.arange(len(self)), side="right") - 1

    def characters(self) -> Ints:
        """The length of each sentence for bits per character, with the white space that follows it.

        Accents are composed, and a run of white space is one character. So is the end of a document.
        """
        if self.rebuilt:
            raise UserError(
                "This text was saved without its spelling and spacing, so its characters cannot be counted: "
                "open its file again."
            )
        lengths = [len(unicodedata.normalize("NFC", " ".join(sentence.split()))) for sentence in self]
        return np.array(lengths, np.int64) + self.followed_by_space()

    def followed_by_space(self) -> Bools:
        """Which sentences have white space after them. A no-break space is kept as part of its sentence."""
        spaced = self.data[self.stops] <= ord(" ")
        for sentence in np.flatnonzero(~spaced).tolist():
            spaced[sentence] = self[sentence][-1:].isspace()
        return spaced

    @classmethod
    def rebuild(cls, lines: bytes, document_starts: Ints, names: list[str], labels: list[str]) -> Self:
        """From sentences that were put together from tokens: UTF-8, with a line break after each."""
        data = np.frombuffer(lines, np.uint8)
        bounds = np.r_[0, np.flatnonzero(data == ord("\n")) + 1]
        return cls(data, bounds[:-1], bounds[1:] - 1, document_starts, names, labels, rebuilt=True)

    def state(self) -> Record:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @classmethod
    def restore(cls, state: Record) -> Self:
        text = cls(**state)
        if set(map(type, [*text.names, *text.labels, text.layout])) != {str}:
            raise ValueError("the documents have no names")
        places = (text.starts, text.stops, text.document_starts)
        if text.data.dtype != np.uint8 or any(each.dtype.kind != "i" or each.ndim != 1 for each in places):
            raise ValueError("the text is not one")
        bounds = np.column_stack([text.starts, text.stops]).ravel()
        if text.data.ndim != 1 or (np.diff(np.r_[0, bounds, len(text.data) - 1]) < 0).any():
            raise ValueError("the sentences do not match the text")
        in_order = (
            text.document_starts[0] == 0 and (np.diff(text.document_starts, append=len(text)) >= 0).all()
        )
        if not (in_order and len(text.document_starts) == len(text.names) == len(text.labels)):
            raise ValueError("the documents do not match the sentences")
        return text
