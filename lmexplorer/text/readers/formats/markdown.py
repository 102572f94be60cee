"""Markdown, without its front matter, comments, link addresses and formatting."""

import re
from typing import TYPE_CHECKING

from lmexplorer.text.readers.formats import html
from lmexplorer.text.readers.input_file import InputFile
from lmexplorer.text.text import SYMBOLS, Document

if TYPE_CHECKING:
    from markdown_it.token import Token

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n\w[\w-]*:.*?\n(---|\.\.\.)[ \t]*\n", re.DOTALL)
_TAG_NAME = re.compile(r"</?(\w+)")


def read(file: InputFile) -> list[Document]:
    from markdown_it import MarkdownIt

    paragraphs = []
    for block in MarkdownIt().enable(["table", "strikethrough"]).parse(_FRONT_MATTER.sub("", file.text)):
        if block.type == "inline":
            paragraphs.append("".join(map(_inline_text, block.children or ())))
        elif block.type == "html_block" and not block.content.lstrip().startswith(SYMBOLS):
            paragraphs.append(html.text_of(block.content, InputFile(file.name, "", file.reading)))
        elif block.content:
            paragraphs.append(block.content)
    file.leave_out(_ink(file.text) - sum(map(_ink, paragraphs)), "character", of="formatting")
    return file.prose("\n\n".join(paragraphs))


def _inline_text(piece: "Token") -> str:
    if piece.type.endswith("break"):
        return "\n"
    if piece.type == "html_inline" and piece.content not in SYMBOLS:
        tag = _TAG_NAME.match(piece.content)
        return "\n" if tag and tag[1].lower() in ("br", *html.BLOCKS) else ""
    return "" if piece.type == "image" else piece.content


def _ink(text: str) -> int:
    return len(text) - text.count(" ") - text.count("\n")
