"""The text as the models get it."""

from lmexplorer.gui.views.corpus.base import CorpusPage
from lmexplorer.topics.corpus.tokens_figure import PreviewOptions, preview


class CorpusTokensPage(CorpusPage[PreviewOptions]):
    name = "corpus/tokens"
    title = "Tokens"
    help = "The text as the models get it."

    def build(self) -> None:
        self.add_hint("Click a token to see its other lines.")

    def refresh(self) -> None:
        self.compute(preview, self.corpus, self.options)
