"""Tab goes through controls as they lie on the screen. Qt's own order is the one in which they were made."""

from collections.abc import Iterator
from functools import cmp_to_key

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget


def _controls(widget: QWidget) -> Iterator[QWidget]:
    if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy():
        yield widget
        return
    parts = [each for each in widget.children() if isinstance(each, QWidget) and not each.isWindow()]
    for part in sorted((each for each in parts if each.isVisible()), key=cmp_to_key(_reading_order)):
        yield from _controls(part)


def _reading_order(a: QWidget, b: QWidget) -> int:
    side_by_side = a.y() < b.geometry().bottom() and b.y() < a.geometry().bottom()
    return a.x() - b.x() if side_by_side else a.y() - b.y()


def step_focus(parts: list[QWidget], forwards: bool) -> bool:
    """Move to the next control, if one of these parts has the focus."""
    shown = filter(QWidget.isVisible, parts)
    controls = [each for part in shown for each in _controls(part) if each.isEnabled()]
    current = parts[0].window().focusWidget()
    if current not in controls:
        return False
    step, reason = (1, Qt.FocusReason.TabFocusReason) if forwards else (-1, Qt.FocusReason.BacktabFocusReason)
    controls[(controls.index(current) + step) % len(controls)].setFocus(reason)
    return True
