"""The manual, from a script or a notebook."""

from dataclasses import dataclass

from lmexplorer.core.errors import UserError
from lmexplorer.manual.entries import MODEL, searchable_sections
from lmexplorer.manual.glossary import is_term
from lmexplorer.manual.pages import files, sections_of, without_links
from lmexplorer.manual.search import SearchIndex
from lmexplorer.manual.views import with_terms


@dataclass(frozen=True)
class ManualExcerpt:
    """A part of the manual. It prints as text, and shows as Markdown in a notebook."""

    title: str
    markdown: str
    see_also: tuple[str, ...] = ()
    """The titles of the next best matches."""

    def __repr__(self) -> str:
        others = f"\n\nSee also: {'; '.join(self.see_also)}." if self.see_also else ""
        return self.markdown + others

    def _repr_markdown_(self) -> str:
        return repr(self)


def look_up(words: str) -> ManualExcerpt:
    """What the manual says about a term, a page or a job, such as "surprisal" or "word error rate"."""
    if not isinstance(words, str):
        raise UserError(f'look_up takes words, such as "surprisal", not {type(words).__name__}.')
    items = (item for file in files() for item in searchable_sections(file) if item.kind != MODEL)
    found = [item.target for item in SearchIndex(items).find(words, most=6)]
    if not found:
        raise UserError(f"The manual has nothing on “{words[:80]}”. Look up “glossary” for all its terms.")
    # With no window to go to, the definition of what was asked for is worth more than a page that shows it.
    asked = words.strip().casefold()
    best = next((each for each in found if is_term(each) and each.title.casefold() == asked), found[0])
    parts = sections_of(best.file) if best.level == 1 else with_terms(best)
    markdown = "\n\n".join(
        f"{'#' * (1 + part.level - best.level)} {part.title}\n\n{part.text}" for part in parts
    )
    others = dict.fromkeys(each.title for each in found if each.title != best.title)
    return ManualExcerpt(best.title, without_links(markdown), tuple(others))
