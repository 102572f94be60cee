"""Samples from every ticked model."""

from dataclasses import replace

from lmexplorer.gui.views.page import BasePage
from lmexplorer.gui.widgets.parts import button
from lmexplorer.models.sampling import Sampling
from lmexplorer.topics.next_word.samples_figure import samples


class GeneratePage(BasePage[Sampling]):
    name = "next-word/generate"
    title = "Generate"
    shows_corpus = False

    def build(self) -> None:
        self.again = button("Sample again", self._next_seed, "Try the next seed.")
        self.controls.insertWidget(0, self.again)

    def refresh(self) -> None:
        self.compute(samples, self.ticked_models(), self.context, self.options)

    def _next_seed(self) -> None:
        self.set_options(replace(self.options, seed=(self.options.seed + 1) % 2**31))
