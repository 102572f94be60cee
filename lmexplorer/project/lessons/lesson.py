"""A lesson, whether a file in resources/lessons gives it or it was recorded. See docs/lessons.md."""

import math
import operator
import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import pairwise
from typing import Any

from lmexplorer.core.errors import UserError
from lmexplorer.core.files import bundled
from lmexplorer.core.store import Record
from lmexplorer.models.pretrained.names import HUB_PREFIX, split_hub_name
from lmexplorer.project.lessons.picked import PickedNumber
from lmexplorer.project.lessons.question import Question

_QUOTED = re.compile(r"{(\w+)}")
_RELATIONS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    ">": operator.gt,
    "=": partial(math.isclose, rel_tol=1e-5),
    "~": partial(math.isclose, rel_tol=0.1),
}


@dataclass(frozen=True)
class LessonModel:
    """A model for the shelf."""

    name: str
    """The kind of model, or hf:OWNER/NAME for a pretrained one."""
    label: str = ""
    settings: Record = field(default_factory=dict)
    members: list[str] = field(default_factory=list)
    reading: Record = field(default_factory=dict)
    """Its own tokens, where they differ from the corpus's."""
    share: float = 1.0
    """How much of the training text it learns from."""

    @property
    def hub_name(self) -> str:
        """Its name on Hugging Face. Empty unless it is pretrained."""
        return split_hub_name(self.name)[0] if self.name.startswith(HUB_PREFIX) else ""


@dataclass(frozen=True)
class LessonStep:
    title: str
    corpus: str
    page: str
    text: str
    task: str = ""
    """Something to try. Like `text`, it may name `numbers` in braces."""
    answer: str = ""
    """To the task. It is shown on request."""
    context: str = ""
    ticked: list[str] | None = None
    """The keys of the models to show; all of them if None."""
    state: Record = field(default_factory=dict)
    numbers: dict[str, list[Any]] = field(default_factory=dict)
    """For each name, a measure and its arguments."""
    claims: list[str] = field(default_factory=list)
    question: Question | None = None
    scene: str = ""
    """In a recorded step, in place of `corpus`: the key of what it shows, in `Recording.scenes`."""
    picked: dict[str, PickedNumber] = field(default_factory=dict)
    """In a recorded step, in place of `numbers`."""

    def shows(self, model: str) -> bool:
        return self.ticked is None or model in self.ticked

    def names_in_use(self) -> list[str]:
        """Of the picked numbers: those that are quoted, or are the answer."""
        question = self.question or Question("")
        quoted = quoted_names(" ".join([self.text, question.ask, *question.choices, question.solution]))
        return [name for name in self.picked if name in quoted or name == question.number]

    def false_claims(self, values: Mapping[str, float]) -> list[str]:
        """The claims that are false. One that rests on a missing number is neither true nor false."""
        false = []
        for claim in self.claims:
            parts = re.split(r"\s*([<>=~])\s*", claim)
            terms = [values.get(term) if term in self.numbers else float(term) for term in parts[::2]]
            links = zip(terms, parts[1::2], terms[1:], strict=False)
            if any(a is not None and b is not None and not _RELATIONS[sign](a, b) for a, sign, b in links):
                false.append(claim)
        return false


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: list[LessonStep]
    models: dict[str, LessonModel]
    split: Record | None = None
    recap: list[str] = field(default_factory=list)
    """The points to take away, which are shown after the last step."""

    def require_finished(self) -> None:
        if not self.steps:
            raise UserError("The lesson has no steps.")
        for number, step in enumerate(self.steps, 1):
            if step.question and (lack := step.question.lack([*step.numbers, *step.picked])):
                raise UserError(f"Step {number} is not finished: {lack}.")


def quoted_names(text: str) -> list[str]:
    return _QUOTED.findall(text)


def filled(text: str, numbers: Mapping[str, str]) -> str:
    """With the numbers in place of their names. Any other braces stay as they are."""
    return _QUOTED.sub(lambda name: numbers.get(name[1], name[0]), text)


def _read(toml: str) -> Lesson:
    values = tomllib.loads(toml)
    shared = {key: values.pop(key) for key in ("corpus", "context") if key in values}
    for step in values["steps"]:
        if "question" in step:
            step["question"] = Question(**step["question"])
    steps = [LessonStep(**shared | step) for step in values.pop("steps")]
    models = {key: LessonModel(**model) for key, model in values.pop("models", {}).items()}
    return Lesson(steps=steps, models=models, **values)


@cache
def lessons() -> dict[str, Lesson]:
    """By the names of their files, in order."""
    paths = sorted((bundled("resources") / "lessons").glob("*.toml"))
    return {path.stem: _read(path.read_text("utf-8")) for path in paths}


def lesson_after(lesson: Lesson) -> Lesson | None:
    """None after the last of the bundled lessons, and after any other."""
    return next((following for each, following in pairwise(lessons().values()) if each is lesson), None)
