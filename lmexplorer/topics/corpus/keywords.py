"""Counting the words and n-grams of two texts, and ranking them by how much the texts differ in them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lmexplorer.core.arrays import Bools, Floats, Ints
from lmexplorer.core.limits import require_memory
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.settings import Settings, setting
from lmexplorer.figures.spec import Phrases
from lmexplorer.models.ngram.sorting import run_starts
from lmexplorer.text.text import END, look_up
from lmexplorer.text.whole_text import shared_types
from lmexplorer.topics.corpus.association import log_likelihood, log_ratio
from lmexplorer.topics.corpus.ngram_table import phrases_of
from lmexplorer.topics.corpus.sides import Side

STRETCHES = 20
"""Each side is cut into so many equal stretches. An item's spread is the share of them that have it."""
ITALICS_MARK = "_"
"""Plain-text books write _italics_ so. It tells of the typesetter, not of the author."""
_STRETCH_BITS = 6
_LARGEST_KEY = 1 << (63 - _STRETCH_BITS)
_SMALL_COUNT = 32
_MEMORY_PER_TOKEN = 80


@dataclass(frozen=True)
class KeywordOptions(Settings):
    order: int = setting(1, "The length of the longest n-grams.", label="N-grams up to", low=1, high=6)
    min_spread: int = setting(
        0,
        "Leave out what occurs in a smaller percentage of its own side, such as one chapter's names.",
        label="Least spread, %",
        more=True,
        low=0,
        high=100,
    )
    top: int = setting(200, "How many to list; 0 lists all.", low=0, more=True)
    punctuation: bool = setting(
        True, "List items with punctuation. It counts in the totals anyway.", more=True
    )


@dataclass(frozen=True, eq=False)
class Keywords:
    """Arrays have a row for each item, largest G² first. Those with two columns have A's, then B's."""

    sides: tuple[Side, Side]
    phrases: Phrases
    counts: Ints
    spreads: Floats
    g2: Floats
    log_ratios: Floats
    tokens: tuple[int, int]
    """The length of each side, without boundary symbols."""
    listed: int
    """How many are keywords. Those after them are only common, and are the background of a plot."""
    without_italics: bool
    """Whether items with `ITALICS_MARK` were left out."""


class _Counted(NamedTuple):
    """The distinct n-grams of one order."""

    keys: Ints
    counts: tuple[Ints, Ints]
    stretches: tuple[Ints, Ints]


@dataclass(frozen=True)
class _KeyCode:
    """An n-gram's key has its row of `prefixes` and then its last `digits` ids as digits, in base `base`."""

    base: int
    prefixes: Ints
    digits: int

    def ids(self, keys: Ints) -> Ints:
        columns: list[Ints] = []
        for _ in range(self.digits):
            keys, last = np.divmod(keys, self.base)
            columns.insert(0, last.astype(np.int32))
        return np.column_stack([self.prefixes[keys], *columns])

    def holds(self, keys: Ints, token: int) -> Bools:
        """Whether each n-gram has this token. It needs far less memory than their `ids`."""
        found = np.zeros(len(keys), bool)
        for _ in range(self.digits):
            keys, last = np.divmod(keys, self.base)
            found |= last == token
        return np.asarray(found | (self.prefixes == token).any(axis=1)[keys])


