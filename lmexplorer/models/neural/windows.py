"""A long text read in overlapping windows, each from a fresh state."""

from lmexplorer.core.arrays import Ints


def common_length(a: Ints, b: Ints) -> int:
    """How many tokens two sequences share at their beginning."""
    same = a[: len(b)] == b[: len(a)]
    return len(same) if same.all() else int(same.argmin())
