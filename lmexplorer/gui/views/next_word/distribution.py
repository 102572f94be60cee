"""The next-word distribution of every ticked model."""

from collections.abc import Callable

from lmexplorer.figures.next_word import NextWordOptions, next_word
from lmexplorer.gui.views.page import Page
from lmexplorer.gui.widgets.parts import ElidedLabel

_MOST_ROWS = 4


class DistributionPage(Page):
    options_type = NextWordOptions

    def build(self) -> None:
        self.controls.addWidget(ElidedLabel("Click a bar to see why, or a word to go on.", quiet=True))
        self.summary = self.new_canvas()
        self.body.addWidget(self.summary)

    def refresh(self) -> None:
        subjects = self.subjects()
        plot, table = next_word(subjects, self.context, self.options)
        self.canvas.show_figure(plot)
        self.summary.show_figure(table)
        self.summary.setFixedHeight(
            round(1.6 * self.fontMetrics().height()) * (min(len(subjects), _MOST_ROWS) + 1) + 8
        )
        self.summary.show()

    def say(
        self, sentence: str, button: str | None = None, action: Callable[[], object] | None = None
    ) -> None:
        super().say(sentence, button, action)
        self.summary.hide()
