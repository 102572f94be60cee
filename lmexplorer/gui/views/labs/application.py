"""What the four applications share: a trial on the left, and the data and held-out score on the right."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import ClassVar

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QComboBox, QFileDialog, QLineEdit, QSizePolicy, QWidget

from lmexplorer.core import formats
from lmexplorer.core.store import Record
from lmexplorer.figures.spec import Figure
from lmexplorer.gui.dialogs.files import choose_files
from lmexplorer.gui.views.page import BasePage, NothingToShow, OptionsT
from lmexplorer.gui.widgets.parts import button, column, label, named, row, set_role, tip
from lmexplorer.project.jobs import Job
from lmexplorer.text import catalogue
from lmexplorer.text.loading import Source
from lmexplorer.topics.labs.held_out import HeldOut
from lmexplorer.topics.labs.held_out_figure import scores

_LONGEST_NOTE = 300
_BOTH_HALVES = 46
"""The width that they need, in lines of type."""


class ApplicationPage(BasePage[OptionsT]):
    uses_context = False

    def build(self) -> None:
        self.scores, self.note = self.new_canvas(), label(quiet=True, wrap=True)
        self.data = named(QComboBox(), "Data", "A bundled example, or your own files.")
        self.data.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.data.activated.connect(lambda i: self._choices[i]())
        self._choices: list[Callable[[], object]] = []
        self.data_row, side = row(label("Data"), self.data), QWidget()
        self.data_row.setStretch(1, 1)
        self.side = column(self.data_row, self.scores, self.note, spacing=6)
        side.setLayout(self.side)
        self.body.removeWidget(self.canvas)
        halves = row(self.canvas, side)
        for i, (half, share) in enumerate(((self.canvas, 8), (side, 5))):
            half.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
            halves.setStretch(i, share)
        self.body.addLayout(halves, 1)
        # The typed text takes whatever room the other controls leave.
        self.controls.setStretch(0, 1)
        self.line: QLineEdit = self.bar.editors["text"].control
        self._half = side
        self.flip = button(
            "Score", self._arrange, "Show the data and the held-out score in place of the trial."
        )
        self.flip.setCheckable(True)
        self.controls.addWidget(self.flip)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange and self.isVisible():
            self._arrange()

    def _arrange(self) -> None:
        """A narrow page shows one half at a time."""
        wide = self.width() >= _BOTH_HALVES * self.fontMetrics().height()
        self.flip.setVisible(not wide)
        self.canvas.setVisible(wide or not self.flip.isChecked())
        self._half.setVisible(wide or self.flip.isChecked())

    def offer(self, choices: Mapping[str, Callable[[], object]], current: str) -> None:
        """Fill the list of data."""
        self.data.clear()
        self.data.addItems(list(choices))
        self.data.setCurrentText(current)
        self._choices = list(choices.values())

    def remark(self, text: str, problem: bool = False) -> None:
        self.note.setText(text if len(text) < _LONGEST_NOTE else f"{text[:_LONGEST_NOTE]}…")
        self.note.setToolTip(tip(text))
        set_role(self.note, "error" if problem else "muted")
        self.note.setVisible(bool(text))


class TrainingPage(ApplicationPage[OptionsT]):
    """An application that learns from examples.

    `state` keeps the "source", "model" and "report" of what the user trained, which needs no files to
    reopen. While "example" names one of `examples`, that is shown instead; it is quick to train again.
    """

    uses_models = False
    examples: ClassVar[dict[str, Source]]
    downloads: ClassVar[tuple[str, ...]] = ()
    """Keys of the catalogue."""
    settings_type: ClassVar[type[HeldOut]]
    """Those of the options that need a new training."""
    folders: ClassVar[bool] = True
    train: Callable[..., Record]
    draw: Callable[..., Figure]

    def build(self) -> None:
        super().build()
        self.training = self.services.jobs.runner(self)
        self.stop = button("Stop", self._stop, "Stop training, and keep what there was before.")
        self.data_row.addWidget(self.stop)

    def restore(self) -> None:
        self.training.cancel()
        self._trained: Record = {}
        self._source = self.examples.get(self.state.get("example", ""), next(iter(self.examples.values())))
        self._settings: HeldOut | None = None
        """The last that were tried. `_wanted` is the source that is being tried."""
        if "model" in self.state and self.state.get("example") not in self.examples:
            self._keep(self._own(), self.state)
            self._settings = self._chosen_settings()
        self._settle()

    def refresh(self) -> None:
        if self._settings != self._chosen_settings():
            self.learn(self._wanted)
        if self._trained:
            self.compute(self.draw, self._trained, self.options)
        elif self.training.busy:
            raise NothingToShow("Training…")
        else:
            raise NothingToShow("Nothing has been trained.", "Train", lambda: self.learn(self._source))

    def learn(self, source: Source) -> None:
        """Train in a worker. What was there before stays until that succeeds."""

        def progress(job: Job) -> None:
            self.scores.show_progress(f"{job.message or 'Training'}…", job.fraction)

        def done(trained: Record) -> None:
            if source not in self.examples.values():
                self.state.update(trained, source=asdict(source))
                self.session.touch()
            self._use(source, trained)

        self._wanted, self._settings = source, self._chosen_settings()
        self.scores.show_progress("Training…")
        self.stop.show()
        self.remark("")
        slow = source not in self.examples.values()
        self.training.run(
            self.train, source, self._settings, done=done, failed=self._settle, progress=progress, slow=slow
        )

    def _chosen_settings(self) -> HeldOut:
        return self.settings_type(
            **{name: getattr(self.options, name) for name in self.settings_type.fields()}
        )

    def _own(self) -> Source:
        saved = self.state.get("source", {})
        return Source(tuple(saved.get("paths", ())), key=saved.get("key"), test=saved.get("test"))

    def _keep(self, source: Source, trained: Record) -> None:
        self._source, self._trained = source, {name: trained[name] for name in ("model", "report")}
        self.state["example"] = next((title for title, each in self.examples.items() if each == source), "")

    def _use(self, source: Source, trained: Record) -> None:
        self.training.cancel()
        self._keep(source, trained)
        self._settle()

    def _stop(self) -> None:
        self.training.cancel()
        self._settle()

    def _settle(self, problem: str = "") -> None:
        """Show what there is, now that nothing is being trained."""
        self._wanted = self._source
        self.stop.hide()
        self._list()
        if report := self._trained.get("report"):
            self.scores.show_figure(scores(report))
        else:
            self.scores.show_message("No score yet.")
        self.remark(problem or (" ".join(report["notices"]) if report else ""), bool(problem))
        self.invalidate()

    def _list(self) -> None:
        choices = {title: partial(self.learn, source) for title, source in self.examples.items()}
        current = next((title for title, source in self.examples.items() if source == self._source), "")
        if "model" in self.state:
            own = f"Trained: {self._own().name}"
            choices[own], current = partial(self._use, self._own(), self.state), current or own
        credits = {}
        for entry in map(catalogue.entry, self.downloads):
            title = (
                f"{entry.title} (download {formats.size(entry.size)})"
                if entry.needs_download
                else entry.title
            )
            choices[title] = partial(self.learn, Source(key=entry.key))
            credits[title] = f"{entry.credit}. {entry.licence}."
        modes = QFileDialog.FileMode
        choices["Your files…"] = partial(self._choose, modes.ExistingFiles, lambda paths: Source.of(*paths))
        if self.folders:
            choices["Your folder…"] = partial(self._choose, modes.Directory, lambda paths: Source.of(*paths))
        choices["Score on a test file…"] = partial(
            self._choose, modes.ExistingFile, lambda paths: replace(self._source, test=str(paths[0]))
        )
        self.offer(choices, current)
        for title, credit in credits.items():
            self.data.setItemData(self.data.findText(title), tip(credit), Qt.ItemDataRole.ToolTipRole)

    def _choose(self, mode: QFileDialog.FileMode, source: Callable[[list[Path]], Source]) -> None:
        title = self.data.currentText().rstrip("…")
        self._list()
        choose_files(self, title, lambda paths: self.learn(source(paths)), mode=mode)
