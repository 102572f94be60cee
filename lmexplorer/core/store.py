"""The container for saved models and projects: JSON with raw arrays, and no code. See docs/formats.md."""

import json
import math
import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import xxhash

from lmexplorer.core.errors import UserError
from lmexplorer.core.files import PathLike, atomic_write, reading
from lmexplorer.core.limits import require_memory

Record = dict[str, Any]
"""What JSON can hold, with NumPy arrays of numbers allowed anywhere."""

VERSION = 2
_MAGIC = b"\x89LMX\r\n\x1a\n"
_PREFIX = struct.Struct("<8sI8sQ")  # magic, version, kind, length of the JSON header
_CHECKSUM_BYTES = 8
_ALIGNMENT = 64


def write(path: PathLike, kind: str, record: Record) -> None:
    """Save a record atomically, as a "model", a "project" or a "lesson"."""
    checksum = xxhash.xxh3_64()
    with atomic_write(path) as file:
        for piece in _pieces(kind, record):
            checksum.update(piece)
            file.write(piece)
        file.write(checksum.digest())


def size(record: Record) -> int:
    """The exact length of the file that `write` would make."""
    return sum(len(piece) for piece in _pieces("", record)) + _CHECKSUM_BYTES


def digest(record: Record) -> str:
    """A name that records have in common only if they would be saved alike."""
    checksum = xxhash.xxh3_128()
    for piece in _pieces("", record):
        checksum.update(piece)
    return checksum.hexdigest()


def checksum_of(path: PathLike) -> bytes | None:
    """The checksum that a saved file ends with, which tells one save from another. None if it is gone."""
    try:
        with Path(path).open("rb") as file:
            file.seek(max(Path(path).stat().st_size - _CHECKSUM_BYTES, 0))
            return file.read()
    except OSError:
        return None


def kind_of(path: PathLike) -> str | None:
    """The kind of one of our files, or None for anything else."""
    if not Path(path).is_file():
        return None
    with reading(path), Path(path).open("rb") as file:
        prefix = file.read(_PREFIX.size)
    if not prefix.startswith(_MAGIC):
        return None
    if len(prefix) < _PREFIX.size:
        raise UserError(f"{path} is damaged: it has been cut short.")
    return str(_PREFIX.unpack(prefix)[2].rstrip(b"\0").decode("ascii", "replace"))


@contextmanager
def opened(path: PathLike, kind: str, upgrade: Callable[[Record], Record] | None = None) -> Iterator[Record]:
    """The record in a file. Rebuild objects inside the block, where any failure means a damaged file.

    `upgrade` is applied to the record of an older version: see `lmexplorer.migration`.
    """
    with reading(path):
        length = Path(path).stat().st_size
    if (found := kind_of(path)) != kind:
        other = f": it holds a {found}" if found in ("model", "project", "lesson") else ""
        raise UserError(f"{path} is not an lmexplorer {kind}{other}.")
    require_memory(length, f"Opening {path}")
    with reading(path):
        # Read, not mapped: Windows cannot replace a mapped file, and users save over what they opened.
        data = np.fromfile(path, np.uint8)
    _, version, _, header_size = _PREFIX.unpack_from(data.data)
    if version > VERSION:
        raise UserError(
            f"{path} has format version {version}, and this lmexplorer reads up to {VERSION}: "
            "update lmexplorer to open it."
        )
    body, checksum = data[:-_CHECKSUM_BYTES], data[-_CHECKSUM_BYTES:]
    if xxhash.xxh3_64_digest(body.data) != checksum.tobytes():
        raise UserError(f"{path} is damaged: it has been cut short or changed since it was saved.")
    try:
        record = _decode(body, header_size)
        yield upgrade(record) if upgrade and version < VERSION else record
    except Exception as error:
        cause = str(error) if isinstance(error, UserError) else f"{type(error).__name__}: {error}"
        raise UserError(f"{path} is damaged: its contents make no sense ({cause[:200]}).") from error


def _padding(length: int) -> int:
    return -length % _ALIGNMENT


def _pieces(kind: str, record: Record) -> Iterator[bytes | memoryview]:
    arrays: list[np.ndarray] = []
    offsets: dict[tuple[int, int], int] = {}  # by address and length, so that shared arrays are saved once
    end = 0

    def describe(value: object) -> object:
        nonlocal end
        if isinstance(value, np.generic):
            return value.item()
        if not isinstance(value, np.ndarray) or value.dtype.kind not in "biuf":
            raise TypeError(f"cannot save a {type(value).__name__}")
        array = np.ascontiguousarray(value, value.dtype.newbyteorder("<"))
        memory = (array.ctypes.data, array.nbytes)
        if memory not in offsets:
            offsets[memory] = end
            arrays.append(array)
            end += array.nbytes + _padding(array.nbytes)
        return {"$array": [array.dtype.str, value.shape, offsets[memory]]}

    header = json.dumps(record, default=describe, separators=(",", ":")).encode()
    yield _PREFIX.pack(_MAGIC, VERSION, kind.encode(), len(header))
    yield header + bytes(_padding(_PREFIX.size + len(header)))
    for array in arrays:
        yield array.reshape(-1).view(np.uint8).data
        yield bytes(_padding(array.nbytes))


def _decode(body: np.ndarray, header_size: int) -> Record:
    header_end = _PREFIX.size + header_size
    payload = body[header_end + _padding(header_end) :]

    def revive(value: Record) -> object:
        # A list can't be mistaken for the values of a dictionary of words, which are text or numbers.
        if not isinstance(value.get("$array"), list):
            return value
        code, shape, offset = value["$array"]
        dtype = np.dtype(code)
        if dtype.kind not in "biuf" or min([offset, *shape]) < 0:
            raise ValueError("not an array of numbers")
        return payload[offset : offset + math.prod(shape) * dtype.itemsize].view(dtype).reshape(shape)

    record: Record = json.loads(body[_PREFIX.size : header_end].tobytes(), object_hook=revive)
    return record
