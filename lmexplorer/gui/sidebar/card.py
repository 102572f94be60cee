"""One model on the shelf."""

from pathlib import Path

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QCheckBox, QFileDialog, QFrame, QProgressBar, QToolButton

from lmexplorer.gui import theme
from lmexplorer.gui.dialogs.files import choose_files
from lmexplorer.gui.widgets.parts import STRETCH, ElidedLabel, button, column, label, named, row, tip
from lmexplorer.project.pretrained import missing_reference
from lmexplorer.project.project import ShelfEntry, Status
from lmexplorer.project.scores.dev_bits import needs_bits
from lmexplorer.project.session import Session
from lmexplorer.project.shelf import summary

_ACTIONS: dict[Status, str] = {
    "untrained": "Train",
    "stale": "Retrain",
    "failed": "Try again",
    "training": "Stop",
    "waiting": "Stop",
}
_STEPS = 1000


class ModelCard(QFrame):
    menu_wanted = Signal(object, QPoint)
    edit_wanted = Signal(object)

    def __init__(self, session: Session, entry: ShelfEntry) -> None:
        super().__init__()
        self.setObjectName("card")
        self.session, self.entry = session, entry
        self.tick = named(QCheckBox(), "Show", "Show this model in the views.")
        self.tick.clicked.connect(lambda ticked: session.shelf.tick(entry, ticked))
        self.title = ElidedLabel(bold=True)
        self.more = named(QToolButton(autoRaise=True), "Menu", "Edit, rename, duplicate, save or remove.")
        self.more.setText("…")
        self.more.clicked.connect(lambda: self.menu_wanted.emit(entry, self.more.mapToGlobal(QPoint(0, 22))))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(lambda at: self.menu_wanted.emit(entry, self.mapToGlobal(at)))

        self.corpus = ElidedLabel(quiet=True)
        self.status = ElidedLabel(quiet=True)
        self.action = button("", self._act)
        self.download = button(
            "Download", lambda: session.shelf.fetch_weights(entry), "From huggingface.co, once."
        )
        self.locate = button("Locate…", self._locate, "Choose the folder that holds this model.")
        self.progress = QProgressBar(maximum=_STEPS, textVisible=False)
        self.progress.setFixedHeight(4)
        self.remark = label(wrap=True, quiet=True)
        heading = row(self.tick, self.title, self.more, spacing=2)
        layout = column(
            heading, self.corpus, row(self.status, self.action), self.progress, self.remark, spacing=3
        )
        layout.addLayout(row(self.download, self.locate, STRETCH))
        layout.setContentsMargins(12, 4, 6, 8)
        self.setLayout(layout)
        self.restyle()
        self.refresh()

    def restyle(self) -> None:
        colours = theme.palette()
        self.setStyleSheet(
            f"#card {{ background: {colours.paper}; border: 1px solid {colours.grid}; border-radius: 4px; "
            f"border-left: 5px solid {colours.colour(self.entry.style)}; }}"
            "QPushButton { padding: 1px 10px; } QToolButton { padding: 0 3px; }"
        )

    def refresh(self) -> None:
        entry, title = self.entry, self.session.project.title(self.entry)
        self.tick.setChecked(entry.ticked)
        self.tick.setAccessibleName(f"Show {title}")
        self.more.setAccessibleName(f"Menu of {title}")
        self.title.setText(entry.label)
        project = self.session.project
        # These end the label, where a narrow card cuts them off.
        about = entry.training_text.label_parts()
        if entry.origin and len(project.corpora) > 1:
            about.append(project.short_name(entry.origin))
        self.corpus.setText(" · ".join(about))
        self.corpus.setVisible(bool(about))
        unlike_others = entry.status == "ready" and project.corpus is not None and needs_bits(project, entry)
        bits = self.session.dev_bits.of(project, entry) if unlike_others else None
        self.status.setText(summary.status_line(entry, summary.dev_figure(entry, unlike_others, bits)))
        self.action.setText("Go on" if summary.can_resume(entry) else _ACTIONS.get(entry.status, ""))
        if self.action.hasFocus() and not self.action.text():
            self.more.setFocus()  # or the keys would go on to the context, and overwrite it
        self.action.setVisible(bool(self.action.text()))
        missing = missing_reference(entry.model) if entry.status == "missing" else None
        self.download.setVisible(bool(missing and missing.revision))
        self.locate.setVisible(missing is not None)
        self.progress.setVisible(entry.job is not None)
        self.progress.setValue(round(entry.job.fraction * _STEPS) if entry.job else 0)
        self.remark.setText(summary.remark(entry, self.session.corpus))
        self.remark.setVisible(bool(self.remark.text()))
        self.setToolTip(tip(summary.details(entry)))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.edit_wanted.emit(self.entry)

    def _locate(self) -> None:
        def chosen(paths: list[Path]) -> None:
            self.session.shelf.fetch_weights(self.entry, paths[0])

        choose_files(self, f"The folder of {self.entry.label}", chosen, mode=QFileDialog.FileMode.Directory)

    def _act(self) -> None:
        shelf, entry = self.session.shelf, self.entry
        if entry.status in ("training", "waiting"):
            shelf.stop(entry)
        elif summary.can_resume(entry):
            shelf.resume(entry)
        else:
            shelf.train(entry)
