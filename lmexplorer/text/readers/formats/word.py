"""Word's .docx, also Strict: the body with its tables and text boxes, and then the notes."""

import posixpath
import re
from collections.abc import Mapping

from lmexplorer.text.readers.elements import LeftOut, Role, xml_parser, xml_text
from lmexplorer.text.readers.input_file import InputFile
from lmexplorer.text.text import Document

_ROLES: dict[str, Role | LeftOut] = {
    "p": Role.BLOCK,
    "txbxContent": Role.ASIDE,
    "br": Role.LINE_BREAK,
    "cr": Role.LINE_BREAK,
    "tab": Role.SPACE,
    "ptab": Role.SPACE,
    "noBreakHyphen": Role.HYPHEN,
    "del": LeftOut("tracked deletions"),
    "rt": LeftOut("ruby readings"),
    # A text box is stored a second time for old programs, and moved text also where it was.
    "Fallback": Role.IGNORED,
    "moveFrom": Role.IGNORED,
    "pPr": Role.IGNORED,
}
_NOTES = re.compile(r"(footnotes|endnotes)\d*\.xml")
_MARGINS = re.compile(r"(header|footer|comments)\d*\.xml")


def read(file: InputFile) -> list[Document]:
    from lxml import etree

    with file.parsing("a Word document"), file.open_zip() as archive:

        def text_of(part: str) -> str:
            return xml_text(file, file.read_part(archive, part), _role, text_only_in="t")

        relations = etree.fromstring(file.read_part(archive, "_rels/.rels"), xml_parser())
        main = next(each.get("Target") for each in relations if each.get("Type").endswith("/officeDocument"))
        texts = [text_of(main.lstrip("/"))]
        for part in archive.namelist():
            if _NOTES.fullmatch(posixpath.basename(part)):
                texts.append(text_of(part))
            elif _MARGINS.fullmatch(posixpath.basename(part)):
                file.leave_out(len(text_of(part)), "character", of="headers, footers and comments")
    return file.prose("\n\n".join(filter(None, texts)))


def _role(tag: str, attributes: Mapping[str, str]) -> Role | LeftOut:
    return _ROLES.get(tag, Role.INLINE)
