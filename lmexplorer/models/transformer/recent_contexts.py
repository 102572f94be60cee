"""Remembers the contexts that a transformer has lately read, so that a keystroke costs one step."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.models.neural.windows import common_length
from lmexplorer.models.transformer.key_value_cache import KeyValueCache
from lmexplorer.models.transformer.network import Network
from lmexplorer.models.transformer.prefix_tree import PrefixTree

_MOST_OVERWRITTEN = 8
"""A context is edited in place if that loses at most this many tokens. Otherwise both versions are kept."""


@dataclass(frozen=True)
class _Context:
    ids: Ints
    outputs: Floats
    cache: KeyValueCache


class RecentContexts:
    """Threads may share it. It holds up to `kept` contexts, and is empty again after pickling."""

    def __init__(self, network: Network, kept: int = 4) -> None:
        self.network, self.kept = network, kept
        self._contexts: list[_Context] = []
        self._lock = threading.Lock()

    def outputs(self, ids: Ints) -> Floats:
        """`Network.forward` for one text of at least one token: (T, C)."""
        with self._lock:
            return self._read(ids).outputs[: len(ids)]

    def outputs_after(self, ids: Ints, continuations: Sequence[Ints]) -> list[Floats]:
        """The outputs at the tokens of each of several ways in which a text could go on, in one pass."""
        tree = PrefixTree.of(continuations)
        with self._lock:
            context = self._read(ids)
            self._contexts[0] = _Context(context.ids[: len(ids)], context.outputs[: len(ids)], context.cache)
            context.cache.length = len(ids)
            outputs = self.network.forward(tree.ids[None], tree=tree, cache=context.cache)[0]
        return [outputs[path] for path in tree.paths]

    def _read(self, ids: Ints) -> _Context:
        """A remembered context that begins with these ids. It becomes the first, which is forgotten last."""
        shared, cache, outputs = 0, KeyValueCache(), []
        if self._contexts:
            lengths = [common_length(ids, context.ids) for context in self._contexts]
            shared = max(lengths)
            number = lengths.index(shared)
            best = self._contexts[number]
            if shared == len(ids):
                self._contexts.insert(0, self._contexts.pop(number))
                return best
            outputs = [best.outputs[:shared]]
            if len(best.ids) - shared <= min(_MOST_OVERWRITTEN, shared):
                cache = self._contexts.pop(number).cache
                cache.length = shared
            else:
                cache = best.cache.beginning(shared)
        del self._contexts[self.kept - 1 :]
        outputs.append(self.network.forward(ids[None, shared:], cache=cache)[0])
        self._contexts.insert(0, _Context(np.array(ids), np.concatenate(outputs), cache))
        return self._contexts[0]

    def __reduce__(self) -> tuple[object, ...]:
        return RecentContexts, (self.network, self.kept)
