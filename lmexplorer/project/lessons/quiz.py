"""Asking the question of the step that a player is at."""

from dataclasses import replace

from lmexplorer.figures.cells import value_of
from lmexplorer.figures.spec import Table
from lmexplorer.figures.table_order import excerpt
from lmexplorer.project.lessons.answers import AnswerSheet, Tries
from lmexplorer.project.lessons.lesson import filled, quoted_names
from lmexplorer.project.lessons.live import probability_behind
from lmexplorer.project.lessons.player import LessonPlayer
from lmexplorer.project.lessons.question import Question, Verdict, check_number
from lmexplorer.project.project import Project
from lmexplorer.topics.named_model import Probability, WordProbability

_HIDDEN = "?"
_ROWS_REPORTED = 15
_ON_CARDS = ("perplexity", "bits", "bits_per_character")
"""The formats and the measures of numbers that the shelf may show."""


class Quiz:
    def __init__(self, player: LessonPlayer) -> None:
        self.player = player
        self._preview_answers = Project()
        player.session.project_changed.connect(self._forget_preview)

    @property
    def sheet(self) -> AnswerSheet:
        player = self.player
        assert player.lesson
        project = self._preview_answers if player.is_preview else player.session.own_project
        return AnswerSheet(project, player.lesson)

    @property
    def question(self) -> Question | None:
        """None unless the step has one that is finished."""
        player = self.player
        if player.lesson is None or player.at_end or (question := player.step.question) is None:
            return None
        return None if question.lack(player.number_texts()) else question

    @property
    def can_check(self) -> bool:
        """Not while the answer is on its way, or when its model has been removed."""
        question, player = self.question, self.player
        if question is None or player.waiting_for():
            return False
        return bool(question.choices) or question.number in (*player.step.picked, *player.values)

    @property
    def tries(self) -> Tries:
        return self.sheet.tries(self.player.step)

    @property
    def hides_page(self) -> bool:
        """Also at the end of the lesson, where the last step's page is still on show."""
        player = self.player
        question = player.step.question if player.lesson else None
        if question is None or question.lack(player.number_texts()):
            return False
        return question.hide and not self.tries.answers

    @property
    def hides_shelf(self) -> bool:
        """A choice may rest on any of the step's numbers."""
        if not self.hides_page:
            return False
        step = self.player.step
        kinds = {name: measure[0] for name, measure in step.numbers.items()}
        kinds |= {name: number.format for name, number in step.picked.items() if not number.tokens}
        if step.question and not step.question.choices:
            return kinds.get(step.question.number) in _ON_CARDS
        return step.page.startswith("perplexity/") or any(kind in _ON_CARDS for kind in kinds.values())

    def number_texts(self) -> dict[str, str]:
        """The player's, without the answer until the student has tried."""
        texts = self.player.number_texts()
        if (question := self.question) and not question.choices and not self.tries.answers:
            texts[question.number] = _HIDDEN
        return texts

    def answer(self, typed: str) -> Verdict:
        """One that is too rough, or is no number and so raises `UserError`, does not count as a try."""
        assert self.question
        name, player = self.question.number, self.player
        if picked := player.step.picked.get(name):
            verdict = check_number(typed, picked.value, picked.format == "percent", picked.rounding)
        else:
            verdict = check_number(typed, player.values[name], "%" in player.number_texts()[name])
        if verdict != "too rough":
            self._add(typed.strip(), verdict == "right")
        return verdict

    def choose(self, choice: int) -> None:
        """Counting from 1."""
        assert self.question
        self._add(
            filled(self.question.choices[choice - 1], self.number_texts()), choice == self.question.right
        )

    def report_figure(self) -> None:
        """Put the step's figure below its answer, once there are both. It is the one that has the answer."""
        if not self.question or not self.tries.answers or self.tries.has_figure:
            return
        if not (figures := self.player.figures()):
            return
        figure, row = figures[0], None
        if (picked := self.player.step.picked.get(self.question.number)) and picked.cell:
            for each in figures:
                if each.title and (found := value_of(picked.cell, [each])):
                    figure, row = each, found.row_index
                    break
        if isinstance(figure, Table):
            figure = excerpt(figure, row, _ROWS_REPORTED)
        self.sheet.add_figure(self.player.step, replace(figure, title=figure.title or self.player.step.title))
        self._touch()

    def complete_report(self) -> None:
        """Answers that were taken out of it come back, since a right one cannot be given again."""
        before = len(self.sheet.project.report.items)
        self.sheet.put_back()
        self.sheet.add_overview()
        if len(self.sheet.project.report.items) != before:
            self._touch()

    def right_answer(self) -> str:
        assert self.question
        player, question = self.player, self.question
        if question.choices:
            return filled(question.choices[question.right - 1], player.number_texts())
        picked = player.step.picked.get(question.number)
        return picked.text if picked else player.number_texts()[question.number]

    def show_solution(self) -> Probability | WordProbability | str:
        """The probability whose working goes with it; or else that working as text, which may be empty."""
        assert self.question
        player, question = self.player, self.question
        self.sheet.note_solution_seen(player.step)
        self._touch()
        for name in quoted_names(question.solution) if question.choices else [question.number]:
            if picked := player.step.picked.get(name):
                found = probability_behind(picked, player.session.project, player.figures()) or picked.working
            else:
                found = player.measured_probability(name) or ""
            if found:
                return found
        return ""

    def _add(self, answer: str, is_right: bool) -> None:
        assert self.question
        self.sheet.add(self.player.step, filled(self.question.ask, self.number_texts()), answer, is_right)
        self._touch()

    def _touch(self) -> None:
        self.player.session.touch(self.sheet.project)

    def _forget_preview(self) -> None:
        """So that the lecturer sees each step as a student first does."""
        self._preview_answers = Project()
