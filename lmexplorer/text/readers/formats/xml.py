"""TEI without its header and notes, and the text of any other XML."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from lmexplorer.core.errors import UserError
from lmexplorer.text.readers.columns import find_column
from lmexplorer.text.readers.elements import LeftOut, Paragraphs, Role, RoleOf, local_name, xml_parser
from lmexplorer.text.readers.formats import html, odt
from lmexplorer.text.readers.input_file import InputFile
from lmexplorer.text.text import Document

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_TEI_BLOCKS = (
    "ab argument body byline castItem cell closer dateline div div1 div2 div3 docTitle epigraph figure head "
    "item label lg list opener p row salute signed sp stage text titlePart trailer u"
)
_HEADER, _EDITORIAL = LeftOut("the header"), LeftOut("notes and editorial matter")
_TEI_ROLES: dict[str, Role | LeftOut] = {
    **dict.fromkeys(_TEI_BLOCKS.split(), Role.BLOCK),
    **dict.fromkeys(("teiHeader", "standOff", "facsimile"), _HEADER),
    **dict.fromkeys(("note", "fw", "del", "rdg", "figDesc", "desc", "unread"), _EDITORIAL),
    **dict.fromkeys(("l", "s"), Role.LINE_BREAK),
    **dict.fromkeys(("lb", "pb", "cb", "w", "space", "gap"), Role.SPACE),
    "speaker": LeftOut("speakers' names"),
}
_TEI_ROOTS = ("TEI", "TEI.2", "teiCorpus", "bncDoc")
_TEXT_TAGS = ("body", "text", "content", "encoded", "description", "message", "post", "review")
_HEADER_TAGS = ("head", "header", "meta", "metadata", "teiHeader", "script", "style")
_INLINE_TAGS = ("a", "b", "i", "u", "em", "strong", "span", "hi", "sub", "sup")
_OPENING = re.compile(r"\s*<(\?xml\s|TEI[\s>.]|doc id=)")
_PROLOGUE = re.compile(r"\s*(<\?xml\s[^>]*>)?")
_AMPERSAND = re.compile(r"<!\[CDATA\[.*?\]\]>|&(?!#\w+;)([\w.-]+;)?", re.DOTALL)
_ESCAPED_HTML = re.compile(r"</(p|a|div|span|b|i|em|strong)>|<br ?/?>")


def recognises(start: str) -> bool:
    return bool(_OPENING.match(start))


def read(file: InputFile) -> list[Document]:
    from lxml import etree

    root = _parse(file)
    names = dict.fromkeys(local_name(element.tag) for element in root.iter(etree.Element))
    top = next((name for name in names if name != "file"), "")
    if top == "html":
        return html.read(file)
    if top == "document" and "office:text" in file.text:
        return odt.read_flat(file)
    if top in _TEI_ROOTS or "teiHeader" in names:
        _keep_one_reading(root)
        role_of: RoleOf = _tei_role
    else:
        role_of = _roles_from_use(root)
    if file.reading.column:
        wanted = list(names)[find_column(list(names), file.reading.column, file.name)]
        parts = _outermost(root, wanted)
    else:
        parts = [root] if role_of is _tei_role else _text_elements(root, file)
    text = "\n\n".join(_text_of(part, file, role_of) for part in parts)
    return file.prose(text if text.strip() else _from_attributes(root))


def _parse(file: InputFile) -> "Element":
    from html.entities import html5

    from lxml import etree

    def escaped(found: re.Match[str]) -> str:
        """Corpora have bare ampersands, and HTML's entities from a DTD that is not fetched."""
        if found[0].startswith("<") or (found[1] and found[1][:-1] in declared):
            return found[0]
        if found[1] in html5:
            return "".join(f"&#{ord(character)};" for character in html5[found[1]])
        return "&amp;" + found[0][1:]

    declared = set(re.findall(r"<!ENTITY\s+([\w.-]+)\s+[\"']", file.text))
    xml = _AMPERSAND.sub(escaped, file.text)
    prologue = _PROLOGUE.match(xml)
    assert prologue
    xml = "\n" * prologue[0].count("\n") + xml[prologue.end() :]
    if "<!DOCTYPE" not in xml[:10_000]:
        xml = f"<file>{xml}</file>"  # a corpus often has many roots
    try:
        return etree.fromstring(xml.encode(errors="replace"), xml_parser(encoding="utf-8"))
    except etree.XMLSyntaxError as error:
        cause = re.sub(r", line \d+, column \d+$", "", error.msg).partition("\n")[0]
        raise UserError(
            f"{file.name}, line {error.lineno:,}: this is not well-formed XML ({cause}). "
            "The format html forgives more."
        ) from None


