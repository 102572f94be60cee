"""A text's hardest sentences, and the text coloured token by token, with each token's rivals and lines."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from PySide6.QtWidgets import QWidget

from lmexplorer.core.settings import Settings, setting
from lmexplorer.gui.views.page import NothingToShow
from lmexplorer.gui.views.perplexity.scored import ScoringPage
from lmexplorer.gui.widgets.parts import STRETCH, button, column, row
from lmexplorer.gui.widgets.pickers import NARROW, ModelPicker, Picker
from lmexplorer.project.project import Holdings
from lmexplorer.project.scores.score_cache import ScoreRequest
from lmexplorer.project.scores.texts import unsampled
from lmexplorer.topics.named_model import NamedModel, Occurrences, Probability
from lmexplorer.topics.perplexity.scoring import can_read, scorer_for_sentences
from lmexplorer.topics.perplexity.texts import NamedText
from lmexplorer.topics.sentences.text_figure import (
    ModelScores,
    SentenceOptions,
    Shading,
    TokenKey,
    coloured_text,
    context_of,
    page_from,
    rivals_plot,
    sentence_table,
    spelt,
)

_COLOURS: dict[str, Shading] = {
    "text by surprisal": "surprisal",
    "text by rank": "rank",
    "text by difference": "difference",
}


@dataclass(frozen=True)
class HardestOptions(Settings):
    show: Literal["worst", "best", "text by surprisal", "text by rank", "text by difference"] = setting(
        "worst",
        "The most or least surprising sentences; or the text with each token coloured by −log₂ P, by its "
        "place among the model's guesses, or by the bits that one model saves over another.",
    )
    shortest: int | None = setting(
        None, SentenceOptions.fields()["shortest"].help, label="Fewest tokens", low=1, high=200, more=True
    )


class HardestPage(ScoringPage[HardestOptions]):
    name = "sentences/hardest"
    title = "Hardest"

    def build(self) -> None:
        super().build()
        self.text_picker = Picker("Text", "The text to score.")
        self.text_picker.textActivated.connect(lambda label: self.share(text=label, sentence=0))
        self.model_picker = self._new_picker("model", "The model that reads the text.")
        self.controls.insertWidget(0, self.text_picker, 2)
        self.controls.insertWidget(1, self.model_picker, 3)
        self.rival_picker = self._new_picker("rival", "The model to compare it with.")
        self.rival_picker.setAccessibleName("Other model")
        self.controls.insertWidget(3, self.rival_picker, 3)
        self.controls.setStretch(4, 1)
        self.back = button("◂", partial(self._turn, -1), "The page before.")
        self.on = button("▸", partial(self._turn, 1), "The next page.")
        for turner, name in ((self.back, "Previous page"), (self.on, "Next page")):
            turner.setAccessibleName(name)
            self.controls.addWidget(turner)
        self.offer_adding()

        self.rivals = self.new_canvas()
        self.lines = button("Concordance", self._concordance, "This token's lines in the training text.")
        whole = button("Distribution", self._distribution, "Open its context under Next word.")
        self.detail = QWidget()
        self.aside.append(self.detail)
        self.detail.setLayout(column(self.rivals, row(self.lines, whole, STRETCH), spacing=4))
        sides = row(spacing=6)
        sides.addWidget(self.canvas, 2)
        sides.addWidget(self.detail, 1)
        self.body.addLayout(sides, 1)
        self._shown: ModelScores | None = None
        self._position = 0

    def refresh(self) -> None:
        colour, self._shown = _COLOURS.get(self.options.show), None
        self.detail.hide()
        self.rival_picker.setVisible(colour == "difference")
        for turner in (self.back, self.on):
            turner.setVisible(colour is not None)
        text = self._pick_text()
        named_model, named_models = self._pick_model(text)
        chosen = [named_model]
        if colour == "difference":
            vocabulary = named_model.model.vocabulary
            others = [
                s for s in named_models if s is not named_model and s.model.vocabulary.comparable(vocabulary)
            ]
            if not others:
                need = "A difference needs two ticked models of the same vocabulary."
                raise NothingToShow(need, "Add a model…", lambda: self.services.add_model.emit("witten-bell"))
            chosen.append(self.rival_picker.pick(others))
        if not (model_scores := self._model_scores(text, chosen)):
            return
        if colour is None:
            listed = SentenceOptions(
                "best" if self.options.show == "best" else "worst", self.options.shortest
            )
            self.canvas.show_figure(sentence_table(text, model_scores[0], listed))
            return
        self._shown, sentences = model_scores[0], len(text.part)
        sentence = self.shared["sentence"] = self.shared.get("sentence", 0) % sentences
        self.back.setEnabled(sentence > 0)
        self.on.setEnabled(page_from(model_scores[0].scored, sentence) < sentences)
        self.compute(coloured_text, text, model_scores, sentence, colour)
        if (position := self.shared.pop("token", None)) is not None:
            self._choose(position)

    def forget(self, kept: Holdings) -> None:
        super().forget(kept)
        self._shown = None

    def clicked(self, key: object) -> None:
        if isinstance(key, TokenKey) and self.options.show not in _COLOURS:
            self.shared.update(text=self.text_picker.currentText(), sentence=key.sentence, token=key.position)
            self.set_options(replace(self.options, show="text by surprisal"))
        elif isinstance(key, TokenKey):
            self._choose(key.position)
        else:
            super().clicked(key)

    def _turn(self, step: int) -> None:
        if self._shown:
            self.share(sentence=page_from(self._shown.scored, self.shared["sentence"], step))

    def _choose(self, position: int) -> None:
        if not self._shown:
            return
        named_model, scored = self._shown
        self._position, context, word = position, scored.context(position), int(scored.ids[position])
        self.services.explain.emit(Probability(named_model, context, word))
        self.detail.show()
        self.compute(rivals_plot, named_model, context, word, spelt(scored, position), on=self.rivals)

    def _concordance(self) -> None:
        assert self._shown
        # By its spelling: an imported model does not share the corpus's ids.
        word = spelt(self._shown.scored, self._position)
        named_model, _ = self._shown
        corpus = named_model.corpus or self.corpus
        known = corpus.vocabulary.index.get(word)
        self.services.concordance.emit(word if known is None else Occurrences((known,), corpus))

    def _distribution(self) -> None:
        assert self._shown
        self.session.set_context(context_of(self._shown.scored, self._position))
        self.services.go.emit("next-word/distribution")

    def _new_picker(self, key: str, tooltip: str) -> ModelPicker:
        picker = ModelPicker(tooltip, lambda: self.shared, key)
        picker.setMinimumContentsLength(NARROW)
        picker.picked.connect(self.invalidate)
        return picker

    def _pick_text(self) -> NamedText:
        texts = {text.label: text for text in self.texts.all()}
        self.text_picker.clear()
        self.text_picker.addItems(list(texts))
        by_name = {unsampled(label): text for label, text in texts.items()}
        chosen = by_name.get(unsampled(self.shared.get("text", ""))) or self.texts.compared(test=False)[0]
        self.text_picker.setCurrentText(chosen.label)
        return chosen

    def _pick_model(self, text: NamedText) -> tuple[NamedModel, list[NamedModel]]:
        """The chosen model, and all that could have been chosen."""
        need = ""
        if self.session.project.named_models():
            need = "No ticked model gives probabilities for this text."
        named_models = self.ticked_models(
            lambda model: model.normalised and can_read(model, text.part), need=need
        )
        return self.model_picker.pick(named_models), named_models

    def _model_scores(self, text: NamedText, named_models: Sequence[NamedModel]) -> list[ModelScores]:
        """These models with their scores; or nothing, and then the page is refreshed when they are there."""
        scorer = scorer_for_sentences(text.part)
        requests = [ScoreRequest(scorer, named_model.model, text.part) for named_model in named_models]
        if self.fetch(requests, self.invalidate):
            return []
        return [*map(ModelScores, named_models, map(self.known, requests))]
