"""Web pages: the text of the body, as a browser would show it, without its menus."""

import re
from collections.abc import Mapping

from lmexplorer.text.readers.elements import LeftOut, Paragraphs, Role
from lmexplorer.text.readers.input_file import InputFile
from lmexplorer.text.text import Document

_BLOCK_NAMES = (
    "address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption "
    "figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main ol p section summary table td th tr ul"
)
BLOCKS = frozenset(_BLOCK_NAMES.split())
_HEAD, _SCRIPTS = LeftOut("titles and page numbers"), LeftOut("scripts and styles")
_MENUS, _HIDDEN = LeftOut("menus and buttons"), LeftOut("hidden text")
_ROLES: dict[str, Role | LeftOut] = {
    **dict.fromkeys(BLOCKS, Role.BLOCK),
    **dict.fromkeys(("script", "style", "noscript", "template", "svg", "iframe", "xml"), _SCRIPTS),
    **dict.fromkeys(("nav", "button", "select"), _MENUS),
    **dict.fromkeys(("rt", "rp"), LeftOut("ruby readings")),
    "title": _HEAD,
    "annotation": Role.IGNORED,  # a formula's source, beside the formula
    "pre": Role.PREFORMATTED,
    "br": Role.LINE_BREAK,
}
_OPENING = re.compile(
    r"\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)*<(!doctype\s+html|html|head|body)[\s>]", re.I | re.S
)
_NOTE_MARKS = LeftOut("links to notes")
_NOTE_LINK = re.compile(r"(?<!\S)(doc-noteref|noteref|doc-backlink|fnanchor|reference|mw-editsection)(?!\S)")
_NOT_SHOWN = re.compile(r"display\s*:\s*none")
# In XHTML these may close themselves. An HTML parser would take all that follows for their content.
_SELF_CLOSED = re.compile(r"<(title|script|style|textarea|iframe)\b[^<>]*/>", re.IGNORECASE)


def recognises(start: str) -> bool:
    return bool(_OPENING.match(start))


def read(file: InputFile) -> list[Document]:
    return file.prose(text_of(file.text, file))


def text_of(html: str, file: InputFile) -> str:
    from lxml import etree

    if not html.strip():
        return ""
    paragraphs = Paragraphs(file, _role)
    parser = etree.HTMLParser(target=paragraphs, encoding="utf-8", no_network=True, huge_tree=True)
    with file.parsing("HTML"):
        text = str(etree.fromstring(_SELF_CLOSED.sub("", html).encode(errors="replace"), parser))
    file.leave_out(paragraphs.tags, "tag")
    return text


def _role(tag: str, attributes: Mapping[str, str]) -> Role | LeftOut:
    # Some pages hide their whole body until a script has run.
    if attributes and tag not in ("html", "body"):
        if "hidden" in attributes or _NOT_SHOWN.search(attributes.get("style", "")):
            return _HIDDEN
        if attributes.get("role") == "navigation":
            return _MENUS
        if tag in ("a", "sup", "span") and _NOTE_LINK.search(" ".join(attributes.values())):
            return _NOTE_MARKS
        if tag == "span" and ("pagenum" in attributes.get("class", "") or "pagebreak" in attributes.values()):
            return _HEAD
    return _ROLES.get(tag, Role.INLINE)
