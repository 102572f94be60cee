"""The one export dialog. Everything is drawn in a worker, so that matplotlib never stalls the window."""

import json
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QComboBox, QDialog, QFormLayout, QWidget

from lmexplorer.core.errors import UserError
from lmexplorer.figures.export import PICTURES, FileFormat, export, for_clipboard, preview
from lmexplorer.figures.page import PRESETS, Page
from lmexplorer.figures.spec import Figure, Table
from lmexplorer.gui import theme
from lmexplorer.gui.dialogs.files import choose_target
from lmexplorer.gui.export.preview import ExportPreview
from lmexplorer.gui.export.saving import save_from_dialog
from lmexplorer.gui.preferences import preferences
from lmexplorer.gui.services import Services
from lmexplorer.gui.widgets.form import SettingsForm
from lmexplorer.gui.widgets.parts import STRETCH, button, column, label, row

_FORMATS = {
    "png": "PNG picture",
    "pdf": "PDF picture",
    "svg": "SVG picture",
    "csv": "CSV data",
    "md": "Markdown table",
    "tex": "LaTeX table",
}
_WORDING = ("title", "show_title", "show_caption")


def _last_page() -> Page:
    with suppress(UserError, ValueError):
        return Page.parse(json.loads(str(preferences().value("export/page", "{}"))))
    return Page()


class ExportDialog(QDialog):
    def __init__(self, figure: Figure, services: Services, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._figure, self._page = figure, _last_page()
        self._services = services
        self._drawing, self._copying = services.jobs.runner(self), services.jobs.runner(self)
        self._outdated = False
        self._format_preference = "export/table" if isinstance(figure, Table) else "export/figure"

        self.format, self.preset = QComboBox(), QComboBox(placeholderText="Custom")
        for kind, name in _FORMATS.items():
            self.format.addItem(name, kind)
        last = preferences().value(self._format_preference, "csv" if isinstance(figure, Table) else "png")
        self.format.setCurrentIndex(max(self.format.findData(last), 0))
        for name in PRESETS:
            self.preset.addItem(name.capitalize(), name)
        self.form, self.preview, self.status = SettingsForm(self._page), ExportPreview(), label(wrap=True)
        self.form.editors["title"].control.setPlaceholderText(figure.title)
        rows = self.form.findChildren(QFormLayout)[0]
        rows.insertRow(0, "&Format", self.format)
        rows.insertRow(1, "Si&ze", self.preset)
        self.form.setFixedWidth(self.fontMetrics().height() * 15)

        self.copy = button("&Copy", self._copy, "Put the picture or the table on the clipboard.")
        self.save = button("&Save…", self._choose)
        self.save.setDefault(True)
        body = row(column(self.form, STRETCH), self.preview, spacing=theme.MARGIN)
        buttons = row(self.status, self.copy, self.save, button("Close", self.reject))
        buttons.setStretch(0, 1)
        self.setLayout(column(body, buttons, margin=theme.MARGIN, spacing=theme.MARGIN))
        self.setTabOrder(self.format, self.preset)
        self.setTabOrder(self.preset, self.form.editors["width"].control)
        self.resize(960, 540)
        self.format.setFocus()
        self.format.currentIndexChanged.connect(self._refresh)
        self.preset.activated.connect(lambda: self._set_page(self._page.sized(self.preset.currentData())))
        self.form.changed.connect(self._edited)
        self._refresh()

    @property
    def kind(self) -> FileFormat:
        kind: FileFormat = self.format.currentData()
        return kind

    def save_to(self, path: Path) -> None:
        self._remember_choices()
        save_from_dialog(self._services, self, self.status, path, export, self._figure, path, self._page)

    def _edited(self) -> None:
        try:
            page = self.form.settings()
        except UserError:  # which the form shows
            self._allow(False)
            return
        if page.unit != self._page.unit:
            self._set_page(self._page.in_unit(page.unit))
        else:
            self._page = page
            self._refresh()

    def _set_page(self, page: Page) -> None:
        self._page = page
        self.form.set_settings(page)
        self.form.changed.emit()

    def _allow(self, allowed: bool) -> None:
        self.copy.setEnabled(allowed)
        self.save.setEnabled(allowed)

    def _refresh(self) -> None:
        pictured = self.kind in PICTURES
        self.preset.setEnabled(pictured)
        self.preset.setCurrentIndex(self.preset.findData(self._page.preset))
        for name, editor in self.form.editors.items():
            used = self.kind != "csv" if name in _WORDING else pictured
            editor.setEnabled(self.kind == "png" if name == "dpi" else used)
        self._allow(not self.form.problem.text())
        self.status.clear()
        # Replacing a running preview would kill its worker, and matplotlib would have to load again.
        self._outdated = self._drawing.busy
        if not self._outdated:
            self._drawing.run(
                preview, self._figure, self.kind, self._page, done=self._drawn, failed=self._failed
            )

    def _drawn(self, result: bytes | str) -> None:
        self.preview.show_export(result)
        if self._outdated:
            self._refresh()

    def _failed(self, message: str) -> None:
        self.status.setText(message)
        if self._outdated:
            self._refresh()

    def _choose(self) -> None:
        name = (self._page.title or self._figure.title or "figure")[:60]
        choose_target(self, "Export", name, _FORMATS[self.kind], f".{self.kind}", self.save_to)

    def _copy(self) -> None:
        self._remember_choices()
        self.status.setText("Copying…")
        self._copying.run(
            for_clipboard, self._figure, self.kind, self._page, done=self._copied, failed=self.status.setText
        )

    def _copied(self, result: bytes | str) -> None:
        if isinstance(result, str):
            QApplication.clipboard().setText(result)
        else:
            QApplication.clipboard().setImage(QImage.fromData(result))
        self.status.setText("Copied.")

    def _remember_choices(self) -> None:
        preferences().setValue("export/page", json.dumps(self._page.replace(title="").values()))
        preferences().setValue(self._format_preference, self.kind)
