"""Every ticked model on every text."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QComboBox, QMenu, QPushButton

from lmexplorer.analysis.perplexity.memo import Request
from lmexplorer.analysis.perplexity.scoring import accuracy, can_read, score_text
from lmexplorer.analysis.perplexity.texts import NamedText, seen_sentences
from lmexplorer.core.settings import Settings, setting
from lmexplorer.figures.perplexity.comparison import Results, Row, comparison_plot, comparison_table
from lmexplorer.figures.subject import Subject
from lmexplorer.gui.views.perplexity.scored import ScoredPage
from lmexplorer.gui.widgets.parts import label, tip


@dataclass(frozen=True)
class CompareOptions(Settings):
    test: bool = setting(
        False,
        "Choose models on the dev text, and score the test text once, at the end.",
        label="Score the test text",
    )
    bars: bool = setting(False, "Draw the perplexities in place of the table.", label="As bars")


class ComparePage(ScoredPage):
    options_type = CompareOptions

    def build(self) -> None:
        super().build()
        self.reference = QComboBox(accessibleName="Test against")
        self.reference.setToolTip(tip("The model that the paired test measures the others against."))
        self.reference.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.reference.setMinimumContentsLength(8)
        self.reference.textActivated.connect(lambda chosen: self.share(reference=chosen))
        self.remove, self.removable = (
            QPushButton("Remove", toolTip="Remove a text that you added."),
            QMenu(self),
        )
        self.remove.setMenu(self.removable)
        self.controls.insertWidget(1, label("Against"))
        self.controls.insertWidget(2, self.reference, 2)
        self.controls.setStretch(3, 1)
        self.offer_adding()
        self.controls.addWidget(self.remove)
        self.session.corpus_changed.connect(self._corpus_changed)
        self._tested = self.session.project, self.session.corpus

    def _corpus_changed(self) -> None:
        """Having asked for one corpus's test figures is not asking for the next one's."""
        (project, corpus), self._tested = self._tested, (self.session.project, self.session.corpus)
        if project is self.session.project and corpus not in (None, self.session.corpus):
            self.set_options(test=False)

    def refresh(self) -> None:
        self._offer_removal()
        self.bar.editors["test"].setEnabled(len(self.corpus.test) > 0)
        subjects, texts = self.subjects(), self.texts.compared(self.options.test)
        self.reference.clear()
        self.reference.addItems(["the best", *(each.label for each in subjects if each.model.normalised)])
        self.reference.setCurrentText(self.shared.get("reference", ""))
        pairs = [(s.model, text.part) for text in texts for s in subjects if can_read(s.model, text.part)]
        scores = [Request(score_text, *pair) for pair in pairs if pair[0].normalised]
        if self.fetch([*map(self._overlap, texts), *scores], self.invalidate):
            return
        draw = partial(self._draw, subjects, texts)
        draw()
        # Accuracy takes longest, so it fills in afterwards.
        self.fetch([Request(accuracy, *pair) for pair in pairs], draw, quietly=True)

    def _overlap(self, text: NamedText) -> Request:
        return Request(seen_sentences, self.corpus.parts["train"], text.part)

    def _draw(self, subjects: list[Subject], texts: list[NamedText]) -> None:
        results = [
            Results(
                text.label,
                [self.known(Request(score_text, each.model, text.part)) for each in subjects],
                [self.known(Request(accuracy, each.model, text.part)) for each in subjects],
                len(text.part),
                self.known(self._overlap(text)),
            )
            for text in texts
        ]
        labels = [subject.label for subject in subjects]
        sizes = {entry.label: entry.size for entry in self.session.project.entries}
        chosen = self.shared.get("reference")
        reference = labels.index(chosen) if chosen in labels else None
        if self.options.bars and any(subject.model.normalised for subject in subjects):
            scores = [[s and s.score for s in row] for row in zip(*(r.scored for r in results), strict=True)]
            self.canvas.show_figure(comparison_plot(subjects, [text.label for text in texts], scores))
        else:
            self.canvas.show_figure(comparison_table(subjects, [*map(sizes.get, labels)], results, reference))

    def _offer_removal(self) -> None:
        self.removable.clear()
        for text in self.texts.added():
            self.removable.addAction(text.label.replace("&", "&&"), partial(self._remove, text.label))
        self.remove.setVisible(not self.removable.isEmpty())

    def _remove(self, name: str) -> None:
        self.texts.remove(name)
        self.session.touch()
        self.invalidate()

    def clicked(self, key: Row) -> None:
        self.shared.update(model=key.model, text=key.text, sentence=0)
        self.bench.go.emit("perplexity/sentences")
