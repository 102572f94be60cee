"""Samples from every ticked model."""

from lmexplorer.gui.views.page import BasePage
from lmexplorer.gui.widgets.parts import button
from lmexplorer.topics.next_word.samples_figure import samples
from lmexplorer.topics.next_word.sampling import Sampling


class GeneratePage(BasePage):
    options_type = Sampling

    def build(self) -> None:
        self.again = button("Sample again", self._next_seed, "Try the next seed.")
        self.controls.insertWidget(0, self.again)

    def refresh(self) -> None:
        self.compute(samples, self.ticked_models(), self.corpus, self.context, self.options)

    def _next_seed(self) -> None:
        self.set_options(seed=(self.options.seed + 1) % 2**31)
