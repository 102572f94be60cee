"""A text looked up in a trie: for one formula as it goes, or once for any number of formulas.

A formula needs working out only for the distinct (history, word) pairs of the text. They are numbered, the
unigrams first by their ids, so that one array can hold a probability for each.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.threads import do_in_parallel
from lmexplorer.models.ngram.evidence import Evidence
from lmexplorer.models.ngram.sorting import pair_keys, runs, sort_with_order
from lmexplorer.models.ngram.trie import Match, Trie
from lmexplorer.text.text import END, START
from lmexplorer.text.vocabulary import Vocabulary

_STRETCH = 200_000  # tokens; with shorter arrays, two threads spend their time handing over the GIL
_WORTH_A_THREAD = 200_000  # tokens
UNIFORM, NEVER = -2, -1
"""In place of a pair's number: for a token that gets 1/V, and for one that gets nothing."""


@dataclass(frozen=True, eq=False)
class LookupBatch:
    """Some tokens whose history of order n is in the trie, and their distinct pairs."""

    n: int
    match: Match
    tokens: Ints
    """Places in the text."""
    pair: Ints
    """For each of those, its index into the match."""
    numbers: slice
    """Of the pairs."""
    shorter: Ints
    """For each pair, the number of the same word after the shorter history."""
    dtype: type[np.floating]
    _evidence: dict[int, Evidence] = field(default_factory=dict)

    def evidence(self, counts: Ints | None) -> Evidence:
        """Kept, with the sums it has worked out, so that a slider only applies its formula again."""
        if id(counts) not in self._evidence:
            self._evidence[id(counts)] = Evidence(self.n, counts, self.match, self.dtype)
        return self._evidence[id(counts)]


class _Stretch(NamedTuple):
    """Some tokens, in the order of their pairs."""

    keys: Ints
    tokens: Ints


