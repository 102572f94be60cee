"""The entropy bench."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QGridLayout, QMenu, QPushButton

from lmexplorer.analysis.information import dragged
from lmexplorer.figures.entropy import EXAMPLES, Bar, EntropyOptions, entropy_figures
from lmexplorer.gui.views.page import Page


class EntropyPage(Page):
    options_type = EntropyOptions
    uses_context = uses_models = False

    def build(self) -> None:
        self.examples = QMenu(self)
        for title, (p, m, message) in EXAMPLES.items():
            self.examples.addAction(title, partial(self.set_options, p=p, m=m, message=message, names=""))
        chooser = QPushButton("Examples", toolTip="Start from a worked example.")
        chooser.setMenu(self.examples)
        self.controls.setStretch(0, 1)
        self.controls.addWidget(chooser)
        self.costs, self.coin, self.codes = (self.new_canvas() for _ in range(3))
        grid = QGridLayout()
        grid.setSpacing(4)
        for number, view in enumerate((self.canvas, self.costs, self.coin, self.codes)):
            grid.addWidget(view, *divmod(number, 2))
        grid.setRowStretch(0, 3)
        grid.setRowStretch(1, 2)
        grid.setColumnStretch(0, 1)
        grid.setColumnStretch(1, 1)
        self.body.addLayout(grid, 1)

    def refresh(self) -> None:
        views = self.canvas, self.costs, self.coin, self.codes
        for view, figure in zip(views, entropy_figures(self.options), strict=True):
            view.show_figure(figure)
        self.canvas.canvas().on_drag = self._drag

    def say(
        self, sentence: str, button: str | None = None, action: Callable[[], object] | None = None
    ) -> None:
        """While a number is half typed, the pictures stay, and only the results make way."""
        self.costs.show_message(sentence)

    def clicked(self, key: Bar) -> None:
        self.bench.status.emit("Drag the bar up or down, or type the numbers above it.")

    def _drag(self, bar: Bar, height: float) -> None:
        self.set_options(**{bar.distribution: dragged(bar.before, bar.outcome, height)})
