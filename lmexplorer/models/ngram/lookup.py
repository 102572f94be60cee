"""A text looked up in a trie: a batch at a time, or once for any number of formulas."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from lmexplorer.core.arrays import Ints
from lmexplorer.models.ngram.evidence import Evidence
from lmexplorer.models.ngram.sorting import narrow
from lmexplorer.models.ngram.trie import Match, Trie
from lmexplorer.text.text import END, START
from lmexplorer.text.vocabulary import Vocabulary


@dataclass(frozen=True, eq=False)
class LookupBatch:
    """Some tokens whose history of order n is in the trie, and their distinct (history, word) pairs."""

    n: int
    match: Match
    tokens: Ints
    """Places in the text."""
    pair: Ints
    """For each of those, its index into the match."""
    examples: Ints
    """For each pair, one of its places."""
    _evidence: dict[int, Evidence] = field(default_factory=dict)

    def evidence(self, counts: Ints | None) -> Evidence:
        """Kept, with the sums it has worked out, so that a slider only applies its formula again."""
        if id(counts) not in self._evidence:
            self._evidence[id(counts)] = Evidence(self.n, counts, self.match)
        return self._evidence[id(counts)]


def _batches(trie: Trie, start: bool, ids: Ints) -> Iterator[LookupBatch]:
    """From bigrams up. Each is small enough to be worked through in the processor's cache."""
    history = np.concatenate([[END], ids], dtype=np.int32)[:-1]
    at = np.arange(len(ids)) if start else np.flatnonzero(history != END)
    history[history == END] = START
    words, ends = narrow(ids), np.flatnonzero(ids == END)
    for n in range(2, trie.order + 1):
        # The n-gram that ends at one token is the next token's history, one order up.
        rows = np.full(len(ids) + 1, -1, np.int32)
        for match, tokens, pair, first in trie.matches(n, history.take(at), words.take(at), at):
            yield LookupBatch(n, match, tokens, pair, tokens.take(first))
            if n < trie.order:
                rows[1:][tokens] = match.found().take(pair)
        rows[1:][ends] = -1
        history = rows[:-1]
        at = np.flatnonzero(history >= 0)


class Lookup:
    """It serves every model over the same counts, up to the trie's order: see `NgramModel.score_of`."""

    def __init__(self, trie: Trie, vocabulary: Vocabulary, ids: Ints, keep: bool = True) -> None:
        """Without `keep` it serves only once, and never holds more than one batch."""
        self.trie, self.ids, self.start = trie, ids, vocabulary.conventions.start
        batches = _batches(trie, self.start, ids)
        self.batches: Iterable[LookupBatch] = list(batches) if keep else batches

    @cached_property
    def history_lengths(self) -> Ints:
        """How many tokens of its own sentence, with any <s>, come before each token, up to the order."""
        places = np.arange(len(self.ids))
        beginnings = np.maximum.accumulate(np.where(np.roll(self.ids, 1) == END, places, 0))
        lengths = places - beginnings + 1 if self.start else places - beginnings
        return narrow(np.minimum(lengths, self.trie.order))
