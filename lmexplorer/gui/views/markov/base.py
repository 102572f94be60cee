"""What the pages that draw a graph share."""

from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtWidgets import QMenu, QPushButton

from lmexplorer.figures.spec import Graph
from lmexplorer.gui.dialogs.files import choose_target
from lmexplorer.gui.views.page import BasePage, OptionsT
from lmexplorer.gui.widgets.parts import tip
from lmexplorer.gui.widgets.pickers import ModelPicker
from lmexplorer.project.project import Holdings
from lmexplorer.topics.markov.chain import Chain
from lmexplorer.topics.markov.graph_figure import ChainOptions
from lmexplorer.topics.markov.graphml import write_graphml
from lmexplorer.topics.named_model import NamedModel

ChainOptionsT = TypeVar("ChainOptionsT", bound=ChainOptions)


class GraphPage(BasePage[OptionsT]):
    def build(self) -> None:
        self.controls.setSpacing(8)
        self.menu, opener = QMenu(self), QPushButton("Graph")
        self.menu.addAction("Save as GraphML…", self._choose_file)
        opener.setMenu(self.menu)
        opener.setToolTip(tip("Further things to do with this graph."))
        self.controls.addWidget(opener)

    def _choose_file(self) -> None:
        if not isinstance(graph := self.canvas.figure(), Graph):
            self.services.status.emit("There is no graph to save yet.")
            return

        def save(path: Path) -> None:
            status = self.services.status
            self.session.writer.write(
                write_graphml, graph, path, then=lambda: status.emit(f"Saved {path.name}.")
            )

        choose_target(self, "Save the graph", "chain", "GraphML", ".graphml", save)


class ModelChoice:
    """The one model that a page shows, kept under "model" in its state."""

    def __init__(self, page: BasePage[Any]) -> None:
        self.picker = ModelPicker("Which of the ticked models to show.", lambda: page.state)
        self.picker.setMinimumWidth(70)  # it gives way when the page is narrow
        self.picker.picked.connect(page.invalidate)
        page.controls.insertWidget(0, self.picker)
        self.picker.hide()

    def pick(self, named_models: list[NamedModel]) -> NamedModel:
        self.picker.setVisible(len(named_models) > 1)
        return self.picker.pick(named_models)


class ChainPage(GraphPage[ChainOptionsT]):
    """Draws the chain of one of the ticked models."""

    shows_corpus = False

    def build(self) -> None:
        super().build()
        self.choice = ModelChoice(self)
        self._chain: tuple[object, Chain] | None = None

    def forget(self, kept: Holdings) -> None:
        """The user's layout outlasts the other models."""
        if self._chain and self._chain[1].model not in kept:
            super().forget(kept)
            self._chain = None
            self.restore()

    def chain(self) -> tuple[NamedModel, Chain]:
        named_model, memory = self.choice.pick(self.ticked_models()), self.options.memory
        if self._chain is None or self._chain[0] != (named_model.model, memory):
            self._chain = (named_model.model, memory), Chain(named_model.model, memory)
        return named_model, self._chain[1]