class Lookup:
    """It serves every model over the same counts, up to the trie's order: see `NgramModel.score_of`."""

    def __init__(
        self,
        trie: Trie,
        vocabulary: Vocabulary,
        ids: Ints,
        keep: bool = True,
        dtype: type[np.floating] = np.float64,
    ) -> None:
        """Without `keep` it serves one visit, and holds no batch after it has been worked on."""
        self.trie, self.vocabulary, self.ids, self.dtype = trie, vocabulary, ids, dtype
        self.most_pairs = len(trie[1]) + (trie.order - 1) * len(ids) + 2
        """A bound on the numbers, which have gaps. `UNIFORM` and `NEVER` count back from it."""
        self._words = np.asarray(ids, trie[1].words.dtype)
        self._word_bits = len(trie[1]).bit_length()
        self._first_numbers: list[int] = []  # of each order from bigrams up
        self._longest: dict[int, Ints] = {
            1: np.asarray(ids, np.int32 if self.most_pairs < 2**31 else np.int64)
        }
        self._tallies: dict[tuple[int, bool], tuple[Ints, Floats]] = {}
        self._kept: list[LookupBatch] | None = None
        if keep:
            self._kept = []
            for n, longest in self._search(self._kept.append):
                self._longest[n] = longest.copy()

    def serves(self, trie: Trie) -> bool:
        """Whether those are the counts in which the text was looked up, or their lower orders."""
        return self.trie.levels[: trie.order] == trie.levels

    def visit(self, order: int, work: Callable[[LookupBatch], object]) -> None:
        """Work on each batch, from bigrams up to an order. Those of one order are shared by two threads."""
        if self._kept is None:
            self._longest |= self._search(work)
            return
        for n in range(2, order + 1):
            do_in_parallel(work, [batch for batch in self._kept if batch.n == n])

    def deciding_pairs(self, order: int, whole_history: bool) -> Ints:
        """After a visit: for each token, the number of its longest pair whose history is in the trie.

        A formula that looks at the `whole_history` alone has no use for a shorter one.
        """
        if not whole_history:
            return self._longest[order]
        numbers = np.where(self.missing_histories(order), UNIFORM, self._longest[order])
        numbers[~self.vocabulary.predicted.take(self.ids)] = NEVER
        return numbers

    def tally(self, order: int, whole_history: bool) -> tuple[Ints, Floats]:
        """The distinct `deciding_pairs` of the tokens that may be predicted, and how often each occurs."""
        if (key := (order, whole_history)) not in self._tallies:
            numbers = self.deciding_pairs(*key)[self.vocabulary.predicted.take(self.ids)]
            distinct, repeats = np.unique(numbers, return_counts=True)
            self._tallies[key] = distinct.astype(np.intp), repeats.astype(self.dtype)
        return self._tallies[key]

    @cached_property
    def has_impossible_token(self) -> bool:
        """Whether a token that is scored may not be predicted, as <unk> under the textbook conventions."""
        return bool((self.vocabulary.scored(self.ids) & ~self.vocabulary.predicted.take(self.ids)).any())

    def missing_histories(self, order: int) -> Ints:
        """After a visit: for each token, how many of its histories are longer than any in the trie."""
        places = np.arange(len(self.ids))
        beginnings = np.maximum.accumulate(np.where(np.roll(self.ids, 1) == END, places, 0))
        lengths = places - beginnings + 1 if self.vocabulary.conventions.start else places - beginnings
        missing: Ints = np.minimum(lengths, order - 1)
        for first in self._first_numbers[: order - 1]:
            missing -= self._longest[order] >= first
        return missing

    def _search(self, work: Callable[[LookupBatch], object]) -> Iterator[tuple[int, Ints]]:
        """Hand each batch to `work`. After each order comes `longest` so far."""
        longest, number = self._longest[1].copy(), len(self.trie[1])
        stretches = self._bigram_stretches() if self.trie.order > 1 else []
        for n in range(2, self.trie.order + 1):
            self._first_numbers.append(number)
            numbered = []
            for stretch in stretches:
                numbered.append((number, stretch))
                number += len(stretch.tokens)
            stretches = []
            do_in_parallel(partial(self._search_stretch, n, longest, work, stretches), numbered)
            yield n, longest

    def _bigram_stretches(self) -> list[_Stretch]:
        history = np.roll(self._words, 1)
        history[:1] = END
        opening = history == END
        history[opening] = START
        keys = pair_keys(history, self._words, self._word_bits)
        if self.vocabulary.conventions.start:
            keys, tokens = sort_with_order(keys)
        else:
            tokens = np.flatnonzero(~opening)
            keys, tokens = sort_with_order(keys.take(tokens), tokens)
        parts = 2 * math.ceil(len(keys) / (2 * _STRETCH)) if len(keys) > _WORTH_A_THREAD else 1
        stretches = map(_Stretch, np.array_split(keys, parts), np.array_split(tokens, parts))
        return [stretch for stretch in stretches if len(stretch.keys)]

    def _search_stretch(
        self,
        n: int,
        longest: Ints,
        work: Callable[[LookupBatch], object],
        longer: list[_Stretch],
        numbered: tuple[int, _Stretch],
    ) -> None:
        number, (keys, tokens) = numbered
        firsts, pair = runs(keys)
        distinct = keys.take(firsts)
        words = distinct & ((1 << self._word_bits) - 1)
        match = self.trie.match(n, distinct >> self._word_bits, words)
        shorter = longest.take(tokens.take(firsts), mode="wrap").astype(np.intp)
        longest[tokens] = np.add(pair, number, dtype=longest.dtype, casting="unsafe")
        work(LookupBatch(n, match, tokens, pair, slice(number, number + len(firsts)), shorter, self.dtype))
        if n < self.trie.order:
            # The n-gram that ends at one token is the next token's history, one order up.
            is_history = (match.seen & (words != END)).take(pair)
            if self._words[-1] != END:  # nothing follows the last word of an unfinished text
                is_history &= tokens < len(self.ids) - 1
            goes_on = np.flatnonzero(is_history)
            if len(goes_on):
                following = tokens.take(goes_on)
                following += 1
                keys = (match.rows << self._word_bits).take(pair.take(goes_on))
                keys |= self._words.take(following, mode="wrap")
                longer.append(_Stretch(*sort_with_order(keys, following)))
