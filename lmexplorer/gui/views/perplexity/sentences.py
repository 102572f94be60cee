"""The best and the worst sentences of a text."""

from lmexplorer.gui.views.perplexity.scored import OneTextPage
from lmexplorer.topics.perplexity.text_figure import SentenceOptions, TokenKey, sentence_table


class SentencesPage(OneTextPage[SentenceOptions]):
    name = "perplexity/sentences"
    title = "Sentences"
    help = "The sentences that surprise a model most, and least."

    def build(self) -> None:
        super().build()
        self.controls.setStretch(3, 1)
        self.offer_adding()

    def refresh(self) -> None:
        text = self.pick_text()
        if model_scores := self.model_scores(text, [self.pick_model(text)[0]]):
            self.canvas.show_figure(sentence_table(text, model_scores[0], self.options))

    def clicked(self, key: TokenKey) -> None:
        self.shared.update(text=self.text_picker.currentText(), sentence=key.sentence, token=key.position)
        self.services.go.emit("perplexity/tokens")
