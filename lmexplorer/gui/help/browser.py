"""A reader for the manual, with working links and a way back."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QPoint, Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QKeySequence, QShortcut
from PySide6.QtWidgets import QTextBrowser, QWidget

from lmexplorer.gui import theme
from lmexplorer.gui.help.rendering import ADD_MODEL, OPEN_VIEW, style_sheet, to_html
from lmexplorer.gui.widgets.parts import STRETCH, button, column, named, row
from lmexplorer.manual.glossary import is_term
from lmexplorer.manual.pages import CONTENTS, ManualSection, section_at, sections_of
from lmexplorer.manual.views import with_terms


@dataclass
class _Visit:
    section: ManualSection
    scrolled: int = 0


class ManualBrowser(QWidget):
    view_wanted = Signal(str)
    """With the `view` of a section."""
    model_wanted = Signal(str)

    def __init__(self, whole_pages: bool, passage_in_sight: Callable[[], ManualSection | None]) -> None:
        """Unless it shows `whole_pages`, it shows a section alone, with the terms that it uses."""
        super().__init__()
        self._whole_pages, self._passage_in_sight = whole_pages, passage_in_sight
        self._visits: list[_Visit] = []
        self.text = named(QTextBrowser(openLinks=False), "Manual")
        self.text.document().setIndentWidth(22)
        self.text.anchorClicked.connect(self._follow)
        self.back = button("‹ Back", self.go_back)
        self.buttons = row(self.back, button("Contents", lambda: self.open(CONTENTS)), STRETCH, spacing=4)
        self.setLayout(column(self.buttons, self.text, margin=theme.GAP, spacing=6))
        self.setFocusProxy(self.text)
        QShortcut(
            QKeySequence.StandardKey.Back,
            self,
            self.go_back,
            context=Qt.ShortcutContext.WidgetWithChildrenShortcut,
        )
        theme.notifier().changed.connect(self._restyle)

    @property
    def section(self) -> ManualSection | None:
        return self._visits[-1].section if self._visits else None

    def open(self, address: str) -> None:
        section = section_at(address)
        if section is None:
            return
        if self._visits:
            self._visits[-1].scrolled = self.text.verticalScrollBar().value()
        if section != self.section:
            self._visits.append(_Visit(section))
        self._draw(section)
        if self._whole_pages and section.level > 1:
            self.text.scrollToAnchor(section.anchor)

    def go_back(self) -> None:
        if len(self._visits) > 1:
            self._visits.pop()
            self._draw(self._visits[-1].section)
            self._scroll_to(self._visits[-1].scrolled)

    def _draw(self, section: ManualSection) -> None:
        if self._whole_pages or section.level == 1:
            parts = list(sections_of(section.file))
        elif is_term(section):
            parts = [section]
        else:
            parts = with_terms(section)
        passage = None if self._whole_pages else self._passage_in_sight()
        self.text.document().setDefaultStyleSheet(style_sheet())
        self.text.setHtml(to_html(parts, passage.address if passage else ""))
        self.back.setEnabled(len(self._visits) > 1)

    def _scroll_to(self, place: int) -> None:
        # Qt lays a long text out bit by bit, and cannot scroll further than it has come.
        self.text.document().documentLayout().hitTest(
            QPoint(0, place + self.height()), Qt.HitTestAccuracy.FuzzyHit
        )
        self.text.verticalScrollBar().setValue(place)

    def _restyle(self) -> None:
        if self.section:
            place = self.text.verticalScrollBar().value()
            self._draw(self.section)
            self._scroll_to(place)

    def _follow(self, link: QUrl) -> None:
        scheme, _, address = link.toString().rpartition(":")
        section = section_at(address)
        if scheme == OPEN_VIEW and section:
            self.view_wanted.emit(section.view)
        elif scheme == ADD_MODEL and section:
            self.model_wanted.emit(section.model)
        elif scheme:
            QDesktopServices.openUrl(link)
        else:
            self.open(address)
