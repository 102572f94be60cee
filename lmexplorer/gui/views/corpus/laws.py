"""Zipf's law, and the growth of the vocabulary."""

from lmexplorer.core.settings import Settings
from lmexplorer.gui.views.corpus.base import CorpusPage
from lmexplorer.topics.corpus.laws_figure import laws


class LawsPage(CorpusPage[Settings]):
    name = "corpus/laws"
    title = "Zipf and growth"
    help = "Word counts by rank, and how the vocabulary grows with the text."

    def refresh(self) -> None:
        self.compute(laws, self.corpus)
