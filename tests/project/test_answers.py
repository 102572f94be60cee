from lmexplorer.api.lessons import LessonFile
from lmexplorer.figures.report.contents import Heading
from lmexplorer.project.lessons.answers import AnswerSheet
from lmexplorer.project.lessons.lesson import Lesson, LessonStep
from lmexplorer.project.lessons.question import Question
from lmexplorer.project.project import Project, Recording


def lesson_of(title, question):
    return Lesson(title, [LessonStep("Distribution", "", "", "", question=question, scene=title)], {})


def test_a_choice_that_is_a_number_is_not_taken_for_a_place():
    lesson = lesson_of("Counts", Question("How many?", choices=["2", "4", "8"], right=2))
    key = LessonFile(Recording(lesson, {}))
    assert key.is_right(1, "4")
    assert not key.is_right(1, "2") and not key.is_right(1, 2)


def test_the_answers_to_two_lessons_stay_apart():
    project = Project()
    first, second = (lesson_of(title, Question(f"{title}?")) for title in ("Week 1", "Week 2"))
    for lesson, answer in ((first, "1"), (second, "2"), (first, "3"), (second, "4")):
        AnswerSheet(project, lesson).add(lesson.steps[0], lesson.title, answer, is_right=False)
    written = [item.text if isinstance(item, Heading) else item.answer for item in project.report.items]
    assert written == ["Step 1: Distribution", "3", "Week 2, step 1: Distribution", "4"]