def find_keywords(
    a: Side, b: Side, options: KeywordOptions, monitor: Monitor = SILENT, *, commonest: int = 0
) -> Keywords:
    """The sides must be `comparable_sides`. No n-gram holds a boundary symbol or crosses one."""
    types, ids = shared_types([a.part.text, b.part.text])
    halves = [look_up(ids[0], a.part.tokens()), look_up(ids[1], b.part.tokens())]
    tokens = np.concatenate(halves)
    require_memory(_MEMORY_PER_TOKEN * len(tokens), "Comparing texts of this length")
    stretch_of = np.concatenate([_stretches(len(halves[0]), 0), _stretches(len(halves[1]), STRETCHES)])
    has_letters = np.array([options.punctuation or any(map(str.isalnum, word)) for word in types])
    italics = types.index(ITALICS_MARK) if options.top and ITALICS_MARK in types else None
    found = []
    for order, (keys, code) in enumerate(_keys_by_order(tokens, len(types), options.order), 1):
        monitor.progress((order - 1) / options.order, "Counting")
        counted = _count(keys, stretch_of)
        total_a, total_b = (int(counts.sum()) for counts in counted.counts)
        if not total_a or not total_b:
            break
        g2 = _log_likelihood_by_table(*counted.counts, total_a, total_b)
        allowed = _wide_enough(counted, total_a / total_b, options.min_spread)
        if not options.punctuation:
            allowed &= has_letters[code.ids(counted.keys)].all(axis=1)
        if italics is not None:
            allowed &= ~code.holds(counted.keys, italics)
        rows = _largest(g2, allowed, options.top)
        if commonest:
            rows = np.union1d(rows, _largest(np.add(*counted.counts), allowed, commonest // options.order))
        found.append(
            (
                np.pad(
                    code.ids(counted.keys[rows]), ((0, 0), (0, options.order - order)), constant_values=-1
                ),
                np.column_stack([each[rows] for each in counted.counts]),
                np.column_stack([each[rows] for each in counted.stretches]) / STRETCHES,
                g2[rows],
                np.tile([total_a, total_b], (len(rows), 1)),
            )
        )
        del counted, g2
    columns = [np.concatenate(each) for each in zip(*found, strict=True)]
    ranking = np.argsort(-columns[3], kind="stable")
    listed = min(options.top or len(ranking), len(ranking))
    ngrams, counts, spreads, g2, totals = (
        each[ranking if commonest else ranking[:listed]] for each in columns
    )
    return Keywords(
        (a, b),
        phrases_of(ngrams, types, a.part.text.tokenizer),
        counts,
        spreads,
        g2,
        log_ratio(counts[:, 0], counts[:, 1], totals[:, 0], totals[:, 1]),
        (len(halves[0]) - len(a.part), len(halves[1]) - len(b.part)),
        listed,
        italics is not None,
    )


def _stretches(length: int, first: int) -> Ints:
    bounds = np.arange(STRETCHES + 1) * length // STRETCHES
    return np.repeat(np.arange(first, first + STRETCHES, dtype=np.int8), np.diff(bounds))


def _keys_by_order(tokens: Ints, base: int, longest: int) -> Iterator[tuple[Ints, _KeyCode]]:
    """For each order, a number for the n-gram that begins at each position, or −1 where none does."""
    keys, is_whole = np.zeros(len(tokens), np.int64), np.ones(len(tokens), bool)
    code = _KeyCode(base, np.zeros((1, 0), np.int32), 0)
    for offset in range(longest):
        if len(code.prefixes) * base ** (code.digits + 1) > _LARGEST_KEY:
            distinct, keys[is_whole] = np.unique(keys[is_whole], return_inverse=True)
            code = _KeyCode(base, code.ids(distinct), 0)
        following = np.roll(tokens, -offset)
        is_whole &= following != END
        keys *= base
        keys += following
        keys[~is_whole] = -1
        code = _KeyCode(base, code.prefixes, code.digits + 1)
        yield keys, code


def _count(keys: Ints, stretch_of: Ints) -> _Counted:
    """One sort, of each key with its stretch in the lowest bits, gives both the counts and the spreads."""
    packed = keys << _STRETCH_BITS
    packed |= stretch_of
    packed.sort()
    packed = packed[np.searchsorted(packed, 0) :]
    in_a = (packed.astype(np.uint8) & ((1 << _STRETCH_BITS) - 1)) < STRETCHES
    opens_stretch = run_starts(packed)
    packed >>= _STRETCH_BITS
    bounds = np.flatnonzero(np.r_[run_starts(packed), True])

    def sums(values: Bools) -> Ints:
        running = np.zeros(len(values) + 1, np.int32)
        np.cumsum(values, dtype=np.int32, out=running[1:])
        return np.diff(running[bounds])

    stretches = sums(opens_stretch & in_a), sums(opens_stretch & ~in_a)
    return _Counted(packed[bounds[:-1]], (sums(in_a), sums(~in_a)), stretches)


def _log_likelihood_by_table(a: Ints, b: Ints, total_a: int, total_b: int) -> Floats:
    """Nearly all n-grams are rare, so G² is worked out once for each pair of small counts."""
    rows, columns = min(_SMALL_COUNT, total_a + 1), min(_SMALL_COUNT, total_b + 1)
    small_a, small_b = np.divmod(np.arange(rows * columns), columns)
    table = log_likelihood(small_a, small_b, total_a, total_b)
    g2: Floats = table[np.minimum(a, rows - 1) * columns + np.minimum(b, columns - 1)]
    common = np.flatnonzero((a >= rows) | (b >= columns))
    g2[common] = log_likelihood(a[common], b[common], total_a, total_b)
    return g2


def _wide_enough(counted: _Counted, size_ratio: float, percentage: int) -> Bools:
    """Whether each n-gram has so wide a spread in the side that uses it more."""
    if not percentage:
        return np.ones(len(counted.keys), bool)
    stretches = np.where(counted.counts[0] >= size_ratio * counted.counts[1], *counted.stretches)
    return np.asarray(100 * stretches >= percentage * STRETCHES)


def _largest(values: Floats | Ints, allowed: Bools, count: int) -> Ints:
    """The rows of the largest allowed values, or of all if `count` is 0. Earlier rows win ties."""
    if not 0 < count < np.count_nonzero(allowed):
        return np.flatnonzero(allowed)
    least = np.sort(values[allowed])[-count]
    above = np.flatnonzero(allowed & (values > least))
    return np.r_[above, np.flatnonzero(allowed & (values == least))[: count - len(above)]]
