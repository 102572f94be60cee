"""Passing values between our own processes without copying their large arrays.

A transfer file lies in the working folder. It holds raw arrays, then a pickle that points into them, and
the receiver maps it. An array that already lies in such a file is sent on as a reference, so a corpus, its
counts and its models exist once however many workers use them. Transfer files never outlive the window;
what the user saves holds no pickle.
"""

import io
import mmap
import pickle
import sys
import threading
import uuid
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO
from weakref import WeakKeyDictionary, WeakValueDictionary

import numpy as np

from lmexplorer.models.ngram.table_counts import TableCounts
from lmexplorer.text.text import Text
from lmexplorer.text.vocabulary import Vocabulary

_LARGE = 1 << 16
_ALIGNMENT = 64
_OPEN_FILES = 10_240
_SLOW_TO_DELETE = 20_000_000


class _Mapped(mmap.mmap):
    path: str


_maps: WeakValueDictionary[str, _Mapped] = WeakValueDictionary()
# Word lists are slow to pickle and never change, so each gets a file of its own that is read once.
_WORD_LISTS = (Text, Vocabulary, TableCounts)
_word_lists: WeakValueDictionary[str, Any] = WeakValueDictionary()
_paths: WeakKeyDictionary[Any, str] = WeakKeyDictionary()
_recent: deque[Any] = deque(maxlen=4)


def _mapped(path: str) -> _Mapped:
    if (found := _maps.get(path)) is None:
        with Path(path).open("rb") as file:
            found = _maps[path] = _Mapped(file.fileno(), 0, access=mmap.ACCESS_READ)
        found.path = path
    return found


def _array(path: str, offset: int, dtype: np.dtype, shape: Any, strides: Any) -> np.ndarray:
    return np.ndarray(shape, dtype, _mapped(path), offset, strides)


def _word_list(path: str) -> Any:
    if (found := _word_lists.get(path)) is None:
        found = _word_lists[path] = unpack(path)
        _paths[found] = path
        _recent.append(found)
    return found


class _Packer(pickle.Pickler):
    def __init__(self, pickled: io.BytesIO, file: BinaryIO, prefix: Path, root: object) -> None:
        super().__init__(pickled, pickle.HIGHEST_PROTOCOL)
        self.file, self.prefix, self.root = file, prefix, root

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, _WORD_LISTS) and value is not self.root:
            # A worker may keep a word list for longer than the window kept its file.
            if value not in _paths or not Path(_paths[value]).exists():
                path = _paths[value] = pack(value, self.prefix)
                _word_lists[path] = value
            return _word_list, (_paths[value],)
        if type(value) is not np.ndarray or value.nbytes < _LARGE or value.dtype.hasobject:
            return NotImplemented
        base: Any = value
        while isinstance(base, np.ndarray):
            base = base.base
        if isinstance(base, _Mapped):
            offset = value.ctypes.data - np.frombuffer(base, np.uint8).ctypes.data
            return _array, (base.path, offset, value.dtype, value.shape, value.strides)
        self.file.write(bytes(-self.file.tell() % _ALIGNMENT))
        offset = self.file.tell()
        self.file.write(np.ascontiguousarray(value).reshape(-1).view(np.uint8).data)
        return _array, (self.file.name, offset, value.dtype, value.shape, None)


def pack(value: object, prefix: Path) -> str:
    """Write a transfer file whose name starts with `prefix`, and return its path."""
    path, pickled = f"{prefix}-{uuid.uuid4().hex}", io.BytesIO()
    try:
        with Path(path).open("wb") as file:
            _Packer(pickled, file, prefix, value).dump(value)
            file.write(pickled.getbuffer())
            file.write(pickled.tell().to_bytes(8, "little"))
    except BaseException:
        Path(path).unlink(missing_ok=True)
        raise
    return path


def unpack(path: str) -> Any:
    mapped = _mapped(path)
    return pickle.loads(mapped[-8 - int.from_bytes(mapped[-8:], "little") : -8])


def discard(path: str) -> bool:
    """Delete a transfer file unless this process still needs it, and say whether it is gone."""
    if path not in _maps and path not in _word_lists:
        with suppress(OSError):
            if Path(path).stat().st_size > _SLOW_TO_DELETE:
                threading.Thread(target=_delete, args=(path,)).start()
            else:
                _delete(path)
    return not Path(path).exists()


def _delete(path: str) -> None:
    # Windows refuses while a worker still has it mapped; the next round gets it.
    with suppress(OSError):
        Path(path).unlink()


def discard_unused(folder: Path, job_names: set[str]) -> None:
    """Delete the files that neither this process nor a job among `job_names` still needs."""
    with suppress(OSError):
        for path in folder.iterdir():
            if path.name.partition("-")[0] not in job_names:
                discard(str(path))


def page_out() -> None:
    """Leave what has been mapped to wait in its files. Whatever is used again is read back in."""
    if sys.platform != "win32":
        for mapped in list(_maps.values()):
            mapped.madvise(mmap.MADV_DONTNEED)


def allow_many_maps() -> None:
    """Each map holds its file open, and macOS allows only 256 open files unless asked for more."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 < soft < _OPEN_FILES:
            with suppress(OSError, ValueError):
                wanted = min(hard, _OPEN_FILES) if hard > 0 else _OPEN_FILES
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