def _tei_role(tag: str, attributes: Mapping[str, str]) -> Role | LeftOut:
    if attributes.get("break") == "no":
        return Role.JOIN
    return _TEI_ROLES.get(tag, Role.INLINE)


def _keep_one_reading(root: "Element") -> None:
    """Of a word as printed and as the editor would have it, the editor's is read."""
    for choice in root.iter("{*}choice"):
        readings = sorted(choice, key=lambda each: local_name(each.tag) in ("sic", "orig", "abbr"))
        choice.text = None
        for reading in readings:
            reading.tail = None
        for reading in readings[1:]:
            reading.tag = "unread"


def _roles_from_use(root: "Element") -> RoleOf:
    """An element is inline if it ever stands in running text, and otherwise a paragraph."""
    inline = set(_INLINE_TAGS)
    for parent in root.iter("*"):
        if len(parent) and (
            (parent.text or "").strip() or any((child.tail or "").strip() for child in parent)
        ):
            inline.update(local_name(child.tag) for child in parent if len(child) or child.text)
    roles: dict[str, Role | LeftOut] = dict.fromkeys(inline - {"p", "div", "doc"}, Role.INLINE)
    roles |= dict.fromkeys(("w", "word", "token", "tok", "time", "pb"), Role.SPACE)
    roles |= dict.fromkeys(("br", "lb", "l", "line", "s"), Role.LINE_BREAK)
    roles |= dict.fromkeys(_HEADER_TAGS, _HEADER)
    return lambda tag, _: roles.get(tag, Role.BLOCK)


def _outermost(root: "Element", name: str) -> list["Element"]:
    pattern = "{*}" + name
    return [each for each in root.iter(pattern) if next(each.iterancestors(pattern), None) is None]


def _text_elements(root: "Element", file: InputFile) -> list["Element"]:
    """The elements with a name such as "text", if they hold much of it, without the dates and ids."""

    def letters(elements: list["Element"]) -> int:
        return sum(len(text.strip()) for element in elements for text in element.itertext())

    candidates = [_outermost(root, spelling) for name in _TEXT_TAGS for spelling in (name, name.upper())]
    whole = letters([root])
    # The innermost will do: <review><id>7</id><text>…</text></review>.
    most = max(map(letters, candidates))
    for elements in candidates:
        if (count := letters(elements)) > max(whole / 10, most / 4):
            file.leave_out(whole - count, "character", of=f"elements outside <{local_name(elements[0].tag)}>")
            return elements
    return [root]


def _text_of(element: "Element", file: InputFile, role_of: RoleOf) -> str:
    from lxml import etree

    paragraphs = Paragraphs(file, role_of)
    for event, each in etree.iterwalk(element, events=("start", "end")):
        if event == "start":
            paragraphs.start(each.tag, each.attrib)
            paragraphs.data(each.text or "")
        else:
            paragraphs.end(each.tag)
            if each is not element and each.tail:
                paragraphs.data(each.tail)
    file.leave_out(paragraphs.tags, "tag")
    text = paragraphs.close()
    return html.text_of(text, file) if _ESCAPED_HTML.search(text) else text


def _from_attributes(root: "Element") -> str:
    """Backups of messages keep the text in an attribute."""
    found = (value for each in root.iter("*") for key, value in each.items() if key.lower() in _TEXT_TAGS)
    return "\n\n".join(found)
