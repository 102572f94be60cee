"""The form that opens a corpus."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from lmexplorer.core.errors import UserError
from lmexplorer.gui import theme
from lmexplorer.gui.dialogs.source import PASTE, SourceChooser
from lmexplorer.gui.services import Services
from lmexplorer.gui.widgets.form import SettingsForm
from lmexplorer.gui.widgets.parts import STRETCH, column, label, row, scrolling, tell
from lmexplorer.project.opening import FEWEST_TO_SPLIT, usual_split
from lmexplorer.text.loading import Preview, Source
from lmexplorer.text.options import Conventions, Split

_AS_IT_IS = PASTE + 1


class CorpusDialog(QDialog):
    def __init__(self, parent: QWidget, services: Services, source: Source | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Open a corpus")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.session = services.session
        corpus, current = self.session.corpus, self.session.project.source
        self.chooser = SourceChooser(services)
        self.split = SettingsForm(Split())
        self.conventions = SettingsForm(corpus.vocabulary.conventions if corpus else Conventions())
        self._split_is_ours = True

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
        self.split.changed.connect(lambda: setattr(self, "_split_is_ours", False))
        self._source_changed()
        if source:
            self.chooser.set_source(source)
        elif corpus:
            if current:
                self.chooser.set_source(current, corpus.text.reading)
            else:
                about = f"{corpus.name}, as it was saved in the project. You can divide it anew."
                self.chooser.origin.addTab(label(about, wrap=True), "In the project")
                self.chooser.origin.setCurrentIndex(_AS_IT_IS)
            self.split.set_settings(corpus.split)
            self._split_is_ours = False

    def _source_changed(self) -> None:
        entry, from_files = self.chooser.entry(), self.chooser.origin.currentIndex() != _AS_IT_IS
        self.ok.setText("Download and open" if entry and entry.needs_download else "Open")
        self.chooser.reading_panel.setEnabled(from_files)
        self.chooser.setVisible(from_files)
        pasted = self.chooser.origin.currentIndex() == PASTE
        self.split.set_settings(entry.split if entry else usual_split(0 if pasted else FEWEST_TO_SPLIT))
        self._split_is_ours = not entry

    def _previewed(self, seen: Preview) -> None:
        if self._split_is_ours:
            self.split.set_settings(usual_split(len(seen.sentences)))

    def accept(self) -> None:
        try:
            split = None if self._split_is_ours else self.split.settings()
            if (corpus := self.session.corpus) and self.chooser.origin.currentIndex() == _AS_IT_IS:
                self.session.open_corpus(corpus, None, split, self.conventions.settings())
            else:
                self.session.open_corpus(
                    self.chooser.source(), self.chooser.reading(), split, self.conventions.settings()
                )
        except UserError as error:
            tell(self, str(error))
        else:
            super().accept()
