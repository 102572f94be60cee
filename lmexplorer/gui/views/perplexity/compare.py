"""Every ticked model on every text."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from PySide6.QtWidgets import QMenu, QPushButton

from lmexplorer.core.settings import Settings, setting
from lmexplorer.figures.spec import Figure
from lmexplorer.gui.views.perplexity.scored import ScoringPage
from lmexplorer.gui.widgets.parts import button, named
from lmexplorer.gui.widgets.pickers import Picker
from lmexplorer.models.base import Model
from lmexplorer.models.scoring.seen_text import learned_passages, lists_ngrams
from lmexplorer.project.scores.score_cache import ScoreRequest
from lmexplorer.project.shelf.shared_vocabulary import lacking_largest_vocabulary, share_vocabulary
from lmexplorer.text.corpus import Corpus
from lmexplorer.topics.named_model import NamedModel
from lmexplorer.topics.perplexity.bars_figure import comparison_plot
from lmexplorer.topics.perplexity.comparison import ModelOnText, TextResults
from lmexplorer.topics.perplexity.comparison_figure import ShowParts, comparison_tables
from lmexplorer.topics.perplexity.scoring import accuracy, can_read, score_text
from lmexplorer.topics.perplexity.texts import OVERLAP_THAT_FLATTERS, NamedText, overlap_with, share_learned


@dataclass(frozen=True)
class CompareOptions(Settings):
    show: Literal["per character", "parts", "perplexity", "accuracy, cost", "bars", "perplexity bars"] = (
        setting(
            "per character",
            "Bits per character ranks any models, and its parts show where the bits go. Export also offers "
            "all the tables as one.",
        )
    )
    test: bool = setting(
        False, "Choose models on the dev text, and score the test text once, at the end.", label="Test text"
    )


class ComparePage(ScoringPage[CompareOptions]):
    name = "perplexity/compare"
    title = "Compare"

    def build(self) -> None:
        super().build()
        self.reference = Picker("Test against", "The model that the paired test measures against.")
        self.reference.activated.connect(lambda: self.share(reference=self.reference.currentData()))
        self.choose = named(QPushButton("Texts"), "Texts", "Which corpora and categories to score.")
        self.choices = QMenu(self)
        self.choose.setMenu(self.choices)
        self.controls.insertWidget(1, self.reference, 2)
        self.controls.setStretch(2, 1)
        self.sharing = button(
            "Share a vocabulary",
            lambda: share_vocabulary(self.session.shelf),
            "A model that knows fewer words gets a lower perplexity for it. This trains copies of the ticked "
            "models with the largest of their vocabularies, so that perplexity and log₂ P compare fairly.",
        )
        self.controls.addWidget(self.sharing)
        self.sharing.hide()
        self.offer_adding()
        self.controls.addWidget(self.choose)
        self._whole: list[Figure] = []

    def restore(self) -> None:
        super().restore()
        if self.corpus_is_new(self.state):  # nobody has asked for its test figures yet
            self.set_options(replace(self.options, test=False))

    def figures(self) -> list[Figure]:
        shown = super().figures()
        return shown + self._whole if shown else []

    def texts_on_show(self) -> list[NamedText]:
        return self.texts.compared(self.options.test)

    def refresh(self) -> None:
        self.sharing.setVisible(bool(lacking_largest_vocabulary(self.session.project)))
        self._offer_texts()
        self.bar.editors["test"].setEnabled(len(self.corpus.test) > 0)
        named_models, texts = self.ticked_models(), self.texts.compared(self.options.test)
        self.reference.clear()
        for name in ("", *(each.label for each in named_models if each.model.normalised)):
            self.reference.addItem(f"Against {name or 'the lowest'}", name)
        self.reference.setCurrentIndex(max(self.reference.findData(self.shared.get("reference")), 0))
        pairs = [(s.model, text.part) for text in texts for s in named_models if can_read(s.model, text.part)]
        scores = [ScoreRequest(score_text, *pair) for pair in pairs if pair[0].normalised]
        checks = [
            check for text in texts for each in named_models for check in self._checks(each.model, text)
        ]
        if self.fetch(checks + scores, self.invalidate):
            return
        draw = partial(self._draw, named_models, texts)
        draw()
        # Accuracy takes longest, so it fills in afterwards; for a pretrained model, only if it is shown.
        if self.options.show != "accuracy, cost":
            pairs = [(model, part) for model, part in pairs if not model.is_pretrained]
        self.fetch([ScoreRequest(accuracy, *pair) for pair in pairs], draw, quietly=True)

    def _origin(self, model: Model) -> Corpus | None:
        """The corpus that it was trained on. None if it is imported."""
        entry = next((each for each in self.session.project.entries if each.model is model), None)
        return entry.origin.corpus if entry and entry.origin else None

    def _checks(self, model: Model, text: NamedText) -> list[ScoreRequest]:
        """What tells whether a model has learned a text: its training text, or else what it keeps of that."""
        if origin := self._origin(model):
            checks = [ScoreRequest(overlap_with, origin.parts["train"], text.part)]
            if not _is_part_of(text, origin):
                checks.append(ScoreRequest(share_learned, origin.parts["train"], text.part))
            return checks
        return [
            ScoreRequest(lists_ngrams, model, text.part),
            ScoreRequest(learned_passages, model, text.part),
            ScoreRequest(learned_passages, model, self.corpus.parts["train"]),
        ]

    def _seen_sentences(self, model: Model, text: NamedText) -> int | None:
        """How many sentences of the text it was trained on; None if that rules out ranking it."""
        answers = [self.known(request) for request in self._checks(model, text)]
        if origin := self._origin(model):
            is_fair = _is_part_of(text, origin) or answers[1] < OVERLAP_THAT_FLATTERS
            return int(answers[0].sentences) if is_fair else None
        is_listed, learned, in_training = answers
        if _is_part_of(text, self.corpus) and text.part is not self.corpus.parts["train"]:
            learned -= in_training  # a sentence that is in both parts may have come from either
        return None if is_listed or learned else 0

    def _results(self, named_models: list[NamedModel], text: NamedText) -> TextResults:
        seen = [self._seen_sentences(each.model, text) for each in named_models]
        return TextResults(
            self.texts.short_label(text.label),
            [self.known(ScoreRequest(score_text, each.model, text.part)) for each in named_models],
            [self.known(ScoreRequest(accuracy, each.model, text.part)) for each in named_models],
            len(text.part),
            max(count or 0 for count in seen),
            [n for n, count in enumerate(seen) if count is None],
        )

    def _draw(self, named_models: list[NamedModel], texts: list[NamedText]) -> None:
        results = [self._results(named_models, text) for text in texts]
        labels = [named_model.label for named_model in named_models]
        sizes = {self.session.project.title(entry): entry.size for entry in self.session.project.entries}
        chosen = self.shared.get("reference")
        reference = labels.index(chosen) if chosen in labels else None
        tables = comparison_tables(named_models, [*map(sizes.get, labels)], results, reference)
        self._whole, show = [tables.whole], self.options.show
        if show in ("bars", "perplexity bars") and any(
            named_model.model.normalised for named_model in named_models
        ):
            self.canvas.show_figure(comparison_plot(named_models, results, per_character=show == "bars"))
        else:
            others = {"per character": tables.summary, "parts": tables.parts, "perplexity": tables.perplexity}
            self.canvas.show_figure(others.get(show, tables.accuracy))

    def _offer_texts(self) -> None:
        self.choices.clear()  # first, as there may be no corpus now
        compared = [text.label for text in self.texts.compared(self.options.test)]
        for text in self.texts.optional():
            action = self.choices.addAction(text.label.replace("&", "&&"))
            action.setCheckable(True)
            action.setChecked(text.label in compared)
            action.toggled.connect(partial(self._choose_text, text.label))

    def _choose_text(self, label: str, compared: bool) -> None:
        self.texts.choose(label, compared)
        self.invalidate()

    def clicked(self, key: ModelOnText | ShowParts) -> None:
        if isinstance(key, ShowParts):
            self.set_options(replace(self.options, show="parts"))
            self.invalidate()
            return
        full_labels = {self.texts.short_label(text.label): text.label for text in self.texts.all()}
        self.shared.update(model=key.model, text=full_labels.get(key.text, key.text), sentence=0)
        self.services.go.emit("sentences/hardest")


def _is_part_of(text: NamedText, corpus: Corpus) -> bool:
    return any(text.part.text is part.text for part in corpus.parts.values())
