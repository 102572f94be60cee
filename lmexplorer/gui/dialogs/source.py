"""Choosing a text and how to read it, with a preview of the result."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import (
    QComboBox,
    QFileDialog,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QTabWidget,
    QWidget,
)

from lmexplorer.core.errors import UserError
from lmexplorer.gui.dialogs.encoding import EncodingQuestion
from lmexplorer.gui.dialogs.files import choose_files
from lmexplorer.gui.dialogs.language import LanguageChoice
from lmexplorer.gui.services import Services
from lmexplorer.gui.widgets.form import SettingsForm
from lmexplorer.gui.widgets.parts import STRETCH, button, column, label, named, row, tip
from lmexplorer.project.corpora.encoding_doubt import preview_or_doubt
from lmexplorer.project.corpora.opening import FEWEST_TO_SPLIT
from lmexplorer.text import catalogue, languages
from lmexplorer.text.loading import Preview, Source
from lmexplorer.text.options import Reading
from lmexplorer.text.readers.decoding import UncertainEncoding

CATALOGUE, FILES, PASTE = range(3)
_SEPARATOR = " | "
_TYPING_PAUSE_MS = 150
_NOTICES_SHOWN = 4
_FORMATS_IN_SHORT = (
    "Text, Markdown, Word, ODT, RTF, PDF, EPUB, HTML, XML, subtitles, WhatsApp, CSV, Excel, JSON or CoNLL; "
    "plain, or in zip, tar, gz, bz2 or xz."
)


class SourceChooser(QWidget):
    """The widget itself is the preview. `origin` and `reading_panel` are for its owner to lay out."""

    source_changed = Signal()
    previewed = Signal(object)

    def __init__(self, services: Services, separate_parts: bool = True) -> None:
        super().__init__()
        self._runner = services.jobs.runner(self)
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._update_preview)

        self.origin = named(QTabWidget(), "Where the text comes from")
        self.origin.addTab(self._catalogue_tab(), "Catalogue")
        self.origin.addTab(self._files_tab(separate_parts), "Files")
        self.pasted = QPlainTextEdit(placeholderText="Paste or type the text here.", tabChangesFocus=True)
        self.pasted.setAccessibleName("Pasted text")
        self.origin.addTab(self.pasted, "Paste")

        self.form = SettingsForm(Reading(), hidden=("column", "categories", "language"))
        self.language = LanguageChoice()
        self.column = named(QComboBox(), "Column", "The column of the table that holds the text.")
        self.categories = named(QListWidget(), "Categories", "With none ticked, all are read.")
        self.categories.setFixedHeight(self.fontMetrics().height() * 6)
        self._choices = QFormLayout()
        self._choices.addRow("Language", self.language)
        self._choices.addRow("Column", self.column)
        self._choices.addRow("Categories", self.categories)
        self.reading_panel = QWidget()
        self.reading_panel.setLayout(column(self._choices, self.form))

        self.found = label(wrap=True, quiet=True)
        self.sentences = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "Preview")
        self.sentences.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.question = EncodingQuestion()
        self.question.answered.connect(self._use_encoding)
        heading = label("Preview: a sentence a line", bold=True)
        self.setLayout(column(self.question, heading, self.sentences, self.found))
        self._column_is_chosen = False
        self.column.activated.connect(self._choose_column)

        for signal in (self.origin.currentChanged, self.listed.currentRowChanged, self.paths.textChanged):
            signal.connect(self._source_changed)
        for edited in (
            self.pasted.textChanged,
            self.form.changed,
            self.language.activated,
            self.column.activated,
            self.categories.itemChanged,
            self.dev.editingFinished,
            self.test.editingFinished,
        ):
            edited.connect(lambda *_: self._pause.start())
        self.listed.setCurrentRow(0)

    def set_source(self, source: Source, reading: Reading | None = None) -> None:
        if source.key:
            self.listed.setCurrentRow([entry.key for entry in catalogue.entries()].index(source.key))
        self.paths.setText(_SEPARATOR.join(source.paths))
        self.dev.setText(source.dev or "")
        self.test.setText(source.test or "")
        self.pasted.setPlainText(source.pasted or "")
        self.origin.setCurrentIndex(CATALOGUE if source.key else FILES if source.paths else PASTE)
        if source.pasted is not None:
            self.pasted.setFocus()
        if reading:
            self.form.set_chosen(reading, entry.reading if (entry := self.entry()) else Reading())
            self._offer_choices(
                (reading.column,) if reading.column else (), reading.column, reading.categories
            )
            self.language.set_code(reading.language)
            self._column_is_chosen = reading.column is not None
            for item in self._category_items():
                item.setCheckState(Qt.CheckState.Checked)

    def entry(self) -> catalogue.CatalogueEntry | None:
        return (
            catalogue.entries()[self.listed.currentRow()] if self.origin.currentIndex() == CATALOGUE else None
        )

    def source(self) -> Source:
        if entry := self.entry():
            return Source(key=entry.key)
        if self.origin.currentIndex() == PASTE:
            if not self.pasted.toPlainText().strip():
                raise UserError("Paste or type some text.")
            return Source(pasted=self.pasted.toPlainText())
        if not self.paths.text().strip():
            raise UserError("Choose files or a folder, or drop them on the window.")
        paths = (path.strip().strip('"') for path in self.paths.text().split(_SEPARATOR))
        return Source.of(*paths, dev=self.dev.text().strip(), test=self.test.text().strip())

    def reading(self) -> Reading:
        reading: Reading = self.form.settings()
        # A guess is not passed on as a choice, because each file or sheet may name its column differently.
        chosen_column = self.column.currentText() if self._column_is_chosen else None
        return reading.replace(column=chosen_column, categories=self._ticked(), language=self.language.code())

    def _choose_column(self) -> None:
        self._column_is_chosen = True

    def _use_encoding(self, encoding: str) -> None:
        self.form.editors["encoding"].set_value(encoding)
        self._pause.start()

    def _category_items(self) -> list[QListWidgetItem]:
        return [self.categories.item(i) for i in range(self.categories.count())]

    def _ticked(self) -> list[str]:
        return [item.text() for item in self._category_items() if item.checkState() == Qt.CheckState.Checked]

    def _catalogue_tab(self) -> QWidget:
        self.listed = named(QListWidget(), "Catalogue")
        self.listed.addItems(
            [
                f"{each.title}  (download)" if each.needs_download else each.title
                for each in catalogue.entries()
            ]
        )
        self.about = label(wrap=True)
        self.about.setAlignment(Qt.AlignmentFlag.AlignTop)
        tab, layout = QWidget(), row(margin=8, spacing=12)
        layout.addWidget(self.listed, 1)
        layout.addWidget(self.about, 1)
        tab.setLayout(layout)
        return tab

    def _files_tab(self, separate_parts: bool) -> QWidget:
        def chooser(target: QLineEdit, mode: QFileDialog.FileMode) -> Callable[[], None]:
            def chosen(paths: list[Path]) -> None:
                target.setText(_SEPARATOR.join(map(str, paths)))

            return lambda: choose_files(self, "Choose the text", chosen, mode=mode)

        tab, modes = QWidget(), QFileDialog.FileMode
        form = QFormLayout(tab)
        self.paths = named(QLineEdit(maxLength=2**30), "Files or folder")
        self.browse = button("Files…", chooser(self.paths, modes.ExistingFiles))
        form.addRow(
            "Text", row(self.paths, self.browse, button("Folder…", chooser(self.paths, modes.Directory)))
        )
        self.dev, self.test = (QLineEdit(placeholderText="Optional") for _ in range(2))
        for name, line in (("Dev text", self.dev), ("Test text", self.test)):
            line.setAccessibleName(name)
            form.addRow(name, row(line, button("File…", chooser(line, modes.ExistingFile))))
            form.setRowVisible(form.rowCount() - 1, separate_parts)
        form.addRow(column(label(_FORMATS_IN_SHORT, quiet=True, wrap=True), STRETCH))
        return tab

    def _source_changed(self) -> None:
        if entry := self.entry():
            self.about.setText(f"{entry.description}\n\nCredit: {entry.credit}\nLicence: {entry.licence}")
        self.form.suggest(entry.reading if entry else Reading())
        self.language.forget_guess()
        self._offer_choices((), None, ())
        self._column_is_chosen = False
        if not self.question.isHidden():  # the answer was about the file before
            self.question.hide()
            self.form.editors["encoding"].set_value(None)
        self._pause.start()
        self.source_changed.emit()

    def _offer_choices(
        self, columns: tuple[str, ...], chosen: str | None, categories: tuple[str, ...]
    ) -> None:
        self.column.clear()
        self.column.addItems(columns)
        self.column.setCurrentText(chosen or "")
        if list(categories) != [item.text() for item in self._category_items()]:
            ticked = self._ticked()
            self.categories.clear()
            for category in categories:
                item = QListWidgetItem(category)
                item.setCheckState(Qt.CheckState.Checked if category in ticked else Qt.CheckState.Unchecked)
                self.categories.addItem(item)
        self._choices.setRowVisible(self.column, len(columns) > 1)
        self._choices.setRowVisible(self.categories, len(categories) > 1)

    def _update_preview(self) -> None:
        try:
            arguments = self.source(), self.reading(), FEWEST_TO_SPLIT
        except UserError as error:
            self._runner.cancel()
            self._show_problem(str(error))
            return
        self.found.setText("Reading…")
        self._runner.run(preview_or_doubt, *arguments, done=self._show, failed=self._show_problem)

    def _show_problem(self, message: str) -> None:
        self.sentences.clear()
        self.found.setText(message)

    def _show(self, seen: Preview | UncertainEncoding) -> None:
        if isinstance(seen, UncertainEncoding):
            self.question.ask(seen)
            return
        self.sentences.setPlainText("\n".join(" ".join(sentence[:200]) for sentence in seen.sentences))
        found = {
            "Format": seen.format,
            "Encoding": seen.encoding,
            "Language": seen.language and languages.NAMES[seen.language],
            "Layout": seen.layout,
        }
        facts = [f"{name}: {value}." for name, value in found.items() if value]
        # The last notices name the formats.
        lines = [*reversed(seen.notices[-_NOTICES_SHOWN:]), " ".join(facts)]
        if len(seen.notices) > _NOTICES_SHOWN:
            lines.append(f"Point here for all {len(seen.notices):,} notices.")
        self.found.setText("\n".join(filter(None, lines)))
        self.found.setToolTip(tip("\n".join(seen.notices[:40])))
        self._offer_choices(seen.columns, seen.column, seen.categories)
        self.previewed.emit(seen)
