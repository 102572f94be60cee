"""A student's answers. They are kept in the student's own project, and written into its report."""

from dataclasses import asdict, dataclass, field

from lmexplorer.figures.report.contents import AnsweredQuestion, Heading
from lmexplorer.figures.spec import Column, Figure, Table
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
    question: str = ""
    """As the student read it."""
    note: str = ""
    """As the report has it."""
    heading: str = ""
    """The one above it in the report."""

    @property
    def item(self) -> AnsweredQuestion:
        return AnsweredQuestion(self.question, self.answers[-1], self.is_right, self.note)

    @property
    def result(self) -> str:
        if not self.answers:
            return "not answered"
        if not self.is_right:
            return "not right"
        return "right, having seen the solution" if self.solution_after else "right"

    def add(self, question: str, answer: str, is_right: bool) -> None:
        self.question, self.answers, self.is_right = question, [*self.answers, answer], is_right
        parts = [f"after trying {'; '.join(self.answers[:-1])}" if self.answers[1:] else "at the first try"]
        if 0 < self.solution_after < len(self.answers):
            parts.append("having seen the solution")
        self.note = ", ".join(parts)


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
        tries, place = self.tries(step), self._place_of(step)
        tries.add(question, answer, is_right)
        if place is None:
            self._insert(step, tries)
        else:
            self.project.report.items[place] = tries.item
            self._keep(step, tries)
        if self._overview_place() is not None:
            self.add_overview()

    def put_back(self) -> None:
        """Write the answers that the report lacks into it."""
        for step in self.lesson.steps:
            if self.tries(step).answers and self._place_of(step) is None:
                self._insert(step, self.tries(step))

    def add_overview(self) -> None:
        """For whoever marks it, the report begins with a table of all the questions, answered or not."""
        asked = [(n, step) for n, step in enumerate(self.lesson.steps, 1) if step.question]
        tries = [self.tries(step) for _, step in asked]
        columns = [
            Column("Step", [f"{number}. {step.title}" for number, step in asked]),
            Column("Answer", [each.answers[-1] if each.answers else "" for each in tries]),
            Column("Result", [each.result for each in tries]),
            Column("Tries", [len(each.answers) for each in tries], "count"),
        ]
        table, items = (
            Table(columns, title=self._overview_title, subtitle=self.summary()),
            self.project.report.items,
        )
        if (place := self._overview_place()) is None:
            items.insert(0, table)
        else:
            items[place] = table

    @property
    def _overview_title(self) -> str:
        return f"Answers to “{self.lesson.title}”"

    def _overview_place(self) -> int | None:
        for place, item in enumerate(self.project.report.items):
            if isinstance(item, Table) and item.title == self._overview_title:
                return place
        return None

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

    def _insert(self, step: LessonStep, tries: Tries) -> None:
        report, heading = self.project.report, self._heading(step)
        report.title, tries.heading = report.title or self.lesson.title, heading.text
        if headed := self._places_of(heading):
            report.items.insert(headed[0] + 1, tries.item)
        else:
            place, tries.has_figure = self._place_for(step), False
            report.items[place:place] = [heading, tries.item]
        self._keep(step, tries)

    def _place_of(self, step: LessonStep) -> int | None:
        if not (tries := self.tries(step)).answers:
            return None
        places, headed = self._places_of(tries.item), self._places_of(self._heading(step))
        # Two steps may ask the same and get the same answer.
        return next(iter([place for place in places if place - 1 in headed] or places), None)

    def _places_of(self, wanted: Heading | AnsweredQuestion) -> list[int]:
        return [place for place, item in enumerate(self.project.report.items) if item == wanted]

    def _heading(self, step: LessonStep) -> Heading:
        """It names the lesson if the project has answers to another, whose steps may be called the same."""
        if heading := self.tries(step).heading:
            return Heading(heading)
        is_alone = self.project.views.get(_STATE, {}).keys() <= set(map(self._key, self.lesson.steps))
        start = "Step" if is_alone else f"{self.lesson.title}, step"
        return Heading(f"{start} {self.lesson.steps.index(step) + 1}: {step.title}")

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
