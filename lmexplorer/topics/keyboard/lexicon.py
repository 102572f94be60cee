"""Every word that can be suggested, found by its first letters."""

from collections.abc import Iterable

import numpy as np

from lmexplorer.core.arrays import Bools, Ints
from lmexplorer.text.tokenizers.base import lower_case
from lmexplorer.text.vocabulary import Vocabulary

_BREAK = ord("\n")


def caseless(word: str) -> str:
    return lower_case(word).casefold()


def _codes(string: str) -> Ints:
    return np.frombuffer(string.encode("utf-32-le", "replace"), np.uint32)


class Lexicon:
    """The model's words under the model's ids, then the corpus's rare words, then any that are added.

    The letters of all the words lie in one array, so there is no index to sort when the model changes.
    """

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.words: list[str] = []
        self._index = dict(vocabulary.index)
        self._index.update(zip(vocabulary.rare, range(len(vocabulary), 2**31), strict=False))
        self._letters: Ints = np.zeros(0, np.uint32)
        self._starts: Ints = np.zeros(0, np.intp)
        self._offered: Ints = np.zeros(0, np.intp)
        """The words proper: not punctuation, <unk> or </s>."""
        self._initials: Ints = np.zeros(0, np.uint32)
        self._append([*vocabulary.words, *vocabulary.rare])

    def __len__(self) -> int:
        return len(self.words)

    def ids(self, words: Iterable[str]) -> Ints:
        """The ids of these words. A new one is added."""
        words, index = list(words), self._index
        if new := [word for word in dict.fromkeys(words) if word not in index]:
            index.update(zip(new, range(len(self), 2**31), strict=False))
            self._append(new)
        return np.array([index[word] for word in words], np.intp)

    def starting(self, prefix: str) -> Ints:
        if not (typed := caseless(prefix)):
            return self._offered
        return self._matching(self._offered[self._initials == ord(typed[0])], typed[1:], 1)

    def nearly_starting(self, prefix: str) -> Ints:
        """The words that start so but for one letter that is wrong, extra, missing or swapped."""
        typed, right = caseless(prefix), self._offered
        found: Bools = np.zeros(len(self), bool)
        for at, letter in enumerate(typed):
            rest = typed[at + 1 :]
            longer = right[self._letters[self._starts[right] + at] != _BREAK]
            found[self._matching(longer, rest, at + 1)] = True
            found[self._matching(right, rest, at)] = True
            found[self._matching(longer, letter + rest, at + 1)] = True
            found[self._matching(right, rest[:1] + letter + rest[1:], at)] = True
            right = self._matching(right, letter, at)
            if not len(right):
                break  # a later slip would be a second one
        found[right] = False
        return np.flatnonzero(found)

    def _matching(self, ids: Ints, letters: str, offset: int) -> Ints:
        # A word that is too short fails at the line break that ends it.
        for at, letter in enumerate(letters, offset):
            if not len(ids):
                break
            ids = ids[self._letters[self._starts[ids] + at] == ord(letter)]
        return ids

    def _append(self, words: list[str]) -> None:
        letters = _codes(caseless("\n".join(words)) + "\n")
        starts = np.r_[0, np.flatnonzero(letters == _BREAK)[:-1] + 1]
        proper = np.flatnonzero(np.char.isalnum(letters[starts].view("<U1")))
        self._offered = np.r_[self._offered, len(self) + proper]
        self._starts = np.r_[self._starts, len(self._letters) + starts]
        self._letters = np.r_[self._letters, letters]
        self._initials = np.r_[self._initials, letters[starts[proper]]]
        self.words += words
