"""What sets two texts apart: by their counts, and by each other's models."""

from collections.abc import Collection
from typing import ClassVar

from lmexplorer.figures.spec import Plot, Table
from lmexplorer.gui.views.corpus.base import SwitchedPage
from lmexplorer.gui.views.corpus.side_pickers import SidePickers
from lmexplorer.gui.views.page import NothingToShow
from lmexplorer.gui.widgets.parts import STRETCH, row
from lmexplorer.gui.widgets.passage_pane import PassagePane
from lmexplorer.project.lessons.scene import PageInputs
from lmexplorer.text.concordance import Place
from lmexplorer.topics.corpus.cross_figures import MatrixCell, gap_figure, matrix, typical_sentences
from lmexplorer.topics.corpus.cross_scores import CrossScores, cross_score_choices
from lmexplorer.topics.corpus.keywords import KeywordOptions
from lmexplorer.topics.corpus.keywords_figure import keywords_view


class KeywordsPage(SwitchedPage[KeywordOptions]):
    name = "corpus/keywords"
    title = "Keywords"
    views: ClassVar = {
        "plot": ("Plot", "How common each item is, and which side uses it more. Click one for its lines."),
        "table": ("Table", "The keywords with their counts, G², log ratio and spread."),
        "models": ("By models", "Each text under a model of each. Click a cell to split its gap."),
        "sentences": ("Sentences", "Those on which their own side's model gains most."),
    }

    def build(self) -> None:
        super().build()
        self.sides = SidePickers()
        self.sides.picked.connect(self._picked)
        self.body.insertLayout(0, row(self.sides, STRETCH))
        self.gap, self.passage = self.new_canvas(), PassagePane()
        self.aside += [self.gap, self.passage]
        self.body.removeWidget(self.canvas)
        figures = row(spacing=6)
        figures.addWidget(self.canvas, 2)
        figures.addWidget(self.gap, 3)
        self.body.addLayout(figures, 1)
        self.body.addWidget(self.passage)
        self.gap.hide()
        self.session.corpus_changed.connect(self._forget)
        self.session.project_changed.connect(self._forget)
        self._forget()

    def options_in_sight(self) -> Collection[str]:
        if self.shown in ("plot", "table"):
            return KeywordOptions.fields()
        return ["order"] if self.shown == "models" else []

    def refresh(self) -> None:
        self.require_corpus()
        self.cancel(self.gap)
        self.gap.hide()
        self.passage.hide()
        choices = self.sides.offer(self.session.project, self.state.get("sides", []))
        if not choices:
            raise NothingToShow(
                "Keywords compare two texts. Open a second corpus, or a folder of several documents."
            )
        if self.shown in ("plot", "table"):
            if self._keywords and self._keywords[0] == self.options:
                self._show_keywords(self._keywords[1])
            else:
                self.compute(keywords_view, choices[0], choices[1], self.options, then=self._show_keywords)
        elif self._cross:
            self._show_models(self._cross)
        else:
            self.compute(cross_score_choices, choices, then=self._show_models)

    def lesson_inputs(self) -> PageInputs:
        inputs = super().lesson_inputs()
        project = self.session.project
        choices = self.sides.offer(project, self.state.get("sides", []))
        shown = [each.corpus for each in (choices[:2] if self.shown in ("plot", "table") else choices)]
        inputs.corpora, inputs.entries = [each for each in project.corpora if each.corpus in shown], []
        inputs.views[self.name]["sides"] = [self.sides.a.currentText(), self.sides.b.currentText()]
        return inputs

    def clicked(self, key: object) -> None:
        if isinstance(key, MatrixCell):
            self.state["cell"] = list(key)
            self.invalidate()
        elif isinstance(key, Place):
            self.passage.show_place(key)
        else:
            self.services.concordance.emit(key)

    def _picked(self, labels: list[str]) -> None:
        self.state["sides"] = labels
        self.state.pop("cell", None)
        self._forget()
        self.invalidate()

    def _forget(self) -> None:
        """Results are kept while the sides stay, so that going from one view to another is instant."""
        self._keywords: tuple[KeywordOptions, tuple[Plot, Table]] | None = None
        self._cross: CrossScores | None = None

    def _show_keywords(self, figures: tuple[Plot, Table]) -> None:
        self._keywords = self.options, figures
        if len(figures[1]):
            self.canvas.show_figure(figures[0] if self.shown == "plot" else figures[1])
        else:
            self.say("Nothing is spread so widely. Lower the least spread.")

    def _show_models(self, cross: CrossScores) -> None:
        self._cross = cross
        if self.shown == "sentences":
            self.compute(typical_sentences, cross)
            return
        cell = MatrixCell(*self.state.get("cell", (0, 1)))
        if max(cell) >= len(cross.sides):  # a text has been removed
            cell = MatrixCell(0, 1)
        self.canvas.show_figure(matrix(cross, cell))
        self.gap.show()
        self.compute(gap_figure, cross, cell, self.options.order, on=self.gap)
