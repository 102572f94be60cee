"""A neural model's embeddings, and the context that a prediction rests on."""

from dataclasses import replace

from lmexplorer.figures.spec import Plot, Table
from lmexplorer.gui.views.inside.base import InsidePage
from lmexplorer.gui.views.page import OptionsT
from lmexplorer.models.capabilities import HasEmbeddings, HasInfluence
from lmexplorer.project.project import Holdings
from lmexplorer.topics.inside.embeddings_figure import MapOptions, map_figures
from lmexplorer.topics.inside.neural import EmbeddingMap
from lmexplorer.topics.inside.prediction_figure import PredictionOptions, context_influence


class NeuralModelPage(InsidePage[OptionsT]):
    kind, need = "lstm", "This page looks inside a neural model."


class EmbeddingsPage(NeuralModelPage[MapOptions]):
    name = "inside/embeddings"
    title = "Embeddings"
    uses_context = False
    capability = HasEmbeddings

    def build(self) -> None:
        super().build()
        self.add_hint("Zoom in for more labels.")
        self.near = self.beside(5, 2)
        self._layout: EmbeddingMap | None = None
        self._laid_out: tuple[object, ...] = ()

    def forget(self, kept: Holdings) -> None:
        """The layout stays, so that the next checkpoint's map lies the same way."""
        super().forget(kept)
        if self._laid_out and self._laid_out[-1] not in kept:
            self._laid_out = self._laid_out[:2]

    def choose_word(self, word: str) -> None:
        self.set_options(replace(self.options, find=word))

    def refresh(self) -> None:
        named_model, options = self.named_model(), self.options
        wanted = named_model.label, options.words, named_model.model
        last = self._layout if wanted[:2] == self._laid_out[:2] else None

        def show(result: tuple[EmbeddingMap, Plot, Table]) -> None:
            self._layout, self._laid_out = result[0], wanted
            self.canvas.show_figure(result[1])
            self.near.show_figure(result[2])

        self.compute(map_figures, named_model, options, last, wanted == self._laid_out, then=show)


class InfluencePage(NeuralModelPage[PredictionOptions]):
    name = "inside/influence"
    title = "Influence"
    capability = HasInfluence

    def build(self) -> None:
        super().build()
        self.add_hint("Click a next word to choose it.")

    def choose_word(self, word: str) -> None:
        self.set_options(replace(self.options, word=word))

    def refresh(self) -> None:
        self.compute(context_influence, self.named_model(), self.context, self.options)
