"""The states around the context, and their transition matrix."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter

from lmexplorer.figures.spec import Graph, HeatMap
from lmexplorer.gui.views.markov.base import ChainPage
from lmexplorer.topics.markov.chain import State, Transition, is_end
from lmexplorer.topics.markov.graph_figure import GraphOptions, StateKey, TransitionKey, explore, linked
from lmexplorer.topics.markov.layout import Places

_ROOM_FOR_BOTH = 46  # lines of text across


class ChainGraphPage(ChainPage[GraphOptions]):
    name = "markov/graph"
    view_title = "The chain"
    title = "Graph"

    def build(self) -> None:
        super().build()
        self.matrix = self.new_canvas()
        self.aside.append(self.matrix)
        self._matrix_in_use = False
        self.matrix.clicked.connect(lambda: self._use_matrix(True))
        self.canvas.clicked.connect(lambda: self._use_matrix(False))
        splitter = QSplitter(childrenCollapsible=False)
        for canvas in (self.canvas, self.matrix):
            splitter.addWidget(canvas)
        splitter.setSizes([2000, 900])
        self.body.addWidget(splitter, 1)
        self.with_matrix = self.menu.addAction("Show the matrix", self._toggle_matrix)
        self.with_matrix.setCheckable(True)
        self.menu.addAction("Tidy the layout", self._tidy)
        self.menu.addAction("Undo expanding and collapsing", self._start_again)

    def restore(self) -> None:
        self._drawn_for: object = None
        self._chosen: Transition | None = None
        self._tidying = True

    def refresh(self) -> None:
        named_model, chain = self.chain()
        options, vocabulary = self.options, chain.vocabulary
        self._words = vocabulary.words
        if self.state.setdefault("context", self.context) != self.context:
            self.state.update(context=self.context, toggled=[])
        if (about := (chain, self.context, options.replace(find=""))) != self._drawn_for:
            self._drawn_for, self._chosen, self._tidying = about, None, True
        toggled = [tuple(vocabulary.ids(words).tolist()) for words in self.state.get("toggled", [])]
        self.compute(
            explore,
            named_model,
            chain,
            self.context,
            options,
            toggled,
            self._places(),
            then=self._show,
            at_once=bool(chain.ngram),
        )

    def clicked(self, key: object) -> None:
        if isinstance(key, StateKey) and not is_end(key.state):
            self._toggle(key.state)
        elif isinstance(key, TransitionKey):
            self._chosen = key.step
            self.invalidate()
            super().clicked(key)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.canvas.figure():
            self._fit_matrix()

    def _fit_matrix(self) -> None:
        """On a narrow page the graph has all the room, unless the user is working in the matrix."""
        room = self.width() >= _ROOM_FOR_BOTH * self.fontMetrics().height() or self._matrix_in_use
        self.with_matrix.setChecked(room and bool(self.state.get("matrix", True)))
        self.matrix.setVisible(self.with_matrix.isChecked())

    def _use_matrix(self, in_use: bool) -> None:
        self._matrix_in_use = in_use

    def _places(self) -> Places | None:
        """Where the states are now, wherever the user has dragged them."""
        if self._tidying or not isinstance(graph := self.canvas.figure(), Graph):
            return None
        return {node.key.state: (node.x, node.y) for node in graph.nodes}

    def _show(self, figures: tuple[Graph, HeatMap]) -> None:
        graph, matrix = linked(*figures, self._chosen)
        self._fit_matrix()
        self.matrix.show_figure(matrix)
        if self._tidying or not self.canvas.figure():
            self.canvas.show_figure(graph)
        else:
            self.canvas.canvas().follow(graph)
        self._tidying = False

    def _toggle(self, state: State) -> None:
        words, toggled = [self._words[word] for word in state], self.state.get("toggled", [])
        if words in toggled:
            self.state["toggled"] = [each for each in toggled if each != words]
        else:
            self.state["toggled"] = [*toggled, words]
        self.invalidate()

    def _toggle_matrix(self) -> None:
        self.state["matrix"] = self._matrix_in_use = self.with_matrix.isChecked()
        self.invalidate()

    def _start_again(self) -> None:
        self.state["toggled"] = []
        self._tidy()

    def _tidy(self) -> None:
        self._tidying = True
        self.invalidate()
