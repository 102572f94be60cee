"""Sections of the manual as the HTML that Qt's text browser can show."""

import html
import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from lmexplorer.gui import theme
from lmexplorer.gui.key_names import with_native_keys
from lmexplorer.manual.pages import ManualSection, section_at

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

OPEN_VIEW, ADD_MODEL = "view", "model"
"""The schemes of links that act on the window. The rest of such a link is a section's address."""


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # slow to import

    return MarkdownIt("commonmark", {"html": False}).enable("table")


def style_sheet() -> str:
    colours = theme.palette()
    shade, rule = colours.tint(colours.muted, 0.1), colours.tint(colours.muted, 0.3)
    return f"""
        a {{ color: {colours.accent}; text-decoration: none; }}
        a.heading {{ color: {colours.ink}; }}
        code {{ background-color: {shade}; }}
        h1, h2, h3, h4 {{ font-weight: 600; margin-top: 16px; margin-bottom: 4px; }}
        h1 {{ font-size: x-large; margin-top: 0; }}
        h2 {{ font-size: large; }}
        h3, h4 {{ font-size: medium; }}
        p, ul, ol {{ margin-top: 5px; margin-bottom: 7px; }}
        blockquote {{ margin: 7px 0; background-color: {colours.tint(colours.accent, 0.12)}; }}
        li {{ margin-bottom: 4px; }}
        pre {{ background-color: {shade}; white-space: pre-wrap; }}
        table {{ border-collapse: collapse; margin-top: 4px; margin-bottom: 8px; }}
        th, td {{ padding: 3px 5px; border-bottom: 1px solid {rule}; }}
        th {{ background-color: {shade}; font-weight: 600; text-align: left; }}
    """


def to_html(sections: Sequence[ManualSection], view_in_sight: str = "") -> str:
    """The first section's heading is the largest."""
    parts = []
    for section in sections:
        level = 1 + section.level - sections[0].level
        heading = f'<a class="heading" name="{section.anchor}">{html.escape(section.title)}</a>'
        parts.append(f"<h{level}>{heading}</h{level}>")
        if section.view and section.address != view_in_sight:
            parts.append(f'<p><a href="{OPEN_VIEW}:{section.address}">Show it in the window ›</a></p>')
        parts.append(_body(section))
        if section.model:
            parts.append(f'<p><a href="{ADD_MODEL}:{section.address}">Add such a model ›</a></p>')
    return "".join(parts)


def _body(section: ManualSection) -> str:
    def link(found: re.Match[str]) -> str:
        target = section.file + found[1] if found[1].startswith("#") else found[1]
        linked = section_at(target)
        if linked and linked.view and "▸" in found[2]:  # as in "go to Sentences ▸ Score"
            target = f"{OPEN_VIEW}:{target}"
        if linked or target.startswith("https://"):
            return f'<a href="{target}">{found[2]}</a>'
        return found[2]  # a file of the repository, which an installed program does not have

    body = _markdown().render(with_native_keys(section.text))
    body = re.sub(r'<a href="([^"]*)">(.*?)</a>', link, body, flags=re.DOTALL)
    body = re.sub(r"<img [^>]*>", "", body)  # screenshots of the window that the reader has at hand
    return body.replace("\n</code></pre>", "</code></pre>").replace("<table>", '<table width="99%">')
