"""Writing a model as an ARPA file, whole blocks of lines at a time."""

import bz2
import gzip
import lzma
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial, reduce
from io import BufferedIOBase
from pathlib import Path
from typing import BinaryIO

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.errors import UserError
from lmexplorer.core.files import PathLike, atomic_write
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.threads import in_parallel
from lmexplorer.models.base import Model
from lmexplorer.models.capabilities import HasNgrams
from lmexplorer.models.ngram.arpa_format import LOG_ZERO, options_comment
from lmexplorer.models.ngram.sorting import offsets
from lmexplorer.models.ngram.table import BackoffTable

_BLOCK = 1 << 16  # lines
_NUMBER = np.dtype([("head", "S6"), ("tail", "S4"), ("separator", "S1")])  # -1.234 5678 \t
_PIECE = _NUMBER.itemsize + 1  # bytes, so that what a word spoils does not reach past the next number
# Row i spells the four digits of i: as "1234" in _TAILS, and as "-1.234" in _HEADS.
_TAILS = (np.arange(10_000)[:, None] // [1000, 100, 10, 1] % 10 + ord("0")).astype(np.uint8)
_HEADS = np.insert(_TAILS, [0, 1], [ord("-"), ord(".")], axis=1)


def write_arpa(model: Model, path: PathLike, monitor: Monitor = SILENT) -> None:
    if not isinstance(model, HasNgrams):
        raise UserError(f"{model.title} has no back-off form, so it cannot be written as an ARPA file.")
    table, word_bytes = model.backoff_form(monitor.part(0, 0.4)), _WordBytes(model.vocabulary.words)
    sizes = [len(level) for level in table.trie.levels]
    # Orders longer than any sentence hold nothing, and some toolkits cannot read them.
    while not sizes[-1] and (table.weights[len(sizes)] == 1).all():
        sizes.pop()
    if len(sizes) == 1:
        sizes.append(0)  # KenLM reads no model without a bigram section
    vocabulary = model.vocabulary
    reading = vocabulary.reading.for_other_files().values()
    options = {
        "reading": {name: value for name, value in reading.items() if value not in (None, ())},
        "conventions": vocabulary.conventions.values(),
        "tokenizer": vocabulary.tokenizer.record(),
    }
    with _compressed_as_named(path) as file:
        file.write(options_comment(options))
        file.write(b"\\data\\\n" + b"".join(b"ngram %d=%d\n" % pair for pair in enumerate(sizes, 1)))
        for n, size in enumerate(sizes, 1):
            file.write(b"\n\\%d-grams:\n" % n)
            starts = range(0, size, _BLOCK)
            blocks = in_parallel(
                partial(_lines, table, word_bytes, n, n < min(len(sizes), table.trie.order)), starts
            )
            for start, lines in zip(starts, blocks, strict=True):
                monitor.progress(0.4 + 0.6 * (sum(sizes[: n - 1]) + start) / sum(sizes), "Writing n-grams")
                file.write(lines.data)
        file.write(b"\n\\end\\\n")


@contextmanager
def _compressed_as_named(path: PathLike) -> Iterator[BinaryIO | BufferedIOBase]:
    """The levels of compression are low, because the high ones take far longer and save little."""
    suffix = Path(path).suffix.lower()
    with atomic_write(path) as file:
        if suffix == ".gz":
            with gzip.GzipFile(Path(path).name, "wb", compresslevel=3, fileobj=file, mtime=0) as gzipped:
                yield gzipped
        elif suffix == ".bz2":
            with bz2.BZ2File(file, "wb") as bzipped:
                yield bzipped
        elif suffix == ".xz":
            with lzma.LZMAFile(file, "wb", preset=1) as xzipped:
                yield xzipped
        else:
            yield file


class _WordBytes:
    """Each word in UTF-8 with a space after it, cut into pieces of one size. Most words take one."""

    def __init__(self, words: list[str]) -> None:
        spelt = [word.encode() + b" " for word in words]
        self.lengths = np.array([len(word) for word in spelt])
        padded = b"".join(word + bytes(-len(word) % _PIECE) for word in spelt)
        self.pieces = np.frombuffer(padded, f"V{_PIECE}")
        self.first_piece = offsets((self.lengths + _PIECE - 1) // _PIECE).astype(np.intp)

    def write(self, out: Ints, at: Ints, ids: Ints, lengths: Ints) -> None:
        """The rest of a word's last piece spoils what follows, which must be written later."""
        piece, left = self.first_piece.take(ids), lengths
        while len(at):
            _windows(out, self.pieces.dtype)[at] = self.pieces.take(piece)
            longer = np.flatnonzero(left > _PIECE)
            at, piece, left = at.take(longer) + _PIECE, piece.take(longer) + 1, left.take(longer) - _PIECE


def _lines(table: BackoffTable, word_bytes: _WordBytes, n: int, weighted: bool, start: int) -> Ints:
    """The bytes of a block of lines: log₁₀ probability, words and, below the top order, log₁₀ weight."""
    rows = slice(start, min(start + _BLOCK, len(table.trie[n])))
    columns = table.trie.ngrams_between(n, rows.start, rows.stop)
    widths, number = [word_bytes.lengths.take(ids) for ids in columns], _NUMBER.itemsize
    beginnings = offsets(reduce(np.add, widths) + (2 * number if weighted else number)).astype(np.intp)
    out = np.empty(beginnings[-1] + _PIECE, np.uint8)
    at = beginnings[:-1] + number
    for ids, width in zip(columns, widths, strict=True):
        word_bytes.write(out, at, ids, width)
        at += width
    out[at - 1] = ord("\t" if weighted else "\n")
    fields = _windows(out, np.dtype(f"V{number}"))
    fields[beginnings[:-1]] = _logarithms(table.probabilities[n][rows], b"\t").view(fields.dtype)
    if weighted:
        fields[at] = _logarithms(table.weights[n + 1][rows], b"\n").view(fields.dtype)
    return out[: beginnings[-1]]


def _windows(out: Ints, dtype: np.dtype) -> Ints:
    """A view whose item i is the bytes from i on, so that one assignment writes many fields."""
    return np.ndarray(len(out) - dtype.itemsize + 1, dtype, out, strides=(1,))


def _logarithms(values: Floats, separator: bytes) -> Floats:
    """log₁₀ in ten characters. Nearly all are -d.ddddddd, which two tables of digits can spell."""
    with np.errstate(divide="ignore"):
        logs = np.where(values > 0, np.log10(values), LOG_ZERO)
    digits = np.rint(logs * -1e7).astype(np.intp)
    head = digits // 10_000
    text = np.empty(len(values), _NUMBER)
    text["head"] = _HEADS.view("S6").take(head, mode="clip")
    text["tail"] = _TAILS.view("S4").take(digits - head * 10_000)
    unusual = np.flatnonzero((digits <= 0) | (head >= 10_000))
    distinct, which = np.unique(logs[unusual], return_inverse=True)
    text[unusual] = np.array([b"%.9f" % log for log in distinct.tolist()], "S11").view(_NUMBER)[which]
    text["separator"] = separator
    return text
