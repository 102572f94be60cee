"""The ids of a part of a corpus, which remember the sentences that they stand for."""

from typing import Any, Self, SupportsIndex

import numpy as np

from lmexplorer.core.arrays import Ints
from lmexplorer.text.splits import Part


class PartIds(np.ndarray):
    """An array of ids, such as `corpus.dev`, that a model with another vocabulary can encode afresh."""

    part: Part | None = None
    """None for a copy, which may have been changed. Slices and sums are plain arrays."""
    vocabulary: object = None
    """The one whose ids these are."""
    training: Part | None = None
    """For a dev or test part, the training part of its corpus. It is not sent to a worker."""

    @classmethod
    def of(cls, ids: Ints, part: Part | None, vocabulary: object) -> Self:
        view = ids.view(cls)
        view.part, view.vocabulary = part, vocabulary
        return view

    def __getitem__(self, key: Any) -> Any:
        return self.view(np.ndarray)[key]

    def __array_wrap__(self, array: np.ndarray, context: Any = None, return_scalar: bool = False, /) -> Any:
        return array[()] if return_scalar else array.view(np.ndarray)

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        # As a plain array, which goes to a worker without being copied.
        return self.of, (self.view(np.ndarray), self.part, self.vocabulary)

    def __repr__(self) -> str:
        return repr(self.view(np.ndarray))
