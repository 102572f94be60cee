"""A neural model's embeddings, and the context that a prediction rests on."""

from lmexplorer.figures.spec import Plot, Table
from lmexplorer.gui.views.inside.base import InsidePage
from lmexplorer.gui.views.page import OptionsT
from lmexplorer.models.capabilities import HasEmbeddings, HasInfluence
from lmexplorer.topics.inside.embeddings_figure import MapOptions, map_figures
from lmexplorer.topics.inside.neural import EmbeddingMap
from lmexplorer.topics.inside.prediction_figure import PredictionOptions, context_influence


class InsideNeural(InsidePage[OptionsT]):
    kind, need = "lstm", "This page looks inside a neural model."


class EmbeddingsPage(InsideNeural[MapOptions]):
    name = "inside/embeddings"
    title = "Embeddings"
    help = "A map of the words that a neural model treats alike."
    uses_context = False
    capability = HasEmbeddings
    word_option = "find"

    def build(self) -> None:
        super().build()
        self.add_hint("Zoom in for more labels.")
        self.near = self.beside(5, 2)
        self._layout: EmbeddingMap | None = None
        self._laid_out: tuple[object, ...] = ()

    def refresh(self) -> None:
        named_model, options = self.named_model(), self.options
        wanted = named_model.label, options.words, named_model.model
        last = self._layout if wanted[:2] == self._laid_out[:2] else None

        def show(result: tuple[EmbeddingMap, Plot, Table]) -> None:
            self._layout, self._laid_out = result[0], wanted
            self.canvas.show_figure(result[1])
            self.near.show_figure(result[2])

        self.compute(map_figures, named_model, options, last, wanted == self._laid_out, then=show)


class InfluencePage(InsideNeural[PredictionOptions]):
    name = "inside/influence"
    title = "Influence"
    help = "How much each word of the context mattered to a neural model's prediction."
    capability = HasInfluence

    def build(self) -> None:
        super().build()
        self.add_hint("Click a next word to choose it.")

    def refresh(self) -> None:
        self.compute(context_influence, self.named_model(), self.context, self.options)
