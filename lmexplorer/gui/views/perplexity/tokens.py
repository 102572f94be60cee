"""A text coloured token by token. A click on a token shows its rivals, its working and its lines."""

from functools import partial

from PySide6.QtWidgets import QWidget

from lmexplorer.gui.views.page import NothingToShow
from lmexplorer.gui.views.perplexity.scored import OneTextPage
from lmexplorer.gui.widgets.parts import STRETCH, button, column, row
from lmexplorer.topics.named_model import Occurrences, Probability
from lmexplorer.topics.perplexity.text_figure import (
    ModelScores,
    TokenKey,
    TokenOptions,
    coloured_text,
    context_of,
    page_from,
    rivals_plot,
    spelt,
)


class ColouredTextPage(OneTextPage[TokenOptions]):
    name = "perplexity/tokens"
    title = "Coloured text"
    help = "A text shaded by each token's surprisal or rank, or by the difference between two models."

    def build(self) -> None:
        super().build()
        self.rival_picker = self.new_picker("rival", "The model to compare it with.")
        self.rival_picker.setAccessibleName("Other model")
        self.controls.insertWidget(3, self.rival_picker, 3)
        self.controls.setStretch(4, 1)
        self.back = button("◂", partial(self._turn, -1), "The page before.")
        self.on = button("▸", partial(self._turn, 1), "The next page.")
        for turner, name in ((self.back, "Previous page"), (self.on, "Next page")):
            turner.setAccessibleName(name)
            self.controls.addWidget(turner)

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
        colour, self._shown = self.options.colour, None
        self.detail.hide()
        self.rival_picker.setVisible(colour == "difference")
        text = self.pick_text()
        named_model, named_models = self.pick_model(text)
        chosen = [named_model]
        if colour == "difference":
            vocabulary = named_model.model.vocabulary
            others = [
                s for s in named_models if s is not named_model and s.model.vocabulary.comparable(vocabulary)
            ]
            if not others:
                need = "A difference needs two ticked models of the same vocabulary."
                raise NothingToShow(need, "Add a model…", lambda: self.services.add_model.emit("witten-bell"))
            self.rival_picker.wanted = self.shared.get("rival", "")
            chosen.append(self.rival_picker.pick(others))
        if not (model_scores := self.model_scores(text, chosen)):
            return
        self._shown, sentences = model_scores[0], len(text.part)
        sentence = self.shared["sentence"] = self.shared.get("sentence", 0) % sentences
        self.back.setEnabled(sentence > 0)
        self.on.setEnabled(page_from(model_scores[0].scored, sentence) < sentences)
        self.compute(coloured_text, text, model_scores, sentence, colour)
        if (position := self.shared.pop("token", None)) is not None:
            self._choose(position)

    def clicked(self, key: object) -> None:
        if isinstance(key, TokenKey):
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
