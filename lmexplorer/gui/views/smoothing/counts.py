"""The pages that look at the corpus's counts, with no model from the shelf."""

from lmexplorer.figures.spec import Plot, Table
from lmexplorer.gui.views.page import BasePage
from lmexplorer.gui.views.smoothing.choosers import MethodsButton, styles_for
from lmexplorer.gui.widgets.parts import row
from lmexplorer.topics.smoothing.continuation_figure import ContinuationOptions, continuation
from lmexplorer.topics.smoothing.counts_figure import (
    CountOptions,
    HeldOutOptions,
    good_turing,
    held_out_counts,
)
from lmexplorer.topics.smoothing.sparse_figure import SparseOptions, sparse_data


class CountsPage(BasePage[CountOptions]):
    name = "smoothing/counts"
    view_title = "Counts of counts"
    title = "Good-Turing"
    uses_context = uses_models = False

    def refresh(self) -> None:
        self.compute(good_turing, self.corpus, self.options)


class HeldOutPage(BasePage[HeldOutOptions]):
    name = "smoothing/held-out"
    part_of = "smoothing/counts"
    title = "Held-out"
    uses_context = uses_models = False

    def build(self) -> None:
        usual = ("add-lambda", "witten-bell", "good-turing", "kneser-ney")
        self.methods = MethodsButton(self, usual, scores=False)
        self.controls.insertWidget(0, self.methods)

    def refresh(self) -> None:
        styles = styles_for(self.session.project, self.methods.chosen(), self.options.order)
        self.compute(held_out_counts, self.corpus, styles, self.options)


class ContinuationPage(BasePage[ContinuationOptions]):
    name = "smoothing/continuation"
    title = "Continuation"
    uses_context = uses_models = False

    def build(self) -> None:
        self.outliers, both = self.new_canvas(), row(spacing=6)
        self.aside.append(self.outliers)
        self.body.removeWidget(self.canvas)
        both.addWidget(self.canvas, 6)
        both.addWidget(self.outliers, 5)
        self.body.addLayout(both, 1)
        self.outliers.hide()
        self.session.corpus_changed.connect(self.outliers.hide)

    def refresh(self) -> None:
        self.compute(continuation, self.corpus, self.options, then=self._show)

    def _show(self, figures: tuple[Plot, Table]) -> None:
        self.canvas.show_figure(figures[0])
        self.outliers.show_figure(figures[1])
        self.outliers.show()


class SparsePage(BasePage[SparseOptions]):
    name = "smoothing/sparse"
    title = "Sparse data"
    uses_context = uses_models = False

    def refresh(self) -> None:
        self.compute(sparse_data, self.corpus, self.options)
