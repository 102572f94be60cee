"""A student's answers. They are kept in the student's own project, and written into its report."""

from dataclasses import asdict, astuple, dataclass, field

from lmexplorer.figures.report.contents import AnsweredQuestion, Heading
from lmexplorer.figures.spec import Figure
from lmexplorer.project.lessons.lesson import Lesson, LessonStep
from lmexplorer.project.project import Project

_STATE = "answers"


@dataclass
class Tries:
    """At one question."""

    answers: list[str] = field(default_factory=list)
    is_right: bool = False
    """The last of them is."""
    solution_after: int = 0
    """How many there were when the solution was first shown. 0 if it has not been."""
    has_figure: bool = False
    reported: list[str | bool] = field(default_factory=list)
    """The fields of its item in the report, by which that is found again."""

    @property
    def note(self) -> str:
        parts = [f"after trying {'; '.join(self.answers[:-1])}" if self.answers[1:] else "at the first try"]
        if 0 < self.solution_after < len(self.answers):
            parts.append("having seen the solution")
        return ", ".join(parts)


class AnswerSheet:
    """The answers to one lesson. A preview gives it a project that is thrown away."""

    def __init__(self, project: Project, lesson: Lesson) -> None:
        self.project, self.lesson = project, lesson

    def tries(self, step: LessonStep) -> Tries:
        return Tries(**self.project.views.get(_STATE, {}).get(self._key(step), {}))

    def summary(self) -> str:
        """Empty for a lesson that asks nothing."""
        tries = [self.tries(step) for step in self.lesson.steps if step.question]
        if not tries:
            return ""
        answered, right = sum(bool(each.answers) for each in tries), sum(each.is_right for each in tries)
        return f"Questions answered: {answered} of {len(tries)}. Right: {right}."

    def add(self, step: LessonStep, question: str, answer: str, is_right: bool) -> None:
        """`question` is as the student read it."""
        tries, report = self.tries(step), self.project.report
        place = self._place_of(step)
        tries.answers, tries.is_right = [*tries.answers, answer], is_right
        item = AnsweredQuestion(question, answer, is_right, tries.note)
        if place is None:
            place, tries.has_figure = self._place_for(step), False
            report.items[place:place] = [self._heading(step), item]
        else:
            report.items[place] = item
        report.title = report.title or self.lesson.title
        tries.reported = list(astuple(item))
        self._keep(step, tries)

    def add_figure(self, step: LessonStep, figure: Figure) -> None:
        """Below the step's answer, unless the student has taken that out."""
        tries = self.tries(step)
        if (place := self._place_of(step)) is not None:
            self.project.report.items.insert(place + 1, figure)
        tries.has_figure = True
        self._keep(step, tries)

    def note_solution_seen(self, step: LessonStep) -> None:
        tries = self.tries(step)
        if not (tries.solution_after or tries.is_right):
            tries.solution_after = len(tries.answers)
            self._keep(step, tries)

    def _place_of(self, step: LessonStep) -> int | None:
        reported, items = tuple(self.tries(step).reported), self.project.report.items
        places = [
            n
            for n, item in enumerate(items)
            if isinstance(item, AnsweredQuestion) and astuple(item) == reported
        ]
        # Two steps may ask the same and get the same answer.
        under_heading = [
            n for n in places if isinstance(items[n - 1], Heading) and items[n - 1] == self._heading(step)
        ]
        return next(iter(under_heading or places), None)

    def _heading(self, step: LessonStep) -> Heading:
        return Heading(f"Step {self.lesson.steps.index(step) + 1}: {step.title}")

    def _place_for(self, step: LessonStep) -> int:
        """Before the answers to later steps, so that the report is in the lesson's order."""
        items = self.project.report.items
        for later in self.lesson.steps[self.lesson.steps.index(step) + 1 :]:
            if (place := self._place_of(later)) is not None:
                return place - 1 if place and isinstance(items[place - 1], Heading) else place
        return len(items)

    def _key(self, step: LessonStep) -> str:
        return "\n".join(
            [step.scene or self.lesson.title, step.title, step.question.ask if step.question else ""]
        )

    def _keep(self, step: LessonStep, tries: Tries) -> None:
        self.project.views.setdefault(_STATE, {})[self._key(step)] = asdict(tries)
