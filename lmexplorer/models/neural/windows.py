"""A long text read in overlapping windows, each from a fresh state."""

from dataclasses import dataclass

from lmexplorer.core.arrays import Ints


@dataclass(frozen=True)
class Windows:
    """Window k reads `length` tokens from position k × `stride`.

    Except in the first, the first `overlap` of them only give context, so each position is predicted once.
    """

    length: int
    overlap: int

    @property
    def stride(self) -> int:
        return self.length - self.overlap

    def number_at(self, position: int) -> int:
        """The window that predicts from this position."""
        return max(position - self.overlap, 0) // self.stride

    def span(self, number: int) -> slice:
        return slice(number * self.stride, number * self.stride + self.length)


def common_length(a: Ints, b: Ints) -> int:
    """How many tokens two sequences share at their beginning."""
    same = a[: len(b)] == b[: len(a)]
    return len(same) if same.all() else int(same.argmin())
