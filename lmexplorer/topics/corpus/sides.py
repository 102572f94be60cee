"""The texts that can be compared: corpora, and their categories and documents."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Literal

import numpy as np

from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.readers.categories import categories_of
from lmexplorer.text.splits import Part
from lmexplorer.text.tokenizers import tokenizer_for
from lmexplorer.text.whole_text import own_texts, whole_text
from lmexplorer.text.written import WrittenText

SideKind = Literal["corpus", "category", "document"]


@dataclass(frozen=True, eq=False)
class Side:
    """One of the texts of a comparison."""

    name: str
    part: Part
    corpus: Corpus | None = None
    """If it is the whole of a corpus, in that corpus's tokens."""

    @property
    def full_name(self) -> str:
        return self.corpus.title if self.corpus else self.name


@dataclass(frozen=True)
class SideChoice:
    """Names a side without touching its text, so that a window can list many."""

    name: str
    corpus: Corpus
    kind: SideKind = "corpus"
    value: str = ""
    """The category, or the document's name."""

    def side(self) -> Side:
        text = whole_text(self.corpus)
        if self.kind == "corpus":
            return Side(self.name, Part.whole(text), self.corpus)
        written = text.written
        chosen = [self.value in each for each in _divisions_by_document(written, self.kind)]
        lengths = np.diff(written.document_starts, append=len(written))
        return Side(self.name, Part(text, np.repeat(chosen, lengths)))


def divisions(corpus: Corpus, kind: SideKind) -> list[str]:
    """A corpus's categories or the names of its documents, if it has more than one."""
    values: dict[str, None] = {}
    for text in own_texts(corpus):
        values |= dict.fromkeys(chain.from_iterable(_divisions_by_document(text.written, kind)))
    values.pop("", None)
    return list(values) if len(values) > 1 else []


def _divisions_by_document(written: WrittenText, kind: SideKind) -> list[list[str]]:
    if kind == "category":
        return [categories_of(label) for label in written.labels]
    return [[name] for name in written.names]


def comparable_sides(sides: Sequence[Side], monitor: Monitor = SILENT) -> list[Side]:
    """The sides in the same tokens, and without one another's sentences.

    Where their tokens differ, all are read as words. A side that holds another becomes the rest.
    """
    sides = [_without_others(side, sides) for side in sides]
    if len({side.name for side in sides}) < len(sides):
        sides = [replace(side, name=f"{side.name} ({n})") for n, side in enumerate(sides, 1)]
    tokenizers = [side.part.text.tokenizer for side in sides]
    if len({each.identity for each in tokenizers}) == 1:
        return list(sides)
    words = tokenizer_for(tokenizers[0].reading.replace(tokens="words"))
    parts = [side.part.read_as(words, monitor.part(0, 0)) for side in sides]
    return [s if part is s.part else Side(s.name, part) for s, part in zip(sides, parts, strict=True)]


def _without_others(side: Side, sides: Sequence[Side]) -> Side:
    if not len(side.part):
        raise UserError(f"{side.name} is empty: it has no words.")
    kept = side.part.chosen
    for other in sides:
        if other is side or other.part.text is not side.part.text:
            continue
        if np.array_equal(other.part.chosen, side.part.chosen):
            raise UserError("Both sides are the same text: choose two that differ.")
        if len(other.part) < len(side.part):
            kept = kept & ~other.part.chosen
    if np.array_equal(kept, side.part.chosen):
        return side
    if not kept.any():
        raise UserError(f"Nothing is left of {side.name} without the other sides.")
    return Side(f"the rest of {side.name}", Part(side.part.text, kept))
