"""The widget that shows any figure, or else a message or progress, so that no view is ever blank."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QGridLayout,
    QLabel,
    QProgressBar,
    QPushButton,
    QSizePolicy,
    QStackedLayout,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from lmexplorer.figures.column_choice import hidden_in, with_columns_hidden
from lmexplorer.figures.spec import Column, Figure, Graph, HeatMap, Links, Panels, Passage, Plot, Table
from lmexplorer.gui import theme
from lmexplorer.gui.canvas.column_menu import ColumnMenu, HiddenColumns
from lmexplorer.gui.canvas.graph import GraphCanvas
from lmexplorer.gui.canvas.links import LinksCanvas
from lmexplorer.gui.canvas.passage import PassageCanvas
from lmexplorer.gui.canvas.plot import PlotCanvas
from lmexplorer.gui.canvas.table import ROW_HEIGHT, TableGrid
from lmexplorer.gui.widgets.parts import named, row, tip

_COLUMNS_FOR_A_BUTTON = 5

_MOST_EXTRA_ROWS = 2


class FigureView(QWidget):
    clicked = Signal(object)
    """The key of a bar, name, point, cell, node, arc, row or token."""

    def __init__(self, parent: QWidget | None = None, hidden_columns: HiddenColumns | None = None) -> None:
        """With `hidden_columns`, the user can choose the columns of its tables."""
        super().__init__(parent)
        self._hidden_columns = hidden_columns
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._stack, self._notice = QStackedLayout(self), _Notice()
        self._stack.addWidget(self._notice)
        self._canvases: dict[type, Any] = {}
        self._rows_to_fit: int | None = None
        theme.notifier().changed.connect(self.update)

    def show_figure(self, figure: Figure) -> None:
        kind = _CANVASES[type(figure)]
        if kind not in self._canvases:
            may_hold_tables = kind in (TableCanvas, PanelsCanvas)
            self._canvases[kind] = kind(self._hidden_columns) if may_hold_tables else kind()
            self._canvases[kind].clicked.connect(self.clicked)
            self._stack.addWidget(self._canvases[kind])
        # Sized before it is drawn, or the figure would be laid out for each size on the way.
        self._canvases[kind].resize(self.size())
        self._stack.setCurrentWidget(self._canvases[kind])
        self._canvases[kind].show_figure(figure)
        self._fit_height()

    def clear(self) -> None:
        """Let go of the figures that have been shown, whose keys hold models and corpora."""
        self.show_message("")
        for canvas in self._canvases.values():
            canvas.clear()

    def figure(self) -> Figure | None:
        """What is on screen, as zoomed, dragged or sorted. None while a message or progress shows."""
        return None if self.canvas() is self._notice else self.canvas().figure

    def canvas(self) -> Any:
        """The widget that is showing."""
        return self._stack.currentWidget()

    def show_message(
        self, text: str, button_text: str | None = None, on_click: Callable[[], object] | None = None
    ) -> None:
        self._notice.say(text, button_text, on_click)
        self._stack.setCurrentWidget(self._notice)

    def offer_too(self, button_text: str, on_click: Callable[[], object]) -> None:
        """Add a second button to the message."""
        self._notice.offer_too(button_text, on_click)

    def show_progress(self, text: str = "Working…", fraction: float | None = None) -> None:
        """A `fraction` of None is work of unknown length."""
        self.show_message(text)
        self._notice.bar.setRange(0, 0 if fraction is None else 1000)
        self._notice.bar.setValue(round(1000 * (fraction or 0)))
        self._notice.bar.show()

    def fit_rows(self, rows: int) -> None:
        """Take just the height of an untitled table with so many rows."""
        self._rows_to_fit = rows
        self._fit_height()

    def _fit_height(self) -> None:
        if self._rows_to_fit is None:
            return
        usual = round(ROW_HEIGHT * self.fontMetrics().height())
        heights = [usual] * self._rows_to_fit
        if isinstance(canvas := self.canvas(), TableCanvas):  # on a narrow page its rows may wrap
            heights = [max(usual, canvas.grid.rowHeight(row)) for row in range(self._rows_to_fit)]
        self.setFixedHeight(usual + min(sum(heights), usual * (self._rows_to_fit + _MOST_EXTRA_ROWS)) + 10)

    def message(self) -> str:
        """The sentence that is shown in place of a figure, if any."""
        return self._notice.label.text() if self.canvas() is self._notice else ""

    def sizeHint(self) -> QSize:
        return QSize(520, 340)

    def minimumSizeHint(self) -> QSize:
        return QSize(140, 90)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._fit_height()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.palette().paper))


def _label(role: str) -> QLabel:
    label = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
    label.setProperty("role", role)
    return label


class _Notice(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.label, self.bar, self.button = _label("muted"), QProgressBar(), QPushButton()
        self.label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.bar.setFixedWidth(220)
        self.button.setProperty("role", "primary")
        self.button.clicked.connect(self._act)
        self.other_button = QPushButton()
        self.other_button.clicked.connect(lambda: self._on_other_click())
        layout = QVBoxLayout(self)
        layout.setSpacing(theme.MARGIN)
        layout.addStretch()
        layout.addWidget(self.label)
        for widget in (self.bar, self.button, self.other_button):
            layout.addWidget(widget, alignment=Qt.AlignmentFlag.AlignHCenter)
        layout.addStretch()
        self.say("Nothing to show yet.", None, None)

    def say(self, text: str, button_text: str | None, on_click: Callable[[], object] | None) -> None:
        self._on_click = on_click
        self.label.setText(text)
        self.button.setText((button_text or "").replace("&", "&&"))
        self.button.setVisible(bool(button_text))
        self.bar.hide()
        self.other_button.hide()

    def offer_too(self, button_text: str, on_click: Callable[[], object]) -> None:
        self._on_other_click = on_click
        self.other_button.setText(button_text)
        self.other_button.show()

    def _act(self) -> None:
        if self._on_click:
            self._on_click()


class _Titled(QWidget):
    """A figure made of widgets, under its title."""

    clicked = Signal(object)

    def __init__(self, body: QWidget) -> None:
        super().__init__()
        self._title, self._subtitle = _label("title"), _label("muted")
        self._title.setContentsMargins(theme.MARGIN, theme.GAP, theme.MARGIN, 0)
        self._subtitle.setContentsMargins(theme.MARGIN, 0, theme.MARGIN, 0)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        self._title_row = row(self._title)
        self._title_row.setStretch(0, 1)
        layout.addLayout(self._title_row)
        layout.addWidget(self._subtitle)
        layout.addWidget(body, 1)

    def entitle(self, figure: Figure) -> None:
        for label, text in ((self._title, figure.title), (self._subtitle, figure.subtitle)):
            label.setText(text)
            label.setToolTip(tip(figure.caption))
            label.setVisible(bool(text))


class TableCanvas(_Titled):
    def __init__(self, hidden_columns: HiddenColumns | None = None) -> None:
        grid = TableGrid()
        super().__init__(grid)
        self.grid = grid
        grid.picked.connect(self.clicked)
        theme.notifier().changed.connect(grid.fit)
        self._hidden, self._may_choose = hidden_columns or HiddenColumns(self), hidden_columns is not None
        self._hidden.changed.connect(self._show_chosen_columns)
        self.column_menu = ColumnMenu(self._hidden, self)
        self.columns_button = named(
            QToolButton(autoRaise=True), "Columns", "Choose the columns to show and to export."
        )
        self.columns_button.setStyleSheet("padding: 0 8px; color: palette(link);")
        self.columns_button.clicked.connect(self._offer_columns_at_button)
        self._title_row.addWidget(self.columns_button, alignment=Qt.AlignmentFlag.AlignBottom)
        if self._may_choose:
            grid.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            grid.customContextMenuRequested.connect(self._offer_columns_in_grid)

    @property
    def figure(self) -> Table:
        return self.grid.cells.table

    def show_figure(self, table: Table) -> None:
        self.entitle(table)
        self.grid.setAccessibleName(table.title or "Table")
        self.column_menu.table = table
        self._show_chosen_columns()

    def _show_chosen_columns(self) -> None:
        table = self.column_menu.table
        hidden = hidden_in(table, self._hidden.names)
        self.columns_button.setText(f"Columns ({len(hidden)} hidden)" if hidden else "Columns")
        # A table with no title has no row for the button, and a narrow one no need. A right click does too.
        is_wanted = bool(hidden) or len(table.columns) >= _COLUMNS_FOR_A_BUTTON
        self.columns_button.setVisible(self._may_choose and bool(table.title) and is_wanted)
        self.grid.show_table(with_columns_hidden(table, hidden))

    def _offer_columns_at_button(self) -> None:
        self.column_menu.popup(self.columns_button.mapToGlobal(self.columns_button.rect().bottomLeft()))

    def _offer_columns_in_grid(self, place: QPoint) -> None:
        self.column_menu.popup(self.grid.viewport().mapToGlobal(place))

    def clear(self) -> None:
        """The headings stay, and with them the user's sorting."""
        self.column_menu.table = Table([Column(each.name, ()) for each in self.figure.columns])
        self.grid.show_table(self.column_menu.table)


