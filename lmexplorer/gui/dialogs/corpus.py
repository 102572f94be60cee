"""The form that opens a corpus."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from lmexplorer.core.errors import UserError
from lmexplorer.gui import theme
from lmexplorer.gui.dialogs.source import PASTE, SourceChooser
from lmexplorer.gui.services import Services
from lmexplorer.gui.widgets.form import SettingsForm
from lmexplorer.gui.widgets.parts import STRETCH, column, label, row, scrolling, tell
from lmexplorer.project.opening import FEWEST_TO_SPLIT, usual_split, usual_split_of
from lmexplorer.text.loading import Preview, Source
from lmexplorer.text.options import Conventions, Split

_IN_THE_PROJECT = PASTE + 1


class CorpusDialog(QDialog):
    def __init__(self, parent: QWidget, services: Services, source: Source | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Open a corpus")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.session = services.session
        corpus, current = self.session.corpus, self.session.project.source
        self._shows_open_text = source is None and current is not None and current.pasted is not None
        self.chooser = SourceChooser(services)
        self.split = SettingsForm(Split())
        self.conventions = SettingsForm(corpus.vocabulary.conventions if corpus else Conventions())

        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.ok = buttons.addButton("Open", QDialogButtonBox.ButtonRole.AcceptRole)
        self.ok.setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        headed = {"Reading": self.chooser.reading_panel, "Split": self.split, "Conventions": self.conventions}
        parts = (each for name, panel in headed.items() for each in (label(name, bold=True), panel))
        columns = row(spacing=16)
        columns.addLayout(column(self.chooser.origin, self.chooser), 2)
        columns.addWidget(scrolling(column(*parts, STRETCH, spacing=4)), 1)
        self.setLayout(column(columns, buttons, margin=theme.MARGIN))
        self.resize(980, 600)

        self.chooser.source_changed.connect(self._source_changed)
        self.chooser.previewed.connect(self._previewed)
        self._source_changed()
        if source:
            self.chooser.set_source(source)
        elif corpus:
            if current:
                self.chooser.set_source(current, corpus.text.reading)
            else:
                about = f"{corpus.name}, as it was saved in the project. You can divide it anew."
                self.chooser.origin.addTab(label(about, wrap=True), "In the project")
                self.chooser.origin.setCurrentIndex(_IN_THE_PROJECT)
        if corpus:
            self.split.set_chosen(corpus.split, usual_split_of(corpus, current))
            if source:
                self._source_changed()

    def _source_changed(self) -> None:
        entry, from_files = self.chooser.entry(), self.chooser.origin.currentIndex() != _IN_THE_PROJECT
        self.ok.setText("Download and open" if entry and entry.needs_download else "Open")
        self.chooser.reading_panel.setEnabled(from_files)
        self.chooser.setVisible(from_files)
        if entry:
            self.split.suggest(entry.split)
        elif not from_files and self.session.corpus:
            self.split.suggest(self.session.corpus.split)
        else:
            pasted = self.chooser.origin.currentIndex() == PASTE
            self.split.suggest(usual_split(0 if pasted else FEWEST_TO_SPLIT))

    def _previewed(self, seen: Preview) -> None:
        if not self.chooser.entry() and self.chooser.origin.currentIndex() != _IN_THE_PROJECT:
            self.split.suggest(usual_split(len(seen.sentences)))

    def accept(self) -> None:
        session = self.session
        saved_corpus = session.corpus if self.chooser.origin.currentIndex() == _IN_THE_PROJECT else None
        try:
            split, conventions = self.split.settings(), self.conventions.settings()
            source = saved_corpus or self.chooser.source()
            reading = None if saved_corpus else self.chooser.reading()
        except UserError as error:
            tell(self, str(error))
            return
        # The rest of the split depends on the size of the text, which is known only once it has been read.
        changes = {name: getattr(split, name) for name in self.split.chosen}
        open_it = partial(session.open_corpus, source, reading, changes, conventions)
        editing_the_text = self._shows_open_text and self.chooser.origin.currentIndex() == PASTE
        super().accept()
        if saved_corpus or editing_the_text:
            open_it()
        else:
            session.before_replacing_corpus(open_it)
