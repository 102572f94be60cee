"""What all kinds of feature have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from lmexplorer.core.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class WordAttribute:
    """Something that every word has one of: a class, a suffix, a shape, or just itself."""

    of_word: Ints
    labels: Sequence[str]

    def __len__(self) -> int:
        return len(self.labels)


@dataclass(frozen=True, eq=False)
class Firing:
    """The features of a family that fire after one context."""

    features: Ints
    targets: Ints
    """For each, the value of the family's `target` that the next word must have. No two are the same."""
    values: Floats | float = 1.0


class FeatureFamily(ABC):
    """The features that come from one template, numbered from 0."""

    title: str
    pattern: str
    """How a feature is named, with {} for each of its `parts`."""
    target: WordAttribute
    """What the features ask of the next word."""
    observed: Floats

    def __len__(self) -> int:
        return len(self.observed)

    @abstractmethod
    def firing(self, context: Ints) -> Firing: ...

    @abstractmethod
    def parts(self, features: Ints) -> list[tuple[Sequence[str], Ints]]:
        """For each gap in `pattern`, the labels that can fill it and which one does for each feature."""

    def ngrams(self, features: Ints) -> list[tuple[int, ...]]:
        """The ids of the n-gram that each feature counts, if it counts one."""
        return [()] * len(features)

    def names(self, features: Ints) -> list[str]:
        columns = [[labels[i] for i in chosen.tolist()] for labels, chosen in self.parts(features)]
        return [self.pattern.format(*row) for row in zip(*columns, strict=True)]
