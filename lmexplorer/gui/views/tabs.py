"""The tabs, and the pages in each. Tabs are imported after the launch, and pages built when first shown."""

from functools import partial
from importlib import import_module
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QComboBox, QStackedWidget, QTabBar, QWidget

from lmexplorer.gui.services import Services
from lmexplorer.gui.views.page import BasePage
from lmexplorer.gui.widgets.folding_row import FoldingRow
from lmexplorer.gui.widgets.parts import STRETCH, column, label, named, row, tip
from lmexplorer.gui.widgets.segments import Segments
from lmexplorer.manual.views import view_summary

TABS = {
    "next-word": "Next word",
    "sentences": "Sentences",
    "markov": "Markov chain",
    "smoothing": "Smoothing",
    "perplexity": "Perplexity",
    "inside": "Inside",
    "corpus": "Corpus",
    "labs": "Labs",
}
_LETTERS_BESIDE_TABS = 52
_FIRST_IMPORT_MS, _NEXT_IMPORT_MS = 1500, 100


def views_of(tab: str) -> tuple[type[BasePage[Any]], ...]:
    """The `PAGES` of the tab's package, which is imported now if it has not been."""
    return tuple(import_module(f"{__package__}.{tab.replace('-', '_')}").PAGES)


def pages_of(tab: str) -> tuple[type[BasePage[Any]], ...]:
    """Those that have a button. The others are `part_of` one of these."""
    return tuple(view for view in views_of(tab) if not view.part_of)


def _views_in(page: str) -> list[type[BasePage[Any]]]:
    return [view for view in views_of(page.partition("/")[0]) if page in (view.name, view.part_of)]


class Tabs(QWidget):
    turned = Signal()

    def __init__(self, services: Services, beside_tabs: QWidget) -> None:
        super().__init__()
        self.services = services
        self._pages: dict[str, BasePage[Any]] = {}
        self._last: dict[str, str] = {}
        """The view last seen in each tab and in each page."""
        self.bar = named(QTabBar(expanding=False, documentMode=True), "Views")
        for title in TABS.values():
            self.bar.addTab(title)
        self.segments = Segments("Pages")
        self.views = named(QComboBox(), "Show", "This page has more than one view.")
        self.views.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._views_caption = label("Show")
        self.stack = QStackedWidget()
        chooser = row(self.segments, STRETCH, self._views_caption, self.views)
        self.setLayout(
            column(FoldingRow(self.bar, beside_tabs, _LETTERS_BESIDE_TABS), chooser, self.stack, spacing=4)
        )
        self.bar.currentChanged.connect(lambda index: self.go(list(TABS)[index]))
        self.segments.chosen.connect(self._open_page)
        self.views.activated.connect(lambda index: self.go(self.views.itemData(index)))
        services.go.connect(self.go)
        services.session.project_changed.connect(self._restore)
        self._restore()
        QTimer.singleShot(_FIRST_IMPORT_MS, self, partial(self._import_ahead, list(TABS)))

    @property
    def page(self) -> BasePage[Any]:
        page = self.stack.currentWidget()
        assert isinstance(page, BasePage)
        return page

    def go(self, name: str) -> None:
        """Show a page, or the page last seen in a tab."""
        tab = name.partition("/")[0]
        self._tab = tab = tab if tab in TABS else next(iter(TABS))
        views, pages = {view.name: view for view in views_of(tab)}, pages_of(tab)
        name = name if name in views else self._last.get(tab, next(iter(views)))
        page = views[name].part_of or name
        self._last[tab] = self._last[page] = name
        self.bar.blockSignals(True)
        self.bar.setCurrentIndex(list(TABS).index(tab))
        self.bar.blockSignals(False)
        current = [each.name for each in pages].index(page)
        self.segments.offer([(each.title, tip(view_summary(each.name))) for each in pages], current)
        self._offer_views(page, name)
        if name not in self._pages:
            self._pages[name] = views[name](self.services)
        self._show_only(self._pages[name])
        self.services.session.view_state("window")["page"] = name
        self.turned.emit()

    def turn(self, step: int) -> None:
        """Go to the next or the previous page of this tab."""
        self.segments.setCurrentIndex((self.segments.currentIndex() + step) % self.segments.count())

    def focus_figure(self) -> None:
        parts = self.page.canvas.findChildren(QWidget)
        if takers := [w for w in parts if w.isVisible() and w.focusPolicy() & Qt.FocusPolicy.TabFocus]:
            takers[0].setFocus()

    def _import_ahead(self, tabs: list[str]) -> None:
        """From the last, since Sentences uses several later tabs, and all at once would stall the window."""
        views_of(tabs.pop())
        if tabs:
            QTimer.singleShot(_NEXT_IMPORT_MS, self, partial(self._import_ahead, tabs))

    def _show_only(self, page: BasePage[Any]) -> None:
        """A stack would be as wide as its widest page, and measure them all whenever a widget is shown."""
        if (before := self.stack.currentWidget()) is not page:
            self.stack.addWidget(page)
            self.stack.setCurrentWidget(page)
            if before:
                self.stack.removeWidget(before)

    def _open_page(self, index: int) -> None:
        page = pages_of(self._tab)[index].name
        self.go(self._last.get(page, _views_in(page)[0].name))

    def _offer_views(self, page: str, current: str) -> None:
        views = _views_in(page)
        if self.views.findData(current) < 0:
            self.views.clear()
            for index, view in enumerate(views):
                self.views.addItem(view.view_title or view.title, view.name)
                self.views.setItemData(index, tip(view_summary(view.name)), Qt.ItemDataRole.ToolTipRole)
        self.views.setCurrentIndex(self.views.findData(current))
        for widget in (self._views_caption, self.views):
            widget.setVisible(len(views) > 1)

    def _restore(self) -> None:
        self.go(str(self.services.session.view_state("window").get("page", "")))
