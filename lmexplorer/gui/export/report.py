"""The report's contents: look through them, reorder, remove and save."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QDialog, QListWidget, QWidget

from lmexplorer.figures.report.saving import files_in_the_way, labels, save_report
from lmexplorer.figures.spec import Figure
from lmexplorer.gui import theme
from lmexplorer.gui.canvas.view import FigureView
from lmexplorer.gui.dialogs.files import choose_target
from lmexplorer.gui.export.saving import save_from_dialog
from lmexplorer.gui.services import Services
from lmexplorer.gui.widgets.parts import ask, button, column, label, row

_FORMS = {".pdf": "One PDF", ".md": "Markdown page with figures", ".tex": "LaTeX page with figures"}


class ReportDialog(QDialog):
    changed = Signal()
    """The list that was given has been changed in place."""

    def __init__(self, report: list[Figure], services: Services, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Report")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._report, self._services = report, services
        self.contents, self.view = QListWidget(), FigureView()
        self.contents.setAccessibleName("Contents")
        self.contents.setWordWrap(True)
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.contents.currentRowChanged.connect(self._show)
        self.up, self.down = button("&Up", lambda: self._move(-1)), button("&Down", lambda: self._move(1))
        self.remove = button("&Remove", self._remove)
        self.form, self.status = QComboBox(), label(wrap=True)
        self.form.setAccessibleName("Format")
        for suffix, name in _FORMS.items():
            self.form.addItem(name, suffix)
        self.save = button("&Save…", self._choose)
        self.save.setDefault(True)

        body = row(
            column(self.contents, row(self.up, self.down, self.remove)), self.view, spacing=theme.MARGIN
        )
        body.setStretch(0, 1)
        body.setStretch(1, 2)
        buttons = row(self.status, self.form, self.save, button("Close", self.reject))
        buttons.setStretch(0, 1)
        self.setLayout(column(body, buttons, margin=theme.MARGIN, spacing=theme.MARGIN))
        self.resize(960, 540)
        self._list(0)

    def save_to(self, path: Path) -> None:
        if not (taken := files_in_the_way(self._report, path)):
            self._save(path, replace_figures=False)
            return
        names = taken[0].name if len(taken) == 1 else f"{taken[0].name} and {len(taken) - 1} more"
        answers = {
            "Use a new folder": lambda: self._save(path, replace_figures=False),
            "Replace": lambda: self._save(path, replace_figures=True),
            "Cancel": None,
        }
        ask(self, f"The report's figures would replace {names} in {taken[0].parent.name}.", answers)

    def _save(self, path: Path, replace_figures: bool) -> None:
        figures = list(self._report)
        save_from_dialog(self._services, self, self.status, path, save_report, figures, path, replace_figures)

    def _list(self, current: int) -> None:
        self.contents.blockSignals(True)
        self.contents.clear()
        named = zip(labels(self._report), self._report, strict=True)
        self.contents.addItems([f"{name}. {figure.title}" for name, figure in named])
        self.contents.setCurrentRow(min(current, len(self._report) - 1))
        self.contents.blockSignals(False)
        self._show(self.contents.currentRow())

    def _show(self, index: int) -> None:
        self.up.setEnabled(index > 0)
        self.down.setEnabled(0 <= index < len(self._report) - 1)
        self.remove.setEnabled(index >= 0)
        self.save.setEnabled(bool(self._report))
        if index >= 0:
            self.view.show_figure(self._report[index])
        else:
            self.view.show_message("The report is empty. Add figures and tables to it from the Export menu.")

    def _move(self, step: int) -> None:
        index = self.contents.currentRow()
        self._report.insert(index + step, self._report.pop(index))
        self._list(index + step)
        self.changed.emit()

    def _remove(self) -> None:
        index = self.contents.currentRow()
        del self._report[index]
        self._list(index)
        self.changed.emit()

    def _choose(self) -> None:
        choose_target(
            self, "Save the report", "report", self.form.currentText(), self.form.currentData(), self.save_to
        )
