"""The next-word distribution of every ticked model."""

from lmexplorer.figures.next_word import NextWordOptions, next_word
from lmexplorer.gui import theme
from lmexplorer.gui.views.page import Page

_MOST_ROWS, _MOST_LARGE_ROWS = 4, 2


class DistributionPage(Page):
    options_type = NextWordOptions

    def build(self) -> None:
        self.add_hint("Click a bar to see why, or a word to go on.")
        self.summary = self.new_canvas()
        self.aside.append(self.summary)
        self.body.addWidget(self.summary)
        theme.notifier().changed.connect(self.invalidate)

    def refresh(self) -> None:
        subjects = self.subjects()
        plot, table = next_word(subjects, self.context, self.options)
        self.canvas.show_figure(plot)
        self.summary.show_figure(table)
        self.summary.fit_rows(min(len(subjects), _MOST_LARGE_ROWS if theme.is_large() else _MOST_ROWS))
        self.summary.show()
