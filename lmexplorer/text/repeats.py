"""Finding passages that occur more than once, so that a split can keep the copies together."""

import numpy as np

from lmexplorer.core.arrays import Bools, Ints
from lmexplorer.text.text import Text

_PASSAGE_BYTES = 400
"""So much text does not recur by chance or by habit."""
_SENTENCE_BYTES = 40
"""Anything shorter, such as "Thank you very much.", recurs in any text."""
_USUAL_SHARE = 0.02
"""Up to this share of a text may be longer sentences that recur, as greetings and refrains do."""
_LONGEST_EDIT = 3
"""In sentences: a stretch in which two copies differ."""
_BASE = 0x9E3779B97F4A7C15


def first_copies(text: Text) -> Ints:
    """For each sentence, the earlier one that it is a copy of, or else itself.

    Passages and whole documents are copies wherever they recur. Single sentences are so only in a text
    that is unusually full of them.
    """
    hashes, own = text.sentence_hashes, np.arange(len(text.written))
    first_equal = _first_equal(hashes)
    recurs = np.bincount(first_equal, minlength=len(own))[first_equal] > 1
    if not recurs.any():
        return own
    sizes = text.written.stops - text.written.starts
    source = own.copy()

    offsets = np.r_[0, np.cumsum(sizes)]
    recurring = np.flatnonzero(recurs)
    passage_stops = np.searchsorted(offsets, offsets[recurring] + _PASSAGE_BYTES)
    fitting = passage_stops < len(offsets)
    _link_ranges(source, hashes, recurs, recurring[fitting], passage_stops[fitting])
    # Passages are measured back from each sentence as well, so that a copy is followed to its very end.
    passage_starts = np.searchsorted(offsets, offsets[recurring + 1] - _PASSAGE_BYTES, side="right") - 1
    fitting = passage_starts >= 0
    _link_ranges(source, hashes, recurs, passage_starts[fitting], recurring[fitting] + 1)

    bounds = np.r_[text.written.document_starts, len(own)]
    long_enough = np.diff(offsets[bounds]) >= _SENTENCE_BYTES
    _link_ranges(source, hashes, recurs, bounds[:-1][long_enough], bounds[1:][long_enough])
    _link_edits(source)

    repeated = (first_equal != own) & (sizes >= _SENTENCE_BYTES)
    if sizes[repeated].sum() > _USUAL_SHARE * offsets[-1]:
        source[repeated] = first_equal[repeated]
    # A copy of a copy goes back to the original.
    while ((earlier := source[source]) != source).any():
        source = earlier
    return source


def _first_equal(values: np.ndarray) -> Ints:
    """The index of the first value that equals each."""
    # np.unique would sort stably, which takes three times as long.
    order = np.argsort(values)
    ordered = values[order]
    starts = np.flatnonzero(np.r_[True, ordered[1:] != ordered[:-1]][: len(values)])
    firsts = np.empty_like(order)
    firsts[order] = np.minimum.reduceat(order, starts).repeat(np.diff(starts, append=len(values)))
    return firsts


def _link_ranges(source: Ints, hashes: np.ndarray, recurs: Bools, starts: Ints, stops: Ints) -> None:
    """Point the sentences of each range to those of the first equal range. The ranges are in order."""
    unique_before = np.r_[0, np.cumsum(~recurs)]
    possible = unique_before[starts] == unique_before[stops]
    starts, stops = starts[possible], stops[possible]
    if not len(starts):
        return
    # A polynomial hash modulo 2⁶⁴: a difference of running sums, divided by the power at its start.
    powers, inverses = (
        np.cumprod(np.full(len(hashes), base, np.uint64)) for base in (_BASE, pow(_BASE, -1, 2**64))
    )
    sums = np.r_[np.uint64(0), np.cumsum(hashes * powers)]
    distances = starts - starts[_first_equal((sums[stops] - sums[starts]) * inverses[starts])]
    starts, stops, distances = (each[distances > 0] for each in (starts, stops, distances))
    if not len(starts):
        return
    sentences = np.arange(starts[0], stops[-1])
    latest = np.searchsorted(starts, sentences, side="right") - 1
    inside = sentences < stops[latest]
    source[sentences[inside]] = (sentences - distances[latest])[inside]


def _link_edits(source: Ints) -> None:
    """Where a copy strays from its original for a few sentences, point those to the same place in it."""
    copies = np.flatnonzero(source != np.arange(len(source)))
    before, after = copies[:-1], copies[1:]
    skipped = source[after] - source[before]
    edited = (after - before <= _LONGEST_EDIT + 1) & (skipped > 0) & (skipped <= 2 * _LONGEST_EDIT)
    for step in range(1, _LONGEST_EDIT + 1):
        last_equal = before[edited & (before + step < after)]
        source[last_equal + step] = source[last_equal] + step
