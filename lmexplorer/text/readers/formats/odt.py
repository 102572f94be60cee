"""OpenDocument text, as LibreOffice saves it: the body with its tables, text boxes and notes."""

from collections.abc import Mapping

from lmexplorer.text.readers.elements import LeftOut, Role, xml_text
from lmexplorer.text.readers.input_file import InputFile
from lmexplorer.text.text import Document

_NOT_TEXT = "meta settings scripts styles automatic-styles master-styles forms binary-data note-citation"
_ROLES: dict[str, Role | LeftOut] = {
    **dict.fromkeys(_NOT_TEXT.split(), Role.IGNORED),
    # A picture's description, and the template of a table of contents.
    **dict.fromkeys(("title", "desc", "table-of-content-source", "number"), Role.IGNORED),
    "p": Role.BLOCK,
    "h": Role.BLOCK,
    "note": Role.ASIDE,
    "frame": Role.ASIDE,
    "custom-shape": Role.ASIDE,
    "line-break": Role.LINE_BREAK,
    "s": Role.SPACE,
    "tab": Role.SPACE,
    "annotation": LeftOut("comments"),
    "tracked-changes": LeftOut("tracked changes"),
    "ruby-text": LeftOut("ruby readings"),
}


def read(file: InputFile) -> list[Document]:
    with file.parsing("an OpenDocument text"), file.open_zip() as archive:
        return file.prose(xml_text(file, file.read_part(archive, "content.xml"), _role))


def read_flat(file: InputFile) -> list[Document]:
    """The same, saved as one XML file."""
    with file.parsing("an OpenDocument text"):
        return file.prose(xml_text(file, file.data, _role))


def _role(tag: str, attributes: Mapping[str, str]) -> Role | LeftOut:
    return _ROLES.get(tag, Role.INLINE)
