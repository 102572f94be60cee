"""A text looked up in a trie, once, for any number of formulas."""

import numpy as np

from lmexplorer.core.arrays import Ints
from lmexplorer.models.ngram.evidence import Evidence
from lmexplorer.models.ngram.sorting import narrow
from lmexplorer.models.ngram.trie import Match, Trie
from lmexplorer.text.text import END, START
from lmexplorer.text.vocabulary import Vocabulary


class Lookup:
    """The distinct (history, word) pairs of a text whose history is in the trie, order by order.

    Pairs are numbered through all orders: the words of the vocabulary, then the bigram pairs, and so on.
    A lookup serves every model over the same counts, up to the trie's order: see `NgramModel.score_of`.
    """

    def __init__(self, trie: Trie, vocabulary: Vocabulary, ids: Ints) -> None:
        self.trie, self.ids, self.start = trie, ids, vocabulary.conventions.start
        self.bounds = [0, len(vocabulary)]
        """The pairs of order n are numbered from `bounds[n - 1]` to `bounds[n]`."""
        self.longest: dict[int, Ints] = {1: ids}
        """By order, each token's longest pair up to that order."""
        self.lower: dict[int, Ints] = {}
        """By order, the pair that each pair backs off to."""
        self._matches: dict[int, Match] = {}
        self._evidence: dict[tuple[int, int], Evidence] = {}
        self._unseen: dict[int, Ints] = {}

        history = np.concatenate([[END], ids], dtype=np.int32)[:-1]
        at = np.arange(len(ids)) if self.start else np.flatnonzero(history != END)
        history = np.where(history == END, START, history).take(at)
        goes_on, words = np.append(ids[:-1] != END, False), narrow(ids)
        for n in range(2, trie.order + 1):
            match, order, pair = trie.match(n, history, words.take(at))
            at = at.take(order)
            self._matches[n] = match
            longest = self.longest[n] = self.longest[n - 1].astype(np.int32)
            self.lower[n] = np.empty(len(match.rows), np.int32)
            self.lower[n][pair] = longest.take(at)
            longest[at] = np.add(pair, self.bounds[-1], dtype=np.int32)
            self.bounds.append(self.bounds[-1] + len(match.rows))
            if n < trie.order:
                found = np.flatnonzero(match.seen.take(pair) & goes_on.take(at))
                at, history = at.take(found) + 1, match.rows.take(pair.take(found))

    def evidence(self, n: int, counts: Ints | None) -> Evidence:
        """Kept, with the sums it has worked out, so that a slider only applies its formula again."""
        if (key := (n, id(counts))) not in self._evidence:
            self._evidence[key] = Evidence(n, counts, self._matches[n])
        return self._evidence[key]

    def unseen_histories(self, order: int) -> Ints:
        """For each token, how many of its histories up to an order are not in the trie."""
        if order not in self._unseen:
            self._unseen[order] = np.zeros(len(self.ids), np.int8)
            # Whether the sentence so far is long enough for a history of order n.
            goes_on = np.concatenate([[False], self.ids != END])[:-1]
            possible = goes_on | self.start
            for n in range(2, order + 1):
                self._unseen[order] += possible & (self.longest[n] < self.bounds[n - 1])
                possible = np.roll(possible, 1) & goes_on
        return self._unseen[order]
