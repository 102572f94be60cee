"""A sentence's path through the chain."""

from lmexplorer.gui.views.markov.base import ChainPage
from lmexplorer.topics.markov.sentence_figure import SentencePathOptions, sentence_path


class SentencePage(ChainPage[SentencePathOptions]):
    name = "markov/sentence"
    part_of = "markov/graph"
    title = "Sentence path"
    uses_context = False

    def build(self) -> None:
        super().build()
        self.bar.editors["sentence"].control.setPlaceholderText("Type a sentence to light its path")
        self.controls.setStretchFactor(self.bar, 1)

    def refresh(self) -> None:
        named_model, chain = self.chain()
        self.compute(sentence_path, named_model, chain, self.options, at_once=bool(chain.ngram))
