"""Drawing a chain by hand."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from lmexplorer.core.errors import UserError
from lmexplorer.core.settings import Settings
from lmexplorer.figures.spec import Graph
from lmexplorer.gui.views.markov.base import GraphPage
from lmexplorer.gui.views.page import NothingToShow
from lmexplorer.gui.widgets.parts import ElidedLabel, button, row, tip
from lmexplorer.topics.markov.sketch import Sketch
from lmexplorer.topics.markov.sketch_figure import Selection, sketched

_COLUMNS = ("From", "To", "True p", "Model m")


class SketchPage(GraphPage[Settings]):
    name = "markov/draw"
    title = "Draw your own"
    uses_context = uses_corpus = uses_models = False

    def build(self) -> None:
        super().build()
        self.remove = button("Remove", lambda: self._edit(self._remove), "Remove the chosen state or arc.")
        self.menu.addAction("Go back to the example", lambda: self._replace(Sketch.example()))
        self.hint = ElidedLabel(quiet=True)
        for widget in (
            self.hint,
            button("Clear", lambda: self._replace(Sketch()), "Remove every state."),
            button("Undo", self._undo, "Take back the last change."),
            self.remove,
            button("Add state", self._add_state, "Add a state. Its name can be changed in the table."),
        ):
            self.controls.insertWidget(0, widget)
        self.controls.setStretchFactor(self.hint, 1)
        self.table = QTableWidget(0, len(_COLUMNS))
        self.table.setAccessibleName("Arcs")
        self.table.setTabKeyNavigation(False)
        self.table.setToolTip(tip("Type over a probability, such as 0.25 or 1/3, or over a state's name."))
        self.table.setHorizontalHeaderLabels(_COLUMNS)
        header = self.table.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        for names in (0, 1):
            header.setSectionResizeMode(names, QHeaderView.ResizeMode.Stretch)
        self.table.verticalHeader().hide()
        self.table.cellChanged.connect(self._typed)
        self.table.cellClicked.connect(lambda line, _: self._select(list(self.sketch.arcs)[line]))
        both = row()
        both.addWidget(self.canvas, 7)
        both.addWidget(self.table, 3)
        self.body.addLayout(both, 1)

    def restore(self) -> None:
        self.sketch = Sketch.restore(self.state)
        self._selected: Selection = None
        self._problem = ""
        self._history = [self.sketch.record()]

    def refresh(self) -> None:
        self.table.blockSignals(True)
        self.table.setRowCount(len(self.sketch.arcs))
        for line, (ends, weights) in enumerate(self.sketch.arcs.items()):
            for column, text in enumerate([*ends, *(f"{weight:.4g}" for weight in weights)]):
                if (item := self.table.item(line, column)) is None:
                    self.table.setItem(line, column, item := QTableWidgetItem())
                    item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                item.setText(text)
        self.table.blockSignals(False)
        self.remove.setEnabled(self._selected is not None)
        hint = "Click one state and then another to join them."
        if isinstance(self._selected, str):
            hint = f"Now click where the arc from {self._selected} leads, or {self._selected} for a loop."
        self.hint.setText(self._problem or hint)
        if not self.sketch.states:
            raise NothingToShow("The chain has no states yet.", "Add a state", self._add_state)
        graph, drawn = sketched(self.sketch, self._selected), self.canvas.figure()
        if isinstance(drawn, Graph) and [node.key for node in drawn.nodes] == list(self.sketch.states):
            self.canvas.canvas().follow(graph)
        else:
            self.canvas.show_figure(graph)
        self.canvas.canvas().moved.connect(self._moved, Qt.ConnectionType.UniqueConnection)

    def clicked(self, key: Any) -> None:
        if isinstance(source := self._selected, str) and isinstance(key, str):
            self._edit(lambda: self.sketch.connect(source, key))
        else:
            self._select(None if key == self._selected else key)

    def _select(self, selected: Selection) -> None:
        self._selected, self._problem = selected, ""
        self.invalidate()

    def _edit(self, change: Callable[[], object]) -> None:
        try:
            change()
        except UserError as error:
            self._select(None)
            self._problem = str(error)
            self.services.status.emit(self._problem)
            return
        self._keep()
        self._select(None)

    def _keep(self) -> None:
        self._history.append(self.sketch.record())
        self.state.update(self._history[-1])
        self.session.touch()

    def _undo(self) -> None:
        if len(self._history) > 1:
            self._history.pop()
            self._replace(Sketch.restore(self._history.pop()))

    def _add_state(self) -> None:
        self._edit(self.sketch.add_state)

    def _replace(self, sketch: Sketch) -> None:
        self._edit(lambda: setattr(self, "sketch", sketch))

    def _remove(self) -> None:
        if isinstance(self._selected, str):
            self.sketch.remove_state(self._selected)
        elif self._selected:
            del self.sketch.arcs[self._selected]

    def _typed(self, line: int, column: int) -> None:
        ends, text = list(self.sketch.arcs)[line], self.table.model().index(line, column).data()
        if column < len(ends):
            self._edit(lambda: self.sketch.rename(ends[column], text))
        else:
            self._edit(lambda: self.sketch.weigh(ends, column == len(_COLUMNS) - 1, text))

    def _moved(self, graph: Graph) -> None:
        self.sketch.states = {node.key: (node.x, node.y) for node in graph.nodes}
        self._keep()
