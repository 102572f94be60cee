"""The tokens that the pane has learned. Each is tied to its place in the text, and goes when that does."""

from bisect import bisect_left
from dataclasses import dataclass, field
from operator import itemgetter

from lmexplorer.text.layout import shared_ends
from lmexplorer.text.tokenizers.base import Span

MOST_TOKENS = 20_000
LONGEST_WORD = 100
"""A longer run of letters is neither completed nor learned, so that a key never costs more than this."""


@dataclass
class LearnedWords:
    """Both lists are changed in place, so that the suggesters and the project can share them."""

    tokens: list[str] = field(default_factory=list)
    """In the order of the text."""
    places: list[list[int]] = field(default_factory=list)
    """The start and stop of each token."""

    def add(self, spans: list[Span]) -> None:
        self.remove(spans)
        for start, stop, token in spans:
            if stop - start <= LONGEST_WORD:
                index = bisect_left(self.places, [start, stop])
                self.tokens.insert(index, token)
                self.places.insert(index, [start, stop])
        if len(self.tokens) > MOST_TOKENS:
            self._drop(0, len(self.tokens) - MOST_TOKENS * 9 // 10)

    def remove(self, spans: list[Span]) -> None:
        for start, stop, _ in spans:
            index = bisect_left(self.places, [start, stop])
            if self.places[index : index + 1] == [[start, stop]]:
                self._drop(index, index + 1)

    def clear(self) -> None:
        self._drop(0, len(self.tokens))

    def follow_edit(self, old: str, new: str) -> None:
        """Forget every token that the edit cut into, and move those that come after it."""
        start, kept = shared_ends(old, new)
        stop = len(old) - kept
        first = bisect_left(self.places, start, key=itemgetter(0))
        while first > 0 and self.places[first - 1][1] > start:
            first -= 1
        self._drop(first, bisect_left(self.places, stop, key=itemgetter(0)))
        shift = len(new) - len(old)
        self.places[first:] = [[begin + shift, end + shift] for begin, end in self.places[first:]]

    def before(self, position: int) -> list[str]:
        """The tokens that end at or before a place in the text."""
        return [token for token, (_, stop) in zip(self.tokens, self.places, strict=True) if stop <= position]

    def _drop(self, first: int, last: int) -> None:
        del self.tokens[first:last], self.places[first:last]
