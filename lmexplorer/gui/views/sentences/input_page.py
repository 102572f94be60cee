"""What Score and Pairs share: lines that are typed, or in their place a table that was opened or pasted."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QMimeData, Signal
from PySide6.QtWidgets import QFileDialog, QPlainTextEdit

from lmexplorer.figures.spec import Figure
from lmexplorer.gui.dialogs.files import choose_files
from lmexplorer.gui.views.page import BasePage, OptionsT
from lmexplorer.gui.views.sentences.model_jobs import SCORING
from lmexplorer.gui.widgets.parts import ElidedLabel, button, label, named, tell
from lmexplorer.project.jobs import Args, Job, JobFunction
from lmexplorer.project.lessons.scene import PageInputs
from lmexplorer.topics.named_model import NamedModel
from lmexplorer.topics.sentences.stimuli import looks_like_cells
from lmexplorer.topics.sentences.stored_table import StoredTable

LONGEST_AT_ONCE = 2000
"""Characters that are scored in the window's own thread."""
_LONGEST_PASTED = 20_000
_EDITOR_LINES = 2.1


class LinesEditor(QPlainTextEdit):
    """A file that is dropped on it, cells and very long texts are passed on, not inserted."""

    dropped = Signal(Path)
    pasted = Signal(str)

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasUrls() or source.hasText()

    def insertFromMimeData(self, source: QMimeData) -> None:
        if files := [url.toLocalFile() for url in source.urls() if url.isLocalFile()]:
            self.dropped.emit(Path(files[0]))
        elif len(source.text()) > _LONGEST_PASTED or looks_like_cells(source.text()):
            self.pasted.emit(source.text())
        else:
            self.insertPlainText(source.text())


class InputPage(BasePage[OptionsT]):
    uses_context = shows_corpus = False

    def open_file(self, path: Path) -> None:
        """Call `load` with what reads it."""
        raise NotImplementedError

    def open_pasted(self, text: str) -> None:
        raise NotImplementedError

    def example(self) -> str:
        """What stands in the box until the user has typed."""
        raise NotImplementedError

    def opened(self) -> None:
        """Called when a new table has been read."""

    def build_input(self, name: str, placeholder: str, about_opening: str) -> None:
        self.controls.setSpacing(8)
        self.editor = named(LinesEditor(tabChangesFocus=True, placeholderText=placeholder), name, placeholder)
        self.editor.setFixedHeight(round(_EDITOR_LINES * self.fontMetrics().lineSpacing()) + 10)
        self.editor.textChanged.connect(self._edited)
        self.editor.dropped.connect(self.open_file)
        self.editor.pasted.connect(self.open_pasted)
        self.about_table = label(quiet=True, wrap=True)
        self.activity = ElidedLabel(quiet=True)
        self.open_button = button("Open…", self.choose_file, about_opening)
        self.switch = button(
            "", self._switch, "Go between what you typed and what you opened. Both are kept."
        )
        self.close_button = button("Close", self._close, "Take what you opened out of the project.")
        self.controls.takeAt(self.controls.count() - 1)
        self.controls.addWidget(self.activity, 1)
        for each in (self.switch, self.close_button, self.open_button):
            self.controls.addWidget(each)
        self.body.insertWidget(1, self.editor)
        self.body.insertWidget(2, self.about_table)
        self._reader = self.services.jobs.runner(self)
        self._stored: StoredTable | None = None
        self.session.corpus_changed.connect(self._show_typed)

    def restore(self) -> None:
        self._reader.cancel()
        self.activity.clear()
        self._stored = None
        with suppress(KeyError, TypeError, ValueError, AttributeError):
            self._stored = StoredTable.restore(self.state["table"])
        self._show_typed()
        self._arrange()

    @property
    def table(self) -> StoredTable | None:
        """What was opened, unless the typed lines are on show."""
        return None if self.state.get("typing") else self._stored

    def lesson_inputs(self) -> PageInputs:
        inputs = super().lesson_inputs()
        # The example may come from a corpus that the lesson lacks.
        inputs.views[self.name].setdefault("typed", self.editor.toPlainText())
        for key in ("typed",) if self.table else ("table", "notices"):
            inputs.views[self.name].pop(key, None)
        return inputs

    def probability_models(self) -> list[NamedModel]:
        need = "No ticked model gives probabilities." if self.session.project.named_models() else ""
        return self.ticked_models(lambda model: model.normalised, need=need)

    def show_waiting(self, reason: str) -> None:
        """In place of the figure: that a model is still at work, or why it failed."""
        if reason == SCORING:
            self.say(reason)
            self.canvas.show_progress(reason)
        else:
            self.fail(reason)

    def draw(self, waiting: list[tuple[NamedModel, str]], figure: Figure) -> None:
        """Show a figure, which says what models it lacks."""
        notes = [f"Without {each.label}. {reason}" for each, reason in waiting]
        self.canvas.show_figure(replace(figure, subtitle=" ".join([*notes, figure.subtitle]).strip()))

    def describe_table(self, *remarks: str) -> None:
        if table := self.table:
            rows = "rows" if table.document_starts is None else "sentences"
            notices = [*map(str, self.state.get("notices", ())), *remarks]
            self.about_table.setText(" ".join([f"{table.name}: {len(table):,} {rows}.", *notices[:4]]))

    def load(self, function: JobFunction[*Args, StoredTable], *args: *Args) -> None:
        """Read a table in a worker. What was there stays if that fails."""
        notices: list[str] = []

        def done(table: StoredTable) -> None:
            self.activity.clear()
            self._stored = table
            self.state.update(table=table.state(), notices=notices, typing=False)
            self.opened()
            self._changed()

        def failed(problem: str) -> None:
            self.activity.clear()
            tell(self, problem)

        def progress(job: Job[StoredTable]) -> None:
            self.activity.setText(f"{job.message or 'Reading'}: {job.fraction:.0%}")

        self.activity.setText("Reading…")
        self._reader.run(function, *args, done=done, failed=failed, progress=progress, notice=notices.append)

    def show_typing(self) -> None:
        self.state["typing"] = True
        self._arrange()

    def choose_file(self, mode: QFileDialog.FileMode = QFileDialog.FileMode.ExistingFile) -> None:
        choose_files(self, "Open", lambda paths: self.open_file(paths[0]), mode=mode)

    def _show_typed(self) -> None:
        typed = str(self.state["typed"]) if "typed" in self.state else self.example()
        if typed != self.editor.toPlainText():
            self.editor.blockSignals(True)
            self.editor.setPlainText(typed)
            self.editor.blockSignals(False)

    def _edited(self) -> None:
        self.state["typed"] = self.editor.toPlainText()
        self.session.touch()
        self.invalidate()

    def _switch(self) -> None:
        self.state["typing"] = self.table is not None
        self._changed()

    def _close(self) -> None:
        self._stored = None
        for key in ("table", "notices"):
            self.state.pop(key, None)
        self._changed()

    def _changed(self) -> None:
        self.session.touch()
        self._arrange()
        self.invalidate()

    def _arrange(self) -> None:
        is_typed = self.table is None
        self.editor.setVisible(is_typed)
        for widget in (self.about_table, self.close_button):
            widget.setVisible(not is_typed)
        self.switch.setVisible(self._stored is not None)
        self.switch.setText("Back to the file" if is_typed else "Type")
        self.describe_table()
