"""The widget that shows any figure, or else a message or progress, so that no view is ever blank."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QGridLayout,
    QSizePolicy,
    QStackedLayout,
    QWidget,
)

from lmexplorer.figures.spec import Figure, Graph, HeatMap, Links, Panels, Passage, Plot, Table
from lmexplorer.gui import theme
from lmexplorer.gui.canvas.column_menu import HiddenColumns
from lmexplorer.gui.canvas.graph import GraphCanvas
from lmexplorer.gui.canvas.links import LinksCanvas
from lmexplorer.gui.canvas.notice import FigureNotice
from lmexplorer.gui.canvas.passage import PassageCanvas
from lmexplorer.gui.canvas.plot import PlotCanvas
from lmexplorer.gui.canvas.table import ROW_HEIGHT
from lmexplorer.gui.canvas.table_canvas import TableCanvas
from lmexplorer.gui.canvas.titled import TitledCanvas

_MOST_EXTRA_ROWS = 2


class FigureView(QWidget):
    clicked = Signal(object)
    """The key of a bar, name, point, cell, node, arc, row or token."""

    def __init__(self, parent: QWidget | None = None, hidden_columns: HiddenColumns | None = None) -> None:
        """With `hidden_columns`, the user can choose the columns of its tables."""
        super().__init__(parent)
        self._hidden_columns = hidden_columns
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._stack, self._notice = QStackedLayout(self), FigureNotice()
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


class PanelsCanvas(TitledCanvas):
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
