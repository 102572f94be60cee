"""What the manual says about each view of the window, and about the commands in its menus."""

import re
from dataclasses import replace
from functools import cache

from lmexplorer.manual.glossary import definition, terms_in
from lmexplorer.manual.pages import (
    ManualSection,
    plain_text,
    section_at,
    sections_of,
    subsections,
    table_rows,
)

MENUS = "window.md#menus-and-keys"
_SUGGESTION = re.compile(r"^> Try.*?(\n\n|\Z)", re.MULTILINE | re.DOTALL)


def view_passage(name: str, shown: str = "") -> ManualSection | None:
    """The section on a view, or on the figure that it has `shown` if that has a section of its own."""
    tab = name.partition("/")[0]
    first = section_at(f"{tab}-tab.md") or section_at(f"{tab}.md")
    passages = {section.view: section for section in sections_of(first.file)} if first else {}
    return passages.get(f"{name}#{shown}") or passages.get(name)


def view_summary(name: str) -> str:
    passage = view_passage(name)
    return passage.summary if passage else ""


def with_terms(section: ManualSection) -> list[ManualSection]:
    """A section to be read alone: up to its "Try" paragraph, then the terms that it uses, then the rest."""
    suggestion = _SUGGESTION.search(section.text)
    cut = suggestion.end() if suggestion else len(section.text)
    parts = [replace(section, text=section.text[:cut].strip())]
    below = replace(section, level=section.level + 1, view="", model="")
    if terms := terms_in(section):
        lines = (f"[**{term.title}**]({term.address}): {definition(term)}" for term in terms)
        # The definitions' own links are relative to the glossary.
        parts.append(replace(below, file=terms[0].file, title="Terms", anchor="", text="\n\n".join(lines)))
    if details := section.text[cut:].strip():
        parts.append(replace(below, title="Details", anchor="", text=details))
    return parts + subsections(section)


@cache
def command_descriptions() -> dict[str, str]:
    """What each menu command does, by its text without a last "…"."""
    section = section_at(MENUS)
    rows = table_rows(section.text) if section else []
    return {plain_text(command).removesuffix("…"): plain_text(does) for command, _, does in rows}
