"""A sortable table. Only the cells in sight are ever formatted, so its length does not matter."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QColor, QIcon, QKeyEvent, QKeySequence, QPainter, QPixmap, QResizeEvent
from PySide6.QtWidgets import QApplication, QTableView

from lmexplorer.figures.drawing.geometry import Rect
from lmexplorer.figures.drawing.shapes import Box
from lmexplorer.figures.spec import Table, at
from lmexplorer.figures.table_order import sorted_rows
from lmexplorer.figures.table_text import as_csv
from lmexplorer.gui import theme
from lmexplorer.gui.canvas.base import ENTER
from lmexplorer.gui.canvas.paint import paint
from lmexplorer.gui.thread_runner import ThreadRunner
from lmexplorer.gui.widgets.parts import tip

Index = QModelIndex | QPersistentModelIndex
Role, Align = Qt.ItemDataRole, Qt.AlignmentFlag
_SIDES = {"left": Align.AlignLeft, "centre": Align.AlignHCenter, "right": Align.AlignRight}
_ROOT = QModelIndex()
ROW_HEIGHT = 1.6  # lines of type
_SPARE_PADDING = 0.6  # of a line of type: a crowded table gives this up before it scrolls sideways
_SORTED_AT_ONCE = 20_000
_CELLS_AT_ONCE = 3_000
_MOST_ROWS_WRAPPED = 60
_DOT_WIDTH = 24
_SHORT_HEADING = 7  # letters


@cache
def _dot(colour: str) -> QIcon:
    picture = QPixmap(64, 64)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        paint(painter, [Box(Rect(12, 12, 52, 52), colour, radius=20)])
    return QIcon(picture)


def _folded_heading(name: str) -> str:
    """On two lines that are as even as may be."""
    spaces = [place for place, letter in enumerate(name) if letter == " "]
    if not spaces or len(name) <= _SHORT_HEADING:
        return name
    middle = min(spaces, key=lambda place: abs(2 * place + 1 - len(name)))
    return f"{name[:middle]}\n{name[middle + 1 :]}"


def _folded_cell(text: str) -> str:
    return text.replace(", ", ",\n", 1)


class TableModel(QAbstractTableModel):
    table = Table(())
    sorted_by = -1, False
    """The column, and whether it descends."""
    is_folded = False
    """Headings, and cells that have two parts, take two lines."""

    def set_table(self, table: Table) -> None:
        self.beginResetModel()
        self.table = table
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.table)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.table.columns)

    def key(self, index: Index) -> Any:
        keys = self.table.columns[index.column()].keys
        return at(keys if len(keys) else self.table.keys, int(self.table.row_numbers[index.row()]))

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        return self._ANSWERS[role](self, index) if role in self._ANSWERS else None

    def _text(self, index: Index) -> str:
        text = self.table.columns[index.column()].text(self.table.row_numbers[index.row()])
        return _folded_cell(text) if self.is_folded and index.column() else text

    def _tip(self, index: Index) -> str:
        given = at(self.table.columns[index.column()].tips, self.table.row_numbers[index.row()])
        return tip(given or (text if len(text := self._text(index)) > 30 else ""))

    def _side(self, index: Index) -> Qt.AlignmentFlag:
        return _SIDES[self.table.columns[index.column()].side] | Align.AlignVCenter

    def _icon(self, index: Index) -> QIcon | None:
        style = None if index.column() else at(self.table.styles, self.table.row_numbers[index.row()])
        return None if style is None else _dot(theme.palette().colour(style))

    def _shade(self, index: Index) -> QColor | None:
        palette, lit = theme.palette(), self.table.row_numbers[index.row()] in self.table.highlighted
        return QColor(palette.tint(palette.accent, 0.14)) if lit else None

    _ANSWERS: Any = {  # noqa: RUF012
        int(Role.DisplayRole): _text,
        int(Role.ToolTipRole): _tip,
        int(Role.TextAlignmentRole): _side,
        int(Role.DecorationRole): _icon,
        int(Role.BackgroundRole): _shade,
    }

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical or section >= len(self.table.columns):
            return None
        column = self.table.columns[section]
        # The style's own arrow can stand a whole column away from its heading.
        arrow = {(section, False): " ↑", (section, True): " ↓"}.get(self.sorted_by, "")
        answers: dict[int, Any] = {
            Role.DisplayRole: (_folded_heading(column.name) if self.is_folded else column.name) + arrow,
            Role.ToolTipRole: tip(f"{column.name}\n{column.help}".strip()),
            Role.TextAlignmentRole: _SIDES[column.side] | Align.AlignVCenter,
        }
        return answers.get(role)


class TableGrid(QTableView):
    picked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.cells, self._given = TableModel(self), Table(())
        self._widths: list[int] = []
        self._sorting = ThreadRunner(self)
        self.setModel(self.cells)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        # With the table's own selection, the header would visit every selected row to paint itself.
        header.setSelectionModel(QItemSelectionModel(self.cells, self))
        # The end of a model's name often tells it from the others.
        header.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        header.setSortIndicatorClearable(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(self._sort)
        self.clicked.connect(self._pick)

    def show_table(self, table: Table) -> None:
        """A table with the same columns keeps the user's sorting and place."""
        same = [column.name for column in table.columns] == [column.name for column in self._given.columns]
        place = self.verticalScrollBar().value() if same and len(table) == len(self._given) else 0
        self._given = table
        if not same:
            self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self._sort()
        self.fit()
        self.updateGeometries()
        self.verticalScrollBar().setValue(place)

    def fit(self) -> None:
        """Size the columns to a sample of their cells."""
        table, metrics = self._given, self.fontMetrics()
        em, sample = metrics.height(), [*table.row_numbers[:40], *table.row_numbers[:: len(table) // 20 + 1]]
        self.verticalHeader().setDefaultSectionSize(round(ROW_HEIGHT * em))
        self._widths = [
            max(map(metrics.horizontalAdvance, [column.name, *map(column.text, sample)])) + round(1.5 * em)
            for column in table.columns
        ]
        if self._widths and len(table.styles):
            self._widths[0] += _DOT_WIDTH
        self._share_width()

    def _share_width(self) -> None:
        """Columns of text and some padding give up what is lacking, and all share what is over."""
        # A scroll bar's room is always kept: columns that followed it could bring it and banish it for ever.
        room = self.maximumViewportSize().width() - self.verticalScrollBar().sizeHint().width()
        widths = np.array(self._widths, float)
        em = self.fontMetrics().height()
        least = np.minimum(widths - _SPARE_PADDING * em, 9 * em)
        is_folded = bool(least.sum() > room) and self._is_short_list_of_models()
        if is_folded:
            least = np.minimum(least, self._folded_widths())
            widths[1:] = np.minimum(widths, least + _SPARE_PADDING * em)[1:]
        if is_folded != self.cells.is_folded:
            self.cells.is_folded = is_folded
            # Qt would shorten a heading as if it were all on one line.
            modes = Qt.TextElideMode
            self.horizontalHeader().setTextElideMode(modes.ElideNone if is_folded else modes.ElideMiddle)
            self.cells.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, max(len(widths) - 1, 0))
            self.updateGeometries()
        if widths.sum() <= room:
            widths *= room / max(widths.sum(), 1)
        elif (spare := widths - least).any():
            widths -= spare * min((widths.sum() - room) / spare.sum(), 1)
        for column, width in enumerate(widths.tolist()):
            self.setColumnWidth(column, int(width))
        # Left to Qt, the two scroll bars of a very short table can call each other up without end.
        bar, too_wide = Qt.ScrollBarPolicy, widths.astype(int).sum() > room
        self.setHorizontalScrollBarPolicy(bar.ScrollBarAlwaysOn if too_wide else bar.ScrollBarAlwaysOff)
        self._wrap_if_cut(is_cut=sum(self._widths) > room)

    def _is_short_list_of_models(self) -> bool:
        return len(self._given.styles) > 0 and len(self._given) <= _MOST_ROWS_WRAPPED

    def _folded_widths(self) -> list[float]:
        """The least that each column needs if it is folded, and the models' names wrap at any space."""
        table, metrics = self._given, self.fontMetrics()
        widths = []
        for number, column in enumerate(table.columns):
            lines = _folded_heading(column.name).splitlines()
            for text in map(column.text, table.row_numbers):
                lines += _folded_cell(text).splitlines() if number else text.split()
            widths.append(max(map(metrics.horizontalAdvance, lines), default=0) + 0.8 * metrics.height())
        widths[0] += _DOT_WIDTH
        return widths

    def _wrap_if_cut(self, is_cut: bool) -> None:
        """Models' names often differ only at their ends, so a short list of models takes more lines."""
        rows = self.verticalHeader()
        if is_cut and self._is_short_list_of_models():
            self.setWordWrap(True)
            margin = self.fontMetrics().height() // 3
            for row in range(rows.count()):
                rows.resizeSection(row, max(self.sizeHintForRow(row) + margin, rows.defaultSectionSize()))
        elif self.wordWrap():
            self.setWordWrap(False)
            for row in range(min(rows.count(), _MOST_ROWS_WRAPPED)):
                rows.resizeSection(row, rows.defaultSectionSize())

    def _sort(self) -> None:
        header, table = self.horizontalHeader(), self._given
        column = header.sortIndicatorSection()
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        self.cells.sorted_by = column, descending
        self._sorting.cancel()
        self.unsetCursor()
        self.scrollToTop()
        if 0 <= column < len(table.columns) and len(table) <= _SORTED_AT_ONCE:
            table = replace(table, order=sorted_rows(table, column, descending))
        elif 0 <= column < len(table.columns):
            self._sorting.run(partial(sorted_rows, table, column, descending), self._show_sorted)
            self.setCursor(Qt.CursorShape.BusyCursor)
        self.cells.set_table(table)
        if self.wordWrap():
            self._wrap_if_cut(is_cut=True)

    def _show_sorted(self, order: np.ndarray) -> None:
        self.unsetCursor()
        self.cells.set_table(replace(self._given, order=order))

    def _copy(self, lines: Iterator[str], done: list[str]) -> None:
        """A few rows at each turn of the event loop, so that a huge selection never stalls the window."""
        rows = _CELLS_AT_ONCE // max(self.cells.columnCount(), 1) + 1
        more = list(islice(lines, rows))
        done.append("".join(more))
        if len(more) == rows:
            self.setCursor(Qt.CursorShape.BusyCursor)
            QTimer.singleShot(0, self, lambda: self._copy(lines, done))
        else:
            self.unsetCursor()
            QApplication.clipboard().setText("".join(done))

    def _pick(self, index: QModelIndex) -> None:
        if index.isValid() and (key := self.cells.key(index)) is not None:
            self.picked.emit(key)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            self._pick(self.currentIndex())
        elif event.matches(QKeySequence.StandardKey.Copy):
            table, spans = self.cells.table, self.selectionModel().selection()
            chosen = [table.row_numbers[span.top() : span.bottom() + 1] for span in spans]  # type: ignore[attr-defined]
            if chosen:
                self._copy(iter(as_csv(replace(table, order=np.concatenate(chosen)), delimiter="\t")), [])
        else:
            super().keyPressEvent(event)
