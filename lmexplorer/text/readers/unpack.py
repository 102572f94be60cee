"""Files, folders and archives to bytes."""

import io
import os
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path, PurePosixPath
from typing import IO

from lmexplorer.core import formats
from lmexplorer.core.errors import UserError
from lmexplorer.core.files import PathLike, reading
from lmexplorer.text.readers.decoding import decode, decode_names

MAX_BYTES = 1_000_000_000
"""The most text that one corpus may hold, after unpacking."""
MAX_FILES = 200_000

_COMPRESSORS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
_ARCHIVE = re.compile(r"\.(zip|tgz|tar(\.(gz|bz2|xz))?)$", re.IGNORECASE)
_SYSTEM_FILE = re.compile(r"(^|/)(\.[^./]|__MACOSX/|~\$|Thumbs\.db$|desktop\.ini$)")
_MEDIA = re.compile(
    r"\.(png|jpe?g|gif|webp|heic|bmp|tiff?|svg|ico|mp[34]|m4a|opus|ogg|wav|mov|webm|woff2?|ttf|vcf)$", re.I
)
_ARPA = re.compile(rb"^\\data\\\s+ngram +1 *=", re.MULTILINE)
_HEAD_BYTES = 1 << 14
_PIECE = 1 << 23
_NAME_IS_UTF8 = 0x800


class TooBig(UserError):
    """The text is past the size limit."""


@dataclass(frozen=True)
class Member:
    """A file on its own, in a folder or in an archive."""

    name: str
    """Its path within the folder or archive, with forward slashes."""
    size: int
    """As stored: a compressed file's true size is known only once it is read."""
    open: Callable[[], IO[bytes]]

    @property
    def ending(self) -> str:
        return ending_of(self.name)

    def read(self, most: int = MAX_BYTES) -> bytes:
        """The unpacked bytes. There is one more than `most` if the file is longer."""
        data = io.BytesIO()
        with _unpacking(self.name), self.open() as file:
            compressor = _COMPRESSORS.get(PurePosixPath(self.name).suffix.lower())
            stream = import_module(compressor).open(file) if compressor else file
            while piece := stream.read(min(_PIECE, most + 1 - data.tell())):
                data.write(piece)
        return data.getvalue()

    def is_model(self) -> bool:
        """Whether it is a saved model, a project or an ARPA file, by its name or by how it begins."""
        if self.ending in (".lmx", ".lmxp", ".arpa"):
            return True
        try:
            head = self.read(_HEAD_BYTES)
        except UserError:
            return False
        return head.startswith(b"\x89LMX") or bool(_ARPA.search(head))


@contextmanager
def _unpacking(name: str) -> Iterator[None]:
    try:
        with reading(name):
            yield
    except (UserError, MemoryError):
        raise
    except Exception as error:
        # Each kind of archive has its own errors, and a password is a RuntimeError.
        cause = (
            "it is damaged" if isinstance(error, zlib.error) else str(error).partition("\n")[0].rstrip(".:")
        )
        raise UserError(f"Cannot unpack {name}: {cause}.") from error


def check_size(byte_count: int, name: str) -> None:
    if byte_count > MAX_BYTES:
        raise TooBig(f"{name} is too big: a corpus may hold {formats.size(MAX_BYTES)} after unpacking.")


def ending_of(name: str) -> str:
    """The ending that tells the format: ".csv" for "Reviews.CSV.gz"."""
    path = PurePosixPath(name.lower())
    return PurePosixPath(path.stem).suffix if path.suffix in _COMPRESSORS else path.suffix


def is_media(name: str) -> bool:
    """Whether a file is a picture, a recording or the like."""
    return bool(_MEDIA.search(name))


def is_collection(path: PathLike) -> bool:
    return Path(path).is_dir() or bool(_ARCHIVE.search(Path(path).name))


def members(path: PathLike, opened: ExitStack) -> list[Member]:
    """The file at `path`, or those in a folder or archive by name. `opened` keeps an archive open."""
    path = Path(path)
    with reading(path):
        size = path.stat().st_size
    if not is_collection(path):
        return [Member(str(path), size, partial(io.FileIO, path))]
    found = []
    with _unpacking(str(path)):
        for member in _in_folder(path) if path.is_dir() else _in_archive(path, opened):
            if not _SYSTEM_FILE.search(member.name):
                found.append(member)
            if len(found) > MAX_FILES:
                raise UserError(f"{path} has too many files: a corpus may have {MAX_FILES:,}.")
    return sorted(found, key=lambda member: _natural_order(member.name))


def files_read(*paths: PathLike | None) -> list[Path]:
    """The files on disk that reading these paths as text would use, so that nothing overwrites them."""
    found = []
    for path in (Path(path) for path in paths if path):
        if not path.is_dir():
            found.append(path)
            continue
        with ExitStack() as opened:
            texts = (
                member for member in members(path, opened) if not (is_media(member.name) or member.is_model())
            )
            found += [path / member.name for member in texts]
    return found


def _natural_order(name: str) -> str:
    """Chapter 2 comes before chapter 10."""
    return re.sub("[0-9]+", lambda number: number[0].zfill(12), name)


def _in_folder(folder: Path) -> Iterator[Member]:
    # What cannot be listed or opened is still a member, so that reading it gives the reason.
    errors: list[OSError] = []
    for parent, folders, files in os.walk(folder, onerror=errors.append):
        folders[:] = [name for name in folders if not name.startswith(".")]
        links = [name for name in folders if Path(parent, name).is_symlink()]
        for path in (Path(parent, name) for name in files + links):
            name = path.relative_to(folder).as_posix()
            if os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises in a folder that cannot be entered)
                yield Member(name, path.stat().st_size, partial(io.FileIO, path))
            else:
                yield Member(name, 0, partial(_refuse, OSError("it is not an ordinary file")))
    for error in errors:
        if Path(error.filename) == folder:
            raise error
        yield Member(Path(error.filename).relative_to(folder).as_posix(), 0, partial(_refuse, error))


def _refuse(error: OSError) -> IO[bytes]:
    raise error


def _in_archive(path: Path, opened: ExitStack) -> Iterator[Member]:
    if path.suffix.lower() == ".zip":
        from zipfile import ZipFile

        zipped = opened.enter_context(ZipFile(path))
        # Windows and macOS do not say how they write names, and zipfile then takes them for cp437.
        unmarked = [info.orig_filename for info in zipped.infolist() if not info.flag_bits & _NAME_IS_UTF8]
        names = dict(zip(unmarked, decode_names([name.encode("cp437") for name in unmarked]), strict=True))
        for info in zipped.infolist():
            name = names.get(info.orig_filename, info.filename).replace("\\", "/")
            if not name.endswith("/"):
                yield Member(name, info.file_size, partial(zipped.open, info))
    else:
        import tarfile

        tar = opened.enter_context(tarfile.open(path))  # noqa: SIM115
        for entry in tar:
            check_size(entry.offset_data + entry.size, str(path))
            if entry.isfile() and (file := tar.extractfile(entry)):
                data = file.read()  # now, because going back in a compressed stream means starting again
                yield Member(entry.name.removeprefix("./"), entry.size, partial(io.BytesIO, data))


def read_bytes(path: PathLike) -> bytes:
    """The bytes of one file, which may be compressed."""
    data = Member(str(path), 0, partial(io.FileIO, Path(path))).read()
    check_size(len(data), str(path))
    return data


def read_string(path: PathLike, encoding: str | None = None) -> str:
    return decode(read_bytes(path), str(path), encoding)
