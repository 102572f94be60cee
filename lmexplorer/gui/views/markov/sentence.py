"""A sentence's path through the chain."""

from lmexplorer.gui.views.markov.base import ChainPage
from lmexplorer.topics.markov.path_figures import SentenceOptions, sentence_path


class SentencePage(ChainPage):
    options_type = SentenceOptions
    uses_context = False

    def build(self) -> None:
        super().build()
        self.bar.editors["sentence"].control.setPlaceholderText("Type a sentence to light its path")
        self.controls.setStretchFactor(self.bar, 1)

    def refresh(self) -> None:
        self.work(sentence_path, *self.chain(), self.options, then=self.canvas.show_figure)
