"""A transformer's attention heads, and what its layers would predict."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from lmexplorer.core.errors import UserError
from lmexplorer.gui.views.inside.base import InsidePage
from lmexplorer.gui.views.page import OptionsT
from lmexplorer.models.capabilities import HasAttention, HasLayers
from lmexplorer.project.jobs import Args, JobFunction
from lmexplorer.project.project import Holdings
from lmexplorer.topics.inside.attention import Attention, trace_attention
from lmexplorer.topics.inside.attention_figure import (
    AttentionOptions,
    ChosenHead,
    ChosenPlace,
    head_figure,
    heads_figure,
)
from lmexplorer.topics.inside.lens import Lens, logit_lens
from lmexplorer.topics.inside.lens_figure import ChosenCell, LensOptions, lens_figure, rise_figure
from lmexplorer.topics.named_model import NamedModel

Traced = TypeVar("Traced")


class TransformerPage(InsidePage[OptionsT]):
    """It keeps what the network last gave, so that a click on another head or word draws at once."""

    kind, need = (
        "transformer",
        "This page looks inside a transformer, your own or a pretrained one.",
    )

    def build(self) -> None:
        super().build()
        self._traced_for: object = None
        self._traced: Any = None

    def forget(self, kept: Holdings) -> None:
        super().forget(kept)
        self._traced_for = self._traced = None

    def trace(
        self,
        function: JobFunction[NamedModel, *Args, Traced],
        *args: *Args,
        draw: Callable[[NamedModel, Traced], None],
    ) -> None:
        named_model = self.named_model()
        wanted = named_model.model, args

        def show(traced: Traced) -> None:
            self._traced_for, self._traced = wanted, traced
            try:
                draw(named_model, traced)
            except UserError as error:
                self.fail(str(error))

        if wanted == self._traced_for:
            show(self._traced)
            self.computed()
        else:
            self.compute(function, named_model, *args, then=show)

    def computed(self) -> None:
        if not self.problem:
            super().computed()

    def say(
        self, sentence: str, button: str | None = None, action: Callable[[], object] | None = None
    ) -> None:
        super().say(sentence, button, action)
        if sentence == self.need:
            self.canvas.offer_too("Add GPT-2…", lambda: self.services.add_model.emit("pretrained"))


class AttentionPage(TransformerPage[AttentionOptions]):
    name = "inside/attention"
    title = "Attention"
    capability = HasAttention

    def build(self) -> None:
        super().build()
        self.heads = self.beside(11, 9)
        self.bar.edited.connect(self._option_edited)
        self.picker.picked.connect(self._forget_head)

    def refresh(self) -> None:
        self.trace(trace_attention, self.context, self.options.find, self.options.tokens, draw=self._draw)

    def _draw(self, named_model: NamedModel, attention: Attention) -> None:
        (layers, heads), options = attention.weights.shape[:2], self.options
        layer, head = options.layer and min(options.layer, layers), options.head and min(options.head, heads)
        if (layer, head) != (options.layer, options.head):
            self.set_options(replace(options, layer=layer, head=head))
        self.canvas.show_figure(head_figure(named_model, attention, self.options))
        self.heads.show_figure(heads_figure(named_model, attention, self.options))

    def clicked(self, key: ChosenHead | ChosenPlace) -> None:
        if isinstance(key, ChosenHead):
            self.set_options(replace(self.options, layer=key.layer, head=key.head))
        else:
            self.set_options(
                replace(self.options, focus=None if key.place == self.options.focus else key.place)
            )

    def _option_edited(self, name: str) -> None:
        if name == "find":
            self._forget_head()

    def _forget_head(self) -> None:
        self.set_options(replace(self.options, layer=None, head=None))


class LayersPage(TransformerPage[LensOptions]):
    name = "inside/layers"
    title = "Layers"
    capability = HasLayers

    def build(self) -> None:
        super().build()
        self.add_hint("Click a word to follow it.")
        self.rise = self.beside(5, 2)

    def refresh(self) -> None:
        self.trace(logit_lens, self.context, self.options.tokens, self.options.back, draw=self._draw)

    def _draw(self, named_model: NamedModel, lens: Lens) -> None:
        self.canvas.show_figure(lens_figure(named_model, lens, self.options))
        self.rise.show_figure(rise_figure(named_model, lens, self.options))

    def choose_word(self, word: str) -> None:
        self.set_options(replace(self.options, word=word))

    def clicked(self, key: Any) -> None:
        if isinstance(key, ChosenCell):
            self.set_options(replace(self.options, word=key.word, back=key.back))
            self.keep_figure()  # and with it the keyboard's place
        else:
            super().clicked(key)