class PanelsCanvas(_Titled):
    def __init__(self, hidden_columns: HiddenColumns | None = None) -> None:
        body = QWidget()
        super().__init__(body)
        self._hidden_columns = hidden_columns
        self.views: list[FigureView] = []
        self._panels, self._grid = Panels(()), QGridLayout(body)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(0)

    @property
    def figure(self) -> Panels:
        return replace(self._panels, figures=tuple(view.canvas().figure for view in self.views))

    def show_figure(self, panels: Panels) -> None:
        if (len(panels.figures), panels.shape) != (len(self.views), self._panels.shape):
            for view in self.views:
                self._grid.removeWidget(view)
                view.hide()
                view.deleteLater()
            self.views = [FigureView(hidden_columns=self._hidden_columns) for _ in panels.figures]
            for number, view in enumerate(self.views):
                view.clicked.connect(self.clicked)
                view.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
                self._grid.addWidget(view, *divmod(number, panels.shape[1]))
        self._panels = panels
        self.entitle(panels)
        for view in self.views:
            view.show()
        for layout in filter(None, (self.layout(), self._grid)):
            layout.activate()
        for view, figure in zip(self.views, panels.figures, strict=True):
            view.show_figure(figure)

    def clear(self) -> None:
        self._panels = replace(self._panels, figures=())
        for view in self.views:
            view.clear()


_CANVASES: dict[type, type] = {
    Plot: PlotCanvas,
    HeatMap: PlotCanvas,
    Graph: GraphCanvas,
    Links: LinksCanvas,
    Passage: PassageCanvas,
    Table: TableCanvas,
    Panels: PanelsCanvas,
}
