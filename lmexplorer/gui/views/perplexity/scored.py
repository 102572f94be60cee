"""What the pages that score texts share: the texts, the chosen text and model, and the scores so far."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtGui import QHideEvent, QShowEvent

from lmexplorer.core.store import Record
from lmexplorer.gui.dialogs.corpus import CorpusDialog
from lmexplorer.gui.views.page import BasePage, OptionsT
from lmexplorer.gui.widgets.parts import button
from lmexplorer.gui.widgets.pickers import NARROW, ModelPicker, Picker
from lmexplorer.project.project import CorpusEntry
from lmexplorer.project.score_cache import ScoreRequest, score_all
from lmexplorer.project.texts import TextsToScore
from lmexplorer.topics.named_model import NamedModel
from lmexplorer.topics.perplexity.scoring import can_read, score_text
from lmexplorer.topics.perplexity.text_figure import ModelScores
from lmexplorer.topics.perplexity.texts import NamedText


class ScoringPage(BasePage[OptionsT]):
    uses_context = False

    def build(self) -> None:
        self.controls.setSpacing(8)
        self._choices_when_hidden: Record = {}
        self.session.corpus_changed.connect(self.restore)

    def restore(self) -> None:
        if self.corpus_is_new(self.shared):
            self.share(text="", sentence=0)

    def corpus_is_new(self, choices: Record) -> bool:
        """Whether these choices were made on another corpus. They are then marked as made on this one."""
        if not self.session.corpus:
            return False
        now = self.session.corpus.reading_identity
        before, choices["corpus"] = choices.get("corpus", now), now
        return bool(before != now)

    def offer_adding(self) -> None:
        about = "Score other files, pasted text, or a corpus of the catalogue."
        self.controls.addWidget(button("Add a text…", self.add_text, about))

    @property
    def shared(self) -> Record:
        """The state that these pages have in common."""
        return self.session.view_state("perplexity")

    @property
    def texts(self) -> TextsToScore:
        self.require_corpus()
        return TextsToScore(self.session.project)

    def share(self, **changes: Any) -> None:
        self.shared.update(changes)
        self.invalidate()

    def add_text(self) -> None:
        def added(texts: list[CorpusEntry]) -> None:
            self.share(text=texts[0].name, sentence=0)

        CorpusDialog(self, self.services, to_score=added).open()

    def known(self, request: ScoreRequest) -> Any:
        """None until it has been fetched."""
        return self.session.scores.get(request)

    def fetch(
        self, requests: Sequence[ScoreRequest], then: Callable[[], object], quietly: bool = False
    ) -> bool:
        """Work out whatever is not yet known, and return whether there is any.

        `then` is called at the end; or `quietly` after each result, with the figure left in sight.
        """
        missing = list(dict.fromkeys(request for request in requests if self.known(request) is None))

        def arrived(numbered: tuple[int, object]) -> None:
            self.session.scores.keep(missing[numbered[0]], numbered[1])
            if quietly:
                then()

        if missing:
            if quietly:
                self.keep_figure()
            self.compute(score_all, missing, then=lambda _: then(), partial=arrived)
        return bool(missing)

    def _choices(self) -> Record:
        return dict(self.shared)

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._choices_when_hidden = self._choices()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._choices() != self._choices_when_hidden:  # on another of these pages
            self.invalidate()


class OneTextPage(ScoringPage[OptionsT]):
    """One text under one model."""

    def build(self) -> None:
        super().build()
        self.text_picker = Picker("Text", "The text to score.")
        self.text_picker.textActivated.connect(lambda label: self.share(text=label, sentence=0))
        self.model_picker = self.new_picker("model", "The model that reads the text.")
        self.controls.insertWidget(0, self.text_picker, 2)
        self.controls.insertWidget(1, self.model_picker, 3)

    def new_picker(self, key: str, tooltip: str) -> ModelPicker:
        picker = ModelPicker(tooltip)
        picker.setMinimumContentsLength(NARROW)
        picker.picked.connect(lambda: self.share(**{key: picker.wanted}))
        return picker

    def pick_text(self) -> NamedText:
        texts = {text.label: text for text in self.texts.all()}
        self.text_picker.clear()
        self.text_picker.addItems(list(texts))
        chosen = texts.get(self.shared.get("text", "")) or self.texts.compared(test=False)[0]
        self.text_picker.setCurrentText(chosen.label)
        return chosen

    def pick_model(self, text: NamedText) -> tuple[NamedModel, list[NamedModel]]:
        """The chosen model, and all that could have been chosen."""
        need = ""
        if self.session.project.named_models():
            need = "No ticked model gives probabilities for this text."
        named_models = self.ticked_models(
            lambda model: model.normalised and can_read(model, text.part), need=need
        )
        self.model_picker.wanted = self.shared.get("model", "")
        return self.model_picker.pick(named_models), named_models

    def model_scores(self, text: NamedText, named_models: Sequence[NamedModel]) -> list[ModelScores]:
        """These models with their scores; or nothing, and then the page is refreshed when they are there."""
        requests = [ScoreRequest(score_text, named_model.model, text.part) for named_model in named_models]
        if self.fetch(requests, self.invalidate):
            return []
        return [*map(ModelScores, named_models, map(self.known, requests))]
