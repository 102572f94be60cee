"""The form that sets up a sweep."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QWidget,
)

from lmexplorer.core import formats
from lmexplorer.core.errors import UserError
from lmexplorer.gui import theme
from lmexplorer.gui.widgets.parts import column, label, named
from lmexplorer.text.corpus import Corpus
from lmexplorer.topics.perplexity import sweep_planning as planning
from lmexplorer.topics.perplexity.sweep import Candidate, SweepPlan
from lmexplorer.topics.perplexity.sweep_figure import curve_label

_CHECKED, _UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class SweepDialog(QDialog):
    """Offers the models of the shelf, with their settings, and then every other kind of model."""

    def __init__(
        self,
        parent: QWidget,
        corpus: Corpus,
        shelved: Sequence[Candidate],
        start: Callable[[SweepPlan], object],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("New sweep")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._corpus, self._shelved, self._start = corpus, shelved, start
        self._all = [*shelved, *planning.every_kind()]
        self._offered: list[Candidate] = []
        self.variable = named(QComboBox(), "Against", "What changes along the curve.")
        for name, field in planning.variables(self._all).items():
            self.variable.addItem(field.label, name)
        self.about = label(quiet=True, wrap=True)
        self.values = named(QLineEdit(), "Values", "Such as “1-5”, “0.1, 0.5, 1” or “rotary, none”.")
        self.models = named(QListWidget(), "Models", "Each ticked model gets a curve.")
        self.estimate = label(wrap=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.ok = buttons.addButton("Run", QDialogButtonBox.ButtonRole.AcceptRole)
        self.ok.setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        form = QFormLayout()
        rows = {"Against": self.variable, "": self.about, "Values": self.values, "Models": self.models}
        for name, widget in rows.items():
            form.addRow(name, widget)
        self.setLayout(column(form, self.estimate, buttons, margin=theme.MARGIN))
        self.resize(600, 520)

        self.variable.currentIndexChanged.connect(self._offer)
        self.values.textChanged.connect(self._check)
        self.models.itemChanged.connect(self._check)
        self._offer()

    def _offer(self) -> None:
        variable = self.variable.currentData()
        self._offered = planning.distinct(variable, self._all)
        ticked = [each for each in self._offered if each in self._shelved and each.quick] or self._offered[:1]
        self.models.clear()
        for each in self._offered:
            item = QListWidgetItem(curve_label(each, variable))
            item.setCheckState(_CHECKED if each in ticked else _UNCHECKED)
            self.models.addItem(item)
        field = planning.variables(ticked)[variable]
        self.about.setText(field.help)
        self.values.setText(
            ", ".join(map(field.show, planning.usual_values(variable, ticked[0], self._corpus)))
        )
        self.values.setCursorPosition(0)
        self._check()

    def _plan(self) -> SweepPlan:
        ticked = [
            each for n, each in enumerate(self._offered) if self.models.item(n).checkState() == _CHECKED
        ]
        taken = (each.style for each in self._shelved)
        return planning.plan(self.variable.currentData(), self.values.text(), ticked, taken)

    def _check(self) -> None:
        try:
            sweep = self._plan()
            seconds = sweep.seconds(self._corpus)
        except UserError as error:
            self.estimate.setText(str(error))
            self.ok.setEnabled(False)
            return
        time = "a few seconds at most" if seconds < 10 else f"about {formats.duration(seconds)}"
        self.estimate.setText(
            f"Points: {len(sweep.missing([]))}. They take {time}, and you can stop at any time."
        )
        self.ok.setEnabled(True)

    def accept(self) -> None:
        if self.ok.isEnabled():
            self._start(self._plan())
            super().accept()
