"""The n-grams of the training text."""

from typing import Any

from lmexplorer.figures.spec import Table
from lmexplorer.gui.views.corpus.base import CorpusPage
from lmexplorer.topics.corpus.ngrams_figure import NgramOptions, ngrams


class NgramsPage(CorpusPage[NgramOptions]):
    name = "corpus/ngrams"
    title = "N-grams"
    help = "Every n-gram of the training text, to search and sort. Click one to see its lines."

    def build(self) -> None:
        self.add_hint("Click a row for its lines, or a heading to sort.")

    def refresh(self) -> None:
        self.compute(ngrams, self.corpus, self.options, then=self._show)

    def _show(self, made: tuple[Table, dict[str, Any]]) -> None:
        self.canvas.show_figure(made[0])
        self.corpus.shared.update(made[1])
