"""A recorded lesson, opened from a script: its steps, its numbers and its answer key."""

from lmexplorer.api.projects import ProjectFile
from lmexplorer.core.errors import UserError, require_type
from lmexplorer.core.files import PathLike, require_path
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures.spec import Column, Table
from lmexplorer.project.lessons import files
from lmexplorer.project.lessons.lesson import LessonStep, filled
from lmexplorer.project.lessons.question import Question, check_number
from lmexplorer.project.lessons.scene import copy_of
from lmexplorer.project.project import Recording


class LessonFile:
    """Steps count from 1, as in the window."""

    def __init__(self, recording: Recording) -> None:
        self._recording, self._steps = recording, recording.lesson.steps

    def __repr__(self) -> str:
        return f"<Lesson {self.title!r}: {len(self._steps)} steps>"

    @property
    def title(self) -> str:
        return self._recording.lesson.title

    @property
    def steps(self) -> Table:
        """A row for each, with its text, its question and the right answer. This is the answer key."""
        rows = [_row(step) for step in self._steps]
        columns = [Column(name, [row[name] for row in rows]) for name in rows[0]]
        return Table([Column("Step", range(1, len(rows) + 1), "count"), *columns], title=self.title)

    @property
    def numbers(self) -> Table:
        """Every number that the lecturer picked, in full."""
        rows = [(n, *each) for n, step in enumerate(self._steps, 1) for each in step.picked.items()]
        columns = [
            Column("Step", [step for step, _, _ in rows], "count"),
            Column("Name", [name for _, name, _ in rows]),
            Column("Label", [number.label for _, _, number in rows]),
            Column("Value", [number.value for _, _, number in rows], "number"),
        ]
        return Table(columns, title=self.title)

    def is_right(self, step: int, answer: str | float) -> bool:
        """As the window checks it. A choice is given by its text, or else by its place from 1."""
        asked = self._step(step)
        if (question := asked.question) is None:
            raise UserError(f"Step {step} has no question.")
        if question.choices:
            choices = [filled(choice, _number_texts(asked)) for choice in question.choices]
            given = str(answer).strip()
            return given == (choices[question.right - 1] if given in choices else str(question.right))
        number = asked.picked[question.number]
        return check_number(str(answer), number.value, number.format == "percent", number.rounding) == "right"

    def project(self, step: int) -> ProjectFile:
        """The corpora and the models that a step shows."""
        return ProjectFile(copy_of(self._recording.scenes[self._step(step).scene]))

    def _step(self, number: int) -> LessonStep:
        require_type("step", number, int, "a whole number")
        if not 1 <= number <= len(self._steps):
            raise UserError(f"There is no step {number}: the steps are 1 to {len(self._steps)}.")
        return self._steps[number - 1]


def _number_texts(step: LessonStep) -> dict[str, str]:
    return {name: each.text for name, each in step.picked.items()}


def _row(step: LessonStep) -> dict[str, str]:
    numbers, question = _number_texts(step), step.question or Question("")
    answer = question.choices[question.right - 1] if question.choices else numbers.get(question.number, "")
    texts = {
        "Text": step.text,
        "Question": question.ask,
        "Choices": "; ".join(question.choices),
        "Answer": answer,
        "Solution": question.solution,
    }
    return {"Title": step.title} | {name: filled(text, numbers) for name, text in texts.items()}


def load_lesson(path: PathLike, monitor: Monitor = SILENT) -> LessonFile:
    """Open a lesson that was recorded in the window."""
    return LessonFile(files.load(require_path("path", path), monitor))
