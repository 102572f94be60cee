"""The report's contents: write, rename, reorder, remove and save."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QDialog, QLineEdit, QListWidget, QWidget

from lmexplorer.figures.report.contents import Heading, Paragraph, Report, ReportItem
from lmexplorer.figures.report.saving import files_in_the_way, save_report
from lmexplorer.gui import theme
from lmexplorer.gui.dialogs.files import choose_target
from lmexplorer.gui.export.report_editor import ReportItemEditor
from lmexplorer.gui.export.saving import save_from_dialog
from lmexplorer.gui.services import Services
from lmexplorer.gui.widgets.parts import ask, button, column, label, named, row

_FORMS = {
    ".pdf": "One PDF",
    ".html": "One web page",
    ".md": "Markdown page with figures",
    ".tex": "LaTeX page with figures",
}


class ReportDialog(QDialog):
    changed = Signal()
    """The report that was given has been changed in place."""

    def __init__(self, report: Report, services: Services, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Report")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._report, self._services = report, services
        self._removed: list[tuple[int, ReportItem]] = []
        self.title = named(QLineEdit(report.title, placeholderText="What the report is about"), "Title")
        self.author = named(QLineEdit(report.author, placeholderText="Your name"), "Author")
        self.contents, self.editor = named(QListWidget(), "Contents"), ReportItemEditor()
        self.contents.setWordWrap(True)
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.add_heading = button("Add a &heading", lambda: self._add(Heading("")), "Above the chosen item.")
        self.add_text = button("Add a &paragraph", lambda: self._add(Paragraph("")), "Under the chosen item.")
        self.up, self.down = button("&Up", lambda: self._move(-1)), button("&Down", lambda: self._move(1))
        self.remove = button("&Remove", self._remove)
        self.put_back = button("Put &back", self._put_back, "Put back what was last removed.")
        self.form, self.status = named(QComboBox(), "Format"), label(wrap=True)
        for suffix, name in _FORMS.items():
            self.form.addItem(name, suffix)
        self.save = button("&Save…", self._choose)
        self.save.setDefault(True)
        self._lay_out()
        self.title.textChanged.connect(self._take_title_and_author)
        self.author.textChanged.connect(self._take_title_and_author)
        self.contents.currentRowChanged.connect(self._show)
        self.editor.edited.connect(self._take_edit)
        self._list(0)

    def _lay_out(self) -> None:
        top = row(label("Title"), self.title, label("Author"), self.author)
        top.setStretchFactor(self.title, 2)
        top.setStretchFactor(self.author, 1)
        adding = row(self.add_heading, self.add_text)
        arranging = row(self.up, self.down, self.remove, self.put_back)
        body = row(column(self.contents, adding, arranging), self.editor, spacing=theme.MARGIN)
        body.setStretch(0, 1)
        body.setStretch(1, 2)
        buttons = row(self.status, self.form, self.save, button("Close", self.reject))
        buttons.setStretch(0, 1)
        layout = column(top, body, buttons, margin=theme.MARGIN, spacing=theme.MARGIN)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.resize(1080, 620)
        if self.title.text() and not self.author.text():
            self.author.setFocus()  # as when a lesson is handed in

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
        report = self._report.copy()
        save_from_dialog(self._services, self, self.status, path, save_report, report, path, replace_figures)

    def _list(self, current: int) -> None:
        self.contents.blockSignals(True)
        self.contents.clear()
        self.contents.addItems(self._report.outline())
        self.contents.setCurrentRow(min(current, len(self._report.items) - 1))
        self.contents.blockSignals(False)
        self._show(self.contents.currentRow())

    def _show(self, place: int) -> None:
        items = self._report.items
        self.up.setEnabled(place > 0)
        self.down.setEnabled(0 <= place < len(items) - 1)
        self.remove.setEnabled(place >= 0)
        self.put_back.setEnabled(bool(self._removed))
        self.save.setEnabled(bool(items))
        self.editor.show_item(items[place] if place >= 0 else None)

    def _take_title_and_author(self) -> None:
        self._report.title, self._report.author = self.title.text().strip(), self.author.text().strip()
        self.changed.emit()

    def _take_edit(self, item: ReportItem) -> None:
        place = self.contents.currentRow()
        self._report.items[place] = item
        self.contents.item(place).setText(self._report.outline()[place])
        self.changed.emit()

    def _add(self, item: Heading | Paragraph) -> None:
        chosen = self.contents.currentRow()
        self._insert(max(chosen, 0) if isinstance(item, Heading) else chosen + 1, item)
        self.editor.text.setFocus()

    def _insert(self, place: int, item: ReportItem) -> None:
        self._report.items.insert(place, item)
        self._list(place)
        self.changed.emit()

    def _move(self, step: int) -> None:
        place = self.contents.currentRow()
        self._report.move(place, place + step)
        self._list(place + step)
        self.changed.emit()

    def _remove(self) -> None:
        place = self.contents.currentRow()
        self._removed.append((place, self._report.remove(place)))
        self._list(place)
        self.changed.emit()

    def _put_back(self) -> None:
        self._insert(*self._removed.pop())

    def _choose(self) -> None:
        name = self._report.title[:60] or "report"
        form, suffix = self.form.currentText(), self.form.currentData()
        choose_target(self, "Save the report", name, form, suffix, self.save_to)
