"""Size against perplexity. The measuring goes on while the page is hidden, and is kept in the project."""

from dataclasses import dataclass

from lmexplorer.core.errors import UserError
from lmexplorer.core.settings import setting
from lmexplorer.gui.views.experiment_controls import ExperimentControls
from lmexplorer.gui.views.page import BasePage
from lmexplorer.gui.views.smoothing.choosers import MethodPicker
from lmexplorer.gui.widgets.parts import ask, button
from lmexplorer.models.registry import model_type
from lmexplorer.project.lessons.scene import PageInputs
from lmexplorer.topics.smoothing.shrinking import ShrinkSettings, SizePlan, SizePoint, shrinkable
from lmexplorer.topics.smoothing.shrinking_figure import size_figures

_QUESTION = "How much smaller can pruning and rounding make a model, and at what cost in perplexity?"


@dataclass(frozen=True)
class SizeOptions(ShrinkSettings):
    table: bool = setting(False, "List every model's numbers.", label="As a table")


class SizePage(BasePage[SizeOptions]):
    name = "smoothing/size"
    title = "Size"
    uses_context = uses_models = False

    def build(self) -> None:
        self.method = MethodPicker(self, shrinkable(), "modified-kneser-ney")
        self.start = button("Measure", self._measure, "Prune and round the model in several ways.")
        self.run_controls = ExperimentControls(self, SizePlan)
        self.controls.insertWidget(0, self.method)
        self.controls.insertWidget(2, self.start)
        self.controls.insertWidget(3, self.run_controls)

    def restore(self) -> None:
        self.method.restore()

    def lesson_inputs(self) -> PageInputs:
        inputs = super().lesson_inputs()
        inputs.experiments = self.session.experiments.current(SizePlan)
        return inputs

    def refresh(self) -> None:
        self.require_corpus()
        self.start.show()
        drawn = self.run_controls.to_draw(
            self.session.experiments.current(SizePlan), _QUESTION, self._measure
        )
        self.start.setVisible(not self.run_controls.running)
        if drawn:
            plot, table = size_figures(drawn)
            self._method_drawn = drawn.plan.method
            self.canvas.show_figure(table if self.options.table else plot)

    def clicked(self, point: SizePoint) -> None:
        kind = model_type(self._method_drawn)
        settings = kind.settings_type.parse(point.settings)
        answers = {"Add": lambda: self.session.shelf.add(kind.name, settings), "Cancel": None}
        ask(self, f"Put {kind.title} ({settings.describe()}) on the shelf?", answers)

    def _measure(self) -> None:
        if self.session.corpus is None:
            return
        try:
            options = self.options
        except UserError as error:
            self.fail(str(error))
            return
        settings = ShrinkSettings(options.order, options.thresholds, options.bits)
        experiments = self.session.experiments
        experiments.start(SizePlan(self.method.currentData(), settings), experiments.current(SizePlan))
