"""The panel that gives a lesson, in the place of the corpus summary."""

import html

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QTextBrowser, QWidget

from lmexplorer.gui import theme
from lmexplorer.gui.widgets.parts import ElidedLabel, button, column, named, row
from lmexplorer.project.lessons.course import Course

KEYS = {"back": "F7", "next": "F8", "restart": "Shift+F7", "leave": "Ctrl+W"}
_FOLLOW_MS = 200
_OVERTURNED = "After your changes, some of this is no longer true. {} undoes them."


def _key(name: str) -> str:
    return QKeySequence(KEYS[name]).toString(QKeySequence.SequenceFormat.NativeText)


class _Prose(QTextBrowser):
    """As tall as its text, which leaves the rest of the column to the shelf."""

    def __init__(self) -> None:
        super().__init__()
        self.document().documentLayout().documentSizeChanged.connect(self.updateGeometry)

    def sizeHint(self) -> QSize:
        frame = self.height() - self.viewport().height()
        return QSize(super().sizeHint().width(), round(self.document().size().height()) + frame + 2)


class LessonPanel(QWidget):
    def __init__(self, course: Course) -> None:
        super().__init__()
        self.course = course
        self.title = ElidedLabel(bold=True, quiet=True)
        self.back = button("Back", lambda: course.turn(-1), f"The step before ({_key('back')}).")
        self.next = button("Next", lambda: course.turn(1), f"The next step ({_key('next')}).")
        self.next.setProperty("role", "primary")
        self.leave = button(
            "Leave", course.session.show_own_project, f"Go back to your own work ({_key('leave')})."
        )
        self.progress = ElidedLabel(quiet=True)
        self.prose = named(_Prose(), "Lesson")
        self.reminder = ElidedLabel(
            f"You are in a lesson: {_key('back')} back, {_key('next')} next, {_key('leave')} to leave. "
            "Save saves your own work, which is set aside."
        )
        """For the status bar, so that it is seen even with the side panel hidden."""
        self.reminder.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        buttons = row(self.back, self.next, self.progress, self.leave, spacing=6)
        self.setLayout(column(self.title, buttons, self.prose, spacing=6))

        # Pages do not announce what is typed on them.
        self._watch = QTimer(self, interval=_FOLLOW_MS)
        self._watch.timeout.connect(course.follow)
        course.moved.connect(self._moved)
        course.measured.connect(self._write)
        theme.notifier().changed.connect(self._write)
        self.hide()

    def _moved(self) -> None:
        lesson, place = self.course.lesson, self.course.place
        self.setVisible(lesson is not None)
        if lesson is None:
            self._watch.stop()
            return
        self._watch.start()
        self.title.setText(f"LESSON: {lesson.title}")
        self.progress.setText(f"{place + 1} of {len(lesson.steps)}")
        self.prose.setFocus()
        self.back.setEnabled(place > 0)
        self.next.setEnabled(place + 1 < len(lesson.steps))
        self.prose.clear()
        self._write()

    def _write(self) -> None:
        if self.course.lesson is None:
            return
        step, colours = self.course.step, theme.palette()
        numbers = {name: f"<b>{html.escape(text)}</b>" for name, text in self.course.written().items()}

        def filled(text: str) -> str:
            return html.escape(text).format_map(numbers)

        parts = [f"<p class=title>{html.escape(step.title)}</p>"]
        parts += [f"<p>{filled(paragraph)}</p>" for paragraph in step.text.split("\n\n")]
        parts.append(f"<p><span class=task>Try:</span> {filled(step.task)}</p>")
        if step.broken(self.course.values):
            parts.append(f"<p class=note>{_OVERTURNED.format(_key('restart'))}</p>")
        self.prose.document().setDefaultStyleSheet(
            "p { margin: 7px 0 0 0; } .title { margin: 0; font-weight: 600; } .task { font-weight: 600; }"
            f"b {{ color: {colours.accent}; }} .note {{ color: {colours.highlight}; }}"
        )
        scrolled = self.prose.verticalScrollBar().value()
        self.prose.setHtml("".join(parts))
        self.prose.verticalScrollBar().setValue(scrolled)
