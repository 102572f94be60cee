"""Parts of a text, and choosing runs of sentences to hold out."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from lmexplorer.core.arrays import Bools, Ints
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.text.repeats import first_copies
from lmexplorer.text.text import Text
from lmexplorer.text.tokenizers.base import Span, Tokenizer
from lmexplorer.text.written import WrittenText

_RUNS = 600
_LONGEST_RUN = 200
_FEWEST_RUNS = 10
"""With so many, even the smallest share gets one."""
_FEW_COPIES, _MANY_COPIES = 0.02, 0.2
"""As shares of a text."""
_GOLDEN = (5**0.5 - 1) / 2


class Overlap(NamedTuple):
    """How much of one part also occurs, word for word, in another."""

    sentences: int
    share: float
    """Of its tokens."""


@dataclass(frozen=True, eq=False)
class Part:
    """Some of the sentences of a text, in their order. Any vocabulary can encode them."""

    text: Text
    chosen: Bools
    """One for each sentence of the text."""

    @classmethod
    def whole(cls, text: Text) -> Self:
        return cls(text, np.ones(len(text.written), bool))

    def __len__(self) -> int:
        return int(np.count_nonzero(self.chosen))

    def __repr__(self) -> str:
        return f"<Part: {len(self):,} of {len(self.chosen):,} sentences>"

    @cached_property
    def written(self) -> WrittenText:
        """Its sentences as they were written, with their lengths and documents."""
        return self.text.written.only(self.chosen)

    @cached_property
    def numbers(self) -> Ints:
        """The number of each of its sentences in the whole text."""
        return np.flatnonzero(self.chosen)

    def tokens(self) -> Ints:
        """Indices into `text.types`."""
        if self.chosen.all():
            return self.text.tokens
        if not self.chosen.any():
            return self.text.tokens[:0]
        return self.text.tokens[np.repeat(self.chosen, np.diff(self.text.sentence_starts))]

    def spans(self, sentence: int) -> list[Span]:
        """The tokens of one of its sentences, and their places in `written[sentence]`."""
        return self.text.spans(int(self.numbers[sentence]))

    def in_text(self, positions: Ints) -> Ints:
        """Where positions of this part lie in the whole text."""
        starts = self.text.sentence_starts
        stops = np.cumsum(self._lengths())
        return positions + (starts[1:][self.chosen] - stops)[np.searchsorted(stops, positions, side="right")]

    def only(self, kept: Bools) -> "Part":
        """The sentences of this part for which `kept` is true."""
        chosen = self.chosen.copy()
        chosen[self.chosen] = kept
        return Part(self.text, chosen)

    def read_as(self, tokenizer: Tokenizer, monitor: Monitor = SILENT) -> "Part":
        """The same sentences in the tokens of any tokenizer."""
        if tokenizer.identity == self.text.tokenizer.identity:
            return self
        return Part.whole(Text.of(self.written, tokenizer, monitor))

    def overlap(self, other: "Part") -> Overlap:
        """How much of this part is also in the other, however short the sentences."""
        if not len(self):
            return Overlap(0, 0.0)
        part = self.read_as(other.text.tokenizer)
        known = np.sort(other.text.sentence_hashes[other.chosen])
        seen = are_among(part.text.sentence_hashes[part.chosen], known)
        lengths = part._lengths()
        return Overlap(int(seen.sum()), float(lengths[seen].sum() / lengths.sum()))

    def _lengths(self) -> Ints:
        return np.diff(self.text.sentence_starts)[self.chosen]


def are_among(hashes: Ints, ordered: Ints) -> Bools:
    """Which hashes are in a sorted array. `np.isin` would sort it again."""
    return np.searchsorted(ordered, hashes) < np.searchsorted(ordered, hashes, side="right")


def retokenize(parts: dict[str, Part], tokenizer: Tokenizer, monitor: Monitor) -> dict[str, Part]:
    """The same parts of the same texts, in the tokens of a tokenizer."""
    texts = {part.text: part.text for part in parts.values()}
    for number, text in enumerate(texts):
        if text.tokenizer.identity != tokenizer.identity:
            stage = monitor.step(number, len(texts))
            texts[text] = replace(Text.of(text.written, tokenizer, stage), notices=text.notices)
    return {name: Part(texts[part.text], part.chosen) for name, part in parts.items()}


def _surplus_copies(text: Text, sources: Ints) -> Bools:
    """The copies that a split leaves out: all of them if they are much of the text, and otherwise none.

    A book that is in a file twice would have no word below the minimum count and no n-gram that was seen
    once, so its figures would be as much too bad as a leak makes them too good.
    """
    is_copy = sources != np.arange(len(sources))
    lengths = np.diff(text.sentence_starts)
    if np.count_nonzero(~is_copy) < _FEWEST_RUNS or lengths[is_copy].sum() < _MANY_COPIES * lengths.sum():
        return np.zeros(len(sources), bool)
    return is_copy


def hold_out_passages(sources: Ints, first: float, last: float, seed: int) -> tuple[Bools, Bools]:
    """As `hold_out`, but sentences with the same one of `first_copies` stay together."""
    _, originals, original_of = np.unique(sources, return_index=True, return_inverse=True)
    if len(originals) < _FEWEST_RUNS:
        # A few sentences said over and over, as in an exercise, cannot be divided in any other way.
        return hold_out(len(sources), first, last, seed)
    if len(originals) < (1 - _FEW_COPIES) * len(sources):
        # Measure the shares without the copies, which could leave one of them empty.
        one, other = hold_out(len(originals), first, last, seed)
        return one[original_of], other[original_of]
    one, other = hold_out(len(sources), first, last, seed)
    return one[originals][original_of], other[originals][original_of]


def divide(text: Text, dev: float, test: float, seed: int) -> dict[str, Part]:
    """The train, dev and test parts of a text."""
    kept = Part.whole(text)
    in_test = in_dev = np.zeros(len(kept), bool)
    if dev or test:
        sources = first_copies(text)
        kept = kept.only(~_surplus_copies(text, sources))
        in_test, in_dev = hold_out_passages(sources[kept.chosen], test, dev, seed)
    return {"train": kept.only(~(in_dev | in_test)), "dev": kept.only(in_dev), "test": kept.only(in_test)}


def hold_out(sentences: int, first: float, last: float, seed: int) -> tuple[Bools, Bools]:
    """Two separate shares of the sentences, each made of runs that are spread over the whole text.

    A share does not depend on the other, a larger one holds every smaller one, and some text is always left.
    """
    run = min(max(sentences // _RUNS, 1), _LONGEST_RUN)
    runs = -(-sentences // run)
    # Steps of the golden ratio go round a circle so that any arc of it is visited at even intervals.
    # The seed turns the circle.
    angles = (np.arange(runs) * _GOLDEN + seed * 2**0.5 % 1) % 1
    ranks = np.repeat(np.argsort(np.argsort(angles)), run)[:sentences]

    def runs_for(share: float) -> int:
        fewest = 1 if share > 0 and runs >= _FEWEST_RUNS else 0
        return max(round(share * runs), fewest)

    first_runs = min(runs_for(first), runs - 1)
    last_runs = min(runs_for(last), runs - 1 - first_runs)
    return ranks < first_runs, ranks >= runs - last_runs
