"""Samples from every ticked model."""

from lmexplorer.analysis.sampling import Sampling
from lmexplorer.figures.samples import samples
from lmexplorer.gui.views.page import Page
from lmexplorer.gui.widgets.parts import button


class GeneratePage(Page):
    options_type = Sampling

    def build(self) -> None:
        self.again = button("Sample again", self._next_seed, "Try the next seed.")
        self.controls.insertWidget(0, self.again)

    def refresh(self) -> None:
        self.compute(samples, self.subjects(), self.corpus, self.context, self.options)

    def _next_seed(self) -> None:
        self.set_options(seed=(self.options.seed + 1) % 2**31)
