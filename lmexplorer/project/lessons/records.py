"""A recorded lesson's steps to and from plain records. A file is not trusted: every field is checked."""

from dataclasses import asdict
from typing import Any, get_args

from lmexplorer.core.store import Record
from lmexplorer.figures.cells import Cell
from lmexplorer.figures.spec import Format
from lmexplorer.project.lessons.lesson import Lesson, LessonStep
from lmexplorer.project.lessons.picked import PickedNumber
from lmexplorer.project.lessons.question import Question

_STEP_TEXTS = ("title", "page", "text", "task", "scene")


def lesson_record(lesson: Lesson) -> Record:
    return {
        "title": lesson.title,
        "steps": [_step_record(step) for step in lesson.steps],
        "recap": lesson.recap,
    }


def lesson_from_record(record: Record) -> Lesson:
    """It has no corpus of the catalogue, no model to train and no measure, whatever the record says."""
    return Lesson(
        title=_text(record["title"]),
        steps=[_step(each) for each in record["steps"]],
        models={},
        recap=[_text(point) for point in record["recap"]],
    )


def _step_record(step: LessonStep) -> Record:
    return {name: getattr(step, name) for name in _STEP_TEXTS} | {
        "picked": {name: asdict(number) for name, number in step.picked.items()},
        "question": step.question and asdict(step.question),
    }


def _step(record: Record) -> LessonStep:
    texts: Record = {name: _text(record[name]) for name in _STEP_TEXTS}
    picked = {name: _picked(each) for name, each in record["picked"].items()}
    question = _question(record["question"]) if record["question"] else None
    return LessonStep(corpus="", picked=picked, question=question, **texts)


def _question(record: Record) -> Question:
    return Question(
        ask=_text(record["ask"]),
        number=_text(record["number"]),
        choices=[_text(choice) for choice in record["choices"]],
        right=int(record["right"]),
        solution=_text(record["solution"]),
        hide=bool(record["hide"]),
    )


def _picked(record: Record) -> PickedNumber:
    if record["format"] == "text" or record["format"] not in get_args(Format):
        raise ValueError("a number has an unknown format")
    return PickedNumber(
        label=_text(record["label"]),
        value=float(record["value"]),
        format=record["format"],
        cell=_cell(record["cell"]) if record["cell"] else None,
        model=_style(record["model"]),
        tokens=[_text(token) for token in record["tokens"]],
        working=_text(record["working"]),
        rounding=abs(float(record["rounding"])),
    )


def _cell(record: Record) -> Cell:
    title, column, row = (_text(record[name]) for name in ("title", "column", "row"))
    return Cell(
        title, column, row, int(record["column_index"]), int(record["row_index"]), _style(record["style"])
    )


def _style(value: Any) -> int | None:
    return None if value is None else int(value)


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError("a lesson's text is not text")
    return value
