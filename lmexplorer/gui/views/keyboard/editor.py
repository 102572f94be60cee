"""The text of the typing pane, with ghost text after the cursor and shading behind the words."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QHelpEvent,
    QInputMethodEvent,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QTextCursor,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QToolTip

from lmexplorer.core import formats
from lmexplorer.gui import theme
from lmexplorer.gui.views.keyboard.keys import types_character
from lmexplorer.gui.widgets.parts import tip
from lmexplorer.topics.keyboard.suggester import TextEdit
from lmexplorer.topics.keyboard.surprisal import WordSurprisal

_KEEP = QTextCursor.MoveMode.KeepAnchor
_STRONGEST = 0.35
_HUGE_PARAGRAPH = 20_000  # characters


def _units(string: str) -> int:
    """Qt counts UTF-16 units, of which an emoji has two."""
    return len(string.encode("utf-16-le", "surrogatepass")) // 2


class TypingEditor(QPlainTextEdit):
    moved = Signal(bool)
    """The text or the cursor has changed. True if one key or one selection did it."""

    def __init__(self, handle: Callable[[QKeyEvent], bool]) -> None:
        """`handle` sees each key first, and returns whether it has dealt with it."""
        super().__init__(placeholderText="Type here…", tabChangesFocus=True)
        self.setAccessibleName("Typing pane")
        self.document().setDocumentMargin(2)
        self._handle, self._ghost, self._editing, self._composing = handle, "", False, False
        self._shades: list[tuple[QTextCursor, WordSurprisal]] = []
        self.textChanged.connect(self._changed)
        self.cursorPositionChanged.connect(self._changed)

    def sizeHint(self) -> QSize:
        return QSize(300, 2 * self.fontMetrics().lineSpacing() + 14)

    def minimumSizeHint(self) -> QSize:
        return QSize(200, self.fontMetrics().lineSpacing() + 14)

    def around(self, position: int | None = None) -> tuple[str, str]:
        """The text before and after a position, or else the cursor."""
        text = self.toPlainText()
        position = self.textCursor().selectionStart() if position is None else position
        if not text.isascii():
            units = text.encode("utf-16-le", "surrogatepass")[: 2 * position]
            position = len(units.decode("utf-16-le", "surrogatepass"))
        return text[:position], text[position:]

    def in_sight(self) -> tuple[int, int]:
        """Where the visible lines start and stop, with a margin for scrolling."""
        corners = (QPoint(0, 0), self.viewport().rect().bottomRight())
        start, stop = (len(self.around(self.cursorForPosition(corner).position())[0]) for corner in corners)
        return max(start - 200, 0), stop + 200

    def apply(self, edit: TextEdit) -> None:
        """One step for undo. It takes the place of any selected text."""
        before, after = self.around()
        cursor = self.textCursor()
        start, stop = cursor.selectionStart(), cursor.selectionEnd()
        with self._one_change(typed=True):
            cursor.setPosition(start - _units(before[len(before) - edit.back :]))
            cursor.setPosition(max(stop, start + _units(after[: edit.forward])), _KEEP)
            cursor.beginEditBlock()
            cursor.insertText(edit.text)
            cursor.endEditBlock()
            self.setTextCursor(cursor)

    def load(self, text: str) -> None:
        with self._one_change(typed=False):
            self.setPlainText(text)
            self.moveCursor(QTextCursor.MoveOperation.End)

    @property
    def ghost(self) -> str:
        hidden = self._composing or self.textCursor().hasSelection() or self.document().isEmpty()
        return "" if hidden else self._ghost

    def set_ghost(self, ghost: str) -> None:
        self._ghost = ghost
        self.viewport().update()

    def shade(self, word_surprisals: Sequence[WordSurprisal]) -> None:
        text, selections, self._shades = self.toPlainText(), [], []
        place = units = 0
        for surprisal in word_surprisals:
            cursor, colour = QTextCursor(self.document()), QColor(theme.palette().highlight)
            place, units = surprisal.start, units + _units(text[place : surprisal.start])
            cursor.setPosition(units)
            cursor.setPosition(units + _units(text[place : surprisal.stop]), _KEEP)
            cursor.setKeepPositionOnInsert(True)
            self._shades.append((cursor, surprisal))
            colour.setAlphaF(_STRONGEST * surprisal.strength)
            selection = QTextEdit.ExtraSelection()
            selection.cursor = cursor
            selection.format.setBackground(colour)
            if surprisal.strength > 0:
                selections.append(selection)
        self.setExtraSelections(selections)

    def event(self, event: QEvent) -> bool:
        # Here rather than in keyPressEvent, which never sees Tab.
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and self._handle(event):
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        erases = event.key() in (Qt.Key.Key_Backspace, Qt.Key.Key_Delete) and not event.modifiers()
        typed = (erases or types_character(event)) and not self.textCursor().hasSelection()
        with self._one_change(typed):
            super().keyPressEvent(event)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        self._composing = bool(event.preeditString())
        with self._one_change(typed=self._composing or bool(event.commitString())):
            super().inputMethodEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            at = self.cursorForPosition(event.pos()).position()
            for cursor, surprisal in self._shades:
                if cursor.selectionStart() <= at <= cursor.selectionEnd():
                    remark = f"{formats.bits(surprisal.bits)} bits"
                    if not surprisal.known:
                        remark += ", read as <unk>"
                    QToolTip.showText(event.globalPos(), tip(f"{cursor.selectedText()}: {remark}"), self)
                    return True
        return super().viewportEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.ghost:
            painter, place = QPainter(self.viewport()), self.cursorRect()
            width = self.fontMetrics().horizontalAdvance(self.ghost) + 2
            leftwards = self.textCursor().block().textDirection() == Qt.LayoutDirection.RightToLeft
            box = QRect(
                place.left() - width if leftwards else place.left() + 1, place.top(), width, place.height()
            )
            painter.setPen(QColor(theme.palette().tint(theme.palette().muted, 0.75)))
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, self.ghost)

    @contextmanager
    def _one_change(self, typed: bool) -> Iterator[None]:
        self._editing = True
        try:
            yield
        finally:
            self._editing = False
        self._spare_shaping()
        self.moved.emit(typed)

    def _spare_shaping(self) -> None:
        """Qt lays out a whole paragraph at each key, so a huge one goes without kerning and ligatures."""
        font, strategy = self.document().defaultFont(), QFont.StyleStrategy
        huge = self.textCursor().block().length() > _HUGE_PARAGRAPH
        if huge != (font.styleStrategy() == strategy.PreferNoShaping):
            font.setStyleStrategy(strategy.PreferNoShaping if huge else strategy.PreferDefault)
            self.document().setDefaultFont(font)

    def _changed(self) -> None:
        if not self._editing:
            self.moved.emit(False)
