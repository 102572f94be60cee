"""The numbers and words in some lines of an ARPA file, read without making a Python object for each."""

import math
from collections.abc import Sequence

import numpy as np

from lmexplorer.core.arrays import Floats, Ints

_FIRST_BYTES = np.array([(1 << 8 * n) - 1 for n in range(9)], np.uint64)  # entry n keeps the first n bytes
_PADDING = 32  # bytes; room to read past the last field
_EACH_BYTE = 0x0101010101010101
_HASH_FACTORS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F], np.uint64)


class Fields:
    """The stretches between spaces, tabs and line breaks. As in KenLM, no other byte parts two words."""

    def __init__(self, lines: bytes | memoryview) -> None:
        ending = b"" if lines[-1:] == b"\n" else b"\n"  # an empty line would cost a pass over every field
        self.data = b"".join([b"\n", lines, ending, bytes(_PADDING)])
        self.codes = np.frombuffer(self.data, np.uint8)
        gaps = np.flatnonzero(self.codes[:-_PADDING] <= ord(" "))
        between = self.codes.take(gaps)
        parting = (between == ord(" ")) | (between == ord("\t")) | (between == ord("\n"))
        if not parting.all():
            gaps, between = gaps[parting], between[parting]
        self.starts, self.lengths = gaps[:-1] + 1, np.diff(gaps) - 1
        self.line_starts = np.flatnonzero(between == ord("\n"))
        """The number of each line's first field, and last the number of fields."""
        if not self.lengths.all():
            kept = np.flatnonzero(self.lengths)
            self.starts, self.lengths = self.starts.take(kept), self.lengths.take(kept)
            self.line_starts = np.searchsorted(kept, self.line_starts)

    def texts(self, which: Ints) -> list[bytes]:
        starts, lengths = self.starts[which].tolist(), self.lengths[which].tolist()
        return [self.data[start : start + length] for start, length in zip(starts, lengths, strict=True)]

    def eight_bytes(self, starts: Ints, lengths: Ints) -> Ints:
        """The bytes from each start as one number, with zeros in place of those past its length."""
        windows = np.ndarray(len(self.data) - 7, "<u8", self.data, strides=(1,))
        return np.asarray(windows[starts] & _first_bytes(lengths))

    def numbers(self, which: Ints) -> Floats:
        """NaN for a field that is not a number. Nearly all are 0 or -d.ddd…; `float` reads the others."""
        starts, lengths = self.starts.take(which), self.lengths.take(which)
        sign, unit, point = (self.codes[place:].take(starts) for place in range(3))
        unit -= ord("0")
        decimals = self._eight_digits(starts + 3, np.maximum(lengths - 3, 0))
        longer = np.flatnonzero(lengths > 11)
        decimals[longer] += self._eight_digits(starts[longer] + 11, lengths[longer] - 11) / 1e8
        values: Floats = (unit * 1e8 + decimals) / -1e8
        values[(sign != ord("-")) | (unit > 9) | (point != ord(".")) | (lengths > 19)] = np.nan
        values[(lengths == 1) & (sign == ord("0"))] = 0
        others = np.flatnonzero(np.isnan(values))
        values[others] = list(map(_number, self.texts(which[others])))
        return values

    def _eight_digits(self, starts: Ints, lengths: Ints) -> Floats:
        """Up to eight digits as a whole number, filled up with zeros; NaN if they are not all digits."""
        zeros = _first_bytes(lengths) & ord("0") * _EACH_BYTE
        digits = self.eight_bytes(starts, lengths) ^ zeros
        # A byte above 9 has its top bit set, or gets it when 118 is added.
        wrong = (digits | digits + 118 * _EACH_BYTE) & 128 * _EACH_BYTE
        # Join neighbours into numbers of two digits, then of four, then of eight.
        digits = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FF
        digits = (digits * 100 + (digits >> 16)) & 0x0000FFFF0000FFFF
        digits = (digits * 10_000 + (digits >> 32)) & 0xFFFFFFFF
        return np.where(wrong == 0, digits.view(np.int64), np.nan)


def _first_bytes(lengths: Ints) -> Ints:
    """Masks that keep so many bytes of eight."""
    return _FIRST_BYTES.take(np.minimum(lengths, 8))


def _number(text: bytes) -> float:
    try:
        return float(text.replace(b",", b"."))  # as Java toolkits write under some locales
    except ValueError:
        return math.nan


class WordIds:
    """Looks up many fields at once. A hash table in NumPy answers for most, and a dictionary for the rest."""

    def __init__(self, ids: dict[bytes, int]) -> None:
        self._ids = ids
        short: Sequence[bytes] = [word for word in ids if len(word) < 16]
        keys = np.array(short, "S16").view("<u8").reshape(-1, 2)
        self._heads, self._tails = keys[:, 0].copy(), keys[:, 1].copy()
        self._id_of_row = np.array([ids[word] for word in short], np.int32)
        self._bits = min(len(short).bit_length() + 6, 24)
        self._rows = np.zeros(1 << self._bits, np.int32)
        # Where words share a slot the last assignment wins, and earlier words are the commoner.
        self._rows[self._slots(self._heads, self._tails)[::-1]] = np.arange(len(short))[::-1]

    def _slots(self, heads: Ints, tails: Ints) -> Ints:
        mixed = (heads ^ tails * _HASH_FACTORS[1]) * _HASH_FACTORS[0]
        return np.asarray(mixed >> (64 - self._bits)).view(np.int64)

    def of(self, fields: Fields, which: Ints) -> Ints:
        """The id of each field, or −1."""
        starts, lengths = fields.starts.take(which), fields.lengths.take(which)
        heads, tails = fields.eight_bytes(starts, lengths), np.zeros(len(which), np.uint64)
        longer = np.flatnonzero(lengths > 8)
        tails[longer] = fields.eight_bytes(starts[longer] + 8, lengths[longer] - 8)
        rows = self._rows.take(self._slots(heads, tails))
        ids: Ints = self._id_of_row.take(rows)
        missed = np.flatnonzero((self._heads.take(rows) != heads) | (self._tails.take(rows) != tails))
        ids[missed] = [self._ids.get(word, -1) for word in fields.texts(which[missed])]
        return ids
