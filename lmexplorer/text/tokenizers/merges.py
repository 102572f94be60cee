"""Learning the merges of byte-pair encoding (Sennrich, Haddow and Birch, 2016).

The `tokenizers` library applies merges, but from version 1 on it does not learn them.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

_FEWEST_OCCURRENCES = 2
_Pair = tuple[str, str]


class Merge(NamedTuple):
    left: str
    right: str
    occurrences: int
    """How often the two stood side by side in the training text, when their turn came."""


def learn_merges(word_counts: Mapping[str, int]) -> Iterator[Merge]:
    """Joins the commonest pair of neighbours, again and again, until no pair occurs twice.

    Words start as their characters. A tie goes to the pair that comes first in the order of Unicode.
    """
    pairs = _PairIndex(word_counts)
    # An entry may overstate its pair's count, which is checked when it comes to the top.
    queue = [(-count, pair) for pair, count in pairs.counts.items()]
    heapq.heapify(queue)
    while queue and -queue[0][0] >= _FEWEST_OCCURRENCES:
        negative_count, pair = heapq.heappop(queue)
        if -negative_count == pairs.counts[pair]:
            yield Merge(*pair, -negative_count)
            changed = pairs.merge(pair)
        else:
            changed = {pair}
        for each in changed:
            if pairs.counts[each] >= _FEWEST_OCCURRENCES:
                heapq.heappush(queue, (-pairs.counts[each], each))


class _PairIndex:
    """The distinct words end to end, and where each pair stands, so that a merge visits only its own places.

    A piece is kept at the place of its first character and of its last. An empty string parts the words.
    """

    def __init__(self, word_counts: Mapping[str, int]) -> None:
        self.starting, self.weights = [""], [0]
        for word, count in word_counts.items():
            self.starting += [*word, ""]
            self.weights += [count] * (len(word) + 1)
        self.ending = self.starting.copy()
        self.counts: dict[_Pair, int] = defaultdict(int)
        self.places: dict[_Pair, list[int]] = defaultdict(list)
        for place, pair in enumerate(zip(self.starting, self.starting[1:], strict=False)):
            if pair[0] and pair[1]:
                self.counts[pair] += self.weights[place]
                self.places[pair].append(place)

    def merge(self, pair: _Pair) -> set[_Pair]:
        """Join a pair everywhere, from left to right. Returns the pairs that this makes."""
        starting, ending, counts = self.starting, self.ending, self.counts
        left, right = pair
        joined, made = left + right, set()
        for start in sorted(self.places.pop(pair)):
            middle, stop = start + len(left), start + len(joined)
            if starting[start] != left or starting[middle] != right:
                continue  # one of the two has joined another piece since
            before, after, weight = ending[start - 1], starting[stop], self.weights[start]
            starting[start], starting[middle], ending[stop - 1] = joined, "", joined
            if before:
                counts[before, left] -= weight
                counts[before, joined] += weight
                self.places[before, joined].append(start - len(before))
                made.add((before, joined))
            if after:
                counts[right, after] -= weight
                counts[joined, after] += weight
                self.places[joined, after].append(start)
                made.add((joined, after))
        counts[pair] = 0
        return made
