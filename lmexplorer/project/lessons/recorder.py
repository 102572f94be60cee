"""Writing a lesson. It lies in the user's own project, so it is saved and recovered with that."""

import itertools
import re
import uuid
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from lmexplorer.figures.spec import Figure
from lmexplorer.project.events import Event
from lmexplorer.project.lessons import live
from lmexplorer.project.lessons.lesson import Lesson, LessonStep
from lmexplorer.project.lessons.picked import PickedNumber
from lmexplorer.project.lessons.scene import PageInputs, is_on_show, take_scene
from lmexplorer.project.project import Project, Recording
from lmexplorer.project.session import Session

_LONGEST_NAME = 20


class LessonRecorder:
    """Steps are taken from the project on show, which may be that of a lesson. They count from 0."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.changed = Event[()]()

    @property
    def recording(self) -> Recording:
        return self.session.own_project.recording or Recording(Lesson("", [], {}), {})

    @property
    def steps(self) -> list[LessonStep]:
        return self.recording.lesson.steps

    def take_up(self, recording: Recording | None) -> None:
        """Write this in place of the lesson so far; or with None, an empty one."""
        self.session.own_project.recording = recording
        self.session.touch(self.session.own_project)
        self.changed.emit()

    def rename(self, title: str) -> None:
        self.take_up(replace(self.recording, lesson=replace(self.recording.lesson, title=title)))

    def set_recap(self, text: str) -> None:
        """Each line is a point."""
        recap = [line.strip() for line in text.splitlines() if line.strip()]
        self.take_up(replace(self.recording, lesson=replace(self.recording.lesson, recap=recap)))

    def add(self, page: str, inputs: PageInputs, title: str) -> None:
        key, scene = uuid.uuid4().hex, take_scene(self.session.project, inputs)
        step = LessonStep(title=title, corpus="", page=page, text="", scene=key)
        self._keep([*self.steps, step], {key: scene})

    def retake(self, index: int, page: str, inputs: PageInputs, figures: Sequence[Figure]) -> list[str]:
        """Returns the names of the numbers that this view does not have, which stay as they were."""
        key, scene = uuid.uuid4().hex, take_scene(self.session.project, inputs)
        steps, step = list(self.steps), self.steps[index]
        renewed = {name: live.renewed(number, self.session, figures) for name, number in step.picked.items()}
        picked = {name: renewed[name] or number.fixed() for name, number in step.picked.items()}
        steps[index] = replace(step, page=page, scene=key, picked=picked)
        self._keep(steps, {key: scene})
        return [name for name in step.names_in_use() if renewed[name] is None]

    def edit(self, index: int, **changes: Any) -> None:
        """Change fields of a `LessonStep`."""
        steps = list(self.steps)
        steps[index] = replace(steps[index], **changes)
        self._keep(steps)

    def move(self, index: int, to: int) -> None:
        steps = list(self.steps)
        steps.insert(to, steps.pop(index))
        self._keep(steps)

    def remove(self, index: int) -> None:
        self._keep(self.steps[:index] + self.steps[index + 1 :])

    def is_on_show(self, index: int, page: str, inputs: PageInputs) -> bool:
        step = self.steps[index]
        return step.page == page and is_on_show(
            self.recording.scenes[step.scene], self.session.project, inputs
        )

    def add_number(self, index: int, number: PickedNumber, page: str, inputs: PageInputs) -> str:
        """Returns its name. A number of another view than the step's cannot follow that, so it is fixed."""
        step = self.steps[index]
        scene = self.recording.scenes[step.scene]
        if not self.is_on_show(index, page, inputs):
            number = replace(number, cell=None)
        if number.model is not None and not _has_same_model(scene, self.session.project, number.model):
            number = replace(number, model=None, tokens=[])
        if not number.tokens and scene.corpus is not self.session.corpus:
            number = replace(number, model=None)  # a card's figure may rest on the current corpus
        name = next((name for name, each in step.picked.items() if each == number), "")
        name = name or _free_name(number, step)
        self.edit(index, picked=step.picked | {name: number})
        return name

    def _keep(self, steps: list[LessonStep], new_scenes: dict[str, Project] | None = None) -> None:
        scenes = self.recording.scenes | (new_scenes or {})
        lesson = replace(self.recording.lesson, steps=steps)
        self.take_up(Recording(lesson, {step.scene: scenes[step.scene] for step in steps}))


def _has_same_model(scene: Project, project: Project, style: int) -> bool:
    in_scene, on_shelf = ([e.model for e in p.entries if e.style == style] for p in (scene, project))
    return in_scene == on_shelf


def _free_name(number: PickedNumber, step: LessonStep) -> str:
    about = number.label.partition(", ")[0].partition(" | ")[0]  # “P(dog | the), Bigram” gives p_dog
    words = re.findall(r"\w+", about.lower())
    stem = "_".join(words[:3])[:_LONGEST_NAME].strip("_") or "number"
    names = itertools.chain([stem], (f"{stem}_{n}" for n in itertools.count(2)))
    return next(name for name in names if name not in step.picked)
