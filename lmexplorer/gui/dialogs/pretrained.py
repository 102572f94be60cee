"""The part of the add-model form that chooses a pretrained model: from a list, by name or from a folder."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QFileDialog, QLineEdit, QRadioButton, QWidget

from lmexplorer.core import formats
from lmexplorer.core.errors import UserError
from lmexplorer.gui.dialogs.files import choose_files
from lmexplorer.gui.jobs import JobRunner
from lmexplorer.gui.widgets.parts import STRETCH, button, column, label, named, row
from lmexplorer.models.pretrained.names import HUB_PREFIX, OFFERED, split_hub_name
from lmexplorer.project.jobs import Pool, ignore
from lmexplorer.project.shelf import work

_INDENT = 24
_ABOUT_DOWNLOADS = (
    "A model is downloaded from huggingface.co once, when you ask, and then works without the network. "
    "Only its weights, settings and tokenizer are fetched, and nothing in them is run."
)


class PretrainedForm(QWidget):
    changed = Signal()

    def __init__(self, pool: Pool) -> None:
        super().__init__()
        self._runner, self._choices = JobRunner(pool, self), QButtonGroup(self)
        self._downloaded: list[str] = []
        self.offered = {each.name: QRadioButton() for each in OFFERED}
        self.by_name, self.in_folder = QRadioButton("Another on Hugging Face"), QRadioButton("A folder")
        self.name = named(QLineEdit(placeholderText="owner/name"), "Name on Hugging Face")
        self.folder = named(QLineEdit(placeholderText="With config.json and safetensors weights"), "Folder")
        browse = button("Choose…", self._browse)
        details = [row(label(each.description, quiet=True, wrap=True)) for each in OFFERED]
        layouts = label("It must have the GPT-2 or the Llama layout.", quiet=True, wrap=True)
        details += [column(self.name, layouts, spacing=3), row(self.folder, browse)]

        layout = column(spacing=3)
        for choice, detail in zip(
            [*self.offered.values(), self.by_name, self.in_folder], details, strict=True
        ):
            self._choices.addButton(choice)
            detail.setContentsMargins(_INDENT, 0, 0, 10)
            layout.addWidget(choice)
            layout.addLayout(detail)
        self.setLayout(column(layout, STRETCH, label(_ABOUT_DOWNLOADS, quiet=True, wrap=True)))
        self.offered[OFFERED[0].name].setChecked(True)
        self._choices.buttonToggled.connect(lambda: self.changed.emit())
        self.name.textChanged.connect(lambda: self._typed_for(self.by_name))
        self.folder.textChanged.connect(lambda: self._typed_for(self.in_folder))
        self._show_downloaded([])

    def look_for_downloads(self) -> None:
        """On this computer only."""
        self._runner.run(
            work.downloaded_models, list(self.offered), done=self._show_downloaded, failed=ignore
        )

    def source(self) -> str:
        """What `load_model` takes."""
        if self.in_folder.isChecked():
            folder = Path(self.folder.text().strip()).expanduser()
            if not self.folder.text().strip() or not folder.is_dir():
                raise UserError("Choose the folder that holds the model.")
            return str(folder.absolute())
        if self.by_name.isChecked():
            if not self.name.text().strip():
                raise UserError("Type the model's name, or paste the address of its page.")
            return HUB_PREFIX + "@".join(filter(None, split_hub_name(self.name.text())))
        return HUB_PREFIX + next(name for name, choice in self.offered.items() if choice.isChecked())

    @property
    def action(self) -> str:
        """The text of the button that adds it."""
        is_here = self.in_folder.isChecked() or any(self.offered[n].isChecked() for n in self._downloaded)
        return "Add" if is_here else "Download"

    def _show_downloaded(self, names: list[str]) -> None:
        self._downloaded = names
        for each in OFFERED:
            facts = [each.title, formats.size(each.size), f"{each.licence} licence"]
            if each.name in names:
                facts.append("on this computer")
            self.offered[each.name].setText(" · ".join(facts))
        self.changed.emit()

    def _typed_for(self, choice: QRadioButton) -> None:
        choice.setChecked(True)
        self.changed.emit()

    def _browse(self) -> None:
        def chosen(paths: list[Path]) -> None:
            self.folder.setText(str(paths[0]))

        choose_files(self, "The model's folder", chosen, mode=QFileDialog.FileMode.Directory)
