"""Moving one of several shares that add up to 1."""

import numpy as np

from lmexplorer.core.arrays import Floats


def moved(shares: Floats, part: int, share: float) -> Floats:
    """One share set, and the others scaled to make up 1. If they were all zero, they share alike."""
    others = np.arange(len(shares)) != part
    rest = shares * others if shares[others].any() else 1.0 * others
    return np.where(others, rest / rest.sum() * (1 - share), share)
