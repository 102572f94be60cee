"""A text as its distinct chunks, the runs between white space, each beside what a tokenizer keeps of it."""

import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, count
from typing import NamedTuple, Self

import numpy as np

from lmexplorer.core.arrays import Ints
from lmexplorer.text.text import SYMBOLS, UNK
from lmexplorer.text.tokenizers.base import Tokenizer
from lmexplorer.text.written import WrittenText

SHAPES = {'"': '"“”„', "'": "'‘’ʼ", "-": "-‐‑", "...": ("...", "…")}
"""The ways to write the marks that a tokenizer may make plain. The plain one comes first."""


class Chunk(NamedTuple):
    """One that differs from its tokens only in capitals and in the shapes of marks."""

    written: str
    straight: str
    """With its marks made plain."""
    plain: str
    """And in small letters, if they are folded: what the tokens spell. It is as long as `straight`."""
    tokens: list[str]


class Oddity(NamedTuple):
    """A chunk with any other difference, such as a soft hyphen, and the nearest text that has none."""

    sentence: int
    written: str
    tidied: str


@dataclass(frozen=True)
class Wording:
    distinct: list[Chunk]
    ids: Ints
    """The tidied text, as indices into `distinct`."""
    sentences: Ints
    """The sentence of each of `ids`."""
    documents: Ints
    """The document of each sentence."""
    oddities: list[Oddity]

    @classmethod
    def of(cls, written: WrittenText, tokenizer: Tokenizer) -> Self:
        reader = _ChunkReader(tokenizer)
        distinct, ids, sentences = _numbered(unicodedata.normalize("NFC", each).split() for each in written)
        tidied = {chunk: reader.tidied(chunk) for chunk in distinct if not reader.is_regular(chunk)}
        oddities = []
        if tidied:
            for place in np.flatnonzero(np.array([chunk in tidied for chunk in distinct])[ids]).tolist():
                chunk = distinct[ids[place]]
                oddities.append(Oddity(int(sentences[place]), chunk, tidied[chunk]))
            distinct, pieces, owners = _numbered(tidied.get(chunk, chunk).split() for chunk in distinct)
            places, lengths = _row_places(np.bincount(owners, minlength=ids.max() + 1), ids)
            ids, sentences = pieces[places], sentences.repeat(lengths)
        documents = written.sentence_documents()
        return cls([*map(reader.read, distinct)], ids, sentences, documents, oddities)

    def expand(self, rows: Sequence[Sequence[tuple[int, ...]]], columns: int) -> tuple[Ints, Ints]:
        """From some rows of numbers for each distinct chunk: the text's, as columns, and their sentences."""
        numbers = chain.from_iterable(chain.from_iterable(rows))
        table = np.fromiter(numbers, np.int32).reshape(-1, columns)
        places, lengths = _row_places(np.fromiter(map(len, rows), np.int64), self.ids)
        return table.T.copy().take(places, axis=1), self.sentences.repeat(lengths)


def _row_places(sizes: Ints, ids: Ints) -> tuple[Ints, Ints]:
    """In a table with so many rows for each distinct chunk: the rows of a text, and how many each id has."""
    firsts, lengths = (np.cumsum(sizes) - sizes)[ids], sizes[ids]
    return np.arange(lengths.sum()) + (firsts - (np.cumsum(lengths) - lengths)).repeat(lengths), lengths


def _numbered(sentences: Iterable[list[str]]) -> tuple[list[str], Ints, Ints]:
    """The distinct chunks, and for each chunk of the text which of them it is and its sentence."""
    index: dict[str, int] = defaultdict(count().__next__)
    ids, lengths = array("i"), []
    for chunks in sentences:
        ids.extend(map(index.__getitem__, chunks))
        lengths.append(len(chunks))
    return list(index), np.asarray(ids), np.arange(len(lengths)).repeat(lengths)


def plain_marks(tokenizer: Tokenizer) -> dict[str, str]:
    """The marks that a tokenizer makes plain, each with its plain form."""
    return {
        shape: plain
        for plain, shapes in SHAPES.items()
        for shape in shapes[1:]
        if tokenizer.plain_form(shape) == plain
    }


class _ChunkReader:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        self._straighten = str.maketrans(plain_marks(tokenizer))
        self.read = cache(self._read)

    def _read(self, chunk: str) -> Chunk:
        tokenizer = self.tokenizer
        if chunk.isascii() and chunk.isalpha():  # most are, and lose only their capitals
            plain = tokenizer.fold(chunk)
            return Chunk(chunk, chunk, plain, [plain])
        tokens = [SYMBOLS[UNK] if span.token in SYMBOLS else span.token for span in tokenizer.spans(chunk)]
        plain = "".join(tokens) if tokenizer.whole_words else tokenizer.join(tokens)
        return Chunk(chunk, chunk.translate(self._straighten), plain, tokens)

    def is_regular(self, chunk: str) -> bool:
        _, straight, plain, _ = self.read(chunk)
        if straight == plain:
            return True
        return (
            self.tokenizer.folds
            and len(straight) == len(plain)
            and all(a == b or (a == b.upper() and b.isalnum()) for a, b in zip(straight, plain, strict=True))
        )

    def tidied(self, chunk: str) -> str:
        """Regular chunks, perhaps none or several, that give the same tokens."""
        _, _, plain, tokens = self.read(chunk)
        nearest = "".join(each if self.is_regular(each) else self.read(each).plain for each in chunk)
        if self.is_regular(nearest) and self.read(nearest).tokens == tokens:
            return nearest
        return " ".join(tokens) if self.tokenizer.whole_words else plain
