"""The text as the models get it: the corpus's tokens, the merges that make subwords, and each model's cut."""

from dataclasses import dataclass, replace
from typing import Literal

from lmexplorer.core.settings import Settings, setting
from lmexplorer.figures.spec import Figure
from lmexplorer.gui.views.corpus.base import CorpusPage
from lmexplorer.gui.widgets.parts import button, row
from lmexplorer.project.lessons.scene import PageInputs
from lmexplorer.project.project import Holdings
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.tokenizers.subwords import SubwordTokenizer
from lmexplorer.topics.corpus.cuts_figure import cuts
from lmexplorer.topics.corpus.merges_figure import MergeStep, Regrouping, merges_caption, subword_tokenizer
from lmexplorer.topics.corpus.tokens_figure import PreviewOptions, example_sentence, preview

_SETTINGS = {"corpus": ("part", "sentence"), "merges": ("text", "merge"), "models": ("text",)}


@dataclass(frozen=True)
class _TokensView(Settings):
    show: Literal["corpus", "merges", "models"] = setting(
        "corpus", "The corpus's tokens; byte-pair encoding step by step; or a sentence as each model cuts it."
    )


@dataclass(frozen=True)
class TokensOptions(PreviewOptions, _TokensView):
    text: str = setting("", "Any sentence. Empty takes one from the corpus.", label="Sentence")
    merge: int = setting(1, "How many merges have been made.", low=0, high=100_000)


class CorpusTokensPage(CorpusPage[TokensOptions]):
    name = "corpus/tokens"
    title = "Tokens"
    uses_models = True

    def build(self) -> None:
        self._learned: tuple[Corpus, SubwordTokenizer] | None = None
        self._regrouping: Regrouping | None = None
        self.hint = self.add_hint("Click a token to see its other lines.")
        self.back = button("Back", lambda: self._step(-1), "To the last merge that changed the sentence.")
        self.on = button("Next change", lambda: self._step(1), "To the next merge that changes the sentence.")
        self.controls.insertLayout(1, row(self.back, self.on))
        self.bar.editors["text"].setMinimumWidth(200)
        self.merges = self.new_canvas()
        self.aside.append(self.merges)
        self.body.addWidget(self.merges)
        self._show_controls()

    def forget(self, kept: Holdings) -> None:
        super().forget(kept)
        if self._learned and self._learned[0] not in kept:
            self._learned = None

    def refresh(self) -> None:
        options = self.options
        self._show_controls()
        if options.show == "corpus":
            self.compute(preview, self.corpus, PreviewOptions(options.part, options.sentence))
        elif options.show == "models":
            named_models = self.session.project.named_models(ticked_only=False) or self.ticked_models()
            self.canvas.show_figure(cuts(named_models, self._sentence()))
        elif tokenizer := self._tokenizer_at_hand():
            self._show_merges(tokenizer)
        else:
            self.merges.hide()
            self._regrouping = None
            self.compute(subword_tokenizer, self.corpus, then=self._keep)

    def lesson_inputs(self) -> PageInputs:
        inputs = super().lesson_inputs()
        if self.options.show == "models":
            inputs.entries = list(self.session.project.entries)
        else:
            inputs.entries = [each for each in inputs.entries if each.origin in inputs.corpora]
        return inputs

    def figures(self) -> list[Figure]:
        shown = super().figures()
        if self._regrouping and self.merges.isVisible():
            return [shown[0], self._regrouping.table(shown[0].caption)]
        return shown

    def clicked(self, key: object) -> None:
        if isinstance(key, MergeStep):
            self.set_options(replace(self.options, merge=key.number))
        else:
            super().clicked(key)

    def _show_controls(self) -> None:
        show = self.options.show
        self.bar.show_only(["show", *_SETTINGS[show]])
        self.hint.setVisible(show == "corpus")
        for widget in (self.back, self.on, self.merges):
            widget.setVisible(show == "merges")

    def _sentence(self) -> str:
        return self.options.text.strip() or example_sentence(self.corpus)

    def _tokenizer_at_hand(self) -> SubwordTokenizer | None:
        """The corpus's, that of a ticked model of it, or one that this page has learned."""
        project, corpus = self.session.project, self.corpus
        entries = [entry for entry in project.entries_of(project.current) if entry.ticked and not entry.stale]
        for vocabulary in [corpus.vocabulary, *(entry.model.vocabulary for entry in entries if entry.model)]:
            if isinstance(vocabulary.tokenizer, SubwordTokenizer):
                return vocabulary.tokenizer
        return self._learned[1] if self._learned and self._learned[0] is corpus else None

    def _keep(self, tokenizer: SubwordTokenizer) -> None:
        self._learned = self.corpus, tokenizer
        self._show_merges(tokenizer)

    def _show_merges(self, tokenizer: SubwordTokenizer) -> None:
        regrouping = self._regrouping = Regrouping(tokenizer, self._sentence())
        step, caption = self.options.merge, merges_caption(self.corpus, tokenizer)
        self.canvas.show_figure(regrouping.passage(step, caption))
        table = regrouping.table(caption, around=step)
        self.merges.show_figure(table)
        self.merges.fit_rows(len(table))
        self.merges.show()

    def _step(self, direction: int) -> None:
        if self._regrouping:
            step, changes = self.options.merge, [0, *sorted(self._regrouping.uses)]
            ahead = [number for number in changes[::direction] if (number - step) * direction > 0]
            self.set_options(replace(self.options, merge=ahead[0] if ahead else step))
