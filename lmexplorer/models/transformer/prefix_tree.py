"""Sequences of tokens put into a trie, so that a beginning which they share is read once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from lmexplorer.core.arrays import Ints
from lmexplorer.models.neural.windows import common_length


@dataclass(frozen=True)
class PrefixTree:
    """The nodes are in depth-first order, so the descendants of node j follow it, up to `ends[j]`."""

    ids: Ints
    depths: Ints
    """Each node's position in its sequences."""
    ends: Ints
    paths: list[Ints]
    """The nodes of each sequence."""

    @classmethod
    def of(cls, sequences: Sequence[Ints]) -> Self:
        """Each sequence shares what it can with the one before it, so sorted ones share most."""
        most = sum(map(len, sequences))
        ids, depths, ends = np.zeros((3, most), np.int64)
        paths, path, nodes = [], np.zeros(0, np.int64), 0
        for sequence in sequences:
            shared = common_length(sequence, ids[path])
            added = np.arange(nodes, nodes + len(sequence) - shared)
            ids[added], depths[added] = sequence[shared:], range(shared, len(sequence))
            path, nodes = np.concatenate([path[:shared], added]), nodes + len(added)
            ends[path] = nodes
            paths.append(path)
        return cls(ids[:nodes], depths[:nodes], ends[:nodes], paths)
