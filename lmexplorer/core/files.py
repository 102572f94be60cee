"""Writing files so that a failure loses nothing, and finding the files that ship with the program."""

import errno
import glob
import os
import re
import shutil
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from lmexplorer.core.errors import UserError, require_type

PathLike = str | os.PathLike[str]

draft_listeners: list[Callable[[Path], None]] = []
"""Told of each draft before it is made, so that it can be cleared away if this process is killed."""

_inputs: set[tuple[int, int, int, int]] = set()
"""The `_identity` of each text that a script or a command has read."""


def require_path(name: str, path: PathLike) -> str:
    require_type(name, path, str | os.PathLike, "the path of a file")
    if not os.fspath(path) or "\0" in str(path):
        raise UserError(f"{name} must be the path of a file, not {path!r}.")
    return os.fspath(path)


def protect_inputs(paths: Iterable[PathLike]) -> None:
    """Let nothing in this process replace these files, under any name, while they stay as they are."""
    _inputs.update(identity for path in paths if (identity := _identity(path)))


def _identity(path: PathLike) -> tuple[int, int, int, int] | None:
    """The same for every link to a plain file, until the file is changed. None for anything else."""
    try:
        status = Path(path).stat()
    except OSError:
        return None
    if not stat.S_ISREG(status.st_mode):
        return None
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns


@contextmanager
def atomic_write(path: PathLike) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` only once it is whole."""
    if _identity(path) in _inputs:
        raise UserError(f"Cannot write {path}: it would replace a text that was read. Choose another name.")
    given, target = Path(path), Path(path).resolve()
    # A name may have 255 bytes, and a character may take four.
    stem = f".{target.name[:50]}"
    draft = target.parent / f"{stem}.{os.getpid()}.part"
    try:
        if (descriptor := _descriptor_named(given)) is not None:
            # Written where the shell left it, so that `>> log` appends.
            sys.stdout.flush()
            with os.fdopen(descriptor, "wb", closefd=False) as stream:
                yield stream
            return
        if given.exists() and not given.is_file() and not given.is_dir():
            # A pipe or a device must be written to, not replaced.
            with given.open("wb") as stream:
                yield stream
            return
        if target.is_file() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, "it is read-only")
        _clear_dead_drafts(target.parent, stem)
        for listener in draft_listeners:
            listener(draft)
        with draft.open("wb") as file:
            yield file
            if target.is_file():
                # There is an old file to lose, so the new one must reach the disk first.
                file.flush()
                os.fsync(file.fileno())
                shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _descriptor_named(path: Path) -> int | None:
    """The open file that a name such as /dev/stdout or /dev/fd/3 stands for."""
    name = path.as_posix()
    if numbered := re.fullmatch(r"/(?:dev|proc/self)/fd/(\d+)", name):
        return int(numbered[1])
    return {"/dev/stdout": 1, "/dev/stderr": 2}.get(name)


def _clear_dead_drafts(folder: Path, stem: str) -> None:
    for draft in folder.glob(f"{glob.escape(stem)}.*.part"):
        import psutil

        with suppress(OSError, ValueError, OverflowError):
            if not psutil.pid_exists(int(draft.stem.removeprefix(f"{stem}."))):
                draft.unlink()


@contextmanager
def reading(path: PathLike) -> Iterator[None]:
    """Turn the system's complaints about `path` into a message for the user."""
    try:
        yield
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror or error}.") from error


def bundled(folder: str) -> Path:
    """The `corpora`, `docs` or `resources` folder: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent.parent
    return package / folder if (package / folder).is_dir() else package.parent / folder


def check_target(path: PathLike, *inputs: PathLike | None) -> None:
    """Refuse, before any long work, a target that cannot be written or would replace what is being read."""
    target = Path(path)
    if target.is_dir():
        raise UserError(f"Cannot write {path}: it is a folder.")
    if not target.resolve().parent.is_dir():
        raise UserError(f"Cannot write {path}: there is no folder {target.parent}.")
    if not os.access(target if target.exists() else target.resolve().parent, os.W_OK):
        raise UserError(f"Cannot write {path}: it or its folder is read-only.")
    if target.is_file() and any(each and Path(each).exists() and target.samefile(each) for each in inputs):
        raise UserError(f"Cannot write {path}: it would replace the file being read.")
