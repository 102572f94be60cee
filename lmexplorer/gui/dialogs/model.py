"""The form that adds or edits a model. It is made from the model's declared settings."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QListWidget,
    QListWidgetItem,
    QWidget,
)

from lmexplorer.core import formats
from lmexplorer.core.errors import UserError
from lmexplorer.core.settings import Settings
from lmexplorer.gui import theme
from lmexplorer.gui.widgets.focus import step_focus
from lmexplorer.gui.widgets.form import SettingsForm
from lmexplorer.gui.widgets.parts import STRETCH, column, label, named, row, scrolling
from lmexplorer.models.registry import names, trainable_type
from lmexplorer.project.project import ShelfEntry
from lmexplorer.project.session import Session


class ModelDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, name: str, entry: ShelfEntry | None = None) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(f"Edit {entry.label}" if entry else "Add a model")
        self.session, self.entry = session, entry

        self.kinds = named(QListWidget(), "Kind of model")
        self.kinds.addItems([trainable_type(each).title for each in names()])
        self.kinds.setFixedWidth(self.kinds.sizeHintForColumn(0) + 30)
        self.summary = label(wrap=True)
        self.form = SettingsForm(Settings())
        self._settings = column(self.form, STRETCH)
        self.members_heading = label("Mix these models. With none ticked, it trains its own.", wrap=True)
        self.members = named(QListWidget(), "Models to mix")
        self._candidates = [each for each in session.project.entries if session.shelf.can_mix(each, entry)]
        for candidate in self._candidates:
            item = QListWidgetItem(candidate.label, self.members)
            ticked = candidate in entry.members if entry else candidate.ticked and candidate.status == "ready"
            item.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
        self.members.setMaximumHeight(self.fontMetrics().height() * 7)
        self.estimate = label(wrap=True, quiet=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.train = buttons.addButton("Train", QDialogButtonBox.ButtonRole.AcceptRole)
        self.train.setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)

        right = column(
            self.summary,
            self.members_heading,
            self.members,
            scrolling(self._settings),
            self.estimate,
            buttons,
        )
        self.setLayout(row(self.kinds, right, margin=theme.MARGIN, spacing=14))
        self.resize(720, 500)
        self.kinds.currentRowChanged.connect(self._show_kind)
        self.members.itemChanged.connect(self._check)
        self.kinds.setCurrentRow(names().index(name))

    @property
    def name(self) -> str:
        return names()[self.kinds.currentRow()]

    def _chosen_members(self) -> list[ShelfEntry]:
        states = (self.members.item(i).checkState() for i in range(self.members.count()))
        ticked = [each for each, state in zip(self._candidates, states, strict=True) if state.value]
        return ticked if trainable_type(self.name).takes_members else []

    def focusNextPrevChild(self, forwards: bool) -> bool:
        return step_focus([self], forwards) or super().focusNextPrevChild(forwards)

    def _show_kind(self) -> None:
        kind = trainable_type(self.name)
        self.summary.setText(kind.summary)
        self.form.hide()
        self.form.deleteLater()
        editing = self.entry and self.entry.name == self.name
        self.form = SettingsForm(self.entry.settings if self.entry and editing else kind.settings_type())
        self.form.changed.connect(self._check)
        self._settings.insertWidget(0, self.form)
        self.form.show()
        for widget in (self.members_heading, self.members):
            widget.setVisible(trainable_type(self.name).takes_members and bool(self._candidates))
        self._check()

    def _check(self) -> None:
        self.estimate.clear()
        try:
            settings = self.form.settings()
        except UserError as error:
            self.estimate.setText(str(error))
            self.train.setEnabled(False)
            return
        self.train.setEnabled(True)
        if (corpus := self.session.corpus) and not self._chosen_members():
            estimate = trainable_type(self.name).estimate(corpus, settings)
            time = (
                "a moment" if estimate.seconds < 1 else f"about {formats.duration(round(estimate.seconds))}"
            )
            self.estimate.setText(f"Training takes {time.replace('.0', '')}. {estimate.warning}")

    def accept(self) -> None:
        if not self.train.isEnabled():
            return
        if self.entry:
            self.session.shelf.edit(self.entry, self.name, self.form.settings(), self._chosen_members())
        else:
            self.session.shelf.add(self.name, self.form.settings(), members=self._chosen_members())
        super().accept()
