"""Choosing runs of sentences to hold out."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lmexplorer.core.arrays import Bools, Ints
from lmexplorer.text.text import Text

_RUNS = 600
_LONGEST_RUN = 200
_GOLDEN = (5**0.5 - 1) / 2


@dataclass(frozen=True, eq=False)
class Part:
    """Some of the sentences of a text, in their order."""

    text: Text
    chosen: Bools
    """One for each sentence of the text."""

    @classmethod
    def whole(cls, text: Text) -> Self:
        return cls(text, np.ones(len(text.sentence_starts) - 1, bool))

    def __len__(self) -> int:
        return int(np.count_nonzero(self.chosen))

    def tokens(self) -> Ints:
        """Indices into `text.types`."""
        if self.chosen.all():
            return self.text.tokens
        if not self.chosen.any():
            return self.text.tokens[:0]
        return self.text.tokens[np.repeat(self.chosen, np.diff(self.text.sentence_starts))]

    def in_text(self, positions: Ints) -> Ints:
        """Where positions of this part lie in the whole text."""
        starts = self.text.sentence_starts
        lengths = np.diff(starts)[self.chosen]
        stops = np.cumsum(lengths)
        return positions + (starts[1:][self.chosen] - stops)[np.searchsorted(stops, positions, side="right")]

    def only(self, kept: Bools) -> "Part":
        """The sentences of this part for which `kept` is true."""
        chosen = self.chosen.copy()
        chosen[self.chosen] = kept
        return Part(self.text, chosen)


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
    wanted = [max(round(share * runs), share > 0 and runs >= 10) for share in (first, last)]
    first_runs = min(wanted[0], runs - 1)
    last_runs = min(wanted[1], runs - 1 - first_runs)
    return ranks < first_runs, ranks >= runs - last_runs
