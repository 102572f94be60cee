"""The base of the pages that look inside one model, and keep up with it while it trains."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from lmexplorer.gui.canvas.view import FigureView
from lmexplorer.gui.views.page import BasePage, OptionsT
from lmexplorer.gui.widgets.parts import row
from lmexplorer.gui.widgets.pickers import ModelPicker
from lmexplorer.models.base import Model
from lmexplorer.project.lessons.scene import PageInputs
from lmexplorer.project.project import Holdings
from lmexplorer.topics.inside.tokens import ChosenWord
from lmexplorer.topics.named_model import NamedModel


class InsidePage(BasePage[OptionsT]):
    """The state's "model" is the label of the model on show.

    Checkpoints can come faster than a figure is made, so they never cancel the work under way: when that
    ends, the latest is taken up, and the old figure stays in sight until the new one is ready.
    """

    uses_models = shows_corpus = False
    capability: ClassVar[type[Model]]
    kind: ClassVar[str]
    """What to offer when there is no such model."""
    need: ClassVar[str]

    def build(self) -> None:
        self.picker = ModelPicker("Which of the ticked models to look inside.", lambda: self.state)
        self.picker.setMinimumWidth(90)  # it gives way in a narrow window
        self.picker.picked.connect(self.invalidate)
        self.controls.insertWidget(0, self.picker)
        self._shelf_seen: object = None
        self._watched: Sequence[Model] = ()
        self.session.shelf_changed.connect(self._shelf_changed)

    def lesson_inputs(self) -> PageInputs:
        inputs = super().lesson_inputs()
        inputs.entries = self.ticked_entries()
        return inputs

    def forget(self, kept: Holdings) -> None:
        super().forget(kept)
        self.watch(())

    def beside(self, main: int, side: int) -> FigureView:
        """A second canvas on the right. The numbers are their shares of the width."""
        canvas, both = self.new_canvas(), row(spacing=6)
        both.addWidget(self.canvas, main)
        both.addWidget(canvas, side)
        self.body.addLayout(both, 1)
        self.aside.append(canvas)
        return canvas

    def named_model(self) -> NamedModel:
        """The picked model. The members of a mixture are on offer too."""

        def within(model: Model) -> list[Any]:
            return [m for m in (model, *model.members) if isinstance(m, self.capability)]

        self.watch(())
        holders = self.ticked_models(lambda model: bool(within(model)), self.kind, self.need)
        offered: dict[NamedModel, Model] = {}  # each with the model of the shelf that holds it
        for holder in holders:
            for model in within(holder.model):
                label = holder.label if model is holder.model else f"{holder.label}: {model.title}"
                offered[NamedModel(label, holder.style, model, holder.corpus)] = holder.model
        named_model = self.picker.pick(list(offered))
        self.watch([offered[named_model]])
        self.model_corpus = named_model.corpus
        return named_model

    def watch(self, models: Sequence[Model]) -> None:
        """Draw again when one of these has been replaced on the shelf."""
        self._watched = models
        if models:
            self.picker.show()

    def computed(self) -> None:
        for widget in self.aside:
            widget.show()
        self._follow_checkpoint()

    def choose_word(self, word: str) -> None:
        """Make the page about a word that was clicked. Only a page that draws `ChosenWord` keys needs it."""
        raise NotImplementedError

    def clicked(self, key: Any) -> None:
        if isinstance(key, ChosenWord):
            self.choose_word(key.word)
        else:
            super().clicked(key)

    def say(
        self, sentence: str, button: str | None = None, action: Callable[[], object] | None = None
    ) -> None:
        super().say(sentence, button, action)
        self.picker.setVisible(bool(self._watched))

    def _shelf_changed(self) -> None:
        entries = self.session.project.entries
        shelf = [
            (e, e.label, e.ticked, not e.named_model, e.model.name if e.model else e.status) for e in entries
        ]
        if shelf != self._shelf_seen:
            self._shelf_seen = shelf
            self.invalidate()
        else:
            self._follow_checkpoint()

    def _follow_checkpoint(self) -> None:
        shelved = [entry.model for entry in self.session.project.entries]
        if not self.busy and any(model not in shelved for model in self._watched):
            self.invalidate()
            self.keep_figure()
