"""The next-word distribution of every ticked model."""

from lmexplorer.gui import theme
from lmexplorer.gui.views.page import BasePage
from lmexplorer.topics.next_word.distribution_figure import NextWordOptions, next_word

_MOST_ROWS, _MOST_LARGE_ROWS = 4, 2


class DistributionPage(BasePage[NextWordOptions]):
    name = "next-word/distribution"
    title = "Distribution"
    help = (
        "The likeliest words after the context. Click a bar to see why, or a word to add it to the context."
    )

    def build(self) -> None:
        self.add_hint("Click a bar to see why, or a word to go on.")
        self.summary = self.new_canvas()
        self.aside.append(self.summary)
        self.body.addWidget(self.summary)
        theme.notifier().changed.connect(self.invalidate)

    def refresh(self) -> None:
        named_models = self.ticked_models()
        plot, table = next_word(named_models, self.context, self.options)
        self.canvas.show_figure(plot)
        self.summary.show_figure(table)
        self.summary.fit_rows(min(len(named_models), _MOST_LARGE_ROWS if theme.is_large() else _MOST_ROWS))
        self.summary.show()
