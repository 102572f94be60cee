"""A maximum-entropy model's features and weights."""

from dataclasses import replace

from PySide6.QtWidgets import QComboBox

from lmexplorer.figures.spec import Plot, Table
from lmexplorer.gui.views.inside.base import InsidePage
from lmexplorer.gui.views.page import OptionsT
from lmexplorer.gui.widgets.parts import named
from lmexplorer.models.capabilities import HasFeatures
from lmexplorer.topics.inside.prediction_figure import PredictionOptions, firing_features
from lmexplorer.topics.inside.weights_figure import WeightOptions, templates, weight_figures


class MaxentModelPage(InsidePage[OptionsT]):
    capability, kind, need = HasFeatures, "maxent", "This page looks inside a maximum-entropy model."


class FeaturesPage(MaxentModelPage[PredictionOptions]):
    name = "inside/features"
    title = "Features"

    def build(self) -> None:
        super().build()
        self.add_hint("Click a word to choose it, or a bar to see why.")

    def choose_word(self, word: str) -> None:
        self.set_options(replace(self.options, word=word))

    def refresh(self) -> None:
        self.canvas.show_figure(firing_features(self.named_model(), self.context, self.options))


class WeightsPage(MaxentModelPage[WeightOptions]):
    """The state's "template" is the one kind of feature to list, if any."""

    name = "inside/weights"
    title = "Weights"
    uses_context = False

    def build(self) -> None:
        super().build()
        self.template = QComboBox()
        named(self.template, "Template", "List one kind of feature only.")
        self.template.setSizeAdjustPolicy(self.picker.sizeAdjustPolicy())
        self.template.setMinimumContentsLength(10)
        self.template.setMinimumWidth(90)
        self.template.addItem("All templates", "")
        self.template.activated.connect(self._narrow)
        self.controls.insertWidget(1, self.template)
        self.counts = self.beside(11, 9)

    def refresh(self) -> None:
        named_model = self.named_model()
        offered = templates(named_model)
        if offered != [self.template.itemData(i) for i in range(1, self.template.count())]:
            while self.template.count() > 1:
                self.template.removeItem(1)
            for title in offered:
                self.template.addItem(title, title)
        self.template.setCurrentIndex(max(self.template.findData(self.state.get("template", "")), 0))
        linked = named_model.corpus is not None
        self.compute(
            weight_figures, named_model, self.options, self.template.currentData(), linked, then=self._show
        )

    def _show(self, figures: tuple[Table, Plot]) -> None:
        self.canvas.show_figure(figures[0])
        self.counts.show_figure(figures[1])

    def _narrow(self) -> None:
        self.state["template"] = self.template.currentData()
        self.invalidate()
