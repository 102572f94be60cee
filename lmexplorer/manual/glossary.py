"""The terms and symbols of docs/glossary.md."""

from functools import cache

from lmexplorer.manual.pages import ManualSection, plain_text, section_at, table_rows

GLOSSARY = "glossary.md"
_TERM_LEVEL = 3


def is_term(section: ManualSection) -> bool:
    return section.file == GLOSSARY and section.level == _TERM_LEVEL


def terms_in(section: ManualSection) -> list[ManualSection]:
    """The terms that a section links to, in the order of its text."""
    linked = (section_at(address) for address in section.links())
    return [each for each in linked if each and is_term(each)]


def definition(term: ManualSection) -> str:
    """A term's first paragraph. The rest says where to see it."""
    return term.text.partition("\n\n")[0]


@cache
def symbol_meanings() -> dict[str, str]:
    """For each symbol of a working, the end of a sentence that begins with the symbol and "is"."""
    table = section_at(f"{GLOSSARY}#symbols-in-a-working")
    assert table is not None
    return {symbol.strip("`"): plain_text(meaning) for symbol, meaning in table_rows(table.text)}
