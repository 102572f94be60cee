"""From the tokens of each distinct chunk to those of the whole text."""

from dataclasses import dataclass

import numpy as np

from lmexplorer.core.arrays import Ints
from lmexplorer.core.monitor import Monitor
from lmexplorer.text.chunks import Chunks
from lmexplorer.text.text import END, tally

_BATCH_CHUNKS = 1 << 15


@dataclass(frozen=True)
class ChunkTokens:
    """The tokens of each distinct chunk, with one spare place after them for a space or a sentence end."""

    tokens: Ints
    firsts: Ints
    lengths: Ints

    def expand(self, chunks: Chunks, keeps_spaces: bool, monitor: Monitor) -> Ints:
        """The tokens of the whole text, from those of its distinct chunks."""
        spares = len(chunks.ids) if keeps_spaces else np.count_nonzero(chunks.ends)
        tokens = np.empty(int(tally(chunks.ids, len(self.lengths)) @ self.lengths + spares), np.int32)
        done = 0
        for first in range(0, len(chunks.ids), _BATCH_CHUNKS):
            monitor.progress(first / len(chunks.ids), "Finding the tokens")
            ids = chunks.ids[first : first + _BATCH_CHUNKS].astype(np.intp)
            ends = chunks.ends[first : first + _BATCH_CHUNKS]
            lengths = self.lengths.take(ids) + (1 if keeps_spaces else ends)
            stops: Ints = lengths.cumsum(dtype=np.intp)
            offsets: Ints = stops - lengths
            # Walk through the table in steps of one, with a jump at the start of each chunk.
            steps = np.ones(stops[-1] + 1, np.intp)
            np.add.at(steps, offsets, np.diff(self.firsts.take(ids) - offsets, prepend=1))
            batch = tokens[done : done + stops[-1]]
            self.tokens.take(steps.cumsum()[:-1], out=batch, mode="clip")
            batch[stops[np.flatnonzero(ends)] - 1] = END
            done += len(batch)
        return tokens
