"""The panel that gives a lesson, in the place of the corpus summary."""

import html

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QTextBrowser, QWidget

from lmexplorer.gui import theme
from lmexplorer.gui.key_names import with_native_keys
from lmexplorer.gui.widgets.parts import ElidedLabel, button, column, named, row
from lmexplorer.project.lessons.player import LessonPlayer

KEYS = {"back": "F7", "next": "F8", "restart": "Shift+F7", "leave": "Ctrl+W"}
_UPDATE_MS = 200
_NO_LONGER_TRUE = "After your changes, some of this is no longer true. {} undoes them."


def _key(name: str) -> str:
    return QKeySequence(KEYS[name]).toString(QKeySequence.SequenceFormat.NativeText)


class _LessonText(QTextBrowser):
    """As tall as its text, which leaves the rest of the column to the shelf."""

    def __init__(self) -> None:
        super().__init__()
        self.document().documentLayout().documentSizeChanged.connect(self.updateGeometry)

    def sizeHint(self) -> QSize:
        frame = self.height() - self.viewport().height()
        return QSize(super().sizeHint().width(), round(self.document().size().height()) + frame + 2)


class LessonPanel(QWidget):
    def __init__(self, player: LessonPlayer) -> None:
        super().__init__()
        self.player = player
        self.title = ElidedLabel(bold=True, quiet=True)
        self.back = button("Back", lambda: player.move_by(-1), f"The step before ({_key('back')}).")
        self.next = button("Next", lambda: player.move_by(1), f"The next step ({_key('next')}).")
        self.next.setProperty("role", "primary")
        self.leave = button(
            "Leave", player.session.show_own_project, f"Go back to your own work ({_key('leave')})."
        )
        self.progress = ElidedLabel(quiet=True)
        self.prose = named(_LessonText(), "Lesson")
        self.reminder = ElidedLabel(
            f"You are in a lesson: {_key('back')} back, {_key('next')} next, {_key('leave')} to leave. "
            "Save saves your own work, which is set aside."
        )
        """For the status bar, so that it is seen even with the side panel hidden."""
        self.reminder.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        buttons = row(self.back, self.next, self.progress, self.leave, spacing=6)
        self.setLayout(column(self.title, buttons, self.prose, spacing=6))

        # Pages do not announce what is typed on them.
        self._update_timer = QTimer(self, interval=_UPDATE_MS)
        self._update_timer.timeout.connect(player.update_numbers)
        player.moved.connect(self._moved)
        player.measured.connect(self._show_text)
        theme.notifier().changed.connect(self._show_text)
        self.hide()

    def _moved(self) -> None:
        lesson, step_index = self.player.lesson, self.player.step_index
        self.setVisible(lesson is not None)
        if lesson is None:
            self._update_timer.stop()
            return
        self._update_timer.start()
        self.title.setText(f"LESSON: {lesson.title}")
        self.progress.setText(f"{step_index + 1} of {len(lesson.steps)}")
        self.prose.setFocus()
        self.back.setEnabled(step_index > 0)
        self.next.setEnabled(step_index + 1 < len(lesson.steps))
        self.prose.clear()
        self._show_text()

    def _show_text(self) -> None:
        if self.player.lesson is None:
            return
        step, colours = self.player.step, theme.palette()
        numbers = {name: f"<b>{html.escape(text)}</b>" for name, text in self.player.number_texts().items()}

        def filled(text: str) -> str:
            return html.escape(with_native_keys(text)).format_map(numbers)

        parts = [f"<p class=title>{html.escape(step.title)}</p>"]
        parts += [f"<p>{filled(paragraph)}</p>" for paragraph in step.text.split("\n\n")]
        parts.append(f"<p><span class=task>Try:</span> {filled(step.task)}</p>")
        if step.false_claims(self.player.values):
            parts.append(f"<p class=note>{_NO_LONGER_TRUE.format(_key('restart'))}</p>")
        self.prose.document().setDefaultStyleSheet(
            "p { margin: 7px 0 0 0; } .title { margin: 0; font-weight: 600; } .task { font-weight: 600; }"
            f"b {{ color: {colours.accent}; }} .note {{ color: {colours.highlight}; }}"
        )
        scrolled = self.prose.verticalScrollBar().value()
        self.prose.setHtml("".join(parts))
        self.prose.verticalScrollBar().setValue(scrolled)
