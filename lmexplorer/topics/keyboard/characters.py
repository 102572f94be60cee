"""Completing a word with a model of characters."""

from collections.abc import Iterator

import numpy as np

from lmexplorer.core.arrays import Floats
from lmexplorer.models.base import Model
from lmexplorer.models.likeliest import likeliest
from lmexplorer.text.text import SYMBOLS
from lmexplorer.topics.decoding import SearchPath, beam_search

_WIDTH, _LONGEST = 8, 16


class CharacterCompleter:
    def __init__(self, model: Model) -> None:
        self.model = model
        # A token is a letter with its marks. Anything else ends a word, but for an apostrophe.
        inner = np.array([token[0].isalnum() or token == "'" for token in model.vocabulary.words])
        self._letters, self._ends = np.flatnonzero(inner), ~inner
        self._ends[: len(SYMBOLS)] = [symbol == "</s>" for symbol in SYMBOLS]

    def completions(self, before: str, prefix: str, best: int) -> dict[str, float]:
        """The likeliest words that start with `prefix`, each with P(its other letters, then a word's end)."""
        vocabulary = self.model.vocabulary
        context = vocabulary.context(before + prefix)

        def extend(beam: list[SearchPath]) -> Iterator[SearchPath]:
            for path in beam:
                if path.score < finished[-best]:
                    continue
                p: Floats = self.model.distribution(np.array([*context, *path.labels], np.int32))
                with np.errstate(divide="ignore"):
                    if prefix or path.labels:
                        yield (ended := path.then(None, np.log2(p[self._ends].sum()), step=_LONGEST))
                        finished.append(ended.score)
                        finished.sort()
                    if path.position < _LONGEST - 1:
                        letters = likeliest(p, _WIDTH, self._letters)
                        yield from map(path.then, letters.tolist(), np.log2(p[letters]).tolist())

        # A path only gets less likely, so one that is behind `best` whole words is given up.
        finished = [-np.inf] * best
        paths = beam_search(_LONGEST, extend, _WIDTH, best)
        return {prefix + "".join(vocabulary.decode(path.labels[:-1])): 2**path.score for path in paths}
