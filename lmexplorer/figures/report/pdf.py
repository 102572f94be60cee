"""Lays out a report on A4 pages, with the same code that draws its figures."""

import unicodedata
from dataclasses import replace
from typing import BinaryIO, NamedTuple

from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import Monitor
from lmexplorer.figures.drawing.drawing import SMALL, Drawing
from lmexplorer.figures.drawing.figure import draw_figure, item_count, sets_own_height
from lmexplorer.figures.drawing.geometry import Rect
from lmexplorer.figures.drawing.shapes import Box, Stroke
from lmexplorer.figures.drawing.table import split_wide
from lmexplorer.figures.export import DEFAULT_PAGE, draw_caption
from lmexplorer.figures.pictures import new_drawing, write_pages
from lmexplorer.figures.report.contents import (
    AnsweredQuestion,
    Heading,
    Paragraph,
    Report,
    ReportItem,
    numbered,
    paragraphs_in,
)
from lmexplorer.figures.spec import Figure, Table

_A4 = Rect(0, 0, 595.28, 841.89)
_BODY = _A4.inset(62, 62, 62, 68)
_PICTURE_HEIGHT = DEFAULT_PAGE.points[1]
_LEAST_PICTURE_HEIGHT = 0.8 * _PICTURE_HEIGHT  # a picture shrinks so far rather than leave a gap
_ROWS_KEPT_TOGETHER = 15
_LINE_PITCH = 1.5  # of the type size
_DIRECTION_MARKS = {False: "\N{LEFT-TO-RIGHT MARK}", True: "\N{RIGHT-TO-LEFT MARK}"}


class _TextStyle(NamedTuple):
    """Lengths are in ems of the figures' type."""

    size: float
    bold: bool = False
    indent: float = 0


_TITLE, _AUTHOR, _HEADING = _TextStyle(2.3, bold=True), _TextStyle(1.3), _TextStyle(1.55, bold=True)
_PROSE = _TextStyle(1.15)
_QUESTION, _ANSWER = _TextStyle(1.15, bold=True, indent=1.2), _TextStyle(1.15, indent=1.2)


def write_pdf(report: Report, file: BinaryIO, monitor: Monitor) -> None:
    drawings = lay_out(report, new_drawing(DEFAULT_PAGE), monitor.part(0, 0.5))
    pages = [(drawing, _A4.width, _A4.height) for drawing in drawings]
    write_pages(file, pages, monitor.part(0.5, 1), {"Title": report.title, "Author": report.author})


def lay_out(report: Report, blank: Drawing, monitor: Monitor) -> list[Drawing]:
    """A drawing for each page."""
    flow, labelled = _PageFlow(blank), report.labelled()
    flow.add_title(report)
    for place, (label, item) in enumerate(labelled):
        monitor.progress(place / len(labelled), label or "Laying out")
        match item:
            case Heading():
                flow.add_heading(item, report.items[place + 1] if place + 1 < len(labelled) else None)
            case Paragraph():
                flow.add_paragraph(item)
            case AnsweredQuestion():
                flow.add_question(item, label)
            case Table():
                flow.add_table(numbered(item, label), label, monitor.step(place, len(labelled)))
            case Figure():
                flow.add_figure(numbered(item, label), label, monitor.step(place, len(labelled)))
    for number, page in enumerate(flow.pages, 1):
        _write_footer(page, report, f"{number} / {len(flow.pages)}")
    return flow.pages


def _write_footer(page: Drawing, report: Report, number: str) -> None:
    y, muted = _A4.bottom - 40, page.palette.muted
    name = " · ".join(filter(None, [report.author, report.title]))
    page.write(_BODY.left, y, page.elide(name, 0.85 * _BODY.width, SMALL), muted, size=SMALL)
    page.write(_BODY.right, y, number, muted, size=SMALL, anchor=1)


def _runs_leftwards(text: str) -> bool:
    """By its first letter, as Unicode's rule for paragraphs has it."""
    for character in text:
        if (direction := unicodedata.bidirectional(character)) in ("L", "R", "AL"):
            return direction != "L"
    return False


