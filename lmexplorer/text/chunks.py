"""Splitting text at white space and numbering the distinct chunks, without a string for each occurrence."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import count
from typing import Self

import numpy as np

from lmexplorer.core.arrays import Bools, Ints
from lmexplorer.core.monitor import Monitor
from lmexplorer.text.written import WrittenText

_BATCH_SENTENCES = 1 << 10
_KEY_BYTES = 16
# Row n keeps the first n bytes of a key.
_MASKS = (255 * np.tri(_KEY_BYTES + 1, _KEY_BYTES, -1, np.uint8)).view(np.uint64)
_MIX = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F], np.uint64)


@dataclass(frozen=True)
class Chunks:
    """The sentences of a text as chunks: runs of characters between spaces."""

    distinct: list[str]
    ids: Ints
    """Indices into `distinct`."""
    ends: Bools
    """Whether each of `ids` is the last of its sentence."""

    @classmethod
    def of(cls, written: WrittenText, monitor: Monitor) -> Self:
        chunker, ids, ends = Chunker(len(written.data)), [np.zeros(0, np.int32)], [np.zeros(0, bool)]
        for first in range(0, len(written), _BATCH_SENTENCES):
            monitor.progress(first / len(written), "Finding the tokens")
            batch_ids, _, line_ends = chunker.split(written.lines(first, first + _BATCH_SENTENCES))
            ids.append(batch_ids)
            ends.append(np.zeros(len(batch_ids), bool))
            ends[-1][line_ends - 1] = True
        return cls(chunker.distinct(), np.concatenate(ids), np.concatenate(ends))


class Chunker:
    """A dictionary numbers the chunks in order of appearance. A cache that NumPy can search answers for most.

    The cache has one chunk in each slot, and compares all its bytes, so a clash only costs a look-up.
    """

    def __init__(self, expected_bytes: int) -> None:
        self._index: dict[str, int] = defaultdict(count().__next__)
        self._bits = min(max((expected_bytes // 16).bit_length(), 8), 21)
        self._ids = np.zeros(1 << self._bits, np.int32)  # by slot
        self._keys = np.zeros((1, 2), np.uint64)  # by id, so that common chunks lie close together
        self._sizes = np.zeros(1, np.int64)

    def distinct(self) -> list[str]:
        """The chunks so far, by id."""
        return list(self._index)

    def sizes(self) -> Ints:
        """Their lengths in bytes."""
        return self._sizes[: len(self._index)]

    def split(self, data: bytes, cuts: Ints | None = None) -> tuple[Ints, Ints, Ints]:
        """The id and the offset of each chunk of UTF-8 text, and the number of chunks before each line break.

        `cuts` are offsets inside chunks, at which they are divided.
        """
        padded = b" " + data + b" " * _KEY_BYTES
        codes = np.frombuffer(padded, np.uint8)
        gaps = np.flatnonzero(codes[: len(data) + 2] <= ord(" "))
        starts, stops = gaps[:-1], gaps[1:] - 1
        breaks = np.flatnonzero(codes.take(gaps) == ord("\n"))
        # Nothing stands between two gaps in a row.
        filled = starts < stops
        line_ends = breaks - np.searchsorted(np.flatnonzero(~filled), breaks)
        starts, stops = starts[filled], stops[filled]
        if cuts is not None and len(cuts):
            line_ends = line_ends + np.searchsorted(cuts, gaps.take(breaks))
            starts, stops = np.sort(np.r_[starts, cuts]), np.sort(np.r_[stops, cuts])
        return self._number(padded[1:], starts, stops), starts, line_ends

    def _number(self, data: bytes, starts: Ints, stops: Ints) -> Ints:
        lengths = stops - starts
        windows = np.ndarray(len(data) - _KEY_BYTES + 1, f"V{_KEY_BYTES}", data, strides=(1,))
        keys = windows[starts].view(np.uint64).reshape(-1, 2)  # (chunks, 2)
        keys &= _MASKS.take(lengths, axis=0, mode="clip")
        slots = (((keys[:, 0] ^ keys[:, 1] * _MIX[1]) * _MIX[0]) >> (64 - self._bits)).view(np.int64)
        ids = self._ids.take(slots)
        too_long = lengths >= _KEY_BYTES
        missed = np.flatnonzero(_differ(self._keys.take(ids, axis=0), keys) | too_long)
        # Each slot goes to the first chunk that asks for it. Repeats of that chunk then need no look-up.
        wanted = slots.take(missed)
        self._ids[wanted[::-1]] = missed[::-1]
        owners = self._ids.take(wanted).astype(np.intp)
        clashes = _differ(keys.take(owners, axis=0), keys.take(missed, axis=0)) | too_long.take(missed)
        firsts = np.where(clashes, missed, owners)
        asked = missed.take(np.flatnonzero(firsts == missed))
        asked_keys = keys.take(asked, axis=0)
        chunks = _spell(asked_keys, data, starts.take(asked), stops.take(asked))
        found = np.fromiter(map(self._index.__getitem__, chunks), np.int32, len(chunks))
        ids[asked] = found
        ids[missed] = ids.take(firsts)
        self._ids[wanted] = ids.take(owners)
        if len(self._index) > len(self._keys):
            self._keys = np.concatenate([self._keys, np.zeros((len(self._index), 2), np.uint64)])
            self._sizes = np.concatenate([self._sizes, np.zeros(len(self._index), np.int64)])
        self._keys[found], self._sizes[found] = asked_keys, lengths.take(asked)
        return ids


def _spell(keys: Ints, data: bytes, starts: Ints, stops: Ints) -> list[str]:
    """Chunks as strings. A key is the whole of a short one, and all those are decoded at once."""
    longer = np.flatnonzero(stops - starts >= _KEY_BYTES)
    lines = keys.view(np.uint8).copy()
    lines[longer] = 0
    lines[:, -1] = ord("\n")
    chunks = lines.tobytes().translate(None, b"\0").decode().split("\n")[:-1]
    for number, start, stop in zip(
        longer.tolist(), starts[longer].tolist(), stops[longer].tolist(), strict=True
    ):
        chunks[number] = data[start:stop].decode()
    return chunks


def _differ(keys: Ints, others: Ints) -> Bools:
    # Two booleans side by side are one 16-bit number, which is much quicker to test than `any` along an axis.
    return (keys != others).view(np.uint16)[:, 0] != 0
