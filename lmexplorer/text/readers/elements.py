"""The paragraphs of a tree of elements. HTML, XML, Word, OpenDocument and EPUB differ only in their tags."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache
from typing import TYPE_CHECKING

from lmexplorer.text.readers.input_file import InputFile

if TYPE_CHECKING:
    from lxml.etree import XMLParser

_SPACES = re.compile(r"[ \t\n\r\f]+")
_LINE_BREAK = "\0"  # which no XML text can hold


class Role(Enum):
    INLINE = auto()
    BLOCK = auto()
    PREFORMATTED = auto()
    """A block that keeps its lines."""
    ASIDE = auto()
    """A note or text box, which is read after the paragraph that holds it."""
    LINE_BREAK = auto()
    SPACE = auto()
    HYPHEN = auto()
    JOIN = auto()
    """A line end within a word: the space around it goes."""
    IGNORED = auto()
    """Not text, or text that stands elsewhere too. What is left out and worth counting has `LeftOut`."""


@dataclass(frozen=True)
class LeftOut:
    what: str
    """For the notice: "12 characters of …"."""


RoleOf = Callable[[str, Mapping[str, str]], Role | LeftOut]
"""The role of an element, from its name without a namespace, and its attributes."""


@dataclass
class _Flow:
    """The main text, or an aside."""

    paragraphs: list[str] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)
    asides: list[str] = field(default_factory=list)

    def end_paragraph(self) -> None:
        if self.pieces:
            lines = _SPACES.sub(" ", "".join(self.pieces)).split(_LINE_BREAK)
            if paragraph := "\n".join(map(str.strip, lines)).strip():
                self.paragraphs.append(paragraph)
        self.paragraphs += self.asides
        self.pieces, self.asides = [], []


class Paragraphs:
    """A target for lxml's parsers, which call it as they go and so build no tree."""

    def __init__(self, file: InputFile, role_of: RoleOf, text_only_in: str | None = None) -> None:
        self._file, self._role_of, self._text_only_in = file, role_of, text_only_in
        self._flows = [_Flow()]
        self._open: list[tuple[str, Role | LeftOut]] = []
        self._skipping: Role | LeftOut | None = None
        self._skipped_depth = 0
        self._preformatted = 0
        self._joining = False
        self.tags = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self.tags += 1
        if self._skipping:
            self._skipped_depth += 1
            return
        name = local_name(tag)
        role, flow = self._role_of(name, attributes), self._flows[-1]
        self._open.append((name, role))
        if role is Role.IGNORED or isinstance(role, LeftOut):
            self._skipping = role
        elif role is Role.BLOCK:
            flow.end_paragraph()
        elif role is Role.PREFORMATTED:
            flow.end_paragraph()
            self._preformatted += 1
        elif role is Role.ASIDE:
            self._flows.append(_Flow())
        elif role is Role.JOIN:
            flow.pieces = ["".join(flow.pieces).rstrip().removesuffix("-")]
            self._joining = True
        elif role in _CHARACTERS:
            flow.pieces.append(_CHARACTERS[role])

    def data(self, text: str) -> None:
        if isinstance(self._skipping, LeftOut):
            self._file.leave_out(len(text.strip()), "character", of=self._skipping.what)
        if self._skipping or (self._text_only_in and self._open[-1][0] != self._text_only_in):
            return
        if self._joining:
            text = text.lstrip()
            self._joining = not text
        self._flows[-1].pieces.append(text.replace("\n", _LINE_BREAK) if self._preformatted else text)

    def end(self, tag: str) -> None:
        if self._skipped_depth:
            self._skipped_depth -= 1
            return
        self._skipping = None
        _, role = self._open.pop()
        if role in (Role.BLOCK, Role.PREFORMATTED, Role.ASIDE):
            self._flows[-1].end_paragraph()
        if role is Role.PREFORMATTED:
            self._preformatted -= 1
        elif role is Role.ASIDE:
            aside = self._flows.pop()
            self._flows[-1].asides += aside.paragraphs

    def close(self) -> str:
        self._flows[0].end_paragraph()
        return "\n\n".join(self._flows[0].paragraphs)


_CHARACTERS = {Role.LINE_BREAK: _LINE_BREAK, Role.SPACE: " ", Role.HYPHEN: "-"}


@cache
def local_name(tag: str) -> str:
    """Without its namespace: "p" for "{http://…}p"."""
    return tag.rpartition("}")[2]


def xml_parser(target: Paragraphs | None = None, encoding: str | None = None) -> "XMLParser":
    """A parser that opens nothing that a file refers to."""
    from lxml import etree

    return etree.XMLParser(
        target=target,
        encoding=encoding,
        resolve_entities="internal",
        load_dtd=False,
        no_network=True,
        huge_tree=True,
        remove_comments=True,
        remove_pis=True,
    )


def xml_text(file: InputFile, xml: bytes, role_of: RoleOf, text_only_in: str | None = None) -> str:
    """The paragraphs of well-formed XML, with a blank line between."""
    from lxml import etree

    return str(etree.fromstring(xml, xml_parser(Paragraphs(file, role_of, text_only_in))))
