"""Pairing models on the same stretches of a text, even if they find its sentences differently."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from lmexplorer.core.arrays import Ints
from lmexplorer.text.written import WrittenText
from lmexplorer.topics.perplexity.scoring import Scored


def common_stretches(readings: Sequence[WrittenText]) -> list[Ints]:
    """For each reading of one text, its sentences that begin where a sentence of every other one does."""
    # Places are counted in letters and digits, which no reading adds or drops.
    places = [np.cumsum([0, *(sum(map(str.isalnum, sentence)) for sentence in each)]) for each in readings]
    if len({int(each[-1]) for each in places}) > 1:
        return [np.zeros(1, np.int64) for _ in readings]
    shared = reduce(np.intersect1d, [each[:-1] for each in places])
    return [np.searchsorted(each, shared) for each in places]


def on_common_stretches(scored: Sequence[Scored | None]) -> list[Scored | None]:
    """The scores of one text under several models, drawn so that any two can be tested against each other."""
    present = {n: each for n, each in enumerate(scored) if each}
    readings = [each.part.written for each in present.values()]
    if len({reading.identity for reading in readings}) <= 1:
        return list(scored)
    paired = list(scored)
    for (n, each), starts in zip(present.items(), common_stretches(readings), strict=True):
        paired[n] = replace(each, draws=each.draw(starts))
    return paired
