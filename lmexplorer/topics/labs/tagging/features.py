"""What a tagger sees of each word: its letters, its shape and its neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Self

import numpy as np
from xxhash import xxh3_64_intdigest

from lmexplorer.core.arrays import Ints

SPECIFIC = 6
"""The first templates are ever more specific: the shape, with three endings, the folded word, the word."""
WORD = SPECIFIC - 1
_MIX = np.uint64(0x9E3779B97F4A7C15)


def _word_features(word: str) -> tuple[str, ...]:
    low = word.lower()
    kinds = ("X" if c.isupper() else "x" if c.isalpha() else "9" if c.isdigit() else c for c in word)
    shape = "".join(kind for kind, _ in groupby(kinds))[:5]
    endings = (f"{shape} {low[-n:]}" for n in (1, 2, 3))
    return shape, *endings, low, word, low[-2:], low[-3:], low[-4:], low[:1], low[:2], low[:3], low[:4]


def hashes(sentences: Sequence[Sequence[str]]) -> Ints:
    """Templates × words: a 64-bit number for the value that each template takes."""
    types = {"": 0}  # what lies beyond either end of a sentence
    ids = np.array(
        [types.setdefault(word, len(types)) for words in sentences for word in ("", "", *words)] + [0, 0]
    )
    by_type = np.array(
        [
            [xxh3_64_intdigest(feature.encode("utf-8", "replace")) for feature in _word_features(word)]
            for word in types
        ],
        np.uint64,
    ).T
    at = np.flatnonzero(ids)
    shape, word, ending = ({k: by_type[feature][ids[at + k]] for k in range(-2, 3)} for feature in (0, 4, 7))
    around = [word[-2], word[-1], word[1], word[2], ending[-1], ending[1], shape[-1], shape[1]]
    pairs = [
        word[-1] * _MIX + word[0],
        word[0] * _MIX + word[1],
        (shape[-1] * _MIX + shape[0]) * _MIX + shape[1],
    ]
    return np.vstack([by_type[:, ids[at]], *around, *pairs])


@dataclass(frozen=True, eq=False)
class TaggerFeatures:
    known: list[Ints]
    """The sorted values of each template. Features are numbered through them from 1, and 0 is any other."""

    @classmethod
    def of(cls, values: Ints) -> Self:
        """Every value of the `SPECIFIC` templates, and those of the rest that occur twice."""
        known = []
        for template, row in enumerate(values):
            seen, counts = np.unique(row, return_counts=True)
            known.append(seen if template < SPECIFIC else seen[counts > 1])
        return cls(known)

    def count(self, templates: int | None = None) -> int:
        return 1 + sum(map(len, self.known[:templates]))

    def columns(self, values: Ints) -> Ints:
        """Words × templates: the number of each feature."""
        found = np.zeros(values.shape[::-1], np.int32)
        for i, (known, row) in enumerate(zip(self.known, values, strict=True)):
            if len(known):
                places = np.searchsorted(known, row).clip(max=len(known) - 1)
                found[:, i] = np.where(known[places] == row, self.count(i) + places, 0)
        return found
