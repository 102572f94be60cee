"""The size of each part of the corpus, its unknown words, and the laws of its word counts."""

from typing import ClassVar

from lmexplorer.core.settings import Settings
from lmexplorer.figures.spec import Panels, Table
from lmexplorer.gui.views.corpus.base import SwitchedPage
from lmexplorer.topics.corpus.laws_figure import laws
from lmexplorer.topics.corpus.overview_figure import overview


class OverviewPage(SwitchedPage[Settings]):
    name = "corpus/overview"
    title = "Overview"
    views: ClassVar = {
        "sizes": ("Sizes", "The size and unknown rate of each part, and its commonest unknown words."),
        "zipf": ("Zipf and growth", "Word counts by rank, and how the vocabulary grows with the text."),
    }

    def build(self) -> None:
        super().build()
        self.unknown = self.new_canvas()
        self.aside.append(self.unknown)
        self.body.setStretchFactor(self.canvas, 3)
        self.body.addWidget(self.unknown, 4)
        self.unknown.hide()
        self.session.corpus_changed.connect(self.unknown.hide)

    def refresh(self) -> None:
        if self.shown == "zipf":
            self.unknown.hide()
            self.compute(laws, self.corpus)
        else:
            self.compute(overview, self.corpus, then=self._show)

    def _show(self, made: tuple[Table, Panels]) -> None:
        self.canvas.show_figure(made[0])
        self.unknown.show_figure(made[1])
        self.unknown.show()
