"""Writing files so that a failure loses nothing, and finding the files that ship with the program."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from lmexplorer.core.errors import UserError

PathLike = str | os.PathLike[str]


@contextmanager
def atomic_write(path: PathLike) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` only once it is whole."""
    target = Path(path).resolve()
    draft = target.parent / f".{target.name[:100]}.{os.getpid()}.part"
    try:
        if target.exists() and not target.is_file() and not target.is_dir():
            # A pipe or a device such as /dev/stdout must be written to, not replaced.
            with Path(path).open("wb") as stream:
                yield stream
            return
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


@contextmanager
def reading(path: PathLike) -> Iterator[None]:
    """Turn the system's complaints about `path` into a message for the user."""
    try:
        yield
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror or error}.") from error


def bundled(folder: str) -> Path:
    """The `corpora` or `resources` folder: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent.parent
    return package / folder if (package / folder).is_dir() else package.parent / folder


def check_target(path: PathLike, *inputs: PathLike | None) -> None:
    """Refuse, before any long work, a target that cannot be written or would replace what is being read."""
    target = Path(path)
    if target.is_dir():
        raise UserError(f"Cannot write {path}: it is a folder.")
    if not target.resolve().parent.is_dir():
        raise UserError(f"Cannot write {path}: there is no folder {target.parent}.")
    if target.is_file() and any(each and Path(each).exists() and target.samefile(each) for each in inputs):
        raise UserError(f"Cannot write {path}: it would replace the file being read.")
