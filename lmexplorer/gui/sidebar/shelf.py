"""The list of models, and what can be done to each."""

from pathlib import Path

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtWidgets import QMenu, QWidget

from lmexplorer.gui import theme
from lmexplorer.gui.dialogs.files import choose_files, choose_target
from lmexplorer.gui.dialogs.model import ModelDialog
from lmexplorer.gui.dialogs.rename import ask_for_name
from lmexplorer.gui.key_names import with_native_keys
from lmexplorer.gui.services import Services
from lmexplorer.gui.sidebar.card import ModelCard
from lmexplorer.gui.widgets.parts import STRETCH, button, column, label, row, scrolling, tip
from lmexplorer.models.base import Model
from lmexplorer.models.capabilities import HasNgrams
from lmexplorer.project.jobs import JobFunction
from lmexplorer.project.project import ShelfEntry
from lmexplorer.project.shelf import work
from lmexplorer.project.shelf.token_comparison import train_on_each_kind_of_token

_NEW_CARDS_AT_ONCE = 8
"""A card takes milliseconds to make, so a long shelf fills over several turns of the event loop."""


class ShelfPanel(QWidget):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self.services, self.session = services, services.session
        self.cards: dict[ShelfEntry, ModelCard] = {}
        self.add = button(
            "+ Add",
            self.add_model,
            with_native_keys("Train another model, or add a pretrained one (Ctrl+M)."),
        )
        self.undo = button("Undo remove", lambda: self.session.corpora.undo_remove())
        self.retrain = button("Retrain on the changed corpus", lambda: self.session.shelf.retrain_stale())
        self.same = button("Train the same models here", self.train_same)
        self._list = column(STRETCH, spacing=6)
        self.scroller = scrolling(self._list)
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        heading = row(label("MODELS", bold=True, quiet=True), STRETCH, self.add)
        self.setLayout(column(heading, self.retrain, self.same, self.scroller, self.undo))

        self._more_cards = QTimer(self, singleShot=True, interval=1)
        self._more_cards.timeout.connect(self._refresh)

        services.add_model.connect(self.add_model)
        theme.notifier().changed.connect(self._restyle)
        self.session.shelf_changed.connect(self._refresh)
        self.session.corpus_changed.connect(lambda: self.scroller.verticalScrollBar().setValue(0))
        self.session.entry_progressed.connect(self._refresh_card)
        self._refresh()

    def add_model(self, name: str = "modified-kneser-ney") -> None:
        ModelDialog(self, self.session, name).open()

    def train_same(self) -> None:
        """Give the current corpus the models that only the others have."""
        if current := self.session.project.current:
            self.session.corpora.train_on(current, self.session.corpora.missing_models())

    def compare_tokens(self) -> None:
        if current := self.session.project.current:
            train_on_each_kind_of_token(self.session.shelf, current)
            self.services.go.emit("perplexity/compare")
        else:
            self.session.failed.emit("Open a corpus first, for the models to be trained on.")

    def import_model(self) -> None:
        patterns = "Models (*.lmx *.arpa *.lm *.gz *.bz2 *.xz);;All files (*)"
        failed = self.session.failed.emit
        choose_files(
            self, "Import a model", lambda paths: self.session.shelf.import_model(paths[0], failed), patterns
        )

    def _edit(self, entry: ShelfEntry) -> None:
        if not entry.imported:
            ModelDialog(self, self.session, entry.name, entry).open()

    def _restyle(self) -> None:
        for card in self.cards.values():
            card.restyle()

    def _refresh_card(self, entry: ShelfEntry) -> None:
        if entry in self.cards:
            self.cards[entry].refresh()

    def _refresh(self) -> None:
        project = self.session.project
        for entry in set(self.cards) - set(project.entries):
            card = self.cards.pop(entry)
            self._list.removeWidget(card)
            card.hide()
            card.deleteLater()
        in_order = project.in_shelf_order()
        without_cards = [entry for entry in in_order if entry not in self.cards]
        room = 0 if self._more_cards.isActive() else _NEW_CARDS_AT_ONCE
        for entry in without_cards[:room]:
            card = self.cards[entry] = ModelCard(self.session, entry)
            card.menu_wanted.connect(self._show_menu)
            card.edit_wanted.connect(self._edit)
        if room and len(without_cards) > room:
            self._more_cards.start()
        for place, entry in enumerate(each for each in in_order if each in self.cards):
            if self._list.indexOf(self.cards[entry]) != place:
                self._list.removeWidget(self.cards[entry])
                self._list.insertWidget(place, self.cards[entry])
            self.cards[entry].refresh()
        self.retrain.setVisible(any(entry.status == "stale" for entry in project.entries))
        missing = self.session.corpora.missing_models()
        self.same.setVisible(bool(missing))
        self.same.setToolTip(tip("\n".join(["Other corpora have:", *(entry.label for entry in missing)])))
        self.undo.setVisible(bool(project.removed))

    def _show_menu(self, entry: ShelfEntry, place: QPoint) -> None:
        shelf, model, menu = self.session.shelf, entry.model, QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("&Edit…", lambda: self._edit(entry)).setEnabled(not entry.imported)
        menu.addAction("&Rename…", lambda: self._rename(entry))
        menu.addAction("&Duplicate", lambda: shelf.duplicate(entry)).setEnabled(bool(entry.name))
        if model:
            if model.resumable and entry.status == "ready" and not entry.imported:
                menu.addAction("&Train further", lambda: shelf.resume(entry))
            menu.addSeparator()
            menu.addAction(
                "&Save model…", lambda: self._write(entry, model, work.save_model, "Models", ".lmx")
            )
            if isinstance(model, HasNgrams):
                menu.addAction(
                    "Export as &ARPA…", lambda: self._write(entry, model, work.save_arpa, "ARPA", ".arpa")
                )
        menu.addSeparator()
        menu.addAction("Re&move", lambda: shelf.remove(entry))
        menu.popup(place)

    def _rename(self, entry: ShelfEntry) -> None:
        ask_for_name(
            self, "Rename the model", entry.label, lambda name: self.session.shelf.rename(entry, name)
        )

    def _write(
        self, entry: ShelfEntry, model: Model, write: JobFunction[Model, Path, None], kind: str, suffix: str
    ) -> None:
        def start(path: Path) -> None:
            status = self.services.status
            status.emit(f"Writing {path.name}…")
            self.session.writer.write(write, model, path, then=lambda: status.emit(f"Saved {path}"))

        choose_target(self, f"Save {entry.label}", entry.label, kind, suffix, start)
