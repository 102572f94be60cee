"""The top of a distribution."""

import numpy as np

from lmexplorer.core.arrays import Floats, Ints

_COMMON_WORDS = 256


def likeliest(p: Floats, top: int, among: Ints | None = None) -> Ints:
    """The ids of the `top` largest probabilities, largest first; a tie goes to the lower id."""
    if among is None:
        # Low ids are common words, so their best are a bound that rules out nearly all the others.
        common = p[:_COMMON_WORDS].copy()
        common.sort()
        floor = common[-top] if 0 < top <= len(common) else -np.inf
        among = (p >= floor).nonzero()[0]
    if top > 0 and len(among) > top + _COMMON_WORDS:
        candidates = p[among]
        among = among[candidates >= np.partition(candidates, -top)[-top]]
    return among[(-p[among]).argsort(kind="stable")[:top]]
