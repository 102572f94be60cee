"""The lines in which a word or a phrase occurs."""

from PySide6.QtGui import QShowEvent

from lmexplorer.gui.views.corpus.base import CorpusPage
from lmexplorer.topics.corpus.concordance_figure import Search, lines


class ConcordancePage(CorpusPage[Search]):
    name = "corpus/concordance"
    title = "Concordance"
    help = "The lines in which a word or a phrase occurs."
    uses_context = True

    def refresh(self) -> None:
        self.compute(lines, self.corpus, self.options, self.context)

    def showEvent(self, event: QShowEvent) -> None:
        if asked := self.state.pop("asked", None):
            self.set_options(Search.parse(asked))
        super().showEvent(event)
