"""The open corpus at a glance."""

from PySide6.QtWidgets import QProgressBar, QWidget

from lmexplorer.gui.services import Services
from lmexplorer.gui.widgets.parts import STRETCH, ElidedLabel, button, column, label, row, tip
from lmexplorer.project import summary
from lmexplorer.text.loading import Source
from lmexplorer.text.options import Reading
from lmexplorer.text.readers.decoding import UncertainEncoding

_STEPS = 1000


class CorpusPanel(QWidget):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self.services, self.session = services, services.session
        self.change = button("Change…", self.choose, "Open another corpus, or divide this one anew (Ctrl+O).")
        self.title = ElidedLabel(bold=True)
        self.facts = label(quiet=True, wrap=True)
        self.progress = QProgressBar(maximum=_STEPS, textVisible=False)
        self.progress.setFixedHeight(4)
        self.activity = ElidedLabel(quiet=True)
        self.cancel = button("Cancel", self.session.cancel_loading)
        heading = row(label("CORPUS", bold=True, quiet=True), STRETCH, self.change)
        self.setLayout(
            column(heading, self.title, self.facts, row(self.activity, self.cancel), self.progress, spacing=4)
        )
        self.session.corpus_changed.connect(self._show_corpus)
        self.session.encoding_in_doubt.connect(self._ask_encoding)
        self.session.activity_changed.connect(self._show_activity)
        self._show_corpus()
        self._show_activity()

    def choose(self, source: Source | None = None) -> None:
        from lmexplorer.gui.dialogs.corpus import CorpusDialog

        CorpusDialog(self, self.services, source).open()

    def _ask_encoding(self, source: Source, reading: Reading | None, doubt: UncertainEncoding) -> None:
        from lmexplorer.gui.dialogs.corpus import CorpusDialog

        dialog = CorpusDialog(self, self.services, source)
        dialog.chooser.set_source(source, reading)
        dialog.chooser.question.ask(doubt)
        dialog.open()

    def _show_corpus(self) -> None:
        corpus = self.session.corpus
        self.title.setText(corpus.name if corpus else "None yet")
        self.facts.setText(summary.corpus_lines(corpus) if corpus else "")
        self.setToolTip(tip("\n".join([corpus.describe(), *corpus.text.notices]) if corpus else ""))
        if corpus and corpus.text.notices:
            self.services.status.emit(" ".join(corpus.text.notices))

    def _show_activity(self) -> None:
        job = self.session.loading
        for widget in (self.activity, self.cancel, self.progress):
            widget.setVisible(job is not None)
        if job:
            self.activity.setText(f"{job.message or 'Opening'}…")
            self.progress.setValue(round(job.fraction * _STEPS))
