"""The tabs, and the pages in each. A tab is imported, and a page built, when it is first shown."""

from importlib import import_module
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from lmexplorer.gui.services import Services
from lmexplorer.gui.views.page import BasePage
from lmexplorer.gui.widgets.parts import STRETCH, column, named, row, tip
from lmexplorer.gui.widgets.segments import Segments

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


def pages_of(tab: str) -> tuple[type[BasePage[Any]], ...]:
    """The `PAGES` of the tab's package, which is imported only now."""
    return tuple(import_module(f"{__package__}.{tab.replace('-', '_')}").PAGES)


class Tabs(QWidget):
    turned = Signal()

    def __init__(self, services: Services) -> None:
        super().__init__()
        self.services = services
        self._pages: dict[str, BasePage[Any]] = {}
        self._last: dict[str, str] = {}
        self.bar = named(QTabBar(expanding=False, documentMode=True), "Views")
        for title in TABS.values():
            self.bar.addTab(title)
        self.segments = Segments("Pages")
        self.stack = QStackedWidget()
        self.setLayout(column(self.bar, row(self.segments, STRETCH), self.stack, spacing=6))
        self.bar.currentChanged.connect(lambda index: self.go(list(TABS)[index]))
        self.segments.chosen.connect(lambda index: self.go(pages_of(self._tab)[index].name))
        services.go.connect(self.go)
        services.session.project_changed.connect(self._restore)
        self._restore()

    @property
    def page(self) -> BasePage[Any]:
        page = self.stack.currentWidget()
        assert isinstance(page, BasePage)
        return page

    def go(self, name: str) -> None:
        """Show a page, or the page last seen in a tab."""
        tab = name.partition("/")[0]
        self._tab = tab = tab if tab in TABS else next(iter(TABS))
        pages = pages_of(tab)
        names = [page.name for page in pages]
        name = self._last[tab] = name if name in names else self._last.get(tab, names[0])
        self.bar.blockSignals(True)
        self.bar.setCurrentIndex(list(TABS).index(tab))
        self.bar.blockSignals(False)
        self.segments.offer([(each.title, tip(each.help)) for each in pages], names.index(name))
        if name not in self._pages:
            self._pages[name] = pages[names.index(name)](self.services)
            self.stack.addWidget(self._pages[name])
        self.stack.setCurrentWidget(self._pages[name])
        self.services.session.view_state("window")["page"] = name
        self.turned.emit()

    def turn(self, step: int) -> None:
        """Go to the next or the previous page of this tab."""
        self.segments.setCurrentIndex((self.segments.currentIndex() + step) % self.segments.count())

    def _restore(self) -> None:
        self.go(str(self.services.session.view_state("window").get("page", "")))
