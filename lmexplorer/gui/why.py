"""The "Why?" panel: the working of whichever probability was last clicked."""

import html
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QUrl
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QApplication, QTextBrowser, QWidget

from lmexplorer.core import formats
from lmexplorer.gui import theme
from lmexplorer.gui.services import Services
from lmexplorer.gui.thread_runner import ThreadRunner
from lmexplorer.gui.widgets.parts import STRETCH, ElidedLabel, button, column, label, named, row
from lmexplorer.gui.widgets.shares import ShareBar
from lmexplorer.models.base import Model
from lmexplorer.models.explaining.notation import Written
from lmexplorer.models.explaining.working import Working
from lmexplorer.text.corpus import Corpus
from lmexplorer.topics.named_model import Occurrences, Probability, WordProbability
from lmexplorer.topics.next_word.corpus_counts import CorpusCount, working_and_counts
from lmexplorer.topics.next_word.distribution_figure import has_subwords

_INVITATION = "Click any probability to see how it comes about."
_OPEN_CORPUS = "corpus"  # the scheme of a link
_MARGINS = 70  # pixels beside a fraction: borders, the scroll bar and the equals sign
_LONGEST_CONTEXT_AT_ONCE = 100  # tokens


class WhyPanel(QWidget):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self.services = services
        self.written: Written | None = None
        self.key: object = None
        """What is explained."""
        self._style = 0
        self._corpus: Corpus | None = None
        """The one that has the lines behind the counts."""
        self._counts = ""
        """For a subword model: what the open corpus has after the same context, as HTML."""
        self.model = ElidedLabel(quiet=True)
        self.answer = label(bold=True, wrap=True)
        self.shares = ShareBar()
        self.steps = named(QTextBrowser(openLinks=False), "Working")
        self.steps.anchorClicked.connect(self._open_count)
        self.copy_text = button("Copy text", lambda: self._copy(latex=False))
        self.copy_latex = button(
            "Copy LaTeX", lambda: self._copy(latex=True), "For a document that uses amsmath."
        )
        buttons = row(self.copy_text, self.copy_latex, STRETCH)
        self.setLayout(column(self.model, self.answer, self.shares, self.steps, buttons, margin=8, spacing=6))
        self._runner, self._thread = services.jobs.runner(self), ThreadRunner(self)
        services.session.corpus_changed.connect(self.clear)
        theme.notifier().changed.connect(self._draw)
        self.clear()

    def explain(self, key: Probability | WordProbability) -> None:
        """A pretrained model, a search of the corpus or a long context would hold up the window."""
        self._runner.cancel()
        self._thread.cancel()
        can_be_sent = isinstance(key, Probability | WordProbability)
        is_pretrained = key.named_model.model.is_pretrained
        if can_be_sent and (
            is_pretrained or has_subwords(key.named_model) or len(key.context) > _LONGEST_CONTEXT_AT_ONCE
        ):
            self._explain_in_worker(key)
        elif is_pretrained:  # a suggestion of the typing pane, whose search cannot be sent to a worker
            self._show_waiting()
            self._thread.run(key.working, partial(self._show, key))
        else:
            self._show(key, key.working())

    def _show_waiting(self) -> None:
        self.clear()
        self.answer.setText("Working it out…")

    def _explain_in_worker(self, key: Probability | WordProbability) -> None:
        corpus = self.services.session.corpus if has_subwords(key.named_model) else None

        def done(result: tuple[Working, list[CorpusCount]]) -> None:
            working, counts = result
            self._show(key, working, _counts_html(corpus, counts) if corpus else "")

        self._show_waiting()
        alone = replace(key, named_model=replace(key.named_model, corpus=None))
        self._runner.run(working_and_counts, alone, corpus, done=done, failed=self.answer.setText)

    def _show(self, key: Probability | WordProbability, working: Working, counts_html: str = "") -> None:
        named_model, self._counts = key.named_model, counts_html
        self.key, self.written, self._style = key, Written(working), named_model.style
        self._corpus = named_model.corpus or self._corpus_of(named_model.model)
        self.model.setText(named_model.label)
        self.answer.setText(
            f"{self.written.name()} = {formats.probability(self.written.working.probability)}"
        )
        self._draw()

    def _corpus_of(self, model: Model) -> Corpus | None:
        """For a model that a page has made, or an imported one. That may have no lines in this project."""
        for reading in self.services.session.project.readings():
            corpus = reading.corpus
            is_described = model.training.corpus == corpus.describe()
            is_counted_here = not model.training.corpus and model.vocabulary is corpus.vocabulary
            if (is_described or is_counted_here) and model.vocabulary.comparable(corpus.vocabulary):
                return corpus
        return None

    def clear(self) -> None:
        self._runner.cancel()
        self._thread.cancel()
        self.key = self.written = self._corpus = None
        self.model.clear()
        self.answer.setText(_INVITATION)
        self._draw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._draw()

    def _draw(self) -> None:
        colours = theme.palette()
        self.steps.document().setDefaultStyleSheet(
            "p { margin: 0; } .name { margin-top: 10px; font-weight: 600; }"
            "p.side { margin-left: 24px; text-indent: -14px; margin-top: 2px; }"
            "table.side { margin: 2px 0 2px 10px; } .added { margin-left: 24px; }"
            ".fraction { margin: 0 2px; border-collapse: collapse; } .over, .under { white-space: nowrap; }"
            f".over {{ border-bottom: 1px solid {colours.ink}; padding-bottom: 1px; }}"
            f".remark {{ color: {colours.muted}; margin: 2px 0 0 10px; }}"
            f".note {{ color: {colours.highlight}; margin-top: 4px; }} a {{ color: {colours.accent}; }}"
        )
        line = (self.width() - _MARGINS) / self.steps.fontMetrics().averageCharWidth()
        self.steps.setHtml(
            self._counts + self.written.html(self._corpus is not None, line) if self.written else ""
        )
        shares = self.written.working.shares if self.written else ()
        self.shares.set_shares([(share.label, share.value) for share in shares], self._style)
        for widget in (self.copy_text, self.copy_latex):
            widget.setEnabled(self.written is not None)

    def _open_count(self, link: QUrl) -> None:
        corpus = None if link.scheme() == _OPEN_CORPUS else self._corpus
        self.services.concordance.emit(Occurrences(tuple(map(int, link.path().split(","))), corpus))

    def _copy(self, latex: bool) -> None:
        if self.written:
            QApplication.clipboard().setText(self.written.latex() if latex else self.written.text())
            self.services.status.emit(f"Copied the working as {'LaTeX' if latex else 'text'}.")


def _counts_html(corpus: Corpus, counts: list[CorpusCount]) -> str:
    def words(ids: tuple[int, ...]) -> str:
        return html.escape(f"“{corpus.vocabulary.tokenizer.separator.join(corpus.vocabulary.decode(ids))}”")

    def link(count: int, ids: tuple[int, ...]) -> str:
        target = f"{_OPEN_CORPUS}:{','.join(map(str, ids))}"
        return f'<a href="{target}">{count:,}</a>' if count and ids else f"{count:,}"

    title = html.escape(corpus.title)
    if not counts:
        return f'<p class="remark">This is not in the vocabulary of {title}.</p>'
    lines = [f'<p class="name">{words(counts[0].word)} in {title}</p>']
    for history, word, together, of_history in counts:
        place = f"times after {words(history)}" if history else "tokens"
        lines.append(
            f'<p class="side">{link(together, history + word)} of {link(of_history, history)} {place}</p>'
        )
    return "".join(lines)
