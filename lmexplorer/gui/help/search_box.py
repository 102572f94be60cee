"""One box that finds any page, command, lesson, kind of model, term or part of the manual."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPoint, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QFocusEvent, QFont, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QMainWindow,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from lmexplorer.gui import theme
from lmexplorer.gui.help.commands import searchable_commands
from lmexplorer.gui.help.dock import HelpDock
from lmexplorer.gui.key_names import with_native_keys
from lmexplorer.gui.services import Services
from lmexplorer.gui.views.tabs import TABS
from lmexplorer.gui.widgets.parts import button, named, row
from lmexplorer.manual.entries import MODEL, PAGE, searchable_sections
from lmexplorer.manual.pages import ManualSection, files
from lmexplorer.manual.search import Searchable, SearchIndex

_MOST_RESULTS = 9
_BOX_LETTERS, _LIST_LETTERS = 44, 86
_KIND, _SUMMARY = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.AccessibleDescriptionRole
_AS_LOW_AS_THE_MENUS = """
QLineEdit { padding: 0 6px; }
QPushButton:flat { padding: 0 6px; color: palette(link); }
"""
_Align = Qt.AlignmentFlag


class _ResultRow(QStyledItemDelegate):
    """A title with its kind at the right, above a line of summary."""

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return QSize(0, 2 * option.fontMetrics.height() + theme.MARGIN)

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, option.palette.highlight())
        area, metrics = option.rect.adjusted(10, 6, -10, -6), option.fontMetrics
        painter.setPen(option.palette.placeholderText().color())
        painter.drawText(area, _Align.AlignRight | _Align.AlignTop, index.data(_KIND))
        summary = metrics.elidedText(index.data(_SUMMARY), Qt.TextElideMode.ElideRight, area.width())
        painter.drawText(area, _Align.AlignBottom, summary)
        font = QFont(option.font)
        font.setWeight(QFont.Weight.DemiBold)
        painter.setFont(font)
        painter.setPen(option.palette.text().color())
        room = area.width() - metrics.horizontalAdvance(index.data(_KIND)) - theme.MARGIN
        title = painter.fontMetrics().elidedText(index.data(), Qt.TextElideMode.ElideMiddle, room)
        painter.drawText(area, _Align.AlignTop, title)
        painter.restore()


class SearchBox(QLineEdit):
    def __init__(self, window: QMainWindow, services: Services, help_dock: HelpDock) -> None:
        super().__init__(placeholderText=with_native_keys("Search pages, commands and terms (Ctrl+K)"))
        named(self, "Search")
        self._window, self._services, self._help = window, services, help_dock
        self._focus_before: QWidget | None = None
        self._index: SearchIndex[Any] = SearchIndex()
        self._unread: list[str] = []
        """The files of the manual that are not yet in the index."""
        self._reader = QTimer(self)
        self._reader.timeout.connect(self._read_a_file)
        self.found: list[Searchable[Any]] = []
        # A child of the window and not a pop-up, so that the keys stay with the box.
        self.results = named(QListWidget(window), "Search results")
        self.results.hide()
        self.results.setMouseTracking(True)
        self.results.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.results.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.results.setItemDelegate(_ResultRow(self.results))
        self.results.setStyleSheet("QListWidget { border: 1px solid palette(link); }")
        self.results.itemEntered.connect(self.results.setCurrentItem)
        self.results.itemClicked.connect(lambda item: self._go(self.results.row(item)))
        self.textEdited.connect(self._search)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._place()

    def sizeHint(self) -> QSize:
        return QSize(_BOX_LETTERS * self.fontMetrics().averageCharWidth(), super().sizeHint().height())

    def begin(self) -> None:
        if not self.hasFocus():
            self._focus_before = self._window.focusWidget()
        self._window.activateWindow()
        self.setFocus()
        self.selectAll()

    def focusInEvent(self, event: QFocusEvent) -> None:
        """The index is made now, when the menus are as the user finds them, a file between two keys."""
        super().focusInEvent(event)
        self._index, self._unread = SearchIndex(searchable_commands(self._window.menuBar())), list(files())
        self._reader.start()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.results.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key in (Qt.Key.Key_Down, Qt.Key.Key_Up):
            if self.results.isHidden():
                self._search()
            elif self.found:
                step = 1 if key == Qt.Key.Key_Down else -1
                self.results.setCurrentRow((self.results.currentRow() + step) % len(self.found))
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if self._unread or self.results.isHidden():
                while self._unread:
                    self._read_a_file()
                self._search()
            self._go(self.results.currentRow())
        elif key == Qt.Key.Key_Escape:
            self._leave()
        else:
            super().keyPressEvent(event)

    def _place(self) -> None:
        """In the menu bar's spare room. A Mac has that bar outside the window."""
        explain = button("Explain this page (F1)", self._help.explain_page)
        explain.setFlat(True)
        explain.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        holder = QWidget()
        holder.setStyleSheet(_AS_LOW_AS_THE_MENUS)
        holder.setLayout(row(explain, self))
        holder.setContentsMargins(0, 0, theme.GAP, 0)
        if self._window.menuBar().isNativeMenuBar():
            self._window.statusBar().addPermanentWidget(holder)
        else:
            self._window.menuBar().setCornerWidget(holder)
        self._holder = holder  # the menu bar does not keep its Python object alive

    def _read_a_file(self) -> None:
        if self._unread:
            self._index.add(searchable_sections(self._unread.pop(0)))
        if not self._unread:
            self._reader.stop()
            if self.hasFocus():
                self._search()

    def _search(self) -> None:
        if self._unread:
            return
        self.found = [_with_tab(each) for each in self._index.find(self.text(), _MOST_RESULTS)]
        self.results.clear()
        nothing = Searchable(None, "", "Nothing found", "Try other words, or Help ▸ Manual.")
        for each in self.found or [nothing]:
            item = QListWidgetItem(each.title, self.results)
            item.setData(_KIND, each.kind)
            item.setData(_SUMMARY, each.summary)
        self.results.setCurrentRow(0 if self.found else -1)
        self._lay_out_results()
        self.results.setVisible(bool(self.text().strip()))
        self.results.raise_()

    def _lay_out_results(self) -> None:
        window, box = self._window, self.geometry().translated(self._holder.mapTo(self._window, QPoint()))
        width = min(_LIST_LETTERS * self.fontMetrics().averageCharWidth(), box.right())
        height = self.results.count() * self.results.sizeHintForRow(0) + 2 * self.results.frameWidth()
        height = min(height, window.height() - 2 * box.height())
        top = box.bottom() + 3 if box.top() < window.height() / 2 else box.top() - 3 - height
        self.results.setGeometry(box.right() + 1 - width, top, width, height)

    def _go(self, place: int) -> None:
        if not 0 <= place < len(self.found):
            return
        chosen = self.found[place]
        self._leave()
        if isinstance(chosen.target, QAction):
            chosen.target.trigger()
        elif chosen.kind == PAGE:
            self._help.show_view(chosen.target.view)
        elif chosen.kind == MODEL:
            self._services.add_model.emit(chosen.target.model)
        else:
            self._help.open(chosen.target.address)

    def _leave(self) -> None:
        self.clear()
        self.results.hide()
        self.clearFocus()
        if self._focus_before in self._window.findChildren(QWidget):
            self._focus_before.setFocus()
        self._focus_before = None


def _with_tab(result: Searchable[Any]) -> Searchable[Any]:
    """A page's title tells where to find it the next time."""
    if result.kind != PAGE or not isinstance(result.target, ManualSection):
        return result
    return replace(result, title=f"{TABS[result.target.view.partition('/')[0]]} ▸ {result.title}")
