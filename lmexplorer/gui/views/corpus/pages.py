"""The corpus itself: its sizes, tokens, n-grams, lines and laws."""

from typing import Any

from PySide6.QtGui import QShowEvent

from lmexplorer.core.settings import Settings
from lmexplorer.figures.spec import Panels, Table
from lmexplorer.gui.views.page import BasePage, OptionsT
from lmexplorer.topics.corpus import figures

_CONCORDANCE = "corpus/concordance"


class CorpusPage(BasePage[OptionsT]):
    uses_context = uses_models = False

    def clicked(self, key: Any) -> None:
        if isinstance(key, figures.Search):
            self.session.view_state(_CONCORDANCE)["asked"] = key.values()
            self.services.go.emit(_CONCORDANCE)
        else:
            super().clicked(key)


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
        self.compute(figures.overview, self.corpus, then=self._show)

    def _show(self, made: tuple[Table, Panels]) -> None:
        self.canvas.show_figure(made[0])
        self.unknown.show_figure(made[1])
        self.unknown.show()


class TokensPage(CorpusPage[figures.PreviewOptions]):
    name = "corpus/tokens"
    title = "Tokens"
    help = "The text as the models get it."

    def build(self) -> None:
        self.add_hint("Click a token to see its other lines.")

    def refresh(self) -> None:
        self.compute(figures.preview, self.corpus, self.options)


class NgramsPage(CorpusPage[figures.NgramOptions]):
    name = "corpus/ngrams"
    title = "N-grams"
    help = "Every n-gram of the training text, to search and sort. Click one to see its lines."

    def build(self) -> None:
        self.add_hint("Click a row for its lines, or a heading to sort.")

    def refresh(self) -> None:
        self.compute(figures.ngrams, self.corpus, self.options, then=self._show)

    def _show(self, made: tuple[Table, dict[str, Any]]) -> None:
        self.canvas.show_figure(made[0])
        self.corpus.shared.update(made[1])


class ConcordancePage(CorpusPage[figures.Search]):
    name = "corpus/concordance"
    title = "Concordance"
    help = "The lines in which a word or a phrase occurs."
    uses_context = True

    def refresh(self) -> None:
        self.compute(figures.lines, self.corpus, self.options, self.context)

    def showEvent(self, event: QShowEvent) -> None:
        if asked := self.state.pop("asked", None):
            self.set_options(figures.Search.parse(asked))
        super().showEvent(event)


class LawsPage(CorpusPage[Settings]):
    name = "corpus/laws"
    title = "Zipf and growth"
    help = "Word counts by rank, and how the vocabulary grows with the text."

    def refresh(self) -> None:
        self.compute(figures.laws, self.corpus)
