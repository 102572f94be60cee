"""The outline of an ARPA file: its preamble, its header and where each order's lines are."""

import codecs
import re
from dataclasses import dataclass
from functools import partial
from io import FileIO
from pathlib import Path

from lmexplorer.core.errors import UserError
from lmexplorer.core.files import PathLike
from lmexplorer.text.readers.decoding import decode
from lmexplorer.text.readers.unpack import Member, check_size

_DATA = re.compile(rb"^[ \t]*\\data\\[ \t]*$", re.MULTILINE | re.IGNORECASE)
_SIZE = re.compile(rb"\s*ngram\s+([0-9]{1,3})\s*=\s*([0-9]{1,15})\s*", re.IGNORECASE)
_HEADING = re.compile(rb"\\(?:([0-9]{1,3})-grams:|end\\)[ \t]*$", re.MULTILINE | re.IGNORECASE)
_IRSTLM = re.compile(rb"\s*([iq]ARPA\b|Q?blmt)")


@dataclass(frozen=True)
class Section:
    """The lines of one order."""

    n: int
    declared: int
    """How many n-grams the header promises."""
    begin: int
    end: int


class ArpaFile:
    """The file is kept as bytes, as other toolkits keep it, so one odd byte affects only its own word."""

    def __init__(self, path: PathLike) -> None:
        if Path(path).is_dir():
            raise UserError(f"{path} is a folder, not a model.")
        self.name = str(path)
        data = Member(self.name, 0, partial(FileIO, Path(path))).read()
        check_size(len(data), self.name)
        if irstlm := _IRSTLM.match(data):
            raise UserError(
                f"{path} is in IRSTLM's {irstlm[1].decode()} format, whose numbers mean something else than "
                f"an ARPA file's. Convert it with: compile-lm --text=yes {path} model.arpa"
            )
        if b"\0" in data[:1000]:  # UTF-16, or not text at all
            data = decode(data, self.name).encode(errors="replace")
        if b"\r" in data:
            data = re.sub(rb"\r\r?\n?", b"\n", data)
        self.data = data.removeprefix(codecs.BOM_UTF8)
        if not (start := _DATA.search(self.data)):
            cause = "it has no \\data\\ line" if self.data.strip() else "it is empty"
            raise UserError(f"{path} is neither an lmexplorer model nor an ARPA file: {cause}.")
        self.preamble = self.data[: start.start()]
        self.sections = self._sections(start.end())

    def error(self, position: int, complaint: str, lines_on: int = 0) -> UserError:
        line = self.data.count(b"\n", 0, position) + 1 + lines_on
        return UserError(f"{self.name}, line {line}: {complaint}.")

    def _sections(self, header: int) -> list[Section]:
        headings = self._headings(header)
        sizes: list[int] = []
        for row, line in enumerate(self.data[header : headings[0].start()].split(b"\n")):
            if (size := _SIZE.fullmatch(line)) and int(size[1]) == len(sizes) + 1:
                sizes.append(int(size[2]))
            elif line.strip():
                raise self.error(header, f"expected “ngram {len(sizes) + 1}=” and a number", row)
        # An order with no n-grams need not have a section.
        while len(sizes) >= len(headings) and sizes and not sizes[-1]:
            sizes.pop()
        if not sizes:
            raise self.error(header, "the header lists no n-grams")
        for n, heading in enumerate(headings, 1):
            if int(heading[1] or 0) != (n if n <= len(sizes) else 0):
                wanted = f"\\{n}-grams:" if n <= len(sizes) else "\\end\\"
                raise self.error(heading.start(), f"expected {wanted}, going by the header")
        return [
            Section(n, size, headings[n - 1].end(), headings[n].start()) for n, size in enumerate(sizes, 1)
        ]

    def _headings(self, position: int) -> list[re.Match[bytes]]:
        """Each line such as \\2-grams:, and last the line \\end\\. A word may be spelt like one of those."""
        data, headings = self.data, []
        while (position := data.find(b"\\", position + 1)) >= 0:
            heading = _HEADING.match(data, position)
            if heading and not data[data.rfind(b"\n", 0, position) : position].strip():
                headings.append(heading)
                if not heading[1]:
                    return headings
        raise self.error(len(data.rstrip()), "the file stops before \\end\\, so it may have been cut short")
