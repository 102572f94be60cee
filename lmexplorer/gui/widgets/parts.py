"""Labels, buttons and boxes, made the same way everywhere. Text given to them is never read as HTML."""

import html
from collections.abc import Callable, Mapping
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMessageBox,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

W = TypeVar("W", bound=QWidget)
STRETCH = None
Item = QWidget | QLayout | None
_TIP_LETTERS = 70


def tip(text: str) -> str:
    """A tooltip that wraps if it is long, and shows `<s>` as typed."""
    if not text:
        return ""
    wrapping = "pre" if max(map(len, text.split("\n"))) < _TIP_LETTERS else "pre-wrap"
    return f"<p style='white-space:{wrapping}'>{html.escape(text)}</p>"


def named(widget: W, name: str, tooltip: str = "") -> W:
    """Give a control its name for screen readers, and its tooltip."""
    widget.setAccessibleName(name)
    widget.setToolTip(tip(tooltip))
    return widget


def scrolling(layout: QLayout) -> QScrollArea:
    area, holder = QScrollArea(widgetResizable=True), QWidget()
    area.setFrameShape(QScrollArea.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    holder.setLayout(layout)
    area.setWidget(holder)
    return area


def set_role(widget: QWidget, role: str) -> None:
    """Change which of the theme's looks a widget has, once it may be on screen."""
    widget.setProperty("role", role)
    widget.style().polish(widget)
    widget.update()


def _styled(widget: QLabel, bold: bool, quiet: bool) -> None:
    widget.setTextFormat(Qt.TextFormat.PlainText)
    # The theme's style sheet gives each role its look.
    if bold:
        widget.setProperty("role", "section" if quiet else "heading")
    else:
        widget.setProperty("role", "muted" if quiet else "")


def label(text: str = "", *, bold: bool = False, quiet: bool = False, wrap: bool = False) -> QLabel:
    widget = QLabel(text, wordWrap=wrap)
    _styled(widget, bold, quiet)
    return widget


class ElidedLabel(QLabel):
    """One line that ends in "…" rather than widening the window."""

    def __init__(self, text: str = "", *, bold: bool = False, quiet: bool = False) -> None:
        super().__init__(text)
        _styled(self, bold, quiet)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        QPainter(self).drawText(self.rect(), self.alignment(), shown)


def button(text: str, action: Callable[[], object], tooltip: str = "") -> QPushButton:
    widget = QPushButton(text, autoDefault=False)
    widget.setToolTip(tip(tooltip))
    widget.clicked.connect(lambda: action())
    return widget


def _fill(box: QBoxLayout, items: tuple[Item, ...], margin: int, spacing: int) -> QBoxLayout:
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(spacing)
    for item in items:
        if item is STRETCH:
            box.addStretch()
        elif isinstance(item, QWidget):
            box.addWidget(item)
        else:
            box.addLayout(item)
    return box


def row(*items: Item, margin: int = 0, spacing: int = 8) -> QBoxLayout:
    return _fill(QHBoxLayout(), items, margin, spacing)


def column(*items: Item, margin: int = 0, spacing: int = 8) -> QBoxLayout:
    return _fill(QVBoxLayout(), items, margin, spacing)


def ask(
    parent: QWidget, text: str, answers: Mapping[str, Callable[[], object] | None], details: str = ""
) -> QMessageBox:
    """Show a message without blocking. The first answer is the default, and Escape gives the last."""
    box = QMessageBox(parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setWindowTitle("lmexplorer")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    box.setText(text)
    box.setDetailedText(details)
    buttons = [box.addButton(name, QMessageBox.ButtonRole.ActionRole) for name in answers]
    box.setDefaultButton(buttons[0])
    box.setEscapeButton(buttons[-1])

    def answered() -> None:
        for each, action in zip(buttons, answers.values(), strict=True):
            if action and each is box.clickedButton():
                action()

    box.finished.connect(answered)
    box.open()
    return box


def tell(parent: QWidget, text: str) -> QMessageBox:
    return ask(parent, text, {"OK": None})
