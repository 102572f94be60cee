"""A text as it was written and as tokens, before any vocabulary is chosen."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
import xxhash

from lmexplorer.core.arrays import Ints
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.store import Record
from lmexplorer.text.chunks import Chunks
from lmexplorer.text.layout import single_spaced
from lmexplorer.text.options import Reading
from lmexplorer.text.tokenizers import restore_tokenizer
from lmexplorer.text.tokenizers.base import Capitals, Span, Tokenizer
from lmexplorer.text.written import WrittenText

SYMBOLS = ("<unk>", "</s>", "<s>")
UNK, END, START = range(3)
SPACE = "▁"
"""The token for white space, where it has one."""
_BATCH_TOKENS = 1 << 15
_BATCH_SENTENCES = 1 << 10
_HASH_BASE = 0xD6E8FEB86659FD93


@dataclass(frozen=True, slots=True)
class Document:
    """A file, or a row of a table."""

    name: str
    text: str = field(repr=False)
    label: str = ""
    """Its category, if it has one."""
    lined: bool = False
    """Whether its format marks the sentences, so that each line of `text` is one."""


@dataclass(frozen=True, eq=False, repr=False)
class Text:
    written: WrittenText
    tokenizer: Tokenizer
    types: list[str]
    """Every distinct token, with `SYMBOLS` first."""
    tokens: Ints
    """Indices into `types`. `END` closes each sentence of `written`, and `START` never occurs."""
    capitals: Capitals = field(default_factory=Capitals)
    notices: tuple[str, ...] = ()

    @classmethod
    def of(
        cls,
        written: WrittenText,
        tokenizer: Tokenizer,
        monitor: Monitor = SILENT,
        chunks: Chunks | None = None,
    ) -> Self:
        """Tokenise sentences that have been found already."""
        return cls(written, tokenizer, *tokenizer.tokenize_all(written, chunks, monitor))

    def with_learned_tokens(self, monitor: Monitor = SILENT) -> Self:
        """This text as a tokenizer would cut it that had all of it to learn from."""
        if not self.tokenizer.learns:
            return self
        tokenizer = self.tokenizer.learn(self.written, monitor.part(0, 0.7))
        return replace(self.of(self.written, tokenizer, monitor.part(0.7, 1)), notices=self.notices)

    @classmethod
    def from_tokens(cls, types: list[str], tokens: Ints, tokenizer: Tokenizer) -> Self:
        """One document of tokens that were never written as a text."""
        lines = "".join(tokenizer.join(sentence) + "\n" for sentence in as_sentences(types, tokens))
        written = WrittenText.rebuild(lines.encode(errors="replace"), np.zeros(1, np.int64), [""], [""])
        return cls(written, tokenizer, types, tokens)

    def __repr__(self) -> str:
        return f"<Text: {len(self.written):,} sentences, {len(self.tokens):,} tokens>"

    @property
    def reading(self) -> Reading:
        return self.tokenizer.reading

    @cached_property
    def sentence_starts(self) -> Ints:
        """Where each sentence begins in `tokens`, and last the length of the text."""
        return sentence_bounds(self.tokens)

    @property
    def document_starts(self) -> Ints:
        """Where each document begins in `tokens`."""
        return self.sentence_starts[self.written.document_starts]

    def documents(self) -> list[Ints]:
        """The tokens of each document."""
        return np.split(self.tokens, self.document_starts[1:])

    def sentences(self, limit: int | None = None) -> list[list[str]]:
        """The tokens of the first sentences, or of all, without `</s>`."""
        stop = self.sentence_starts[: None if limit is None else limit + 1][-1]
        return as_sentences(self.types, self.tokens[:stop])

    def spans(self, sentence: int) -> list[Span]:
        """The tokens of a sentence, without `</s>`, and their places in `written[sentence]`."""
        start, stop = self.sentence_starts[sentence : sentence + 2]
        tokens = [self.types[i] for i in self.tokens[start : stop - 1].tolist()]
        return self.tokenizer.locate(tokens, self.written[sentence])

    @cached_property
    def sentence_hashes(self) -> np.ndarray:
        """64 bits for each sentence, which are equal for the same tokens in the same order, in any text."""
        of_type = np.fromiter(map(xxhash.xxh3_64_intdigest, map(str.encode, self.types)), np.uint64)
        starts = self.sentence_starts
        longest = np.diff(starts[::_BATCH_SENTENCES], append=starts[-1]).max()
        # A polynomial modulo 2⁶⁴: a sum of terms with rising powers, divided by the power at its start.
        powers, inverses = (
            np.cumprod(np.full(longest, base, np.uint64)) for base in (_HASH_BASE, pow(_HASH_BASE, -1, 2**64))
        )
        hashes = np.zeros(len(starts) - 1, np.uint64)
        for first in range(0, len(hashes), _BATCH_SENTENCES):
            bounds = starts[first : first + _BATCH_SENTENCES + 1]
            terms = of_type.take(self.tokens[bounds[0] : bounds[-1]])
            terms *= powers[: len(terms)]
            places = bounds[:-1] - bounds[0]
            hashes[first : first + len(places)] = np.add.reduceat(terms, places) * inverses.take(places)
        # Sums of sums would be equal for sentences that have swapped their words.
        return np.asarray(hashes ^ (hashes >> np.uint64(29)))

    def state(self) -> Record:
        return {
            "written": self.written.state(),
            "reading": self.reading.values(),
            "tokenizer": self.tokenizer.record(),
            "types": self.types,
            "tokens": self.tokens,
            "capitals": vars(self.capitals),
            "notices": self.notices,
        }

    @classmethod
    def restore(cls, state: Record) -> Self:
        tokenizer = restore_tokenizer(state["tokenizer"], Reading.parse(state["reading"]))
        written, capitals = WrittenText.restore(state["written"]), Capitals(**state["capitals"])
        types, tokens, notices = state["types"], state["tokens"], tuple(state["notices"])
        if set(map(type, [*types, *capitals.forms, *notices])) != {str} or tuple(types[:3]) != SYMBOLS:
            raise ValueError("the words of the text are incomplete")
        if not _are_indices(tokens, len(types)) or not len(tokens) or tokens[-1] != END or START in tokens:
            raise ValueError("the tokens do not match the words")
        if not (
            _are_indices(capitals.positions, len(tokens))
            and _are_indices(capitals.form_ids, len(capitals.forms))
            and len(capitals.positions) == len(capitals.form_ids)
        ):
            raise ValueError("the capitals do not match the tokens")
        if np.count_nonzero(tokens == END) != len(written):
            raise ValueError("the tokens do not match the sentences")
        return cls(written, tokenizer, types, tokens, capitals, notices)


def _are_indices(array: np.ndarray, length: int) -> bool:
    if array.dtype.kind != "i" or array.ndim != 1:
        return False
    return not len(array) or bool(array.min() >= 0 and array.max() < length)


def quote(sentence: str, spans: list[Span]) -> str:
    """The stretch of a sentence that some of its tokens cover."""
    return single_spaced(sentence[spans[0].start : spans[-1].stop]) if spans else ""


def as_sentences(types: list[str], tokens: Ints) -> list[list[str]]:
    """Indices into `types` as a list of strings for each sentence, without `</s>`."""
    words = [types[i] for i in tokens.tolist()]
    ends = np.flatnonzero(tokens == END).tolist()
    return [words[before + 1 : end] for before, end in pairwise([-1, *ends])]


def sentence_bounds(ids: Ints) -> Ints:
    """Where each sentence begins, and last where the last one ends."""
    return np.r_[0, np.flatnonzero(ids == END) + 1]


def look_up(table: Ints, ids: Ints, out: Ints | None = None) -> Ints:
    """`table[ids]`, in batches that fit the processor's cache, which is quicker for a long text."""
    found = np.empty(len(ids), table.dtype) if out is None else out
    for start in range(0, len(ids), _BATCH_TOKENS):
        batch = slice(start, start + _BATCH_TOKENS)
        table.take(ids[batch].astype(np.intp), out=found[batch], mode="clip")
    return found


def tally(ids: Ints, length: int) -> Ints:
    """How often each id occurs. `np.bincount` would first copy the ids at twice their width."""
    counts = np.zeros(length, np.int64)
    np.add.at(counts, ids, 1)
    return counts
