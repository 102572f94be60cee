"""The formats that can be read, each in the module of its name.

A module has `read(file)`, which gives the documents of an `InputFile`. One whose files can be told by their
content also has `recognises(start)`. It imports its library inside `read`. To add a format, write its module
and give it a line in `FORMATS`.
"""

from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Literal


@dataclass(frozen=True)
class Format:
    name: str
    title: str
    endings: str = ""
    """Those of its files, with spaces between."""
    by_content: bool = False
    """Whether to look for it in a file whose ending tells nothing, and in pasted text."""
    binary: bool = False
    divisible: bool = False
    """Whether the start of a file can be read without the rest, for a preview."""
    marks: str = ""
    """Any characters of which one is near the start of its files. Other texts need not import its module."""

    def recognises(self, start: str) -> bool:
        if self.marks and not any(mark in start for mark in self.marks):
            return False
        return bool(self.module.recognises(start))

    @property
    def module(self) -> ModuleType:
        return import_module(f"{__name__}.{self.name}")


# Where an ending or a content fits several formats, the first has the first say.
_ALL = (
    Format("plain", "plain text", divisible=True),
    Format("markdown", "Markdown", ".md .markdown", divisible=True),
    Format("word", "Word", ".docx .docm .dotx", binary=True),
    Format("odt", "OpenDocument text", ".odt .ott", binary=True),
    Format("rtf", "RTF", ".rtf", by_content=True, marks="{"),
    Format("pdf", "PDF", ".pdf", binary=True),
    Format("epub", "EPUB", ".epub", binary=True),
    Format("html", "HTML", ".html .htm .xhtml", by_content=True, marks="<"),
    Format("xml", "XML", ".xml .tei .rss .atom", by_content=True, marks="<"),
    Format("subtitles", "subtitles", ".srt .vtt .ass .ssa", by_content=True, divisible=True, marks=":["),
    Format("whatsapp", "a WhatsApp chat", by_content=True, divisible=True, marks=":"),
    Format("json", "JSON", ".json .jsonl .ndjson", by_content=True, marks="[{"),
    Format("conllu", "CoNLL-U", ".conllu .conllx .tsv", by_content=True, divisible=True),
    Format("conll", "CoNLL columns", ".conll .iob .bio .tsv", by_content=True, divisible=True),
    Format("tagged", "tagged words", by_content=True, divisible=True),
    Format("csv", "a table", ".csv .tsv .tab"),
    Format("spreadsheet", "a spreadsheet", ".xlsx .xlsm .xls .ods", binary=True),
)
FORMATS = {each.name: each for each in _ALL}

if TYPE_CHECKING:
    FormatName = str
else:
    FormatName = Literal[("auto", *FORMATS)]

_START = 4000


def by_ending(ending: str) -> list[Format]:
    return [each for each in _ALL if ending in each.endings.split()]


def guess(ending: str, text: str) -> Format:
    """The format of a file that holds text, from its ending or else from how it begins."""
    *candidates, default = by_ending(ending) or [*(f for f in _ALL if f.by_content), FORMATS["plain"]]
    start = text[:_START]
    if len(text) > _START:
        start = start.rpartition("\n")[0] or start
    return next((each for each in candidates if each.recognises(start)), default)
