"""The panel that gives a lesson, in the place of the corpus summary."""

import html

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QTextBrowser, QWidget

from lmexplorer.gui import theme
from lmexplorer.gui.key_names import with_native_keys
from lmexplorer.gui.lessons.question import QuestionBox
from lmexplorer.gui.lessons.waiting import WaitingNote
from lmexplorer.gui.widgets.parts import STRETCH, ElidedLabel, button, column, named, row, set_role
from lmexplorer.project.lessons.lesson import Lesson, filled, lesson_after
from lmexplorer.project.lessons.player import LessonPlayer
from lmexplorer.project.lessons.quiz import Quiz

KEYS = {"back": "F7", "next": "F8", "restart": "Shift+F7", "leave": "Ctrl+W"}
_UPDATE_MS = 200
_NO_LONGER_TRUE = "After your changes, some of this is no longer true. {} undoes them."
_DIFFERS = "After your changes, the numbers differ from the lecturer's. {} undoes them."
_LAST_WORDS = (
    "What you added to the report is kept, and Ctrl+Shift+R shows it. Leave takes you back to your own work."
)


def _key(name: str) -> str:
    return QKeySequence(KEYS[name]).toString(QKeySequence.SequenceFormat.NativeText)


def _escaped(text: str) -> str:
    return html.escape(with_native_keys(text))


def _recap(lesson: Lesson) -> list[str]:
    """A lesson that has no recap of its own lists its steps."""
    points = lesson.recap or [step.title for step in lesson.steps]
    parts = [f"<p class=title>{'Recap' if lesson.recap else 'You have been through all the steps'}</p>"]
    parts.append("<ul style='margin: 0 0 0 14px; -qt-list-indent: 0'>")
    parts += [f"<li style='margin-top: 7px'>{_escaped(point)}</li>" for point in points]
    parts.append("</ul>")
    if following := lesson_after(lesson):
        parts.append(f"<p><span class=task>Next lesson:</span> {html.escape(following.title)}</p>")
    else:
        parts.append(f"<p><span class=task>The end.</span> {_escaped(_LAST_WORDS)}</p>")
    return parts


class _LessonText(QTextBrowser):
    """As tall as its text, which leaves the rest of the column to the shelf."""

    def __init__(self) -> None:
        super().__init__()
        self.document().documentLayout().documentSizeChanged.connect(self.updateGeometry)

    def sizeHint(self) -> QSize:
        frame = self.height() - self.viewport().height()
        return QSize(super().sizeHint().width(), round(self.document().size().height()) + frame + 2)


class LessonPanel(QWidget):
    refreshed = Signal()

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
        self.waiting = WaitingNote(player)
        self.quiz = Quiz(player)
        self.question = QuestionBox(self.quiz)
        self.question.changed.connect(self._show_text)
        self.question.why.clicked.connect(lambda: self.prose.scrollToAnchor("solution"))
        self.show_answer = button("Show the answer", self._show_answer)
        self._answer_shown = False
        self._html = ""
        self.reminder = ElidedLabel(
            f"You are in a lesson: {_key('back')} back, {_key('next')} next, {_key('leave')} to leave. "
            "Save saves your answers, and your own work, which is set aside."
        )
        """For the status bar, so that it is seen even with the side panel hidden."""
        self.reminder.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        buttons = row(self.back, self.next, self.progress, self.leave, spacing=6)
        below = (self.question, row(self.show_answer, STRETCH), self.waiting)
        self.setLayout(column(self.title, buttons, self.prose, *below, spacing=6))

        # Pages do not announce what is typed on them.
        self._update_timer = QTimer(self, interval=_UPDATE_MS)
        self._update_timer.timeout.connect(self._keep_up)
        player.moved.connect(self._moved)
        player.measured.connect(self._show_text)
        theme.notifier().changed.connect(self._restyle)
        self._restyle()
        self.hide()

    def _moved(self) -> None:
        player, lesson = self.player, self.player.lesson
        self.setVisible(lesson is not None)
        if lesson is None:
            self._update_timer.stop()
            return
        self._update_timer.start()
        self.prose.setFocus()
        self.next.setText("Next lesson" if player.at_end else "Next")
        self.next.setVisible(not player.at_end or lesson_after(lesson) is not None)
        set_role(self.question.report, "" if lesson_after(lesson) else "primary")
        self._answer_shown, self._html = False, ""
        self.prose.clear()
        self.question.start_step()
        self._show_text()
        self.question.focus_answer()

    def _keep_up(self) -> None:
        self.player.update_numbers()
        self.quiz.report_figure()
        self._show_text()

    def _show_answer(self) -> None:
        self._answer_shown = True
        self.prose.setFocus()
        self._show_text()
        self.prose.scrollToAnchor("answer")

    def _restyle(self) -> None:
        colours = theme.palette()
        self.prose.document().setDefaultStyleSheet(
            "p { margin: 7px 0 0 0; } .title { margin: 0; font-weight: 600; } .task { font-weight: 600; }"
            f"b {{ color: {colours.accent}; }} .note {{ color: {colours.highlight}; }}"
        )
        self._html = ""
        self._show_text()

    def _show_text(self) -> None:
        player = self.player
        if player.lesson is None:
            return
        self.title.setText(f"{'PREVIEW' if player.is_preview else 'LESSON'}: {player.lesson.title}")
        place = f"{player.step_index + 1} of {len(player.lesson.steps)}"
        self.progress.setText("" if player.at_end else place)
        self.back.setEnabled(player.at_end or player.step_index > 0)
        self.waiting.refresh()
        self.question.refresh()
        has_answer = bool(player.step.answer) and not (player.at_end or player.waiting_for())
        self.show_answer.setVisible(has_answer and not self._answer_shown)
        text = "".join(_recap(player.lesson) if player.at_end else self._step_parts())
        if text != self._html:  # setting it again would drop the reader's selection
            self._html, scrolled = text, self.prose.verticalScrollBar().value()
            self.prose.setHtml(text)
            self.prose.verticalScrollBar().setValue(scrolled)
        self.refreshed.emit()

    def _step_parts(self) -> list[str]:
        player, step = self.player, self.player.step
        numbers = {name: f"<b>{html.escape(text)}</b>" for name, text in self.quiz.number_texts().items()}

        def with_numbers(text: str) -> str:
            marked_up = filled(_escaped(text), numbers)
            return marked_up.replace("\n", "<br>") if step.scene else marked_up

        parts = [f"<p class=title>{html.escape(step.title)}</p>"]
        parts += [f"<p>{with_numbers(paragraph)}</p>" for paragraph in player.paragraphs() if paragraph]
        if player.waiting_for():
            return parts
        if step.task:
            parts.append(f"<p><span class=task>Try:</span> {with_numbers(step.task)}</p>")
        if self._answer_shown:
            parts.append(f"<p><a name=answer class=task>Answer:</a> {with_numbers(step.answer)}</p>")
        parts += self.question.paragraphs(with_numbers)
        if player.differs_from_recording():
            parts.append(f"<p class=note>{_DIFFERS.format(_key('restart'))}</p>")
        if step.false_claims(player.values):
            parts.append(f"<p class=note>{_NO_LONGER_TRUE.format(_key('restart'))}</p>")
        return parts
