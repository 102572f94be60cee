"""Typing, pasting or opening a table of counts."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, QTimer
from PySide6.QtGui import QFontDatabase, QTextCursor
from PySide6.QtWidgets import QDialog, QLineEdit, QPlainTextEdit, QWidget

from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import Monitor
from lmexplorer.core.store import Record
from lmexplorer.gui import theme
from lmexplorer.gui.dialogs.files import choose_files
from lmexplorer.gui.services import Services
from lmexplorer.gui.widgets.form import SettingsBar
from lmexplorer.gui.widgets.parts import STRETCH, button, column, label, named, row, set_role
from lmexplorer.text.count_table import CountTable, TableSizes
from lmexplorer.text.readers.count_tables import as_typed, typed_count_table

_HOW = (
    "Give a matrix with a row for each history, or a list of n-grams and counts. A total may be larger "
    "than its row: the rest went to words that are not listed. V is the size of the whole vocabulary."
)
_EXAMPLES = """\
A matrix:

        total   red   fox   runs
red     40      0     12    1
fox     25      0     0     9

or a list, in which a word's own count is its total:

red        40
red fox    12
red runs   1"""
_NO_NAME = "Your table"
_CHARACTERS_AT_ONCE = 100_000


def _opened(path: Path, monitor: Monitor) -> tuple[str, str]:
    text, table = as_typed(path)
    return text, _described(table)


def _summary(text: str, sizes: TableSizes, name: str, monitor: Monitor) -> str:
    return _described(typed_count_table(text, sizes, name))


def _described(table: CountTable) -> str:
    summary = f"{len(table.words):,} words, in n-grams of order {table.order}."
    if table.vocabulary_size is None:
        return f"{summary} The totals show that there are other words, so smoothing needs V."
    return f"{summary} V = {table.vocabulary_size:,}."


class CountTableDialog(QDialog):
    """`typed` and what `then` is given hold the table's "name", its "text" and its "sizes"."""

    def __init__(
        self, parent: QWidget, services: Services, typed: Record, then: Callable[[Record], object]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Count table")
        self._then, self._runner = then, services.jobs.runner(self)
        self.name = named(QLineEdit(typed.get("name", _NO_NAME)), "Name", "For labels and captions.")
        self.text = named(QPlainTextEdit(placeholderText=_EXAMPLES), "Counts")
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.text.setTabStopDistance(10 * self.text.fontMetrics().horizontalAdvance("0"))
        self.text.setTabChangesFocus(True)
        self.sizes = SettingsBar(TableSizes.parse(typed.get("sizes", {})))
        self.verdict = label(quiet=True, wrap=True)
        open_file = button("Open a file…", lambda: choose_files(self, "Count table", self._open))
        use = button("Use the table", lambda: self._check(finish=True))
        use.setDefault(True)
        self._buttons = open_file, use
        self.setLayout(
            column(
                label(_HOW, wrap=True),
                self.text,
                row(label("Name"), self.name, self.sizes),
                self.verdict,
                row(open_file, STRETCH, use, button("Cancel", self.reject)),
                margin=theme.MARGIN,
            )
        )
        self.resize(860, 480)
        self.text.textChanged.connect(self._check)
        self.sizes.changed.connect(self._check)
        self._checked: tuple[str, TableSizes, str] | None = None
        """The last text and sizes that made a table, and its summary."""
        self._fill(typed.get("text", ""))

    def _fill(self, text: str, start: int = 0) -> None:
        """A stretch at each turn of the event loop, so that a long table never stalls the window."""
        stop = start + _CHARACTERS_AT_ONCE
        with QSignalBlocker(self.text):
            if start == 0:
                self.text.setPlainText(text[:stop])
            else:
                end = QTextCursor(self.text.document())
                end.movePosition(QTextCursor.MoveOperation.End)
                end.insertText(text[start:stop])
        is_whole = stop >= len(text)
        self.text.setUndoRedoEnabled(is_whole)
        for widget in (self.text, self.sizes, *self._buttons):
            widget.setEnabled(is_whole)
        if not is_whole:
            QTimer.singleShot(0, self, lambda: self._fill(text, stop))
            return
        self.text.setFocus()
        if text:
            self._check()

    def _open(self, paths: list[Path]) -> None:
        def done(opened: tuple[str, str]) -> None:
            text, summary = opened
            self._checked = text, TableSizes(), summary
            self.name.setText(paths[0].name)
            self._fill(text)

        self._runner.run(_opened, paths[0], done=done, failed=self._refuse)

    def _check(self, finish: bool = False) -> None:
        try:
            sizes = self.sizes.settings()
        except UserError as problem:
            self._runner.cancel()
            self._refuse(str(problem))
            return
        text, name = self.text.toPlainText(), self.name.text().strip() or _NO_NAME

        def done(summary: str) -> None:
            self._checked = text, sizes, summary
            self.verdict.setText(summary)
            set_role(self.verdict, "muted")
            if finish:
                self._then({"name": name, "text": text, "sizes": sizes.values()})
                self.accept()

        if self._checked and self._checked[:2] == (text, sizes):
            self._runner.cancel()
            done(self._checked[2])
        else:
            self._runner.run(_summary, text, sizes, name, done=done, failed=self._refuse)

    def _refuse(self, problem: str) -> None:
        self.verdict.setText(problem)
        set_role(self.verdict, "error")
