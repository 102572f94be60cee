"""Where a student answers a step's question, and at the end hands the answers in."""

import html
from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QButtonGroup, QLineEdit, QRadioButton, QWidget

from lmexplorer.core.errors import UserError
from lmexplorer.gui.widgets.parts import STRETCH, button, column, label, named, row
from lmexplorer.project.lessons.lesson import filled
from lmexplorer.project.lessons.question import HOW_TO_ANSWER
from lmexplorer.project.lessons.quiz import Quiz

_TOO_ROUGH = "That is too rough to tell. Give at least two digits."


class _Choice(QWidget):
    """A radio button whose text wraps."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.radio = named(QRadioButton(), text)
        layout = row(self.radio, label(text, wrap=True), spacing=2)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.radio.setFocus()
        self.radio.click()


class QuestionBox(QWidget):
    """The question and its solution are part of the lesson's text: see `paragraphs`."""

    changed = Signal()
    answered = Signal()
    explain = Signal(object)
    """The probability whose working belongs to the solution."""
    hand_in = Signal()

    def __init__(self, quiz: Quiz) -> None:
        super().__init__()
        self.quiz = quiz
        self.typed = named(QLineEdit(placeholderText="Your answer"), "Your answer", HOW_TO_ANSWER)
        self.typed.textEdited.connect(lambda: self._say(""))
        self.choices = QButtonGroup(self)
        self._choice_rows: list[_Choice] = []
        self._choice_list = column(spacing=2)
        self.check = button("Check", self._check)
        self.why = button("Why?", self._show_solution, "The worked solution, once you have tried.")
        self.verdict = label(wrap=True)
        self.report = button(
            "Hand in…", self.hand_in.emit, "Put your name on the report, and save it as a PDF."
        )
        self.report.setProperty("role", "primary")
        buttons = row(self.typed, self.check, self.why, self.report, STRETCH, spacing=6)
        buttons.setStretch(0, 1)
        self.setLayout(column(self._choice_list, buttons, self.verdict, spacing=6))
        self._problem = ""
        self._working: str | None = None
        """None until the solution is asked for."""

    def start_step(self) -> None:
        self._problem, self._working = "", None
        self._list_choices([])
        answers = self.quiz.tries.answers if self.quiz.question else []
        self.typed.setText(answers[-1] if answers else "")

    def focus_answer(self) -> None:
        if self.typed.isVisible() and not self.typed.isReadOnly():
            self.typed.setFocus()

    def refresh(self) -> None:
        quiz, question = self.quiz, self.quiz.question
        summary = quiz.sheet.summary() if quiz.player.at_end else ""
        is_asking = question is not None and quiz.can_check
        self.setVisible(is_asking or bool(summary))
        self.report.setVisible(bool(summary) and not quiz.player.is_preview)
        self.check.setVisible(is_asking)
        self.why.setVisible(is_asking)
        self.typed.setVisible(bool(question and not question.choices))
        numbers, tries = quiz.number_texts(), quiz.tries
        self._list_choices([filled(each, numbers) for each in question.choices] if question else [])
        self.check.setEnabled(not tries.is_right)
        self.typed.setReadOnly(tries.is_right)
        for each in self._choice_rows:
            each.setEnabled(not tries.is_right or each.radio.isChecked())
        self.why.setEnabled(bool(tries.answers))
        self.verdict.setText(summary or self._problem or self._verdict())
        self.verdict.setVisible(bool(self.verdict.text()))

    def paragraphs(self, with_numbers: Callable[[str], str]) -> list[str]:
        """As HTML. `with_numbers` makes that of the lecturer's text."""
        if (question := self.quiz.question) is None:
            return []
        parts = [f"<p><span class=task>Question:</span> {with_numbers(question.ask)}</p>"]
        if self._working is not None:
            answer = f"The answer is <b>{html.escape(self.quiz.right_answer().rstrip('.'))}</b>."
            parts.append(
                f"<p><a name=solution class=task>Why:</a> {answer} {with_numbers(question.solution)}</p>"
            )
        if self._working:
            parts.append(f"<p style='white-space: pre-wrap'>{html.escape(self._working)}</p>")
        return parts

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.check.isVisible():
            (self.why if self.why.hasFocus() else self.check).click()
        else:
            super().keyPressEvent(event)

    def _verdict(self) -> str:
        tries = self.quiz.tries
        if not tries.answers:
            return ""
        if tries.is_right:
            return "✓ Right." if self.quiz.player.is_preview else "✓ Right. It is in your report."
        return f"✗ Not {tries.answers[-1].rstrip('.')}. Try again, or ask why."

    def _list_choices(self, texts: list[str]) -> None:
        if texts == [each.radio.accessibleName() for each in self._choice_rows]:
            return
        for each in self._choice_rows:
            self.choices.removeButton(each.radio)
            each.hide()
            each.deleteLater()
        self._choice_rows = [_Choice(text) for text in texts]
        for number, each in enumerate(self._choice_rows, 1):
            self.choices.addButton(each.radio, number)
            self._choice_list.addWidget(each)
            each.radio.setChecked(self.quiz.tries.answers[-1:] == [texts[number - 1]])

    def _check(self) -> None:
        before = len(self.quiz.tries.answers)
        try:
            self._say(self._submit())
        except UserError as error:
            self._say(str(error))
        if len(self.quiz.tries.answers) > before:
            self.answered.emit()
            if self.quiz.tries.is_right:
                self.why.setFocus()

    def _submit(self) -> str:
        """Returns why the answer does not count, if it does not."""
        if not self._choice_rows:
            is_repeated = self.quiz.tries.answers[-1:] == [self.typed.text().strip()]
            return (
                _TOO_ROUGH if not is_repeated and self.quiz.answer(self.typed.text()) == "too rough" else ""
            )
        if (chosen := self.choices.checkedButton()) is None:
            return "Choose one first."
        if self.quiz.tries.answers[-1:] != [chosen.accessibleName()]:
            self.quiz.choose(self.choices.checkedId())
        return ""

    def _say(self, problem: str) -> None:
        self._problem = problem
        self.changed.emit()

    def _show_solution(self) -> None:
        found = self.quiz.show_solution()
        self._working = found if isinstance(found, str) else ""
        if not isinstance(found, str):
            self.explain.emit(found)
        self.changed.emit()
