"""What a format's reader is given, and where it reports what it did."""

import io
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from lmexplorer.core.errors import Cancelled, UserError
from lmexplorer.core.limits import require_memory
from lmexplorer.text.options import Reading
from lmexplorer.text.readers import unpack
from lmexplorer.text.readers.gutenberg import without_gutenberg
from lmexplorer.text.text import Document
from lmexplorer.text.tokenizers import tokenizer_for

if TYPE_CHECKING:
    from zipfile import ZipFile

_MEMORY_PER_PACKED_BYTE = 4


@dataclass
class InputFile:
    name: str
    """Its path, for messages."""
    short_name: str
    """The name of its documents, which is saved with a corpus."""
    reading: Reading
    data: bytes = b""
    text: str = ""
    """The decoded data, with plain line ends, unless the format is binary."""
    sample: bool = False
    """Whether the reader may stop early, for a preview."""
    already_read: int = 0
    """The bytes of the corpus before this file, which count towards the limit."""
    unpacked: int = 0
    left_out: Counter[tuple[str, str]] = field(default_factory=Counter)
    notices: list[str] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)
    column: str | None = None
    """The one of `columns` that was read."""

    @property
    def keeps_tokens(self) -> bool:
        """Whether the user wants a format's own tokens, rather than the text as it was written."""
        return tokenizer_for(self.reading).pretokenised

    def leave_out(self, count: int, unit: str, of: str = "") -> None:
        """Count what was not read, for the notice: `(3, "tag")` or `(120, "character", of="scripts")`."""
        if count > 0:
            self.left_out[unit, of] += count

    def prose(self, text: str) -> list[Document]:
        """The file as one document, without Project Gutenberg's header and licence."""
        book = without_gutenberg(text)
        self.leave_out(len(text) - len(book), "character", of="Project Gutenberg's header and licence")
        return [Document(self.short_name, book)]

    def open_zip(self) -> "ZipFile":
        """The file as the archive that it is, once it is known that what is inside keeps to the limit."""
        from zipfile import ZipFile

        archive = ZipFile(io.BytesIO(self.data))
        self.unpacked = sum(
            part.file_size for part in archive.infolist() if not unpack.is_media(part.filename)
        )
        unpack.check_size(self.already_read + self.unpacked, self.name)
        require_memory(_MEMORY_PER_PACKED_BYTE * self.unpacked, f"Reading {self.name}")
        return archive

    def read_part(self, archive: "ZipFile", name: str) -> bytes:
        """A file from `open_zip`. It counts towards the limit even if it is named as a picture."""
        if unpack.is_media(name):
            self.unpacked += archive.getinfo(name).file_size
            unpack.check_size(self.already_read + self.unpacked, self.name)
        with archive.open(name) as part:
            return part.read(archive.getinfo(name).file_size)

    @contextmanager
    def parsing(self, kind: str) -> Iterator[None]:
        """Turn a library's complaints, of which each has its own, into one message."""
        try:
            yield
        except (UserError, Cancelled, MemoryError):
            raise
        except Exception as error:
            raise UserError(f"{self.name} is damaged, locked with a password, or not {kind}.") from error


def describe_left_out(left_out: Counter[tuple[str, str]]) -> str:
    """Such as "1 tag, 120 characters of scripts"."""
    phrases = []
    for (unit, of), count in left_out.items():
        phrase = f"{count:,} {unit}" if count == 1 else f"{count:,} {unit}s"
        phrases.append(f"{phrase} of {of}" if of else phrase)
    return ", ".join(phrases)
