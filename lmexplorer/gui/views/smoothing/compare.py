"""Raw against smoothed probabilities: of the ticked models, and of any methods."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from lmexplorer.core.settings import setting
from lmexplorer.figures.spec import Figure, Plot
from lmexplorer.gui.views.page import NothingToShow
from lmexplorer.gui.views.smoothing.choosers import MethodsButton
from lmexplorer.gui.views.smoothing.sliders_page import SlidersPage
from lmexplorer.gui.widgets.pickers import ReadingPicker
from lmexplorer.models.capabilities import HasNgrams
from lmexplorer.models.ngram.smoother import Smoother
from lmexplorer.project.project import Holdings
from lmexplorer.topics.named_model import NamedModel
from lmexplorer.topics.smoothing.compare_figure import SmoothingOptions, comparison, summary, unseen_masses
from lmexplorer.topics.smoothing.methods import AdjustableModel

BarOptionsT = TypeVar("BarOptionsT", bound=SmoothingOptions)


class RawAndSmoothedPage(SlidersPage[BarOptionsT]):
    _drawn: tuple[Plot, list[NamedModel]] | None = None

    def draw(self, raw: Smoother, named_models: list[NamedModel]) -> Sequence[float | None]:
        plot = comparison(raw, named_models, self.context, self.options)
        self.canvas.show_figure(plot)
        self._drawn = plot, named_models
        return unseen_masses(plot)

    def figures(self) -> list[Figure]:
        shown = super().figures()
        if not shown or self._drawn is None:
            return []
        return [*shown, summary(*self._drawn, list(self.dev_scores().values()))]

    def forget(self, kept: Holdings) -> None:
        super().forget(kept)
        self._drawn = None


class YourModelsPage(RawAndSmoothedPage[SmoothingOptions]):
    name = "smoothing/models"
    part_of = "smoothing/methods"
    title = "Your models"

    def build(self) -> None:
        super().build()
        self._known: dict[str, AdjustableModel] = {}
        self.readings = ReadingPicker(lambda: self.state)
        self.readings.picked.connect(self.invalidate)
        self.controls.insertWidget(0, self.readings)

    def refresh(self) -> None:
        self.readings.hide()
        named_models, vocabulary = self._models_of_one_corpus(), self.corpus.vocabulary
        own = [s.model for s in named_models if s.model.vocabulary.comparable(vocabulary)]
        order = max((model.order for model in own if isinstance(model, HasNgrams)), default=3)
        if self.prepare(order) is None:
            return
        project = self.session.project
        scores, known = {project.title(entry): entry.dev for entry in project.entries}, self._known
        self._known = {}
        for named_model in named_models:
            label, model = named_model.label, named_model.model
            dev = scores[label] if model in own else None
            same = label in known and known[label].model is model and known[label].dev is dev
            self._known[label] = known[label] if same else AdjustableModel(model, dev)
        self.present(self._known, {s.label: (s.label, s.style) for s in named_models})

    def forget(self, kept: Holdings) -> None:
        super().forget(kept)
        self._known = {label: each for label, each in self._known.items() if each.model in kept}

    def _models_of_one_corpus(self) -> list[NamedModel]:
        """The raw counts are those of one corpus. Imported models join those of the same unit."""
        project, ticked = self.session.project, self.ticked_models()
        self.require_corpus()
        reading = self.reading = self.readings.pick(project.ticked_readings())
        self.model_corpus, unit = reading.corpus, reading.corpus.vocabulary.tokenizer.unit
        models = [entry.model for entry in project.entries if reading.has(entry) or entry.imported]
        shown = [s for s in ticked if s.model in models and s.model.vocabulary.tokenizer.unit == unit]
        if all(each.model.is_pretrained for each in ticked) and not shown:
            raise NothingToShow(
                "This page sets models beside the corpus's counts, in its tokens. Tick one of your own."
            )
        if not shown:
            raise NothingToShow(f"No ticked model of {reading.label} is ready.")
        return shown

    def keep(self, key: str) -> None:
        """The adjusted model now has a card of its own, so the one it came from goes back."""
        super().keep(key)
        self.reset(key)


@dataclass(frozen=True)
class MethodOptions(SmoothingOptions):
    order: int = setting(3, "The n of the n-gram, for every method here.", low=1, high=10)


class MethodsPage(RawAndSmoothedPage[MethodOptions]):
    name = "smoothing/methods"
    view_title = "Any methods"
    title = "Methods"

    def build(self) -> None:
        super().build()
        self.methods = MethodsButton(self, ("add-lambda", "interpolation", "kneser-ney"))
        self.controls.insertWidget(0, self.methods)

    def refresh(self) -> None:
        if not (names := self.methods.chosen()):
            raise NothingToShow("No method is ticked.", "Choose methods", self.methods.showMenu)
        self.try_methods(self.options.order, names)
