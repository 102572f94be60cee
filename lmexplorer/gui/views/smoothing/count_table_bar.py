"""The settings of a method that is tried on a count table, and the way to the shelf."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from lmexplorer.core.settings import Settings
from lmexplorer.gui.widgets.form import SettingsBar
from lmexplorer.gui.widgets.parts import STRETCH, button, column, label, row


class CountTableBar(QWidget):
    changed = Signal()

    def __init__(
        self, edit: Callable[[], object], shelve: Callable[[], object], score: Callable[[], object]
    ) -> None:
        super().__init__()
        self.form = SettingsBar(Settings())
        self.shelve = button("Add to the shelf", shelve, "Next word and Sentences can then use this model.")
        self.score = button("Score a sentence", score, "Unsmoothed and with this method, side by side.")
        self.note = label(quiet=True, wrap=True)
        self._row = row(self.form, STRETCH, button("Edit the table…", edit), self.shelve, self.score)
        self.setLayout(column(self._row, self.note, spacing=4))

    def show_settings(self, settings: Settings) -> None:
        """Those under "More" tune or prune, which takes a text. The order is the table's."""
        hidden = [name for name, field in settings.fields().items() if field.more or name == "order"]
        old, self.form = self.form, SettingsBar(settings, hidden)
        self._row.replaceWidget(old, self.form)
        old.hide()
        old.deleteLater()
        self.form.changed.connect(self.changed)

    def values(self) -> dict[str, object]:
        """As typed, since only the table's order tells whether they fit."""
        return {name: editor.value() for name, editor in self.form.editors.items()}
