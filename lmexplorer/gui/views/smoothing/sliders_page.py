"""The base of the pages whose picture follows sliders."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import ClassVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from lmexplorer.core.errors import UserError
from lmexplorer.core.settings import Settings
from lmexplorer.gui.thread_runner import ThreadRunner
from lmexplorer.gui.views.page import BasePage, OptionsT
from lmexplorer.gui.views.smoothing.choosers import styles_for
from lmexplorer.gui.views.smoothing.slider_card import SliderCard
from lmexplorer.gui.widgets.parts import STRETCH, column, row
from lmexplorer.models.base import Model
from lmexplorer.models.ngram.smoother import Smoother
from lmexplorer.project.lessons.scene import PageInputs
from lmexplorer.project.project import CorpusReading, Holdings
from lmexplorer.text.corpus import Corpus
from lmexplorer.topics.named_model import NamedModel
from lmexplorer.topics.smoothing.compare_figure import readout
from lmexplorer.topics.smoothing.methods import AdjustableModel, Dev, adjust_all, score_all, train_methods
from lmexplorer.topics.smoothing.sliders import SliderSetting, changes_for, slider_settings

_ADJUSTING_SECONDS, _SCORING_SECONDS = 0.025, 0.007
"""How long the window waits for each. Beside drawing, a thread would keep waiting for the interpreter."""
_LATE_MS = 80
"""After this long, a perplexity that belongs to the sliders' earlier places is taken down."""
_Request = tuple[Corpus, int, list[str]]
"""An order and the names of some methods, for a corpus."""


