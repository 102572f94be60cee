"""N-gram features, and the helpers that find the words before a token."""

from collections.abc import Sequence

import numpy as np

from lmexplorer.core.arrays import Ints
from lmexplorer.models.maxent.family import FeatureFamily, Firing, WordAttribute
from lmexplorer.models.ngram.sorting import offsets
from lmexplorer.models.ngram.trie import Level, Trie
from lmexplorer.text.text import END, START


def earlier(ids: Ints, distance: int, start: bool) -> Ints:
    """The word some places before each token, or −1. Before a sentence stands only <s>, if `start`."""
    words = ids
    for _ in range(distance):
        words = one_token_back(words, ids, START if start and words is ids else -1)
    return words


def one_token_back(values: Ints, ids: Ints, opening: int) -> Ints:
    """The value one token back, or `opening` at the start of a sentence."""
    moved = np.full(len(ids), opening, np.int32)
    np.copyto(moved[1:], values[:-1], where=ids[:-1] != END)
    return moved


def sentence_tail(context: Ints, length: int, start: bool) -> list[int]:
    """The last ids of the sentence that a context ends in, <s> among them if `start`; `length` at most."""
    tail = context[-length:].tolist()
    while END in tail:
        tail = tail[tail.index(END) + 1 :]
    if start and len(tail) < length:
        return [START, *tail]
    return list(tail)


def pruned(trie: Trie, cutoff: int) -> Trie:
    """Without the longer n-grams seen under `cutoff` times. The rest keep their prefixes and suffixes."""
    levels = [Level.of_words(len(trie[1]), trie[1].counts)]
    histories = np.ones(len(trie[1]), bool)
    for level in trie.levels[1:]:
        assert level.counts is not None
        kept = level.counts.astype(np.int64) >= cutoff
        starts = offsets(kept)[level.starts][np.append(histories, True)]
        levels.append(Level(starts, level.words[kept], level.counts[kept]))
        histories = kept
    return Trie(tuple(levels))


class NgramFeatures(FeatureFamily):
    """A feature for each n-gram of one order that was seen in training."""

    def __init__(self, trie: Trie, n: int, words: WordAttribute, start: bool) -> None:
        self.trie, self.n, self.target, self.start = trie, n, words, start
        self.title, self.pattern = f"{n}-gram", "{} " * (n - 1) + "→ {}"
        self.observed = np.asarray(trie[n].counts)

    def firing(self, context: Ints) -> Firing:
        sentence = sentence_tail(context, self.n, self.start)
        first = len(sentence) - self.n + 1
        rows = self.trie.after(sentence[first:]) if first >= 0 else slice(0, 0)
        return Firing(np.arange(rows.start, rows.stop), self.trie[self.n].words[rows])

    def parts(self, features: Ints) -> list[tuple[Sequence[str], Ints]]:
        return [(self.target.labels, column) for column in self.trie.ngrams(self.n, features).T]

    def ngrams(self, features: Ints) -> list[tuple[int, ...]]:
        return list(map(tuple, self.trie.ngrams(self.n, features).tolist()))
