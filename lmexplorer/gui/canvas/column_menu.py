"""Choosing which columns of a table are shown."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu, QWidget

from lmexplorer.figures.column_choice import hidden_in
from lmexplorer.figures.spec import Table


class HiddenColumns(QObject):
    """The names of the columns that a page's tables leave out."""

    changed = Signal()
    names: frozenset[str] = frozenset()

    def set_names(self, names: Iterable[str]) -> None:
        if (chosen := frozenset(names)) != self.names:
            self.names = chosen
            self.changed.emit()


class ColumnMenu(QMenu):
    """A tick for each column of `table`."""

    def __init__(self, hidden: HiddenColumns, parent: QWidget) -> None:
        super().__init__(parent)
        self.table, self._hidden = Table(()), hidden
        self.aboutToShow.connect(self._fill)

    def _fill(self) -> None:
        self.clear()
        names, hidden = self.table.names, hidden_in(self.table, self._hidden.names)
        for name in names:
            action = self.addAction(name.replace("&", "&&") or "(no name)")
            action.setCheckable(True)
            action.setChecked(name not in hidden)
            action.setEnabled(name in hidden or len(names) - len(hidden) > 1)
            action.toggled.connect(partial(self._choose, name))
        self.addSeparator()
        self.addAction("Show all columns", lambda: self._hide(set())).setEnabled(bool(hidden))

    def _choose(self, name: str, shown: bool) -> None:
        hidden = set(hidden_in(self.table, self._hidden.names))
        self._hide(hidden - {name} if shown else hidden | {name})

    def _hide(self, names: set[str]) -> None:
        self._hidden.set_names(self._hidden.names - set(self.table.names) | names)
