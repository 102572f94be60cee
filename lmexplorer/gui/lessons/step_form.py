"""The words of one step: its title, its text and its question."""

from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QPlainTextEdit, QSizePolicy, QWidget

from lmexplorer.gui.key_names import with_native_keys
from lmexplorer.gui.widgets.parts import STRETCH, ElidedLabel, button, column, label, named, row
from lmexplorer.gui.widgets.pickers import Picker
from lmexplorer.project.lessons.lesson import LessonStep
from lmexplorer.project.lessons.question import Question

_KINDS = ("No question", "Question: the answer is a number", "Question: the answer is a choice")
_NONE, _NUMBER, _CHOICE = range(3)


def _text_box(name: str, placeholder: str, lines: int) -> QPlainTextEdit:
    box = named(QPlainTextEdit(placeholderText=placeholder, tabChangesFocus=True), name)
    box.setFixedHeight(box.fontMetrics().lineSpacing() * lines + 19)
    return box


class StepForm(QWidget):
    edited = Signal()
    number_wanted = Signal(object)
    """Gives a function, to be called with the name of the number once it has been picked."""

    def __init__(self) -> None:
        super().__init__()
        self.title = named(QLineEdit(placeholderText="The step's title"), "Title of the step")
        self.text = _text_box("Text", "What students read beside this view", 3)
        self.insert = button(
            "Insert a number…",
            self._insert,
            with_native_keys(
                "Click a number anywhere in the window. It goes where you were typing (Ctrl+I)."
            ),
        )
        QShortcut(QKeySequence("Ctrl+I"), self, self._insert)
        self.insert.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # so that the focus tells where it goes
        self.kind = named(QComboBox(), "Question")
        self.kind.addItems(_KINDS)
        self.ask = _text_box("The question", "The question", 2)
        self.pick_answer = button("Pick the answer…", self._pick_answer, "Click it anywhere in the window.")
        self.answer = ElidedLabel(bold=True)
        self.answer_label = label(quiet=True, wrap=True)
        self.choices = _text_box("Choices", "The choices, one on each line", 2)
        self.right = Picker("The right choice", "")
        self.right.setPlaceholderText("Choose one")
        self._right_caption = label("Right:")
        self.right.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.solution = _text_box("Solution", "Your explanation, for “Why?”", 2)
        self.hide_page = QCheckBox("Hide the view until they have tried")
        self.numbers = label(quiet=True, wrap=True)
        self._boxes = (self.text, self.ask, self.choices, self.solution)
        self._number = ""
        self._is_filling = False
        self.setLayout(
            column(
                self.title,
                self.text,
                row(self.insert, STRETCH),
                self.kind,
                self.hide_page,
                self.ask,
                row(self.pick_answer, self.answer),
                self.answer_label,
                self.choices,
                row(self._right_caption, self.right),
                self.solution,
                self.numbers,
                STRETCH,
                spacing=6,
            )
        )
        self.choices.textChanged.connect(self._list_choices)
        for box in (self.title, *self._boxes):
            box.textChanged.connect(self._edited)
        self.kind.currentIndexChanged.connect(self._edited)
        self.kind.activated.connect(self._kind_chosen)
        self.right.activated.connect(self._edited)
        self.hide_page.toggled.connect(self._edited)

    def fill(self, step: LessonStep) -> None:
        question = step.question or Question("", hide=True)
        self._is_filling, self._number = True, question.number
        self.title.setText(step.title)
        self.title.setCursorPosition(0)
        texts = (step.text, question.ask, "\n".join(question.choices), question.solution)
        for box, text in zip(self._boxes, texts, strict=True):
            box.setPlainText(text)
        self.right.setCurrentIndex(question.right - 1)
        if step.question is None:
            self.kind.setCurrentIndex(_NONE)
        else:
            self.kind.setCurrentIndex(_CHOICE if question.choices else _NUMBER)
        self.hide_page.setChecked(question.hide)
        self._is_filling = False
        self.show_numbers(step)

    def changes(self) -> dict[str, Any]:
        """The fields of the step, as they are typed."""
        question = None
        if (kind := self.kind.currentIndex()) != _NONE:
            question = Question(
                ask=self.ask.toPlainText(),
                number=self._number if kind == _NUMBER else "",
                choices=self._typed_choices() if kind == _CHOICE else [],
                right=self.right.currentIndex() + 1 if kind == _CHOICE else 0,
                solution=self.solution.toPlainText(),
                hide=self.hide_page.isChecked(),
            )
        return {"title": self.title.text(), "text": self.text.toPlainText(), "question": question}

    def show_numbers(self, step: LessonStep) -> None:
        kind = self.kind.currentIndex()
        for widget in (self.ask, self.solution, self.hide_page):
            widget.setVisible(kind != _NONE)
        for of_number in (self.pick_answer, self.answer, self.answer_label):
            of_number.setVisible(kind == _NUMBER)
        for of_choice in (self.choices, self._right_caption, self.right):
            of_choice.setVisible(kind == _CHOICE)
        answer = step.picked.get(self._number)
        self.answer.setText(answer.text if answer else "")
        self.answer_label.setText(answer.label if answer else "")
        lines = []
        for name in step.names_in_use():
            number = step.picked[name]
            lines.append(f"{{{name}}} = {number.text}: {number.label}{'' if number.is_live else ' (fixed)'}")
        self.numbers.setText("\n".join(lines))

    def _typed_choices(self) -> list[str]:
        return [line.strip() for line in self.choices.toPlainText().splitlines() if line.strip()]

    def _list_choices(self) -> None:
        """The right one stays right when lines are added or moved, and while its own is being typed."""
        index, text, choices = self.right.currentIndex(), self.right.currentText(), self._typed_choices()
        if text in choices:
            index = choices.index(text)
        elif len(choices) != self.right.count():
            index = -1
        self.right.clear()
        self.right.addItems(choices)
        self.right.setCurrentIndex(index)

    def _kind_chosen(self, kind: int) -> None:
        if kind != _NONE:
            self.ask.setFocus()

    def _edited(self) -> None:
        if not self._is_filling:
            self.edited.emit()

    def _insert(self) -> None:
        box = next(
            (each for each in self._boxes if each is self.focusWidget() and each.isVisible()), self.text
        )

        def insert(name: str) -> None:
            box.insertPlainText(f"{{{name}}}")
            box.setFocus()

        self.number_wanted.emit(insert)

    def _pick_answer(self) -> None:
        def keep(name: str) -> None:
            self._number = name
            self._edited()
            self.solution.setFocus()

        self.number_wanted.emit(keep)
