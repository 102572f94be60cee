"""Counts before and after smoothing: the corpus's word pairs, or a table of the user's."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from PySide6.QtCore import Qt

from lmexplorer.core.errors import UserError
from lmexplorer.core.store import Record
from lmexplorer.figures.palette import ACCENT
from lmexplorer.gui.dialogs.count_table import CountTableDialog
from lmexplorer.gui.views.smoothing.choosers import MethodPicker
from lmexplorer.gui.views.smoothing.count_table_bar import CountTableBar
from lmexplorer.gui.views.smoothing.sliders_page import SlidersPage
from lmexplorer.gui.widgets.pickers import Picker
from lmexplorer.models.ngram.from_counts import CountTableModel
from lmexplorer.models.ngram.smoother import Smoother
from lmexplorer.models.ngram.table_counts import TableCounts
from lmexplorer.models.registry import model_type
from lmexplorer.project.lessons.scene import PageInputs
from lmexplorer.project.project import ShelfEntry
from lmexplorer.text.count_table import TableSizes
from lmexplorer.topics.named_model import NamedModel, default_label
from lmexplorer.topics.smoothing.count_table_figure import (
    TriedTable,
    are_alike,
    count_table_figure,
    likely_sentence,
    try_table,
    typed_counts,
    unsmoothed,
)
from lmexplorer.topics.smoothing.methods import RAW, smoothers
from lmexplorer.topics.smoothing.tables_figure import TableOptions, pair_tables

_CORPUS, _OWN_TABLE = 0, 1


class TablesPage(SlidersPage[TableOptions]):
    """The state's "table" is as `CountTableDialog` gives it, and "table settings" has each method's."""

    name = "smoothing/tables"
    title = "Tables"
    wide = True

    def build(self) -> None:
        super().build()
        self.source = Picker("Counts from", "The corpus, or a table of counts such as textbooks give.", 12)
        self.source.addItems(["The corpus", "A count table…"])
        self.source.activated.connect(self._source_picked)
        self.method = MethodPicker(self, [RAW, *smoothers()], "add-lambda")
        self.controls.insertWidget(0, self.source)
        self.controls.insertWidget(1, self.method)
        self.controls.setStretchFactor(self.bar, 4)
        self.table_bar = CountTableBar(self.edit_table, self._shelve, self._score_sentence)
        self.table_bar.changed.connect(self._settings_changed)
        self.body.insertWidget(1, self.table_bar)
        self._model: CountTableModel | None = None

    def restore(self) -> None:
        self.method.restore()
        self._form_for: tuple[str, int] | None = None
        self._read: tuple[Record, TableCounts] | None = None
        """The counts, after the typed table that they were made from."""

    def lesson_inputs(self) -> PageInputs:
        inputs = super().lesson_inputs()
        if self.state.get("table") and self.state.get("uses table"):
            return PageInputs(inputs.views)
        inputs.views[self.name].pop("table", None)
        return inputs

    def refresh(self) -> None:
        typed, method = self.state.get("table"), self.method.currentData()
        uses_table = bool(typed and self.state.get("uses table"))
        self.source.setItemText(_OWN_TABLE, typed["name"] if typed else "A count table…")
        self.source.setCurrentIndex(_OWN_TABLE if uses_table else _CORPUS)
        self.table_bar.setVisible(uses_table)
        if typed and uses_table:
            self.panel.hide()
            self._model = None
            self._try_table(typed, method)
        else:
            self.try_methods(2, [method])

    def _try_table(self, typed: Record, method: str) -> None:
        """The table is read once, however many methods and settings are tried on it."""
        if self._read and self._read[0] == typed:
            settings = self._settings().get(method, {})
            self.compute(try_table, self._read[1], method, settings, then=self._show_tried)
        else:
            sizes, keep = TableSizes.parse(typed["sizes"]), partial(self._keep_counts, dict(typed))
            self.compute(typed_counts, typed["text"], typed["name"], sizes, then=keep)

    def _keep_counts(self, typed: Record, counts: TableCounts) -> None:
        self._read = typed, counts
        self.invalidate()

    def draw(self, raw: Smoother, named_models: list[NamedModel]) -> Sequence[float | None]:
        try:
            self.canvas.show_figure(pair_tables(raw, named_models[0], self.context, self.options))
        except UserError as problem:
            self.fail(str(problem))
        return [None]

    def edit_table(self) -> None:
        def use(typed: Record) -> None:
            self.state.update({"table": typed, "uses table": True})
            self.session.touch()
            self.invalidate()

        dialog = CountTableDialog(self, self.services, self.state.get("table", {}), use)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.open()

    def _source_picked(self, index: int) -> None:
        self.state["uses table"] = index == _OWN_TABLE
        self.invalidate()
        if index == _OWN_TABLE and "table" not in self.state:
            self.edit_table()

    def _settings(self) -> Record:
        settings: Record = self.state.setdefault("table settings", {})
        return settings

    def _settings_changed(self) -> None:
        if self._form_for:
            self._settings()[self._form_for[0]] = self.table_bar.values()
            self.invalidate()

    def _show_tried(self, tried: TriedTable) -> None:
        method, self._model = self.method.currentData(), tried.model
        if self._form_for != (method, tried.order):
            self._form_for = method, tried.order
            settings = model_type(method).settings_type.parse({"order": tried.order})
            with suppress(UserError):
                settings = settings.replace(**self._settings().get(method, {}))
            self.table_bar.show_settings(settings)
        self.table_bar.shelve.setEnabled(tried.model is not None)
        self.table_bar.score.setEnabled(tried.model is not None)
        self.table_bar.note.setText(" ".join(tried.model.training.notices) if tried.model else "")
        if tried.model is None:
            usable = ", ".join(model_type(name).title for name in tried.usable)
            self.say(
                tried.problem if method in tried.usable else f"{tried.problem} It is enough for: {usable}."
            )
            return
        try:
            named_model = NamedModel(_label(tried.model), ACCENT, tried.model)
            self.canvas.show_figure(count_table_figure(named_model, self.options))
        except UserError as problem:
            self.fail(str(problem))

    def _shelve(self) -> None:
        if model := self._model:
            self.services.status.emit(f"“{self._on_shelf(model).label}” is on the shelf.")

    def _on_shelf(self, model: CountTableModel) -> ShelfEntry:
        """Its entry, which is made unless the same counts are there under the same method."""
        for entry in self.session.project.entries:
            if isinstance(entry.model, CountTableModel) and are_alike(entry.model, model):
                return entry
        entry = self.session.shelf.put(model, imported=True)
        self.session.shelf.rename(entry, _label(model))
        return entry

    def _score_sentence(self) -> None:
        if not (model := self._model):
            return
        wanted = [self._on_shelf(unsmoothed(model)), self._on_shelf(model)]
        for entry in self.session.project.entries:
            self.session.shelf.tick(entry, entry in wanted)
        self.session.view_state("sentences/score")["add"] = [likely_sentence(model.counts.table)]
        self.services.go.emit("sentences/score")
        self.services.status.emit("Only the table's models are ticked now. Type any sentence of its words.")


def _label(model: CountTableModel) -> str:
    """With the textbooks' names for the two methods that their exercises ask for."""
    smoother = model.smoother
    label = default_label(type(smoother), smoother.settings)
    if smoother.name == RAW:
        label = label.replace(smoother.title, "Unsmoothed")
    elif smoother.name == "add-lambda" and smoother.settings.values()["lambda_"] == 1:
        label = label.replace(smoother.title, "Add-one")
    return f"{label}: {model.counts.table.name}"
