"""How far two counts are from being the same share of their totals."""

import numpy as np

from lmexplorer.core.arrays import Floats, Ints

_FOR_ZERO = 0.5


def log_likelihood(a: Ints, b: Ints, total_a: int, total_b: int) -> Floats:
    """Dunning's G² = 2 Σ O ln(O / E), over all four cells of each 2×2 table, with no correction."""
    a, b = a.astype(np.int64), b.astype(np.int64)
    total = max(total_a + total_b, 1)
    # O − E is the same in each cell but for its sign. From whole numbers it is exact even when it is tiny.
    excess = (a * total_b - b * total_a) / total
    g2 = np.zeros(a.shape)
    for observed, over in ((a, excess), (b, -excess), (total_a - a, -excess), (total_b - b, excess)):
        relative = np.divide(over, observed - over, out=np.zeros(a.shape), where=observed > 0)
        g2 += observed * np.log1p(relative)
    return np.asarray(np.maximum(2 * g2, 0))


def log_ratio(a: Ints, b: Ints, total_a: Ints, total_b: Ints) -> Floats:
    """log₂ of A's relative frequency over B's, with a half in the place of a zero count."""
    return np.asarray(np.log2(np.maximum(a, _FOR_ZERO) / total_a / (np.maximum(b, _FOR_ZERO) / total_b)))
