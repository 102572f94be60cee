"""The base of the pages whose picture follows sliders."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from typing import ClassVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from lmexplorer.gui.views.page import BasePage, OptionsT
from lmexplorer.gui.views.smoothing.choosers import styles_for
from lmexplorer.gui.views.smoothing.slider_card import SliderCard
from lmexplorer.gui.widgets.parts import STRETCH, column, row, tip
from lmexplorer.models.ngram.smoother import Smoother
from lmexplorer.project.project import CorpusReading, Holdings
from lmexplorer.text.corpus import Corpus
from lmexplorer.topics.named_model import NamedModel
from lmexplorer.topics.smoothing.compare_figure import readout
from lmexplorer.topics.smoothing.methods import AdjustableModel, adjust_all, train_methods
from lmexplorer.topics.smoothing.sliders import SliderSetting, changes_for, slider_settings

_WAIT_SECONDS = 0.025
# A worker would look the dev text up anew at every step. A thread keeps the lookup, and NumPy lets go of
# the interpreter, so a slow step on a large corpus leaves the window free.
_SLIDER_THREAD = ThreadPoolExecutor(1)
_Request = tuple[Corpus, int, list[str]]
"""An order and the names of some methods, for a corpus."""


class SlidersPage(BasePage[OptionsT]):
    """The state's "turned" holds what the sliders have changed, by shelf label or as in "katz 3"."""

    wide: ClassVar[bool] = False
    """One card above the figure, rather than several beside it."""

    def build(self) -> None:
        self.cards: dict[str, SliderCard] = {}
        self.models: dict[str, AdjustableModel] = {}
        self._originals: dict[str, AdjustableModel] = {}
        self._labels: dict[str, tuple[str, int]] = {}
        self._prepared: tuple[_Request, Smoother, dict[str, AdjustableModel]] | None = None
        self._step: Future[dict[str, AdjustableModel]] | None = None
        self.reading: CorpusReading | None = None
        """That of the models on show, if it may not be the current corpus."""
        self._behind = False
        """Whether a slider has moved since the running step began."""
        self._poll = QTimer(self, singleShot=True, interval=10)
        self._poll.timeout.connect(self._collect)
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
            self.models = models
        if not self.wide:
            self.panel.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 39)
        self.panel.setEnabled(True)
        self.panel.show()
        self._advance()

    def forget(self, kept: Holdings) -> None:
        super().forget(kept)
        self.models, self._originals, self._step, self.reading = {}, {}, None, None
        for card in self.cards.values():
            card.hide()
            card.deleteLater()
        self.cards = {}
        if self._prepared and self._prepared[0][0] not in kept:
            self._prepared = None

    def reset(self, key: str) -> None:
        self.state.get("turned", {}).pop(key, None)
        self._advance()

    def keep(self, key: str) -> None:
        model = self.models[key].model
        text, origin = (self.reading.text, self.reading.origin) if self.reading else (None, None)
        entry = self.session.shelf.add(model.name, model.settings, text=text, origin=origin)
        self.services.status.emit(f"“{entry.label}” is on the shelf.")

    def invalidate(self) -> None:
        self._step, self._originals = None, {}
        super().invalidate()

    def _slider_moved(self, key: str, slider_setting: SliderSetting, value: float) -> None:
        changes = self.state.setdefault("turned", {})
        changes[key] = changes.get(key, {}) | changes_for(self.models[key].model, slider_setting, value)
        self._advance()

    def _advance(self) -> None:
        """One step runs at a time, and the next takes the sliders as they are by then."""
        self._behind = self._step is not None
        if self._originals and not self._behind:
            self._step = _SLIDER_THREAD.submit(
                adjust_all, self.corpus, self._originals, dict(self.state.get("turned", {}))
            )
            wait([self._step], _WAIT_SECONDS)
            self._collect()

    def _collect(self) -> None:
        if self._step is None or self._prepared is None:
            return
        if not self._step.done():
            self._poll.start()
            return
        step, self._step = self._step, None
        self.models = step.result()
        named_models = []
        for key, (label, style) in self._labels.items():
            adjusted = self.models[key] is not self._originals[key]
            named_models.append(
                NamedModel(f"{label}, adjusted" if adjusted else label, style, self.models[key].model)
            )
        for key, unseen in zip(self._labels, self.draw(self._prepared[1], named_models), strict=True):
            self._update(key, unseen)
        if self._behind:
            self._advance()

    def _update(self, key: str, unseen: float | None) -> None:
        card, adjustable = self.cards[key], self.models[key]
        model, adjusted = adjustable.model, adjustable is not self._originals[key]
        card.set_title(*self._labels[key], model.summary)
        text, more = readout(model, adjustable.dev, unseen)
        card.readout.setText(text)
        card.readout.setToolTip(tip(more))
        card.undo.setVisible(adjusted)
        shelved = any(
            e.name == model.name and e.settings == model.settings for e in self.session.project.entries
        )
        card.keep.setVisible(bool(card.sliders) or not shelved)
        card.keep.setEnabled(not shelved)
        if not self._behind:
            card.set_values(slider_settings(model), adjusted)