class _PageFlow:
    """Puts one thing under another, and turns the page when it is full."""

    def __init__(self, blank: Drawing) -> None:
        self.pages, self._top = [blank.blank()], _BODY.top
        self._em, self._palette = blank.em, blank.palette

    def add_title(self, report: Report) -> None:
        if not (report.title or report.author):
            return
        self._write(report.title, _TITLE)
        self._write(report.author, _AUTHOR, self._palette.muted)
        self._skip(0.7)
        ends = [(_BODY.left, self._top), (_BODY.right, self._top)]
        self.pages[-1].add(Stroke(ends, self._palette.accent, 1.2))
        self._skip(1.6)

    def add_heading(self, heading: Heading, following: ReportItem | None) -> None:
        self._skip(0.6)
        self._make_room(self._height(heading.text, _HEADING) + self._em + self._least_height(following))
        self._write(heading.text, _HEADING)
        self._skip(0.5)

    def add_paragraph(self, paragraph: Paragraph) -> None:
        for text in paragraphs_in(paragraph.text):
            self._make_room(self._least_height(paragraph))
            self._write(text, _PROSE)
            self._skip(0.9)

    def add_question(self, question: AnsweredQuestion, label: str) -> None:
        palette = self._palette
        colour = {True: palette.accent, False: palette.highlight, None: palette.muted}[question.right]
        self._make_room(self._least_height(question))
        self._write(f"{label}. {question.question}", _QUESTION, bar=colour)
        self._write(question.answer_line, _ANSWER, bar=colour)
        self._write(question.verdict, _ANSWER, colour, bar=colour)
        self._skip(1.3)

    def add_table(self, table: Table, label: str, monitor: Monitor) -> None:
        parts = split_wide(self.pages[-1], table, _BODY.width)
        for number, part in enumerate(parts, 1):
            if number > 1:
                part = replace(part, title="", subtitle=f"{label}, more columns")
            self.add_figure(part if number == len(parts) else replace(part, caption=""), label, monitor)

    def add_figure(self, figure: Figure, label: str, monitor: Monitor) -> None:
        self._skip(0.5)
        self._make_room(max(self._least_height(figure), self._short_table_height(figure)))
        while True:
            monitor.progress(0, label)
            foot = _BODY.bottom - self._caption_height(figure)
            if not sets_own_height(figure):
                foot = min(foot, self._top + _PICTURE_HEIGHT)
            if foot - self._top < 5 * self._em:
                raise UserError(f"{label} has a caption that is too long for a page.")
            drawn = draw_figure(self.pages[-1], figure, _BODY._replace(top=self._top, bottom=foot))
            if drawn.rest is None:
                break
            # A row that is too tall for a whole page would be put off for ever.
            if self._top == _BODY.top and item_count(drawn.rest) == item_count(figure):
                raise UserError(f"{label} has a row or a caption that is too long for a page.")
            figure = replace(drawn.rest, subtitle=f"{label}, continued")
            self._turn_page()
        self._top = draw_caption(self.pages[-1], figure, _BODY, drawn.bottom)
        self._skip(1.8)

    def _short_table_height(self, figure: Figure) -> float:
        """Measured, since its cells may wrap. 0 for anything that need not or cannot stay on one page."""
        if not isinstance(figure, Table) or len(figure) > _ROWS_KEPT_TOGETHER:
            return 0
        drawn = draw_figure(self.pages[-1].blank(), figure, _BODY)
        height = drawn.bottom - _BODY.top + self._caption_height(figure)
        return height if drawn.rest is None and height < _BODY.height / 2 else 0

    def _least_height(self, item: ReportItem | None) -> float:
        """How much of an item must fit for it to start on this page."""
        match item:
            case Figure() if sets_own_height(item):
                rows = item_count(item) if item_count(item) <= _ROWS_KEPT_TOGETHER else 4
                return (7 + 1.75 * rows) * self._em + self._caption_height(item)
            case Figure():
                return _LEAST_PICTURE_HEIGHT + self._caption_height(item)
            case AnsweredQuestion():
                answer = self._height(f"{item.answer_line}\n{item.verdict}", _ANSWER)
                return self._height(f"Question 10. {item.question}", _QUESTION) + answer
            case Heading() | Paragraph():
                return 2 * self._pitch(_PROSE)
        return 0

    def _write(self, text: str, style: _TextStyle, colour: str = "", bar: str = "") -> None:
        """Wrapped text, perhaps with a bar of a colour in its margin."""
        pitch = self._pitch(style)
        for typed_line in text.splitlines():
            leftwards = _runs_leftwards(typed_line)
            x = _BODY.right if leftwards else _BODY.left + style.indent * self._em
            for line in self._lines(typed_line, style):
                self._make_room(pitch)
                page, top = self.pages[-1], self._top
                if _runs_leftwards(line) != leftwards:  # it starts with a word of the other direction
                    line = _DIRECTION_MARKS[leftwards] + line
                page.write(
                    x, top + pitch / 2, line, colour, size=style.size, bold=style.bold, anchor=int(leftwards)
                )
                if bar:  # a little too long, so that no seams show
                    page.add(Box(Rect(_BODY.left, top, _BODY.left + 2.2, top + pitch + 0.5), bar))
                self._top += pitch

    def _lines(self, text: str, style: _TextStyle) -> list[str]:
        return self.pages[-1].wrap(text, _BODY.width - style.indent * self._em, style.size, style.bold)

    def _pitch(self, style: _TextStyle) -> float:
        return _LINE_PITCH * style.size * self._em

    def _height(self, text: str, style: _TextStyle) -> float:
        return len(self._lines(text, style)) * self._pitch(style)

    def _caption_height(self, figure: Figure) -> float:
        return draw_caption(self.pages[-1].blank(), figure, _BODY, 0)

    def _skip(self, ems: float) -> None:
        if self._top > _BODY.top:
            self._top += ems * self._em

    def _make_room(self, height: float) -> None:
        if self._top > _BODY.top and self._top + height > _BODY.bottom:
            self._turn_page()

    def _turn_page(self) -> None:
        self.pages.append(self.pages[-1].blank())
        self._top = _BODY.top
