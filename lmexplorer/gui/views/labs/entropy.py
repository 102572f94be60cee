"""The entropy lab."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu, QPushButton

from lmexplorer.figures.spec import Figure
from lmexplorer.gui import theme
from lmexplorer.gui.views.page import BasePage
from lmexplorer.gui.widgets.parts import column, named, row, scrolling
from lmexplorer.topics.information import dragged
from lmexplorer.topics.labs.entropy.figures import EXAMPLES, DraggableBar, EntropyOptions, entropy_figures

_HINT = "Drag a bar up or down, or type the numbers."


class EntropyPage(BasePage[EntropyOptions]):
    name = "labs/entropy"
    title = "Entropy"
    uses_context = uses_corpus = uses_models = False

    def build(self) -> None:
        self.examples = QMenu(self)
        for title, (p, m, message) in EXAMPLES.items():
            self.examples.addAction(title, partial(self._show_example, p, m, message))
        chooser = named(QPushButton("Examples"), "Examples", "Start from a worked example.")
        chooser.setMenu(self.examples)
        for name in ("p", "m", "message"):
            self.bar.editors[name].control.setClearButtonEnabled(False)  # beside "Why?" it hides the text
        self.controls.setStretch(0, 1)
        self.controls.addWidget(chooser)
        self.coin, self.costs, self.codes = (self.new_canvas() for _ in range(3))
        plots = row(spacing=4)
        plots.addWidget(self.canvas, 3)
        plots.addWidget(self.coin, 2)
        # In large type the page scrolls, which leaves the bars tall enough to drag.
        self.body.addWidget(scrolling(column(plots, self.costs, self.codes, spacing=4)), 1)
        theme.notifier().changed.connect(self.invalidate)

    def refresh(self) -> None:
        em = self.fontMetrics().height()
        self.canvas.setMinimumHeight(11 * em)
        for table in (self.costs, self.codes):
            table.fit_rows(2)
        bars, *others = entropy_figures(self.options)
        self.canvas.show_figure(replace(bars, subtitle=bars.subtitle or _HINT))
        self.canvas.canvas().on_drag = self._drag
        for view, figure in zip((self.coin, self.costs, self.codes), others, strict=True):
            view.show_figure(figure)

    def figures(self) -> list[Figure]:
        return [replace(each, subtitle=each.subtitle.removesuffix(_HINT)) for each in super().figures()]

    def say(
        self, sentence: str, button: str | None = None, action: Callable[[], object] | None = None
    ) -> None:
        """While a number is half typed, the pictures stay, and only the results make way."""
        self.costs.show_message(sentence)

    def clicked(self, key: DraggableBar) -> None:
        self.services.status.emit(_HINT)

    def _show_example(self, p: str, m: str, message: str) -> None:
        self.set_options(EntropyOptions(p=p, m=m, message=message, names=""))

    def _drag(self, bar: DraggableBar, height: float) -> None:
        self.set_options(self.options.replace(**{bar.distribution: dragged(bar.before, bar.outcome, height)}))
