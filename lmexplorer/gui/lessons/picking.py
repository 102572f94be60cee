"""Picking a number by clicking it, wherever in the window it is."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QEvent, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QMenu, QTextBrowser, QWidget

from lmexplorer.gui.canvas.base import ENTER, Canvas
from lmexplorer.gui.canvas.table import TableGrid
from lmexplorer.gui.sidebar.card import ModelCard
from lmexplorer.gui.why import WhyPanel
from lmexplorer.project.lessons import live
from lmexplorer.project.lessons.picked import PickedNumber
from lmexplorer.project.session import Session

W = TypeVar("W", bound=QWidget)
_NUMBER = re.compile(r"(?<![\w.])[−-]?(\d+(,\d{3})*(\.\d+)?(e-?\d+)?%?|∞)(?!\w)")
_MOUSE = (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonRelease, QEvent.Type.MouseButtonDblClick)


class NumberPicker(QObject):
    """While it is on, a click on a number picks it. Tabs, buttons and other controls work as ever."""

    switched = Signal(bool)
    missed = Signal()
    """A click has found no number."""

    def __init__(self, session: Session, editor: QWidget) -> None:
        super().__init__(editor)
        self.session, self._editor = session, editor
        self._then: Callable[[PickedNumber], object] | None = None

    @property
    def is_on(self) -> bool:
        return self._then is not None

    def start(self, then: Callable[[PickedNumber], object]) -> None:
        self.stop()
        self._then = then
        if application := QApplication.instance():
            application.installEventFilter(self)
        QApplication.setOverrideCursor(Qt.CursorShape.CrossCursor)
        self.switched.emit(True)

    def stop(self) -> None:
        if self._then and (application := QApplication.instance()):
            self._then = None
            application.removeEventFilter(self)
            QApplication.restoreOverrideCursor()
            self.switched.emit(False)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(watched, QWidget) or watched.window() is not self._editor.window():
            return False
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if event.key() == Qt.Key.Key_Escape:
                self.stop()
                return True
            if event.key() in ENTER and isinstance(watched, Canvas | TableGrid):
                self._offer(self._numbers(watched, None), watched)
                return True
        elif isinstance(event, QMouseEvent) and event.type() in _MOUSE and self._shows_numbers(watched):
            if event.type() == QEvent.Type.MouseButtonRelease and event.button() == Qt.MouseButton.LeftButton:
                self._offer(self._numbers(watched, event.position()), watched)
            return True
        return False

    def _shows_numbers(self, widget: QWidget) -> bool:
        if self._editor.isAncestorOf(widget) or isinstance(widget, QAbstractButton):
            return False
        view = widget.parentWidget()
        if isinstance(view, Canvas | TableGrid | QTextBrowser):
            return widget is view.viewport()
        return isinstance(widget, QLabel | ModelCard)

    def _numbers(self, widget: QWidget, position: QPointF | None) -> list[PickedNumber | None]:
        """With no position, the one that the keyboard is on."""
        project = self.session.project
        if canvas := _within(widget, Canvas):
            hit = canvas.number_hit(position)
            return [live.pick_cell(canvas.figure, *hit.cell, project)] if hit and hit.cell else []
        if grid := _within(widget, TableGrid):
            index = grid.currentIndex() if position is None else grid.indexAt(position.toPoint())
            if not index.isValid():
                return []
            table, column = grid.cells.table, grid.cells.table.columns[index.column()]
            row = int(table.row_numbers[index.row()])
            number = live.pick_cell(table, index.column(), row, project)
            return [number] if number else list(_written_numbers(column.text(row), column.name))
        if card := _within(widget, ModelCard):
            return [live.pick_card(card.entry, self.session)]
        if (why := _within(widget, WhyPanel)) and widget is why.answer:
            return [live.pick_probability(why.key, why.written.working, project)] if why.written else []
        if (browser := _within(widget, QTextBrowser)) and position is not None:
            cursor = browser.cursorForPosition(position.toPoint())
            found = _NUMBER.finditer(cursor.block().text())
            under = [each for each in found if each.start() <= cursor.positionInBlock() <= each.end()]
            return [live.pick_text(each[0], "Number") for each in under]
        return list(_written_numbers(widget.text())) if isinstance(widget, QLabel) else []

    def _offer(self, found: list[PickedNumber | None], widget: QWidget) -> None:
        numbers = [number for number in found if number]
        if not numbers:
            self.missed.emit()
        elif len(numbers) == 1:
            self._pick(numbers[0])
        else:
            menu = QMenu(self._editor)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            for number in numbers:
                menu.addAction(number.label.replace("&", "&&"), partial(self._pick, number))
            menu.popup(widget.mapToGlobal(widget.rect().center()))

    def _pick(self, number: PickedNumber) -> None:
        if then := self._then:
            self.stop()
            then(number)


def _within(widget: QWidget | None, kind: type[W]) -> W | None:
    while widget is not None and not isinstance(widget, kind):
        widget = widget.parentWidget()
    return widget


def _written_numbers(text: str, label: str = "") -> Iterator[PickedNumber | None]:
    for phrase in re.split(r"\n| · |[;.] ", text):
        for found in _NUMBER.finditer(phrase):
            yield live.pick_text(found[0], f"{label or _NUMBER.sub('', phrase).strip()}, {found[0]}")
