"""One sentence close up: each model's total and curve, and the chosen one's colours and factors."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from lmexplorer.figures.spec import Figure
from lmexplorer.gui.canvas.view import FigureView
from lmexplorer.gui.widgets.parts import column, row
from lmexplorer.topics.named_model import NamedModel
from lmexplorer.topics.sentences import factors, sentence_figures
from lmexplorer.topics.sentences.factors import Product
from lmexplorer.topics.sentences.scores import ModelBits
from lmexplorer.topics.sentences.sentence_figures import Unit, with_title
from lmexplorer.topics.sentences.stimuli import Stimuli

_MOST_ROWS = 5
_COLOURED_LINES = 3.9
_FACTORS_WIDTH = 22  # lines of type


class SentencePanel(QWidget):
    def __init__(self, new_canvas: Callable[[], FigureView], plot: FigureView) -> None:
        """`plot` is the page's own canvas, which stays in sight when all else here is hidden."""
        super().__init__()
        self.plot, self.totals, self.coloured, self.factors = plot, new_canvas(), new_canvas(), new_canvas()
        self.parts = (self.totals, self.coloured, self.factors)
        self.coloured.setFixedHeight(round(_COLOURED_LINES * self.fontMetrics().height()))
        self.factors.setMinimumWidth(_FACTORS_WIDTH * self.fontMetrics().height())
        left = column(self.coloured, spacing=0)
        left.addWidget(plot, 1)
        sides = row(spacing=6)
        sides.addLayout(left, 5)
        sides.addWidget(self.factors, 3)
        whole = column(self.totals, spacing=6)
        whole.addLayout(sides, 1)
        self.setLayout(whole)
        self._sentence = ""
        self._products: list[Product] = []
        self.figures: list[Figure] = []
        """For export: with the titles, legend and scale that there is no room for on screen."""

    def show_sentence(
        self,
        stimuli: Stimuli,
        results: Sequence[ModelBits],
        waiting: Sequence[tuple[NamedModel, str]],
        number: int,
        label: str,
        unit: Unit,
    ) -> None:
        """`label` is that of the model to show in detail."""
        labels = [each.named_model.label for each in results]
        chosen = labels.index(label) if label in labels else 0
        self._sentence = " ".join(stimuli.texts[number].split())
        self._products = [Product.of(stimuli, each, number) for each in results]
        self.totals.fit_rows(min(len(results) + len(waiting), _MOST_ROWS))
        totals = sentence_figures.totals_table(self._products, waiting, labels[chosen])
        coloured = sentence_figures.coloured_sentence(stimuli, results[chosen], number, unit)
        listed = sentence_figures.factors_table(self._products[chosen])
        plot = sentence_figures.surprisal_plot(stimuli, results, number, unit, chosen)
        self.figures = [plot, listed, *(with_title(each, self._sentence) for each in (totals, coloured))]
        self.totals.show_figure(totals)
        self.coloured.show_figure(replace(coloured, label=""))
        self.factors.show_figure(listed)
        self.plot.show_figure(replace(plot, title="", legend=False))
        for part in self.parts:
            part.show()

    def clear(self) -> None:
        self._products, self.figures = [], []

    def latex(self) -> str:
        return factors.latex(self._sentence, self._products)
