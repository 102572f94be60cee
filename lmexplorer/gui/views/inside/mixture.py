"""Mixing models by hand."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFormLayout, QFrame, QScrollArea, QSlider, QWidget

from lmexplorer.core.settings import Settings
from lmexplorer.gui.views.inside.base import InsidePage
from lmexplorer.gui.views.page import NothingToShow
from lmexplorer.gui.widgets.parts import ElidedLabel, button, label, named, row, tip
from lmexplorer.models.mixture.model import Mixture
from lmexplorer.project.lessons.scene import PageInputs
from lmexplorer.project.project import Holdings, ShelfEntry
from lmexplorer.topics.inside.mixing import PreparedMixture, prepare_mixture, with_context
from lmexplorer.topics.inside.mixture_figure import PartLabel, mixture_figure, part_labels
from lmexplorer.topics.named_model import NamedModel
from lmexplorer.topics.shares import moved

_TICKED = "The ticked models"
_STEPS = 100
_ROWS_IN_SIGHT = 4


class MixturePage(InsidePage[Settings]):
    """The state's "weights" has the user's weights, or [] for EM's, under "label: part + part"."""

    name = "inside/mixture"
    title = "Mixture"
    shows_corpus = True

    def build(self) -> None:
        super().build()
        self.picker.setToolTip(
            tip("Mix the ticked models with a cache, or re-weight a mixture on the shelf.")
        )
        fit = button("Fit by EM", lambda: self._weigh(()), "Take the weights with the best dev perplexity.")
        self.keep = button("Keep on the shelf", self._keep, "Make this mixture a model like any other.")
        self.controls.insertWidget(1, fit)
        self.controls.insertWidget(2, self.keep)
        self.panel = QScrollArea(widgetResizable=True)
        self.panel.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.panel.setFrameShape(QFrame.Shape.NoFrame)
        self.body.insertWidget(1, self.panel)
        self.aside += [fit, self.keep, self.panel]
        for widget in self.aside:
            widget.hide()
        self.sliders: list[QSlider] = []
        self._parts: list[PartLabel] = []
        self._prepared_models: object = None
        self._name = ""
        # However fast a slider moves, the figure is drawn once for each turn of the event loop.
        self._soon = QTimer(self, singleShot=True)
        self._soon.timeout.connect(self._draw)

    def refresh(self) -> None:
        self.watch(())
        entries = self._entries()
        models = [entry.model for entry in entries if entry.model]
        self.watch(models)
        self.model_corpus = entries[0].corpus

        def show(prepared: PreparedMixture) -> None:
            self._prepared, self._prepared_models, self._entries_mixed = prepared, models, entries
            project = self.session.project
            styles = [entry.style for entry in project.with_members(entries)]
            # Models of other corpora may have the same settings, so those that are mixed come first.
            shelf = sorted(project.named_models(ticked_only=False), key=lambda each: each.style not in styles)
            parts = part_labels(prepared.mixture, shelf)
            if parts != self._parts:
                self._lay_out(parts)
            self._name = f"{self.picker.currentText()}: {' + '.join(name for name, _ in parts)}"
            own = self.state.get("weights", {}).get(self._name)
            self.mixture = prepared.mixture if own is None else self._weighted(own)
            for widget in self.aside:
                widget.show()
            self.body.activate()  # so that the figure is laid out once, in the room that is left
            self._draw()

        if models == self._prepared_models:
            self.compute(with_context, self._prepared, self.context, then=show)
        else:
            self.compute(
                prepare_mixture, models, entries[0].corpus or self.session.corpus, self.context, then=show
            )

    def lesson_inputs(self) -> PageInputs:
        inputs = super().lesson_inputs()
        weights = self.state.get("weights", {})
        inputs.views[self.name]["weights"] = {name: weights[name] for name in weights if name == self._name}
        return inputs

    def forget(self, kept: Holdings) -> None:
        super().forget(kept)
        self._soon.stop()
        if self._prepared_models is not None:
            self._prepared_models = None
            del self._prepared, self._entries_mixed, self.mixture

    def _entries(self) -> list[ShelfEntry]:
        """The picked mixture, or else the ticked models that can be mixed."""
        project = self.session.project
        ticked = [entry for entry in project.in_shelf_order() if entry.ticked and entry.named_model]
        offers = {project.title(entry): [entry] for entry in ticked if entry.model and entry.model.members}
        plain = [entry for entry in ticked if entry.model and not entry.model.members]
        readings = project.ticked_readings()
        for reading in readings:
            mixable = [e for e in plain if self.session.shelf.can_mix(e, None, reading.text, reading.origin)]
            if mixable:
                name = _TICKED if len(readings) == 1 else f"{_TICKED} of {reading.label}"
                offers[name] = sorted(mixable, key=lambda entry: not reading.has(entry))
        if not offers:
            self.ticked_models(
                lambda model: model.normalised, need="Mixing needs a model that gives probabilities."
            )
            raise NothingToShow("The ticked models were not trained on this corpus, so they cannot be mixed.")
        named = [NamedModel(name, 0, model) for name, own in offers.items() if (model := own[0].model)]
        return offers[self.picker.pick(named).label]

    def _lay_out(self, parts: list[PartLabel]) -> None:
        holder = QWidget()
        form = QFormLayout(holder, verticalSpacing=2)
        form.setContentsMargins(0, 0, 0, 0)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._parts, self.sliders, self._readouts = parts, [], []
        for part, (name, _) in enumerate(parts):
            slider = QSlider(Qt.Orientation.Horizontal)
            slider.setMaximum(_STEPS)
            named(slider, f"Weight of {name}", f"The weight of {name}. The others make up the rest.")
            slider.valueChanged.connect(partial(self._slid, part))
            caption, readout = ElidedLabel(name), label("0.000")
            caption.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 28)
            form.addRow(caption, row(slider, readout))
            self.sliders.append(slider)
            self._readouts.append(readout)
        self.panel.setWidget(holder)
        self.panel.setFixedHeight(round(holder.sizeHint().height() * min(1, _ROWS_IN_SIGHT / len(parts))) + 2)

    def _weighted(self, weights: Sequence[float]) -> Mixture:
        return self._prepared.mixture.reweighted(weights) if weights else self._prepared.fitted

    def _slid(self, part: int, position: int) -> None:
        self._weigh(moved(self.mixture.weights, part, position / _STEPS).tolist())

    def _weigh(self, weights: Sequence[float]) -> None:
        self.state.setdefault("weights", {})[self._name] = list(weights)
        self.mixture = self._weighted(weights)
        self._soon.start()

    def _draw(self) -> None:
        for slider, readout, weight in zip(self.sliders, self._readouts, self.mixture.weights, strict=True):
            slider.blockSignals(True)
            slider.setValue(round(_STEPS * weight))
            slider.blockSignals(False)
            readout.setText(f"{weight:.3f}")
        self.canvas.show_figure(mixture_figure(self._prepared, self.mixture, self._parts, self.context))

    def _keep(self) -> None:
        shelf, first = self.session.shelf, self._entries_mixed[0]
        reweighted = bool(first.model and first.model.members)
        members = first.members if reweighted else self._entries_mixed
        # The mixture is ready, and training it again could mean training its LSTM again.
        entry = shelf.put(self.mixture, members, imported=reweighted and first.imported)
        self.picker.want(entry.label)
        self.services.status.emit(f"“{entry.label}” is on the shelf.")
