"""What a report holds. All its text is shown as it was typed, never as markup."""

import re
from collections import Counter
from dataclasses import dataclass, field, fields, replace
from typing import TypeVar

from lmexplorer.core import formats
from lmexplorer.core.errors import UserError, require_type
from lmexplorer.figures.spec import Figure, Table

MOST_ROWS = 500
_OUTLINE_LETTERS = 80

FigureT = TypeVar("FigureT", bound=Figure)


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    """Line breaks are kept, and a blank line starts a new paragraph."""

    text: str


@dataclass(frozen=True)
class AnsweredQuestion:
    """A question of a lesson, with what the student answered."""

    question: str
    answer: str
    right: bool | None = None
    """None if the answer was not checked."""
    note: str = ""
    """Such as "at the second try"."""

    @property
    def answer_line(self) -> str:
        return f"Answer: {self.answer}" if self.answer.strip() else "Not answered"

    @property
    def verdict(self) -> str:
        word = {True: "Right", False: "Not right", None: ""}[self.right]
        return ", ".join(filter(None, [word, self.note]))


ReportItem = Figure | Heading | Paragraph | AnsweredQuestion


@dataclass(repr=False)
class Report:
    """Figures, tables and text under a title. Places count from 0, as in the list `items`."""

    title: str = ""
    author: str = ""
    items: list[ReportItem] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"<Report {self.title!r}: {len(self.items)} items>"

    def add(self, *items: ReportItem | str) -> None:
        """Put these at the end. A string is a paragraph."""
        self.items += [_plain_item(item) for item in items]

    def rename(self, place: int, title: str) -> None:
        """Give a figure or a table another title."""
        require_type("title", title, str, "a string")
        figure = self.items[self._checked(place)]
        if not isinstance(figure, Figure):
            raise UserError("Only a figure or a table can be renamed.")
        self.items[place] = replace(figure, title=title)

    def move(self, place: int, to: int) -> None:
        to = self._checked(to)
        self.items.insert(to, self.items.pop(self._checked(place)))

    def remove(self, place: int) -> ReportItem:
        return self.items.pop(self._checked(place))

    def copy(self) -> "Report":
        """A copy to save, which later edits leave alone. What a script has put in is checked."""
        require_type("title", self.title, str, "a string")
        require_type("author", self.author, str, "a string")
        return Report(self.title, self.author, [_plain_item(item) for item in self.items])

    def labelled(self) -> list[tuple[str, ReportItem]]:
        """Each item with its label: "Figure 1", "Table 1", "Question 1", or "" for text."""
        counts: Counter[str] = Counter()
        labelled = []
        for item in self.items:
            noun = _noun(item)
            counts[noun] += 1
            labelled.append((f"{noun} {counts[noun]}" if noun else "", item))
        return labelled

    def outline(self) -> list[str]:
        """A short line for each item."""
        return [_outline_line(label, item) for label, item in self.labelled()]

    def _checked(self, place: int) -> int:
        require_type("place", place, int, "a whole number")
        if not -len(self.items) <= place < len(self.items):
            raise UserError(f"There is no place {place} in a report of {len(self.items)} items.")
        return place % len(self.items)


def paragraphs_in(text: str) -> list[str]:
    return [paragraph.strip() for paragraph in re.split(r"\n\s*\n", text) if paragraph.strip()]


def shortened(figure: FigureT, rows: int = MOST_ROWS) -> FigureT:
    """A long table is cut to its first rows, and says so."""
    if not isinstance(figure, Table) or len(figure) <= rows:
        return figure
    note = f"The first {rows} of {formats.count(len(figure))} rows."
    return replace(figure, order=figure.row_array[:rows], caption=f"{note} {figure.caption}".strip())


def numbered(figure: FigureT, label: str) -> FigureT:
    """The figure as a page shows it."""
    return replace(shortened(figure), title=f"{label}. {figure.title}".strip())


def _outline_line(label: str, item: ReportItem) -> str:
    match item:
        case Figure():
            line = f"{label}. {item.title}"
        case AnsweredQuestion():
            line = f"{label}. {item.question}"
        case Heading():
            line = f"Heading: {item.text}"
        case Paragraph():
            line = f"Text: {item.text}"
    line = " ".join(line.split())
    return line if len(line) <= _OUTLINE_LETTERS else f"{line[:_OUTLINE_LETTERS]}…"


def _noun(item: ReportItem) -> str:
    if isinstance(item, Figure):
        return "Table" if isinstance(item, Table) else "Figure"
    return "Question" if isinstance(item, AnsweredQuestion) else ""


def _plain_item(item: object) -> ReportItem:
    if isinstance(item, str):
        return Paragraph(item)
    if isinstance(item, Table) and type(item) is not Table:  # those of `compare` and `sweep` hold models
        return Table(**{each.name: getattr(item, each.name) for each in fields(Table)})
    if not isinstance(item, ReportItem):
        raise UserError(f"An item of a report is a figure, a table or text, not {type(item).__name__}.")
    if isinstance(item, Heading | Paragraph):
        require_type("the text of a report", item.text, str, "a string")
    return item
