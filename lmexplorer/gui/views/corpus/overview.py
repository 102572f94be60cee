"""The size of each part of the corpus, and its unknown words."""

from lmexplorer.core.settings import Settings
from lmexplorer.figures.spec import Panels, Table
from lmexplorer.gui.views.corpus.base import CorpusPage
from lmexplorer.topics.corpus.overview_figure import overview


class OverviewPage(CorpusPage[Settings]):
    name = "corpus/overview"
    title = "Overview"
    help = "The size and unknown rate of each part, and its commonest unknown words."

    def build(self) -> None:
        self.unknown = self.new_canvas()
        self.aside.append(self.unknown)
        self.body.setStretchFactor(self.canvas, 3)
        self.body.addWidget(self.unknown, 4)
        self.unknown.hide()
        self.session.corpus_changed.connect(self.unknown.hide)

    def refresh(self) -> None:
        self.compute(overview, self.corpus, then=self._show)

    def _show(self, made: tuple[Table, Panels]) -> None:
        self.canvas.show_figure(made[0])
        self.unknown.show_figure(made[1])
        self.unknown.show()
