"""Training curves, drawn as they grow."""

from collections.abc import Sequence

from PySide6.QtCore import QTimer

from lmexplorer.gui.views.page import BasePage, NothingToShow
from lmexplorer.gui.widgets.pickers import ReadingPicker
from lmexplorer.models.training_record import CurvePoint
from lmexplorer.project.project import Project, ShelfEntry
from lmexplorer.text.corpus import Corpus
from lmexplorer.topics.named_model import caption
from lmexplorer.topics.perplexity.curves_figure import Baseline, TrainingCurve, TrainingOptions, training_plot

_REDRAW_MS = 150
_NEED = "N-gram models are counted in one go. Maxent and neural models learn step by step, and have curves."


def baselines(project: Project, corpus: Corpus) -> dict[ShelfEntry, Baseline]:
    """The ticked models whose dev perplexity can be set beside that of a model of this corpus."""
    found = {}
    for entry in project.entries:
        if not (entry.ticked and entry.dev and entry.named_model):
            continue
        model = entry.named_model.model
        may_have_seen_dev = entry.imported and not model.training.seen
        scored_on = entry.corpus or project.corpus
        same_dev = scored_on is not None and scored_on.identity == corpus.identity
        if same_dev and model.vocabulary.comparable(corpus.vocabulary) and not may_have_seen_dev:
            found[entry] = Baseline(entry.label, entry.style, entry.dev)
    return found


def _curve(entry: ShelfEntry) -> Sequence[CurvePoint]:
    """A retraining that was stopped at once leaves the old model, and so its curve."""
    return entry.curve or (entry.model.training.curve if entry.model and not entry.job else ())


class TrainingCurvesPage(BasePage[TrainingOptions]):
    name = "perplexity/training"
    view_title = "Curves"
    title = "Training"
    uses_context = False

    def build(self) -> None:
        self._drawn: list[int] = []
        self.readings = ReadingPicker(lambda: self.state)
        self.readings.picked.connect(self.invalidate)
        self.controls.insertWidget(0, self.readings)
        self._pause = QTimer(self, singleShot=True, interval=_REDRAW_MS)
        self._pause.timeout.connect(self.invalidate)
        self.session.entry_progressed.connect(self._progressed)

    def _lengths(self) -> list[int]:
        return [len(entry.curve) for entry in self.session.project.entries]

    def _progressed(self, entry: ShelfEntry) -> None:
        if self._lengths() != self._drawn and not self._pause.isActive():
            self._pause.start()

    def refresh(self) -> None:
        project, self._drawn = self.session.project, self._lengths()
        ticked = [entry for entry in project.entries if entry.ticked and (entry.job or not entry.stale)]
        if not (drawn := [entry for entry in ticked if _curve(entry)]):
            if training := next((entry for entry in ticked if entry.job), None):
                raise NothingToShow(f"Training {training.label}…")
            self.ticked_models(lambda model: bool(model.training.curve), "lstm", _NEED)
        self.require_corpus()
        # Perplexities of different texts or tokens do not belong on one axis.
        with_curves = [each for each in project.readings() if any(map(each.has, drawn))]
        reading = self.readings.pick(with_curves or project.ticked_readings()[:1])
        self.model_corpus = reading.corpus
        drawn = [entry for entry in drawn if reading.has(entry) or entry.imported] or drawn[:1]
        named_models = [entry.named_model for entry in drawn if entry.named_model]
        self.canvas.show_figure(
            training_plot(
                [TrainingCurve(entry.label, entry.style, _curve(entry)) for entry in drawn],
                [line for entry, line in baselines(project, reading.corpus).items() if entry not in drawn],
                self.options,
                caption(named_models) if named_models else reading.corpus.describe(),
            )
        )