class SlidersPage(BasePage[OptionsT]):
    """The state's "turned" holds what the sliders have changed, by shelf label or as in "katz 3"."""

    wide: ClassVar[bool] = False
    """One card above the figure, rather than several beside it."""

    def build(self) -> None:
        self.cards: dict[str, SliderCard] = {}
        self.models: dict[str, Model] = {}
        self._originals: dict[str, AdjustableModel] = {}
        self._labels: dict[str, tuple[str, int]] = {}
        self._prepared: tuple[_Request, Smoother, dict[str, AdjustableModel]] | None = None
        self._unseen: dict[str, float | None] = {}
        self.dev_scores: Callable[[], dict[str, Dev]] = dict
        """Gives those of the models on show, even if their cards do not have them yet."""
        self.reading: CorpusReading | None = None
        """That of the models on show, if it may not be the current corpus."""
        # A worker would look the dev text up anew at every step. A slow score follows the picture.
        self._adjusting, self._scoring = ThreadRunner(self), ThreadRunner(self)
        self._late = QTimer(self, singleShot=True, interval=_LATE_MS)
        self._late.timeout.connect(self._show_scores_are_late)
        self._card_column, holder = column(STRETCH, spacing=4), QWidget()
        holder.setLayout(self._card_column)
        self.panel = holder
        if self.wide:
            self.aside.append(holder)
            self.body.insertWidget(1, holder)
            return
        self.panel = area = QScrollArea(widgetResizable=True)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        area.setFrameShape(QFrame.Shape.NoFrame)
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        area.setWidget(holder)
        self.aside.append(area)
        self.body.removeWidget(self.canvas)
        self.body.addLayout(row(self.canvas, area, spacing=6), 1)

    def draw(self, raw: Smoother, named_models: list[NamedModel]) -> Sequence[float | None]:
        """Show the figure, and return each model's mass on unseen words, if the figure has that."""
        raise NotImplementedError

    def prepare(self, order: int, names: Sequence[str] = ()) -> dict[str, AdjustableModel] | None:
        """The methods by name. If they have yet to be made, this gives None and `refresh` is called again."""
        wanted = self.corpus, order, list(names)
        if self._prepared and self._prepared[0] == wanted:
            return self._prepared[2]

        def ready(result: tuple[Smoother, dict[str, AdjustableModel]]) -> None:
            self._prepared = wanted, *result
            self.invalidate()

        self.panel.setEnabled(False)
        self.compute(train_methods, *wanted, then=ready)
        return None

    def try_methods(self, order: int, names: Sequence[str]) -> None:
        if models := self.prepare(order, names):
            styles = styles_for(self.session.project, names, order)
            keys = {f"{name} {order}": name for name in names}
            labels = {key: (models[name].model.title, styles[name]) for key, name in keys.items()}
            self.present({key: models[name] for key, name in keys.items()}, labels)

    def present(self, models: dict[str, AdjustableModel], labels: dict[str, tuple[str, int]]) -> None:
        """Give each model a card, under the label and in the style that `labels` has for it."""
        self._originals, self._labels = models, labels
        wanted = {key: slider_settings(adjustable.model) for key, adjustable in models.items()}
        fields = [(key, [slider_setting.field for slider_setting in each]) for key, each in wanted.items()]
        if fields != [(key, card.fields) for key, card in self.cards.items()]:
            for card in self.cards.values():
                card.hide()
                card.deleteLater()
            self.cards = {key: SliderCard(each, self.wide) for key, each in wanted.items()}
            for place, (key, card) in enumerate(self.cards.items()):
                self._card_column.insertWidget(place, card)
                card.show()
                card.moved.connect(partial(self._slider_moved, key))
                card.reset.connect(partial(self.reset, key))
                card.kept.connect(partial(self.keep, key))
            self.models = {key: original.model for key, original in models.items()}
        if not self.wide:
            self.panel.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 39)
        self.panel.setEnabled(True)
        self.panel.show()
        self._advance()

    def forget(self, kept: Holdings) -> None:
        super().forget(kept)
        self._stop_steps()
        self.models, self.dev_scores, self.reading = {}, dict, None
        for card in self.cards.values():
            card.hide()
            card.deleteLater()
        self.cards = {}
        if self._prepared and self._prepared[0][0] not in kept:
            self._prepared = None

    def lesson_inputs(self) -> PageInputs:
        """The ticked models of other corpora are not on show."""
        inputs = super().lesson_inputs()
        shown = [original.model for original in self._originals.values()]
        inputs.entries = [e for e in inputs.entries if e.origin in inputs.corpora or e.model in shown]
        return inputs

    def reset(self, key: str) -> None:
        self.state.get("turned", {}).pop(key, None)
        self._advance()

    def keep(self, key: str) -> None:
        name, settings = self.models[key].name, self._settings_at_sliders(key)
        text, origin = (self.reading.text, self.reading.origin) if self.reading else (None, None)
        entry = self.session.shelf.add(name, settings, text=text, origin=origin)
        self.services.status.emit(f"“{entry.label}” is on the shelf.")

    def _settings_at_sliders(self, key: str) -> Settings:
        """While a step is under way, the model on show is behind its sliders."""
        settings: Settings = self.models[key].settings
        if self._adjusting.busy:
            settings = self._originals[key].model.settings
            with suppress(UserError):  # changes that no longer fit are passed over, as in the step
                settings = settings.replace(**self.state.get("turned", {}).get(key, {}))
        return settings

    def invalidate(self) -> None:
        self._stop_steps()
        super().invalidate()

    @property
    def is_drawn(self) -> bool:
        return super().is_drawn and not self._adjusting.busy

    @property
    def is_stepping(self) -> bool:
        """Whether the picture or a perplexity has yet to catch up with the sliders."""
        return self._adjusting.busy or self._scoring.busy

    def _stop_steps(self) -> None:
        self._originals = {}
        self._adjusting.cancel()
        self._scoring.cancel()
        self._late.stop()

    def _slider_moved(self, key: str, slider_setting: SliderSetting, value: float) -> None:
        changes = self.state.setdefault("turned", {})
        earlier = changes.get(key, {})
        under_way = earlier if self._adjusting.busy else None
        changes[key] = earlier | changes_for(self.models[key], slider_setting, value, under_way)
        self._advance()

    def _advance(self) -> None:
        if not self._originals:
            return
        work = partial(adjust_all, self._originals, dict(self.state.get("turned", {})))
        self._adjusting.run(work, self._show_models, _ADJUSTING_SECONDS)
        self._adjusting.collect()

    def _show_models(self, models: dict[str, Model]) -> None:
        if self._prepared is None:
            return
        self.models, self.dev_scores = models, partial(score_all, self._originals, models, self.corpus)
        self._scoring.run(self.dev_scores, self._show_scores, _SCORING_SECONDS)
        if not self._late.isActive():
            self._late.start()
        named_models = [
            NamedModel(f"{label}, adjusted" if self._is_adjusted(key) else label, style, models[key])
            for key, (label, style) in self._labels.items()
        ]
        self._unseen = dict(zip(self._labels, self.draw(self._prepared[1], named_models), strict=True))
        for key in self._labels:
            self._update(key)
        self._scoring.collect()

    def _is_adjusted(self, key: str) -> bool:
        return self.models[key] is not self._originals[key].model

    def _update(self, key: str) -> None:
        card, model, adjusted = self.cards[key], self.models[key], self._is_adjusted(key)
        card.set_title(*self._labels[key], model.summary)
        if not adjusted:
            card.set_readout(*readout(model, self._originals[key].dev, self._unseen[key]))
        card.undo.setVisible(adjusted)
        shelved = any(
            e.name == model.name and e.settings == model.settings for e in self.session.project.entries
        )
        card.keep.setVisible(bool(card.sliders) or not shelved)
        card.keep.setEnabled(not shelved)
        if not self._adjusting.busy:
            card.set_values(slider_settings(model), adjusted)

    def _show_scores(self, scores: dict[str, Dev]) -> None:
        self._late.stop()
        if self._scoring.busy:
            self._late.start()
        for key in filter(self._is_adjusted, scores):
            self.cards[key].set_readout(*readout(self.models[key], scores[key], self._unseen[key]))

    def _show_scores_are_late(self) -> None:
        for key in filter(self._is_adjusted, self._originals):
            self.cards[key].set_readout("Dev perplexity …", "It is being worked out.")
