"""Writing a lesson: the list of its steps, the form for one, the preview and saving it for students."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QApplication, QInputDialog, QLineEdit, QListWidget, QMenu, QToolButton, QWidget

from lmexplorer.core.errors import UserError
from lmexplorer.gui.dialogs.files import choose_target
from lmexplorer.gui.key_names import with_native_keys
from lmexplorer.gui.lessons.picking import NumberPicker
from lmexplorer.gui.lessons.step_form import StepForm
from lmexplorer.gui.services import Services
from lmexplorer.gui.views.tabs import Tabs
from lmexplorer.gui.widgets.parts import STRETCH, ask, button, column, label, named, row, scrolling, tell
from lmexplorer.project.lessons import files
from lmexplorer.project.lessons.picked import PickedNumber
from lmexplorer.project.lessons.player import LessonPlayer
from lmexplorer.project.lessons.recorder import LessonRecorder

_CHECK_MS = 400
_ROWS = 4
_INVITATION = "Set up any view as students should see it, and press “Add as a step”."
_PICKING = (
    "Click a number: a bar, a point, a cell, a model's card or the result in “Why?”. "
    "Or use the arrow keys and Enter. Esc cancels."
)
_OTHER_VIEW = "This is not the step's view. Preview shows that, and Retake takes this one."


class LessonEditor(QWidget):
    def __init__(self, services: Services, tabs: Tabs, player: LessonPlayer) -> None:
        super().__init__()
        self.services, self.tabs, self.player = services, tabs, player
        self.recorder = LessonRecorder(services.session)
        self.picker = NumberPicker(services.session, self)
        self.title = named(QLineEdit(placeholderText="The lesson's title"), "Title of the lesson")
        self.steps = named(QListWidget(), "Steps")
        self.steps.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.steps.setFixedHeight(round(self.fontMetrics().height() * 1.3 * _ROWS))
        about = with_native_keys("Keep the view as it is now, with its corpus and models (Ctrl+Shift+A).")
        self.add = button("Add as a step", self.add_step, about)
        self.add.setProperty("role", "primary")
        self.retake = button("Retake", self._retake, "Give this step the view as it is now.")
        self.up, self.down = (
            self._arrow("↑", "Move the step up", -1),
            self._arrow("↓", "Move the step down", 1),
        )
        self.more = named(QToolButton(), "More", "Write the recap, delete the step, or start a new lesson.")
        self.more.setText("…")
        self.more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.more.setStyleSheet("::menu-indicator { image: none; }")
        self.menu = QMenu(self)
        self.menu.addAction("Write the &recap…", self._write_recap)
        self.menu.addAction("&Delete this step…", self._delete)
        self.menu.addAction("Start a &new lesson…", self._start_new)
        self.more.setMenu(self.menu)
        self.note = label(quiet=True, wrap=True)
        self.form = StepForm()
        self.contents = label(quiet=True, wrap=True)
        self.preview = button(
            "Preview", self._preview, "See this step as a student does. You can go on editing."
        )
        self.save = button("Save for students…", self._choose_file, "One file, with its corpora and models.")
        self._scroller = scrolling(column(self.form))
        self._scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        actions = row(self.add, self.retake, STRETCH, self.up, self.down, self.more, spacing=4)
        foot = row(self.preview, STRETCH, self.save)
        layout = column(
            self.title,
            self.steps,
            actions,
            self.note,
            self._scroller,
            self.contents,
            foot,
            margin=8,
            spacing=6,
        )
        layout.setStretchFactor(self._scroller, 1)
        self.setLayout(layout)

        self.title.textEdited.connect(self.recorder.rename)
        self.steps.currentRowChanged.connect(self._selected)
        self.form.edited.connect(lambda: self.recorder.edit(self.index, **self.form.changes()))
        self.form.edited.connect(self.picker.stop)
        self.form.number_wanted.connect(self._pick)
        self.picker.switched.connect(self._show_note)
        self.picker.missed.connect(lambda: services.status.emit("There is no number there."))
        self.recorder.changed.connect(self._changed)
        player.moved.connect(self._follow_player)
        services.session.project_changed.connect(self._project_changed)
        # Pages do not announce what is changed on them.
        timer = QTimer(self, interval=_CHECK_MS)
        timer.timeout.connect(self._show_note)
        timer.start()
        self._project = services.session.own_project
        self.reload()

    @property
    def index(self) -> int:
        """Of the step in the form. -1 if there is none."""
        return self.steps.currentRow()

    def sizeHint(self) -> QSize:
        return QSize(self.minimumSizeHint().width(), super().sizeHint().height())

    def hideEvent(self, event: QHideEvent) -> None:
        self.picker.stop()

    def reload(self, index: int = 0) -> None:
        """Show the lesson afresh, at this step."""
        self.picker.stop()
        self.title.setText(self.recorder.recording.lesson.title)
        self._list(index)
        if self.index >= 0:
            self.form.fill(self.recorder.steps[self.index])

    def add_step(self) -> None:
        page = self.tabs.page
        if self._take(lambda: self.recorder.add(page.name, page.lesson_inputs(), page.title)):
            self.steps.setCurrentRow(len(self.recorder.steps) - 1)
            self.form.title.setFocus()
            self.form.title.selectAll()

    def _arrow(self, text: str, name: str, step: int) -> QToolButton:
        def move() -> None:
            to = self.index + step
            self.recorder.move(self.index, to)
            self.reload(to)

        arrow = named(QToolButton(), name, f"{name}.")
        arrow.setText(text)
        arrow.clicked.connect(move)
        return arrow

    def _take(self, take: Callable[[], object]) -> bool:
        page = self.tabs.page
        try:
            if not (page.is_drawn and page.figures()):
                raise UserError("This page has no figure yet, so there is nothing for a step to show.")
            take()
        except UserError as error:
            tell(self, str(error))
            return False
        return True

    def _retake(self) -> None:
        def retake() -> None:
            page = self.tabs.page
            fixed = self.recorder.retake(
                self.index, page.name, page.lesson_inputs(), page.figures_on_screen()
            )
            self.services.status.emit("The step now shows this view.")
            if fixed:
                names = ", ".join(f"{{{name}}}" for name in fixed)
                tell(
                    self,
                    f"These numbers stay as they were, so pick them again if they should change: {names}.",
                )

        self._take(retake)

    def _write_recap(self) -> None:
        dialog = QInputDialog(self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setOption(QInputDialog.InputDialogOption.UsePlainTextEditForTextInput)
        dialog.setWindowTitle("Recap")
        dialog.setLabelText("What students read after the last step, with a point on each line:")
        dialog.setTextValue("\n".join(self.recorder.recording.lesson.recap))
        dialog.textValueSelected.connect(self.recorder.set_recap)
        dialog.open()

    def _delete(self) -> None:
        def delete() -> None:
            self.recorder.remove(index)
            self.reload(index)

        if (index := self.index) >= 0:
            ask(self, f"Delete step {index + 1}, with its text?", {"Delete": delete, "Cancel": None})

    def _start_new(self) -> None:
        def start() -> None:
            self.recorder.take_up(None)
            self.reload()

        question = "Drop this lesson from the project? A file that you have saved for students stays."
        ask(self, question, {"Drop it": start, "Cancel": None})

    def _pick(self, then: Callable[[str], None]) -> None:
        def picked(number: PickedNumber) -> None:
            page = self.tabs.page
            then(self.recorder.add_number(self.index, number, page.name, page.lesson_inputs()))

        self.picker.start(picked)
        self.tabs.focus_figure()

    def _preview(self) -> None:
        self.picker.stop()
        recording = self.recorder.recording
        self.player.begin(recording.lesson, recording.scenes, self.index, is_preview=True)

    def _choose_file(self) -> None:
        recording = self.recorder.recording

        def save(path: Path) -> None:
            if not self.recorder.recording.lesson.title.strip():
                self.recorder.rename(path.stem)
                self.title.setText(path.stem)
            saved = f"Saved {path}. Students open it by a double click."
            self.services.session.writer.write(
                files.save, self.recorder.recording, path, then=lambda: self.services.status.emit(saved)
            )

        try:
            recording.lesson.require_finished()
        except UserError as error:
            tell(self, str(error))
            return
        choose_target(
            self, "Save the lesson", recording.lesson.title or "lesson", "Lessons", files.SUFFIX, save
        )

    def _list(self, current: int) -> None:
        steps = self.recorder.steps
        names = [f"{number}. {step.title}" for number, step in enumerate(steps, 1)]
        self.steps.blockSignals(True)
        if names != [self.steps.item(place).text() for place in range(self.steps.count())]:
            self.steps.clear()
            self.steps.addItems(names)
        self.steps.setCurrentRow(min(current, len(steps) - 1))
        self.steps.blockSignals(False)
        for widget in (self.retake, self.preview, self.save, self.more):
            widget.setEnabled(bool(steps))
        self.up.setEnabled(self.index > 0)
        self.down.setEnabled(self.index < len(steps) - 1)
        self.form.setVisible(self.index >= 0)
        self.contents.setText(files.contents(self.recorder.recording))
        self._show_note()

    def _changed(self) -> None:
        self._list(self.index)
        if self.index >= 0:
            self.form.show_numbers(self.recorder.steps[self.index])
        self.player.follow_edit(self.recorder.recording)

    def _selected(self, index: int) -> None:
        self.reload(index)
        if self.player.is_preview and index >= 0 and index != self.player.step_index:
            self._preview()

    def _follow_player(self) -> None:
        if self.player.is_preview and self.player.step_index != self.index:
            self.reload(self.player.step_index)

    def _project_changed(self) -> None:
        if self._project is not self.services.session.own_project:
            self._project = self.services.session.own_project
            self.reload()

    def _show_note(self) -> None:
        if QApplication.activePopupWidget():
            return  # asking a page for its inputs may refill the list that is open
        page, note = self.tabs.page, ""
        if self.picker.is_on:
            note = _PICKING
        elif not 0 <= self.index < len(self.recorder.steps):
            note = _INVITATION
        elif self.isVisible() and page.figures():
            is_on_show = self.recorder.is_on_show(self.index, page.name, page.lesson_inputs())
            note = "" if is_on_show else _OTHER_VIEW
        self.note.setText(note)
        self.note.setVisible(bool(note))
