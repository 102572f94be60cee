"""The manual's Markdown files, cut into sections.

A comment under a heading says what the section is for. A Markdown viewer hides it:

    <!-- view: sentences/score -->                    the passage of a view, which F1 shows
    <!-- view: corpus/ngrams#collocations -->         the same, for one of the figures that a view can show
    <!-- model: add-lambda -->                        a kind of model that can be added
    <!-- search: word error rate, WER -->             more words that should find it
"""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from lmexplorer.core.files import bundled

CONTENTS = "index.md"
_FENCE_OR_HEADING = re.compile(r"^```.*?^```|^(#{1,4}) ([^\n]+)\n", re.MULTILINE | re.DOTALL)
_COMMENT = re.compile(r"^<!-- (\w+): (.*?) -->\n", re.MULTILINE | re.DOTALL)
_COMMENTS_AT_START = re.compile(r"(\s*<!--.*?-->\n)+", re.DOTALL)
_LINK = re.compile(r"!?\[([^\]]*)\]\(([^)]+)\)")


@dataclass(frozen=True)
class ManualSection:
    """A heading, and the text from there to the next heading."""

    file: str
    level: int
    title: str
    anchor: str
    text: str
    view: str = ""
    """The name of the view that it describes, and perhaps "#" and one of its figures."""
    model: str = ""
    search_words: tuple[str, ...] = ()

    @property
    def address(self) -> str:
        return f"{self.file}#{self.anchor}"

    @property
    def summary(self) -> str:
        """The first sentence, as plain text."""
        paragraph = " ".join(plain_text(self.text.partition("\n\n")[0]).split())
        return re.split(r"(?<=[.?]) (?=[A-Z])", paragraph, maxsplit=1)[0]

    def links(self) -> list[str]:
        """The addresses that the text refers to, each once."""
        targets = (target for _, target in _LINK.findall(self.text))
        return list(dict.fromkeys(self.file + each if each.startswith("#") else each for each in targets))


def folder() -> Path:
    return bundled("docs")


def without_links(markdown: str) -> str:
    return _LINK.sub(r"\1", markdown)


def plain_text(markdown: str) -> str:
    return re.sub(r"(?<!\\)[*`]|\\", "", without_links(markdown))


def table_rows(markdown: str) -> list[list[str]]:
    """The cells of a text's table, without its header."""
    lines = [line for line in markdown.splitlines() if line.startswith("|")]
    return [[cell.strip() for cell in re.split(r"(?<!\\)\|", line)[1:-1]] for line in lines[2:]]


def split_sections(file: str, markdown: str) -> tuple[ManualSection, ...]:
    headings = [found for found in _FENCE_OR_HEADING.finditer(markdown) if found[1]]
    ends = [heading.start() for heading in headings[1:]] + [len(markdown)]
    found: list[ManualSection] = []
    anchors: list[str] = []
    for heading, end in zip(headings, ends, strict=False):
        body, title = markdown[heading.end() : end], plain_text(heading[2])
        marks = _COMMENTS_AT_START.match(body)
        comments = dict(_COMMENT.findall(marks[0])) if marks else {}
        # As GitHub makes them, so that one link works in both places.
        anchor = re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-")
        repeats = anchors.count(anchor)
        anchors.append(anchor)
        words = (" ".join(each.split()) for each in comments.get("search", "").split(","))
        found.append(
            ManualSection(
                file,
                level=len(heading[1]),
                title=title,
                anchor=f"{anchor}-{repeats}" if repeats else anchor,
                text=body[marks.end() if marks else 0 :].strip(),
                view=comments.get("view", ""),
                model=comments.get("model", ""),
                search_words=tuple(filter(None, words)),
            )
        )
    return tuple(found)


@cache
def files() -> tuple[str, ...]:
    return tuple(sorted(path.name for path in folder().glob("*.md")))


@cache
def sections_of(file: str) -> tuple[ManualSection, ...]:
    return split_sections(file, (folder() / file).read_text("utf-8"))


def section_at(address: str) -> ManualSection | None:
    """The section that a link such as "ngrams.md#formulas" leads to. With no anchor, the file's first."""
    file, _, anchor = address.partition("#")
    if file not in files():
        return None
    return next((each for each in sections_of(file) if anchor in ("", each.anchor)), None)


def subsections(section: ManualSection) -> list[ManualSection]:
    siblings = sections_of(section.file)
    inside = []
    for each in siblings[siblings.index(section) + 1 :]:
        if each.level <= section.level:
            break
        inside.append(each)
    return inside
