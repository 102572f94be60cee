"""The next-word distribution of every ticked model."""

from lmexplorer.figures.spec import Figure, Table
from lmexplorer.gui import theme
from lmexplorer.gui.views.page import BasePage
from lmexplorer.topics.next_word.distribution_figure import NextWordOptions, has_subwords, next_word

_MOST_ROWS, _MOST_LARGE_ROWS = 4, 2
# Beyond these a worker draws, since every model gives a whole distribution and a network reads every token.
_MOST_MODELS_AT_ONCE = 6
_LONGEST_CONTEXT_AT_ONCE = 200  # characters


class DistributionPage(BasePage[NextWordOptions]):
    name = "next-word/distribution"
    title = "Distribution"
    shows_corpus = False

    def build(self) -> None:
        self.add_hint("Click a bar to see why, or a word to go on.")
        self.summary = self.new_canvas()
        self.aside.append(self.summary)
        self.body.addWidget(self.summary)
        theme.notifier().changed.connect(self.invalidate)

    def refresh(self) -> None:
        named_models = self.ticked_models()
        any_subwords = any(map(has_subwords, named_models))
        self.bar.show_only([name for name in self.options.fields() if any_subwords or name != "subwords"])
        is_small = len(named_models) <= _MOST_MODELS_AT_ONCE and len(self.context) <= _LONGEST_CONTEXT_AT_ONCE
        at_once = is_small and not any_subwords
        self.compute(next_word, named_models, self.context, self.options, then=self._show, at_once=at_once)

    def _show(self, figures: tuple[Figure, Table]) -> None:
        plot, table = figures
        self.canvas.show_figure(plot)
        self.summary.show_figure(table)
        self.summary.fit_rows(min(len(table), _MOST_LARGE_ROWS if theme.is_large() else _MOST_ROWS))
        self.summary.show()
