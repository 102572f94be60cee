"""What a search can find in the manual."""

from lmexplorer.manual.glossary import is_term
from lmexplorer.manual.pages import CONTENTS, ManualSection, sections_of, without_links
from lmexplorer.manual.search import Searchable

PAGE, TERM, MODEL, MANUAL = "Page", "Term", "Add a model", "Manual"


def searchable_sections(file: str) -> list[Searchable[ManualSection]]:
    """A place to do something comes before a definition, and that before the rest of the manual."""
    sections, found = sections_of(file), []
    for section in sections if file != CONTENTS else ():
        text, words = without_links(section.text), section.search_words
        if section.view:
            found.append(Searchable(section, PAGE, section.title, section.summary, words, text, 1.3))
        elif is_term(section):
            found.append(
                Searchable(section, TERM, section.title, section.summary, words, text, is_definition=True)
            )
            if section.model:
                words = (*words, f"train {section.title}")
                found.append(Searchable(section, MODEL, section.title, section.summary, words, weight=0.98))
        else:
            place = sections[0].title if section.level > 1 else section.summary
            found.append(Searchable(section, MANUAL, section.title, place, words, text, 0.7))
    return found
