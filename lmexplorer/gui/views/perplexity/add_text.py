"""The form that reads further texts to score."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from lmexplorer.core.errors import UserError
from lmexplorer.gui import theme
from lmexplorer.gui.dialogs.source import FILES, SourceChooser
from lmexplorer.gui.services import Services
from lmexplorer.gui.widgets.parts import STRETCH, column, label, row, tip
from lmexplorer.text.loading import Source
from lmexplorer.text.options import Reading
from lmexplorer.text.text import Text
from lmexplorer.topics.perplexity.texts import read_texts

_AS_THE_CORPUS = ("tokens", "case")


class AddTextDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        services: Services,
        reading: Reading,
        keep: Callable[[list[tuple[str, Text]]], object],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Add a text to score")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._runner, self._reading, self._keep = services.jobs.runner(self), reading, keep
        self.chooser = SourceChooser(services, separate_parts=False)
        self.remark = label(
            "Each file, folder or ticked category is scored by itself.", quiet=True, wrap=True
        )
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.ok = buttons.addButton("Add", QDialogButtonBox.ButtonRole.AcceptRole)
        self.ok.setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.rejected.connect(self._runner.cancel)
        columns = row(spacing=16)
        columns.addLayout(column(self.chooser.origin, self.chooser), 2)
        columns.addLayout(column(label("Reading", bold=True), self.chooser.reading_panel, STRETCH), 1)
        self.setLayout(column(columns, self.remark, buttons, margin=theme.MARGIN))
        self.resize(940, 560)

        self.chooser.source_changed.connect(self._source_changed)
        # Another category of the corpus itself is the likeliest thing to be wanted.
        source = services.session.project.source
        if source and reading.categories:
            self.chooser.set_source(Source(source.paths, key=source.key), reading.replace(categories=()))
        else:
            self.chooser.origin.setCurrentIndex(FILES)
        self._source_changed()

    def _source_changed(self) -> None:
        for name in _AS_THE_CORPUS:
            editor = self.chooser.form.editors[name]
            editor.set_value(getattr(self._reading, name))
            editor.setEnabled(False)
            editor.setToolTip(tip("A text has to be read as the corpus was."))
        entry = self.chooser.entry()
        self.ok.setText("Download and add" if entry and entry.needs_download else "Add")

    def accept(self) -> None:
        try:
            arguments = self.chooser.source(), self.chooser.reading()
        except UserError as error:
            self.remark.setText(str(error))
            return
        self.remark.setText("Reading…")
        self._runner.run(
            read_texts,
            *arguments,
            done=self._read,
            failed=self.remark.setText,
            progress=lambda job: self.remark.setText(f"{job.message or 'Reading'}… {job.fraction:.0%}"),
        )

    def _read(self, texts: list[tuple[str, Text]]) -> None:
        self._keep(texts)
        super().accept()
