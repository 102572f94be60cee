"""Size against perplexity. The measuring goes on while the page is hidden, and is kept in the project."""

from dataclasses import dataclass

from PySide6.QtWidgets import QProgressBar

from lmexplorer.core.errors import UserError
from lmexplorer.core.settings import setting
from lmexplorer.core.store import Record
from lmexplorer.gui.views.page import BasePage, NothingToShow
from lmexplorer.gui.views.smoothing.choosers import MethodPicker
from lmexplorer.gui.widgets.parts import ask, button
from lmexplorer.models.registry import model_type
from lmexplorer.topics.named_model import kind_label
from lmexplorer.topics.smoothing.shrinking import Shrinking, shrink, shrinkable
from lmexplorer.topics.smoothing.shrinking_figure import size_figures


@dataclass(frozen=True)
class SizeOptions(Shrinking):
    table: bool = setting(False, "List every model's numbers.", label="As a table")


class SizePage(BasePage[SizeOptions]):
    """The state's "measured" has the method's `name`, a `label`, the `corpus` in words, and the `points`."""

    name = "smoothing/size"
    title = "Size"
    help = "What pruning and quantising save in bytes, and cost in perplexity."
    uses_context = uses_models = False

    def build(self) -> None:
        self.work = self.services.jobs.runner(self)
        self.method = MethodPicker(self, shrinkable(), "modified-kneser-ney")
        self.start = button("Measure", self._measure, "Prune and round the model in several ways.")
        self.stop = button("Stop", self._halt, "Keep what has been measured so far.")
        self.progress = QProgressBar(maximum=100, textVisible=False)
        self.progress.setAccessibleName("Progress")
        self.progress.setMinimumWidth(30)
        self.controls.insertWidget(0, self.method)
        for place, widget in enumerate((self.start, self.stop, self.progress), 2):
            self.controls.insertWidget(place, widget)
        self.session.corpus_changed.connect(self._halt)

    def restore(self) -> None:
        self.method.restore()
        self._halt()

    def refresh(self) -> None:
        corpus, measured = self.corpus, self.state.get("measured", {})
        if measured.get("points") and measured["corpus"] == corpus.describe():
            figures = size_figures(measured["points"], measured["label"], measured["corpus"])
            self.canvas.show_figure(figures[self.options.table])
        elif self.work.busy:
            self.canvas.show_progress("Measuring the first model…")
        else:
            sentence = (
                "How much smaller can pruning and rounding make a model, and at what cost in perplexity?"
            )
            raise NothingToShow(sentence, "Find out", self._measure)

    def clicked(self, point: Record) -> None:
        kind = model_type(self.state["measured"]["name"])
        settings = kind.settings_type.parse(point["settings"])
        answers = {"Add": lambda: self.session.shelf.add(kind.name, settings), "Cancel": None}
        ask(self, f"Put {kind.title} ({settings.describe()}) on the shelf?", answers)

    def _measure(self) -> None:
        try:
            corpus, options, name = self.corpus, self.options, self.method.currentData()
        except (NothingToShow, UserError) as reason:
            self.say(*reason.args)
            return
        points: list[Record] = []
        label = kind_label(model_type(name), options)
        measured = {"name": name, "label": label, "corpus": corpus.describe(), "points": points}

        def reached(point: Record) -> None:
            points.append(point)
            self.state["measured"] = measured
            self.session.touch()
            self.invalidate()

        def failed(message: str) -> None:
            self._show_running(False)
            self.say(message)

        self.work.run(
            shrink,
            corpus,
            name,
            options,
            done=lambda _: self._halt(),
            failed=failed,
            partial=reached,
            progress=lambda job: self.progress.setValue(round(100 * job.fraction)),
            slow=True,
        )
        self._show_running(True)
        self.invalidate()

    def _halt(self) -> None:
        self.work.cancel()
        self._show_running(False)
        self.invalidate()

    def _show_running(self, running: bool) -> None:
        self.progress.setValue(0)
        self.start.setVisible(not running)
        self.stop.setVisible(running)
        self.progress.setVisible(running)
