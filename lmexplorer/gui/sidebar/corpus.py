"""The current corpus at a glance, and the way to the project's others."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QProgressBar, QToolButton, QWidget

from lmexplorer.gui.dialogs.rename import ask_for_name
from lmexplorer.gui.key_names import with_native_keys
from lmexplorer.gui.services import Services
from lmexplorer.gui.widgets.parts import STRETCH, ElidedLabel, button, column, label, named, row, tip
from lmexplorer.gui.widgets.pickers import Picker
from lmexplorer.project.project import CorpusEntry
from lmexplorer.project.shelf import summary
from lmexplorer.text.loading import Source
from lmexplorer.text.options import Reading
from lmexplorer.text.readers.decoding import UncertainEncoding

_STEPS = 1000
_SHARES = {"A half": 0.5, "A quarter": 0.25, "A tenth": 0.1, "A hundredth": 0.01}
_NOT_USED = "This page has data of its own, and uses neither the corpus nor the models."


class CorpusPanel(QWidget):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self.services, self.session = services, services.session
        self._in_use = True
        self.change = button(
            "Change…", self.choose, with_native_keys("Read or divide this corpus anew (Ctrl+O).")
        )
        self.add = button("+ Open", lambda: self.choose(Source()), "Open another corpus beside this one.")
        self.title = ElidedLabel(bold=True)
        self.picker = Picker("Current corpus", "The one that the Corpus tab shows and new models learn from.")
        self.picker.activated.connect(lambda n: self.session.corpora.pick(self.session.project.corpora[n]))
        self.more = named(
            QToolButton(autoRaise=True), "Menu of the corpus", "Rename, remove, or use a share."
        )
        self.more.setText("…")
        self.more.setStyleSheet("QToolButton { padding: 0 3px; }")
        self.more.clicked.connect(self._show_menu)
        self.facts = label(quiet=True, wrap=True)
        self.progress = QProgressBar(maximum=_STEPS, textVisible=False)
        self.progress.setFixedHeight(4)
        self.activity = ElidedLabel(quiet=True)
        self.cancel = button("Cancel", self.session.cancel_loading)
        heading = row(label("CORPUS", bold=True, quiet=True), STRETCH, self.change, self.add, spacing=4)
        name = row(self.title, self.picker, self.more, spacing=2)
        name.setStretchFactor(self.picker, 1)
        self.setLayout(
            column(heading, name, self.facts, row(self.activity, self.cancel), self.progress, spacing=4)
        )
        self.session.corpus_changed.connect(self._show_corpus)
        self.session.encoding_in_doubt.connect(self._ask_encoding)
        self.session.activity_changed.connect(self._show_activity)
        self._show_corpus()
        self._show_activity()

    def choose(self, source: Source | None = None) -> None:
        from lmexplorer.gui.dialogs.corpus import CorpusDialog

        CorpusDialog(self, self.services, source).open()

    def set_in_use(self, in_use: bool) -> None:
        """Say so while the page in sight has nothing to do with the corpus."""
        self._in_use = in_use
        corpus = self.session.corpus
        if not in_use:
            self.facts.setText(_NOT_USED)
        else:
            self.facts.setText(summary.corpus_lines(corpus) if corpus else "")
        self.title.setEnabled(in_use)
        self.picker.setEnabled(in_use)

    def _show_menu(self) -> None:
        entry, corpora = self.session.project.current, self.session.corpora
        if entry is None:
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        rename = partial(corpora.rename, entry)
        menu.addAction("&Rename…", lambda: ask_for_name(self, "Rename the corpus", entry.corpus.name, rename))
        shares = menu.addMenu("&Train the ticked models on a share")
        shares.setEnabled(any(each.ticked for each in self.session.project.entries_of(entry)))
        for name, share in _SHARES.items():
            shares.addAction(name, partial(self._train_on_share, entry, share))
        menu.addSeparator()
        menu.addAction("Re&move, with its models", lambda: corpora.remove(entry))
        menu.popup(self.more.mapToGlobal(self.more.rect().bottomLeft()))

    def _train_on_share(self, corpus: CorpusEntry, share: float) -> None:
        entries = self.session.project.entries_of(corpus)
        ticked = [each for each in entries if each.ticked and each.status != "untrained"]
        self.session.corpora.train_on(corpus, ticked, share)

    def _ask_encoding(self, source: Source, reading: Reading | None, doubt: UncertainEncoding) -> None:
        from lmexplorer.gui.dialogs.corpus import CorpusDialog

        dialog = CorpusDialog(self, self.services, source)
        dialog.chooser.set_source(source, reading)
        dialog.chooser.question.ask(doubt)
        dialog.open()

    def _show_corpus(self) -> None:
        project, corpus = self.session.project, self.session.corpus
        name = corpus.title if corpus else "None yet"
        self.title.setText(name)
        self.picker.offer([each.name for each in project.corpora], name)
        self.title.setVisible(len(project.corpora) <= 1)
        self.picker.setVisible(len(project.corpora) > 1)
        self.more.setVisible(corpus is not None)
        self.set_in_use(self._in_use)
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
