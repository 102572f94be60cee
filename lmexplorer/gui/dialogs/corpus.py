"""The form that opens a corpus, reads one anew, or adds texts to be scored."""

import os
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from lmexplorer.core.errors import UserError
from lmexplorer.gui import theme
from lmexplorer.gui.dialogs.source import FILES, PASTE, SourceChooser
from lmexplorer.gui.services import Services
from lmexplorer.gui.widgets.form import SettingsForm
from lmexplorer.gui.widgets.parts import STRETCH, column, label, row, scrolling, tell
from lmexplorer.project.corpora.opening import FEWEST_TO_SPLIT, usual_split, usual_split_of
from lmexplorer.project.lessons.files import SUFFIX as LESSON_SUFFIX
from lmexplorer.project.project import CorpusEntry
from lmexplorer.project.training_text import TOKEN_OPTIONS
from lmexplorer.text.loading import Preview, Source
from lmexplorer.text.options import Conventions, Reading, Split

_IN_THE_PROJECT = PASTE + 1
_KEPT = "Another text joins the project. The corpora and models that you have are kept."
_TO_SCORE = "Each file, folder or ticked category joins the project as a corpus of its own, undivided."


class CorpusDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        services: Services,
        source: Source | None = None,
        to_score: Callable[[list[CorpusEntry]], object] | None = None,
    ) -> None:
        """With no `source`, it shows the current corpus. `to_score` gets texts that are only to be scored."""
        super().__init__(parent)
        self.setWindowTitle("Add a text to score" if to_score else "Open a corpus")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.session, self._to_score = services.session, to_score
        self._shown = self.session.project.current if source is None and not to_score else None
        corpus = self.session.corpus
        self.chooser = SourceChooser(services, separate_parts=not to_score)
        self.tokens = SettingsForm(
            corpus.text.reading if corpus else Reading(), hidden=set(Reading.fields()) - set(TOKEN_OPTIONS)
        )
        self.split = SettingsForm(Split())
        self.conventions = SettingsForm(corpus.vocabulary.conventions if corpus else Conventions())

        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.ok = buttons.addButton("Open", QDialogButtonBox.ButtonRole.AcceptRole)
        self.ok.setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.remark = label(quiet=True)
        parts: list[QWidget] = [label("Reading", bold=True), self.chooser.reading_panel, self.tokens]
        for heading, form in (("Split", self.split), ("Conventions", self.conventions)):
            parts += [label(heading, bold=True), form]
            if to_score:  # hidden and not left out: a widget with no parent would outlive the dialog
                for part in parts[-2:]:
                    part.hide()
        columns = row(spacing=16)
        columns.addLayout(column(self.chooser.origin, self.chooser), 2)
        columns.addWidget(scrolling(column(*parts, STRETCH, spacing=4)), 1)
        self.setLayout(column(columns, row(self.remark, buttons), margin=theme.MARGIN))
        self.resize(980, 600)

        self.chooser.source_changed.connect(self._source_changed)
        self.chooser.paths.textChanged.connect(self._open_if_lesson)
        self.chooser.previewed.connect(self._previewed)
        self._source_changed()
        self._show_source(source)
        if current := self.session.project.current:
            self.split.set_chosen(current.corpus.split, usual_split_of(current.corpus, current.source))
            if source:
                self._source_changed()

    def _show_source(self, source: Source | None) -> None:
        current = self.session.project.current
        if source and source != Source():
            self.chooser.set_source(source)
        elif shown := self._shown:
            about = f"{shown.name}, as the project has it. You can read and divide it anew, with no file."
            self.chooser.origin.addTab(label(about, wrap=True), "In the project")
            if shown.source and all(Path(path).exists() for path in shown.source.paths):
                self.chooser.set_source(shown.source, shown.corpus.text.reading)
            else:
                self.chooser.origin.setCurrentIndex(_IN_THE_PROJECT)
        elif self._to_score and current and current.source and current.corpus.text.reading.categories:
            # Another category of the corpus itself is the likeliest thing to be wanted.
            whole = Source(current.source.paths, key=current.source.key)
            self.chooser.set_source(whole, current.corpus.text.reading.replace(categories=()))
        elif source or self._to_score:
            self.chooser.origin.setCurrentIndex(FILES)

    def _source_changed(self) -> None:
        entry, from_files = self.chooser.entry(), self.chooser.origin.currentIndex() != _IN_THE_PROJECT
        verb = "Add" if self._to_score else "Open"
        self.ok.setText(f"Download and {verb.lower()}" if entry and entry.needs_download else verb)
        self.chooser.reading_panel.setVisible(from_files)
        self.tokens.setVisible(not from_files)
        self.chooser.setVisible(from_files)
        if self._to_score:
            self.remark.setText(_TO_SCORE)
        else:
            self.remark.setText(_KEPT if self.session.corpus and not self._replaced() else "")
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

    def _replaced(self) -> CorpusEntry | None:
        """The corpus that is being changed, unless the user has turned to another text."""
        shown, tab = self._shown, self.chooser.origin.currentIndex()
        if shown is None or tab == _IN_THE_PROJECT:
            return shown
        if shown.source is None:
            return None
        if tab == PASTE:
            return shown if shown.source.pasted is not None else None
        try:
            source, categories = self.chooser.source(), self.chooser.reading().categories
        except UserError:
            return None
        same_files = (source.paths, source.key) == (shown.source.paths, shown.source.key)
        return shown if same_files and categories == shown.corpus.text.reading.categories else None

    def _open_if_lesson(self, path: str) -> None:
        """This is where File ▸ Open leads, so it is where a student may look."""
        if path.lower().endswith(LESSON_SUFFIX) and os.path.isfile(path):  # noqa: PTH113 - it never raises
            self.reject()
            self.session.open(Path(path))

    def accept(self) -> None:
        try:
            self._open()
        except UserError as error:
            tell(self, str(error))
            return
        super().accept()

    def _open(self) -> None:
        session, chooser = self.session, self.chooser
        if self._to_score:
            session.open_texts(chooser.source(), chooser.reading(), self._to_score)
            return
        split, conventions = self.split.settings(), self.conventions.settings()
        # The rest of the split depends on the size of the text, which is known only once it has been read.
        changes = {name: getattr(split, name) for name in self.split.chosen}
        if self._shown and chooser.origin.currentIndex() == _IN_THE_PROJECT:
            session.open_corpus(self._shown.corpus, self.tokens.settings(), changes, conventions, self._shown)
        else:
            session.open_corpus(chooser.source(), chooser.reading(), changes, conventions, self._replaced())
