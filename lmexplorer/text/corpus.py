"""One text, one split and one vocabulary, which all models share."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from lmexplorer.core.arrays import Ints
from lmexplorer.core.monitor import Monitor
from lmexplorer.text.options import Conventions, Split
from lmexplorer.text.text import END, Text
from lmexplorer.text.vocabulary import Vocabulary

SMALL_TEXT = 10_000


@dataclass(frozen=True, eq=False)
class Corpus:
    name: str
    text: Text
    split: Split
    vocabulary: Vocabulary
    train: Ints
    """Vocabulary ids, with `END` after each sentence. `dev` and `test` are the same, and may be empty."""
    dev: Ints
    test: Ints
    shared: dict[str, Any] = field(default_factory=dict)
    """What was worked out from `train` and is worth keeping, such as its n-gram counts."""

    @classmethod
    def build(
        cls,
        name: str,
        text: Text,
        split: Split | None = None,
        conventions: Conventions | None = None,
        dev: Text | None = None,
        test: Text | None = None,
    ) -> Self:
        """Split a text. A separate `dev` or `test` text takes the place of that share."""
        split = split or Split()
        ends = np.r_[0, np.flatnonzero(text.tokens == END) + 1]
        cuts = ends[(np.array([1 - split.dev - split.test, 1 - split.test]) * (len(ends) - 1)).astype(int)]
        parts = np.split(text.tokens, cuts)
        min_count = split.min_count or (1 if len(parts[0]) < SMALL_TEXT else 2)
        vocabulary = Vocabulary.build(text, parts[0], min_count, conventions or Conventions())
        ids = vocabulary.ids(text.types)
        dev_ids = vocabulary.encode(dev) if dev else ids[parts[1]]
        test_ids = vocabulary.encode(test) if test else ids[parts[2]]
        return cls(name, text, split, vocabulary, ids[parts[0]], dev_ids, test_ids)

    def with_dev(self, monitor: Monitor) -> Self:
        """This corpus if it has a dev part; otherwise one that holds out some training text, and says so.

        The vocabulary stays the same. A text too small to spare any is its own dev part.
        """
        if len(self.dev):
            return self
        ends = np.flatnonzero(self.train == END) + 1
        if len(ends) < 20:
            monitor.notice(
                "There is no dev text and too little to hold out, so tuning uses the training text."
            )
            return replace(self, dev=self.train)
        cut = ends[int(0.9 * len(ends)) - 1]
        monitor.notice("There is no dev text, so a tenth of the training text is held out for tuning.")
        return replace(self, train=self.train[:cut], dev=self.train[cut:], shared={})

    def describe(self) -> str:
        """For captions: the corpus, its split, vocabulary, conventions and seed."""
        return self.name
