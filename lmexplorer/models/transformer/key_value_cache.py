"""The keys and values of the tokens read so far, with which one more token costs one step."""

import numpy as np

from lmexplorer.core.arrays import Floats

_SPARE_ROWS = 64


class KeyValueCache:
    def __init__(self) -> None:
        self.length = 0
        """How many tokens it holds. Lower it to forget the last ones."""
        self._layers: dict[str, Floats] = {}

    def write(self, layer: str, keys_and_values: Floats) -> Floats:
        """Put a layer's (B, T, 2K) new rows after those that are held, and return them all."""
        texts, added, width = keys_and_values.shape
        end, held = self.length + added, self._layers.get(layer, keys_and_values[:, :0])
        if held.shape[1] < end:
            larger = np.empty((texts, end + _SPARE_ROWS, width), held.dtype)
            larger[:, : self.length] = held[:, : self.length]
            held = self._layers[layer] = larger
        held[:, self.length : end] = keys_and_values
        return held[:, :end]

    def beginning(self, length: int) -> "KeyValueCache":
        """A copy that holds the first tokens only."""
        copy = KeyValueCache()
        if length:
            for layer, held in self._layers.items():
                copy.write(layer, held[:, :length])
        copy.length = length
        return copy
