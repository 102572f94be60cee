"""The next-word distribution of every ticked model."""


from lmexplorer.figures.next_word import NextWordOptions, next_word
from lmexplorer.gui.views.page import Page
from lmexplorer.gui.widgets.parts import ElidedLabel

_MOST_ROWS = 4


class DistributionPage(Page):
    options_type = NextWordOptions

    def build(self) -> None:
        self.controls.addWidget(ElidedLabel("Click a bar to see why, or a word to go on.", quiet=True))
        self.summary = self.new_canvas()
        self.aside.append(self.summary)
        self.body.addWidget(self.summary)

    def refresh(self) -> None:
        subjects = self.subjects()
        plot, table = next_word(subjects, self.context, self.options)
        self.canvas.show_figure(plot)
        self.summary.show_figure(table)
        self.summary.fit_rows(min(len(subjects), _MOST_ROWS))
        self.summary.show()
