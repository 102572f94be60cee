"""Samples from every ticked model."""

from dataclasses import replace
from functools import partial

from lmexplorer.figures.spec import Panels
from lmexplorer.gui.views.page import BasePage
from lmexplorer.gui.widgets.parts import button
from lmexplorer.models.sampling import Sampling
from lmexplorer.topics.next_word.samples_figure import samples

_MOST_MODELS = 9


class GeneratePage(BasePage[Sampling]):
    name = "next-word/generate"
    title = "Generate"
    shows_corpus = False

    def build(self) -> None:
        self.again = button("Sample again", self._next_seed, "Try the next seed.")
        self.controls.insertWidget(0, self.again)

    def refresh(self) -> None:
        ticked = self.ticked_models()
        show = partial(self._show, len(ticked))
        self.compute(samples, ticked[:_MOST_MODELS], self.context, self.options, then=show)

    def _show(self, ticked: int, figure: Panels) -> None:
        if ticked > _MOST_MODELS:
            left_out = f"There is room for the first {_MOST_MODELS} of the {ticked} ticked models."
            figure = replace(figure, subtitle=f"{figure.subtitle} {left_out}")
        self.canvas.show_figure(figure)

    def _next_seed(self) -> None:
        self.set_options(replace(self.options, seed=(self.options.seed + 1) % 2**31))
