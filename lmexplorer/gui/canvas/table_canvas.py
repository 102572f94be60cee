"""A table under its title, with the choice of its columns."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import (
    QToolButton,
)

from lmexplorer.figures.column_choice import hidden_in, with_columns_hidden
from lmexplorer.figures.spec import Column, Table
from lmexplorer.gui import theme
from lmexplorer.gui.canvas.column_menu import ColumnMenu, HiddenColumns
from lmexplorer.gui.canvas.table import TableGrid
from lmexplorer.gui.canvas.titled import TitledCanvas
from lmexplorer.gui.widgets.parts import named

_COLUMNS_FOR_A_BUTTON = 5


class TableCanvas(TitledCanvas):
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
        self.title_row.addWidget(self.columns_button, alignment=Qt.AlignmentFlag.AlignBottom)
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
