"""Finding what sampled sentences copy from the training text."""

import numpy as np

from lmexplorer.core.arrays import Bools, Ints

_HASH_BASE = np.uint64(0x9E3779B97F4A7C15)


def _window_hashes(ids: Ints, length: int) -> Ints:
    hashes = np.zeros(max(len(ids) - length + 1, 0), np.uint64)
    for offset in range(length):
        hashes *= _HASH_BASE
        hashes += ids[offset : offset + len(hashes)].astype(np.uint64)
    return hashes


def copied(sentences: list[list[int]], training: Ints, length: int) -> list[Bools]:
    """Which tokens lie in a run of at least `length` that the training text also has."""
    windows = [_window_hashes(np.array(sentence, np.int32), length) for sentence in sentences]
    seen = np.sort(_window_hashes(training, length))
    marks = []
    for sentence, hashes in zip(sentences, windows, strict=True):
        mark = np.zeros(len(sentence), bool)
        for start in np.flatnonzero(np.searchsorted(seen, hashes, "right") > np.searchsorted(seen, hashes)):
            mark[start : start + length] = True
        marks.append(mark)
    return marks
