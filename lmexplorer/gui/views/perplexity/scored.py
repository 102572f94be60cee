"""What the pages that score texts share: the texts, the chosen text and model, and the scores so far."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox

from lmexplorer.core.store import Record
from lmexplorer.gui.dialogs.corpus import CorpusDialog
from lmexplorer.gui.views.page import BasePage, OptionsT
from lmexplorer.gui.widgets.parts import button, named
from lmexplorer.project.lessons.scene import PageInputs, part_on_show
from lmexplorer.project.project import CorpusEntry
from lmexplorer.project.scores.score_cache import ScoreRequest, score_all
from lmexplorer.project.scores.texts import TextsToScore, unsampled
from lmexplorer.topics.perplexity.texts import NamedText


class ScoringPage(BasePage[OptionsT]):
    uses_context = shows_corpus = False

    def build(self) -> None:
        self.controls.setSpacing(8)
        self._choices_when_hidden: Record = {}
        self.session.corpus_changed.connect(self.restore)
        about = "Score long texts to their end, which can take a pretrained model many minutes."
        self.whole = named(QCheckBox("Whole"), "Whole texts", about)
        self.whole.clicked.connect(lambda whole: self.share(whole=whole))
        self.controls.addWidget(self.whole)
        self.whole.hide()

    def restore(self) -> None:
        if self.corpus_is_new(self.shared):
            self.share(text="", sentence=0, whole=False)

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
        texts = TextsToScore(self.session.project)
        self.whole.setVisible(texts.has_slow_model)
        self.whole.setChecked(texts.whole)
        return texts

    def lesson_inputs(self) -> PageInputs:
        inputs, project = super().lesson_inputs(), self.session.project
        shown = self.texts_on_show()
        for entry in project.corpora:
            own_texts = [part.text for part in entry.corpus.parts.values()]
            if any(text.part.text in own_texts for text in shown):
                inputs.corpora.append(entry)
        # The choices are labels. Those out of sight may name other corpora, and the rest change without them.
        scene = part_on_show(project, inputs)
        in_scene = {text.part: unsampled(text.label) for text in TextsToScore(scene).all()}
        texts = {
            unsampled(each.label): in_scene[each.part] for each in self.texts.all() if each.part in in_scene
        }
        shared = inputs.views["perplexity"] = dict(self.shared)
        for key in ("model", "rival", "reference"):
            if shared.get(key) not in [each.label for each in project.named_models()]:
                shared.pop(key, None)
        if len(shown) == 1 and unsampled(shown[0].label) in texts:
            shared["text"] = texts[unsampled(shown[0].label)]
        else:
            shared["text"] = texts.get(unsampled(shared.get("text", "")), "")
        shared["compared"] = {
            texts[name]: on for name, on in shared.get("compared", {}).items() if name in texts
        }
        if scene.corpus:  # or the choices would count as made on another corpus
            for state in inputs.views.values():
                state["corpus"] = scene.corpus.reading_identity
        return inputs

    def texts_on_show(self) -> list[NamedText]:
        """The chosen one, unless the page shows several."""
        chosen = unsampled(self.shared.get("text", ""))
        named = [text for text in self.texts.all() if unsampled(text.label) == chosen]
        return named or self.texts.compared(test=False)[:1]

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
