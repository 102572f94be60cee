"""Help beside the page (F1), and the whole manual in a window of its own."""

from functools import cached_property

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QDockWidget, QMainWindow, QWidget

from lmexplorer.gui.help.browser import ManualBrowser
from lmexplorer.gui.views.tabs import Tabs
from lmexplorer.gui.widgets.parts import button, column
from lmexplorer.manual.pages import CONTENTS, ManualSection
from lmexplorer.manual.views import view_passage

_MANUAL_LETTERS = 100


class HelpDock(QDockWidget):
    room_wanted = Signal()
    """The window is to show it."""

    def __init__(self, window: QMainWindow, tabs: Tabs) -> None:
        super().__init__("Help", window)
        self.setObjectName("Help")
        self._window, self._tabs = window, tabs
        self._focus_before: QWidget | None = None
        self._passage_before_turn: ManualSection | None = None
        self.setProperty("home", Qt.DockWidgetArea.RightDockWidgetArea)
        tabs.turned.connect(self._follow_page)
        tabs.services.page_refreshed.connect(self._follow_page)

    @cached_property
    def browser(self) -> ManualBrowser:
        browser = self._new_browser(whole_pages=False)
        browser.buttons.addWidget(button("Wider", self._widen, "Read on from here, in a window of its own."))
        self.setWidget(browser)
        return browser

    @cached_property
    def manual(self) -> ManualBrowser:
        """The one in its own window."""
        browser = self._new_browser(whole_pages=True)
        dialog = QDialog(self._window, Qt.WindowType.Window)
        dialog.setWindowTitle("The lmexplorer manual")
        dialog.setLayout(column(browser))
        width = _MANUAL_LETTERS * self.fontMetrics().averageCharWidth()
        dialog.resize(min(width, self._window.width()), self._window.height() * 9 // 10)
        return browser

    def passage_in_sight(self) -> ManualSection | None:
        return view_passage(self._tabs.page.name, self._tabs.page.shown)

    def explain_page(self) -> None:
        """Show the passage of the view in sight, or close the panel if it is showing that already."""
        passage = self.passage_in_sight()
        if not self.visibleRegion().isEmpty() and self.browser.section == passage:
            self._leave()
        else:
            self.open(passage.address if passage else CONTENTS)

    def open(self, address: str) -> None:
        browser = self.browser
        if self.isHidden():
            self._focus_before = self._window.focusWidget()
            self.room_wanted.emit()
        self.raise_()
        browser.open(address)
        browser.setFocus()
        self._passage_before_turn = self.passage_in_sight()

    def open_manual(self, address: str = CONTENTS) -> None:
        window = self.manual.window()
        window.show()
        self.manual.open(address)
        self.manual.setFocus()
        window.raise_()
        window.activateWindow()

    def show_view(self, view: str) -> None:
        """Go to the `view` of a section of the manual."""
        name, _, figure = view.partition("#")
        self._tabs.go(name)
        if self.passage_in_sight() != view_passage(name, figure):
            self._tabs.page.switch_to(figure)
        self._window.activateWindow()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._leave()
        else:
            super().keyPressEvent(event)

    def _new_browser(self, whole_pages: bool) -> ManualBrowser:
        browser = ManualBrowser(whole_pages, self.passage_in_sight)
        browser.view_wanted.connect(self.show_view)
        browser.model_wanted.connect(self._tabs.services.add_model)
        return browser

    def _widen(self) -> None:
        if section := self.browser.section:
            self.open_manual(section.address)

    def _leave(self) -> None:
        self.hide()
        if self._focus_before in self._window.findChildren(QWidget):
            self._focus_before.setFocus()

    def _follow_page(self) -> None:
        """Help on the page turns with the page. Anything else, such as the tutorial, stays where it is."""
        if self.isHidden():
            return
        passage = self.passage_in_sight()
        if passage and self.browser.section == self._passage_before_turn:
            self.browser.open(passage.address)
        self._passage_before_turn = passage
