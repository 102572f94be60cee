"""The form that adds or edits a model. It is made from the model's declared settings."""

from contextlib import suppress

from PySide6.QtCore import QSignalBlocker, Qt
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
from lmexplorer.gui.dialogs.pretrained import PretrainedForm
from lmexplorer.gui.dialogs.training_text import TrainingTextForm
from lmexplorer.gui.widgets.focus import step_focus
from lmexplorer.gui.widgets.form import SettingsForm
from lmexplorer.gui.widgets.parts import STRETCH, column, label, named, row, scrolling
from lmexplorer.models.registry import names, trainable_type
from lmexplorer.project.project import ShelfEntry
from lmexplorer.project.session import Session
from lmexplorer.project.training_text import TrainingText

_PRETRAINED = "pretrained"


class ModelDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, name: str, entry: ShelfEntry | None = None) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.session, self.entry, project = session, entry, session.project
        origin = entry.origin if entry else project.current
        corpus = origin.corpus if origin else None
        title = f"Edit {entry.label}" if entry else "Add a model"
        self.setWindowTitle(f"{title} of {origin.name}" if origin and len(project.corpora) > 1 else title)
        self.text = TrainingTextForm(project, corpus, entry.training_text if entry else TrainingText())

        self.kinds = named(QListWidget(), "Kind of model")
        self.kinds.addItems([trainable_type(each).title for each in names()])
        if entry is None:
            self.kinds.addItem("Pretrained (GPT-2…)")
        self.pretrained = PretrainedForm(session.pool)
        self.kinds.setFixedWidth(self.kinds.sizeHintForColumn(0) + 30)
        self.summary = label(wrap=True)
        self.form = SettingsForm(Settings())
        self._settings = column(self.form, label("Text", bold=True), self.text, STRETCH)
        self.members_heading = label("Mix these models. With none ticked, it trains its own.", wrap=True)
        self.members = named(QListWidget(), "Models to mix")
        self._candidates: list[ShelfEntry] = []
        self._offer_members()
        self.members.setMaximumHeight(self.fontMetrics().height() * 7)
        self.estimate = label(wrap=True, quiet=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.train = buttons.addButton("Train", QDialogButtonBox.ButtonRole.AcceptRole)
        self.train.setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)

        self._scroller = scrolling(self._settings)
        right = column(
            self.summary,
            self.members_heading,
            self.members,
            self._scroller,
            self.pretrained,
            self.estimate,
            buttons,
        )
        self.setLayout(row(self.kinds, right, margin=theme.MARGIN, spacing=14))
        self.resize(720, 560)
        self.kinds.currentRowChanged.connect(self._show_kind)
        self.text.changed.connect(self._text_changed)
        self.members.itemChanged.connect(self._check)
        self.pretrained.changed.connect(self._check)
        self.kinds.setCurrentRow([*names(), _PRETRAINED].index(name))

    @property
    def name(self) -> str:
        return [*names(), _PRETRAINED][self.kinds.currentRow()]

    def _offer_members(self) -> None:
        """Those that have the vocabulary which the mixture will have."""
        entry, project, text = self.entry, self.session.project, self.text.value()
        self._candidates = [e for e in project.in_shelf_order() if self.session.shelf.can_mix(e, entry, text)]
        with QSignalBlocker(self.members):
            self.members.clear()
            for each in self._candidates:
                item = QListWidgetItem(project.title(each), self.members)
                ticked = each in entry.members if entry else each.ticked and each.status == "ready"
                item.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)

    def _text_changed(self) -> None:
        with suppress(UserError):  # which `_check` shows
            self._offer_members()
        self._check()

    def _chosen_members(self) -> list[ShelfEntry]:
        states = (self.members.item(i).checkState() for i in range(self.members.count()))
        ticked = [each for each, state in zip(self._candidates, states, strict=True) if state.value]
        return ticked if trainable_type(self.name).takes_members else []

    def focusNextPrevChild(self, forwards: bool) -> bool:
        return step_focus([self], forwards) or super().focusNextPrevChild(forwards)

    def _show_kind(self) -> None:
        self._scroller.setVisible(self.name != _PRETRAINED)
        self.pretrained.setVisible(self.name == _PRETRAINED)
        if self.name == _PRETRAINED:
            self.summary.setText(
                "A transformer that others trained on a very large text, which may include yours."
            )
            self.pretrained.look_for_downloads()
            self._check()
            return
        kind = trainable_type(self.name)
        self.summary.setText(kind.summary)
        self.form.hide()
        self.form.deleteLater()
        editing = self.entry and self.entry.name == self.name
        self.form = SettingsForm(self.entry.settings if self.entry and editing else kind.settings_type())
        self.form.changed.connect(self._check)
        self._settings.insertWidget(0, self.form)
        self.form.show()
        self._check()

    def _check(self) -> None:
        is_pretrained = self.name == _PRETRAINED
        takes_members = not is_pretrained and trainable_type(self.name).takes_members
        for widget in (self.members_heading, self.members):
            widget.setVisible(takes_members and bool(self._candidates))
        self.train.setText(self.pretrained.action if is_pretrained else "Train")
        self.train.setEnabled(True)
        self.estimate.clear()
        try:
            if is_pretrained:
                self.pretrained.source()
                return
            settings, text = self.form.settings(), self.text.value()
        except UserError as error:
            self.estimate.setText(str(error))
            self.train.setEnabled(False)
            return
        # The time for other tokens is not known until the corpus has been cut into them.
        origin = self.entry.origin if self.entry else self.session.project.current
        read = [
            each for each in self.session.project.readings() if (each.origin, each.text) == (origin, text)
        ]
        if read and not self._chosen_members():
            estimate = trainable_type(self.name).estimate(read[0].corpus, settings)
            time = (
                "a moment" if estimate.seconds < 1 else f"about {formats.duration(round(estimate.seconds))}"
            )
            self.estimate.setText(f"Training takes {time.replace('.0', '')}. {estimate.warning}")

    def accept(self) -> None:
        if not self.train.isEnabled():
            return
        if self.name == _PRETRAINED:
            self.session.shelf.import_model(self.pretrained.source(), self.session.failed.emit)
            super().accept()
            return
        settings, members, text = self.form.settings(), self._chosen_members(), self.text.value()
        if self.entry:
            self.session.shelf.edit(self.entry, self.name, settings, members, text)
        else:
            self.session.shelf.add(self.name, settings, members=members, text=text)
        super().accept()
