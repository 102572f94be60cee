"""The base of the canvases that are made of widgets."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QVBoxLayout,
    QWidget,
)

from lmexplorer.figures.spec import Figure
from lmexplorer.gui import theme
from lmexplorer.gui.widgets.parts import label, row, tip


class TitledCanvas(QWidget):
    """A figure made of widgets, under its title."""

    clicked = Signal(object)

    def __init__(self, body: QWidget) -> None:
        super().__init__()
        self._title, self._subtitle = label(wrap=True), label(quiet=True, wrap=True)
        self._title.setProperty("role", "title")
        self._title.setContentsMargins(theme.MARGIN, theme.GAP, theme.MARGIN, 0)
        self._subtitle.setContentsMargins(theme.MARGIN, 0, theme.MARGIN, 0)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        self.title_row = row(self._title)
        self.title_row.setStretch(0, 1)
        layout.addLayout(self.title_row)
        layout.addWidget(self._subtitle)
        layout.addWidget(body, 1)

    def entitle(self, figure: Figure) -> None:
        for line, text in ((self._title, figure.title), (self._subtitle, figure.subtitle)):
            line.setText(text)
            line.setToolTip(tip(figure.caption))
            line.setVisible(bool(text))
