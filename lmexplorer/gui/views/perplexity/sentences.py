"""The best and the worst sentences of a text."""

from lmexplorer.gui.views.perplexity.scored import ReadingPage
from lmexplorer.topics.perplexity.text_figure import SentenceOptions, Token, sentence_table


class SentencesPage(ReadingPage[SentenceOptions]):
    name = "perplexity/sentences"
    title = "Sentences"
    help = "The sentences that surprise a model most, and least."

    def build(self) -> None:
        super().build()
        self.controls.setStretch(3, 1)
        self.offer_adding()

    def refresh(self) -> None:
        text = self.pick_text()
        if readers := self.readers(text, [self.pick_model(text)[0]]):
            self.canvas.show_figure(sentence_table(text, readers[0], self.options))

    def clicked(self, key: Token) -> None:
        self.shared.update(text=self.text_picker.currentText(), sentence=key.sentence, token=key.position)
        self.services.go.emit("perplexity/tokens")
