"""The lines in which a word or a phrase occurs, and where in the documents they are."""

from typing import ClassVar

from PySide6.QtGui import QShowEvent

from lmexplorer.figures.spec import Figure, HeatMap
from lmexplorer.gui.views.corpus.base import SwitchedPage
from lmexplorer.gui.widgets.parts import row
from lmexplorer.gui.widgets.passage_pane import PassagePane
from lmexplorer.text.concordance import Place
from lmexplorer.topics.corpus.concordance_figure import Search
from lmexplorer.topics.corpus.dispersion_figure import FirstMatch, concordance_view

_LINES_AROUND_STRIPS = 3.5


class ConcordancePage(SwitchedPage[Search]):
    name = "corpus/concordance"
    title = "Concordance"
    uses_context = True
    views: ClassVar = {
        "lines": ("Lines", "Each occurrence, with the words around it. Click one to see its passage."),
        "dispersion": ("Dispersion", "Where in each document it occurs."),
        "documents": ("Documents", "How often each document has it."),
    }

    def build(self) -> None:
        super().build()
        self.strips, self.passage = self.new_canvas(), PassagePane()
        self.aside += [self.strips, self.passage]
        below = row(spacing=6)
        below.addWidget(self.strips, 1)
        below.addWidget(self.passage, 1)
        self.body.addLayout(below)
        self.strips.hide()

    def refresh(self) -> None:
        self.passage.hide()
        self.compute(concordance_view, self.corpus, self.options, self.context, self.shown, then=self._show)

    def clicked(self, key: object) -> None:
        if isinstance(key, Place | FirstMatch):
            self.passage.show_place(key if isinstance(key, Place) else key.place())

    def showEvent(self, event: QShowEvent) -> None:
        if asked := self.state.pop("asked", None):
            self.state["show"] = "lines"
            self.restore()
            self.set_options(Search.parse(asked))
        super().showEvent(event)

    def _show(self, made: tuple[Figure, HeatMap | None]) -> None:
        figure, strips = made
        self.canvas.show_figure(figure)
        self.strips.setVisible(strips is not None)
        if strips:
            rows = len(strips.rows) + 1 if strips.subtitle else len(strips.rows)
            lines = _LINES_AROUND_STRIPS + 1.1 * rows
            self.strips.setFixedHeight(round(lines * self.fontMetrics().height()))
            self.strips.show_figure(strips)
