"""Recording a homework, and doing it as a student."""

import json
from contextlib import closing

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest

import lmexplorer
from lmexplorer.cli.main import run
from lmexplorer.core import store
from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT
from lmexplorer.figures.report.contents import AnsweredQuestion, Heading
from lmexplorer.figures.spec import Plot, Table
from lmexplorer.gui.window import Window
from lmexplorer.project.jobs import Pool
from lmexplorer.project.session import Session
from lmexplorer.project.storage import saving
from lmexplorer.project.storage.autosave import Autosave
from lmexplorer.text.loading import Source, load_corpus
from lmexplorer.text.options import Split
from lmexplorer.topics.named_model import Probability
from tests.checkpoints import write_checkpoint
from tests.gui.driver import LEFT, Driver

TEXT = "the dog ran\nthe dog sat\nthe dog ran\nthe cat sat"


def word(wanted):
    return lambda key: (
        isinstance(key, Probability) and key.named_model.model.vocabulary.words[key.word] == wanted
    )


def click_cell(app, row, column):
    grid = app.page.canvas.canvas().grid
    QTest.mouseClick(grid.viewport(), LEFT, pos=grid.visualRect(grid.cells.index(row, column)).center())


def prose(app):
    app.settle()
    QTest.qWait(300)  # the panel looks at the page five times a second
    return app.window.lesson.prose.toPlainText()


def add_step(app, title, text, kind=0, question=""):
    app.settle()
    app.choose("Lessons", "Add this view")
    form = app.window.lessons.editor.form
    app.type(form.title, title)
    if kind:
        app.select(form.kind, form.kind.itemText(kind))
        app.type(form.ask, question)
    app.type(form.text, text)
    return form


def save_for_students(app, path):
    app.press("Save for students…")
    app.pick_file(path)
    app.settle()
    return path


def open_lesson(app, path):
    app.window.projects.open(path)
    app.wait(lambda: app.window.lesson_player.lesson, 30)
    app.settle()
    return app.window.lesson.question


@pytest.fixture
def editor(app):
    """With three steps: P(dog | the) = 3/4, the count of "<s> the", and a choice."""
    app.use(load_corpus(Source(pasted=TEXT)), ("mle", {"order": 2}), context="the")
    form = add_step(app, "After the", "<b>{a, b}</b> cat has ", 1, "And dog?")
    app.press("Insert a number…")
    app.click_key(word("cat"))
    app.press("Pick the answer…")
    app.click_key(word("dog"))
    app.type(form.solution, "Three of four.")

    app.go("corpus/ngrams")
    add_step(app, "Counts", "", 1, "How often is the commonest bigram seen?")
    app.press("Pick the answer…")
    click_cell(app, 0, 1)
    form.hide_page.click()

    add_step(app, "A choice", "", 2, "Which is commoner?")
    app.type(form.choices, "cat\ndog")
    app.select(form.right, "dog")
    editor = app.window.lessons.editor
    app.type(editor.title, "Homework")
    return editor


@pytest.fixture
def homework(app, editor, tmp_path):
    path = save_for_students(app, tmp_path / "homework.lmxl")
    app.choose(editor.menu, "Start a new")
    app.press("Drop it", app.dialog())
    app.window.lessons.dock.hide()
    return path


def test_a_student_answers_saves_comes_back_and_hands_in(app, homework, tmp_path):
    box, window = open_lesson(app, homework), app.window
    assert "<b>{a, b}</b> cat has 0.250" in prose(app)
    assert not window.tabs.stack.isEnabled() and not box.why.isEnabled() and not window.export.isEnabled()
    app.choose("File", "Add the figure")
    assert app.session.own_project.report.items == []
    app.type(box.typed, "most\n")
    assert "Give a number" in box.verdict.text() and not window.tabs.stack.isEnabled()
    app.type(box.typed, "0,5\n")
    assert window.tabs.stack.isEnabled()
    app.press("Why?", box)
    assert "0.750. Three of four." in prose(app) and window.why.answer.text() == "P(dog | the) = 0.750"
    app.type(box.typed, "3/4\n")

    # The last question comes first, and the report is in the lesson's order all the same.
    app.press("Next")
    app.press("Next")
    app.settle()
    box.choices.button(2).click()
    app.press("Check")
    app.session.save(tmp_path / "mine.lmxp")
    app.settle()
    app.session.open(tmp_path / "mine.lmxp")
    app.settle()
    app.wait(lambda: window.lesson_player.lesson, 30)
    for _ in range(2):
        app.press("Back", window.lesson)
        app.settle()
    assert box.typed.text() == "3/4" and "Right" in box.verdict.text() and window.tabs.stack.isEnabled()
    app.press("Next")
    app.settle()
    app.type(box.typed, "4\n")

    report = app.session.own_project.report
    kinds = [Heading, AnsweredQuestion, Plot, *[Heading, AnsweredQuestion, Table] * 2]
    assert [type(item) for item in report.items] == kinds and report.title == "Homework"
    answers = report.items[1::3]
    assert [(each.answer, each.right) for each in answers] == [("3/4", True), ("4", True), ("dog", True)]
    assert answers[0].note == "after trying 0,5, having seen the solution"

    del report.items[1]
    app.press("Next")
    app.press("Next")
    app.press("Hand in…")
    assert report.items[2::3] == answers
    assert report.items[0].column("Result") == ["right, having seen the solution", "right", "right"]
    app.press("Save…")
    app.pick_file(tmp_path / "answers.pdf")
    app.settle()
    assert (tmp_path / "answers.pdf").read_bytes().startswith(b"%PDF")


def test_a_project_saved_half_way_opens_at_that_step_of_the_lesson(app, homework, tmp_path, qtbot):
    box, player = open_lesson(app, homework), app.window.lesson_player
    app.type(box.typed, "3/4")
    app.press("Check")
    app.press("Next", app.window.lesson)
    app.settle()
    app.window.session.save(tmp_path / "mine.lmxp")
    app.settle()
    app.press("Leave")
    app.window.session.save(tmp_path / "left.lmxp")
    app.settle()

    open_lesson(app, tmp_path / "mine.lmxp")
    assert player.step_index == 1 and "1 of 3" in box.quiz.sheet.summary()
    app.window.session.open(tmp_path / "left.lmxp")
    app.settle()
    assert player.lesson is None

    session = Session(app.session.pool)  # as at a double click, the project is there before the window
    session.open(tmp_path / "mine.lmxp")
    app.wait(lambda: session.project.path, 30)
    window = Window(session)
    qtbot.addWidget(window)
    app.wait(lambda: window.lesson_player.lesson, 30)
    assert window.lesson_player.step_index == 1
    session.show_own_project()

    homework.unlink()
    app.window.session.open(tmp_path / "mine.lmxp")
    app.settle()
    assert player.lesson is None and "open homework.lmxl" in app.window.statusBar().currentMessage()


def test_the_lecturers_recap_ends_the_lesson_and_handing_in_asks_for_the_name(app, editor, tmp_path):
    app.choose(editor.menu, "Write the recap")
    app.dialog().setTextValue("Counts <b> first.\n\nThen divide.")
    app.press("OK", app.dialog())
    box = open_lesson(app, save_for_students(app, tmp_path / "homework.lmxl"))
    app.type(box.typed, "3/4")
    app.press("Check")
    for _ in range(3):
        app.press("Next", app.window.lesson)
    assert "Recap\nCounts <b> first.\nThen divide." in prose(app)
    app.press("Hand in…")
    assert app.dialog().focusWidget() is app.dialog().author
    items = app.session.own_project.report.items
    assert items[0].column("Result") == ["right", "not answered", "not answered"]
    app.press("Close", app.dialog())
    app.press("Back", app.window.lesson)
    app.settle()
    box.choices.button(1).click()
    app.press("Check")
    assert items[0].column("Result") == ["right", "not answered", "not right"]


def test_a_number_is_picked_without_the_mouse(app):
    app.use(load_corpus(Source(pasted=TEXT)), ("mle", {"order": 2}), context="the")
    form = add_step(app, "After the", "", 1, "And dog?")
    app.press("Pick the answer…")
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Right, Qt.Key.Key_Return):
        QTest.keyClick(app.window.focusWidget(), key)
    assert form.answer.text() == "0.750"


def test_numbers_follow_the_student_but_the_answer_is_the_lecturers(app, homework):
    box = open_lesson(app, homework)
    entry = app.session.project.entries[0]
    app.session.shelf.edit(entry, "mle", entry.settings.replace(order=1))
    assert "cat has 0.0625" in prose(app) and "differ" in prose(app)  # 1 of 16 tokens
    app.type(box.typed, "75%\n")
    app.press("Why?", box)
    assert "Right" in box.verdict.text() and "3 / 4" in prose(app) and not app.window.why.isVisible()
    app.window.lesson_player.restart()
    assert "cat has 0.250" in prose(app) and "differ" not in prose(app)


def test_an_unfinished_lesson_is_saved_recovered_and_asked_about(app, editor, tmp_path):
    form = add_step(app, "Unfinished", "Half a", 1, "No answer yet?")
    app.press("Save for students…")
    assert "Step 4 is not finished" in app.dialog().text()
    app.press("OK")
    assert not app.window.projects.may_close()
    app.press("Cancel")
    steps = editor.recorder.steps

    Autosave(app.session).check()
    app.settle()
    assert saving.load(app.pool.working_folder.recovery, SILENT).recording.lesson.steps == steps

    app.session.save(tmp_path / "work.lmxp")
    app.settle()
    app.window.lessons.dock.hide()
    app.session.open(tmp_path / "work.lmxp")
    app.settle()
    assert editor.isVisible() and editor.recorder.steps == steps and form.title.text() == "After the"
    first, *others = editor.recorder.recording.scenes.values()
    assert all(scene.corpus is first.corpus for scene in others)
    app.go(steps[0].page)
    assert editor.recorder.is_on_show(0, app.page.name, app.page.lesson_inputs())


def test_a_saved_lesson_is_reordered_retaken_and_cut(app, homework, tmp_path):
    app.choose("Lessons", "Edit a lesson")
    app.pick_file(homework)
    app.wait(lambda: app.window.lesson_player.is_preview, 30)
    editor = app.window.lessons.editor
    app.type(editor.form.text, "Now {p_cat}.")
    assert "Now 0.250." in prose(app)
    app.type(app.window.lesson.question.typed, "3/4\n")
    assert app.session.own_project.report.items == []

    entry = app.session.project.entries[0]
    app.session.shelf.edit(entry, "mle", entry.settings.replace(order=1))
    app.settle()
    app.press("Retake")
    assert "Now 0.0625." in prose(app) and "differ" not in prose(app)
    editor.down.click()
    app.select(editor.steps, "3. A choice")
    app.choose(editor.menu, "Delete")
    app.press("Delete", app.dialog())

    lesson = lmexplorer.load_lesson(save_for_students(app, tmp_path / "second.lmxl"))
    assert lesson.steps.column("Title") == ["Counts", "After the"]
    assert lesson.is_right(2, "3/16") and not lesson.is_right(2, "3/4")


def test_a_card_and_why_can_be_picked_and_another_views_number_is_fixed(app):
    corpus = load_corpus(Source(pasted="\n".join(["the dog ran"] * 10)), split=Split(dev=0.2))
    app.use(corpus, ("mle", {"order": 1}), context="the")
    form, window = add_step(app, "All", ""), app.window
    editor = window.lessons.editor
    app.press("Insert a number…")
    QTest.mouseClick(next(iter(window.shelf.cards.values())).status, LEFT)
    app.click_key(word("dog"))
    window.lessons.dock.raise_()
    app.press("Insert a number…")
    QTest.mouseClick(window.why.answer, LEFT)
    app.go("corpus/ngrams")
    app.press("Insert a number…")
    click_cell(app, 0, 1)
    card, why, cell = editor.recorder.steps[0].picked.values()
    assert (card.value, why.value, cell.value) == pytest.approx((4, 1 / 4, 8))
    assert card.is_live and why.is_live and not cell.is_live and "(fixed)" in form.numbers.text()

    app.press("Insert a number…")
    QTest.keyClick(form.text, Qt.Key.Key_Escape)
    assert not editor.picker.is_on


def test_the_file_holds_nothing_that_was_out_of_sight(app, tmp_path):
    diary = tmp_path / "zebra-diary.txt"
    diary.write_text("zebra one\nzebra two")
    app.use(load_corpus(Source.of(diary)), "mle", context="zebra")
    app.session.project.report.add("zebra report")
    app.go("sentences/score")
    app.type(app.page.editor, "zebra typed")
    public = tmp_path / "public.txt"
    public.write_text(TEXT)
    app.session.open(public)
    app.settle()
    app.session.set_context("the")
    for page in ("next-word/distribution", "perplexity/compare", "corpus/ngrams"):
        app.go(page)
        add_step(app, page, "")
    assert app.window.lessons.editor.contents.text() == "Students get all of public.txt and 1 model."
    saved = save_for_students(app, tmp_path / "lesson.lmxl").read_bytes()
    assert b"zebra" not in saved and tmp_path.name.encode() not in saved
    assert saved.count(b"the cat sat") == 1


def test_the_answer_key_and_files_that_are_not_right(app, homework, tmp_path, capsys):
    assert run(["lesson", str(homework), "--json"], None) == 0
    key = json.loads(capsys.readouterr().out)
    assert [step["answer"] for step in key["steps"]] == ["0.750", "4", "dog"]
    assert [number["value"] for number in key["numbers"]] == [0.25, 0.75, 4]
    lesson = lmexplorer.load_lesson(homework)
    assert lesson.is_right(3, "dog") and lesson.is_right(3, 2) and not lesson.is_right(3, "cat")
    assert lesson.project(1).models[0].predict("the")[0] == ("dog", 0.75)

    bad = tmp_path / "bad.lmxl"
    for change in ({"text": 3}, {"scene": "none"}, {"picked": {}}):
        with store.opened(homework, "lesson") as record:
            record["steps"][0].update(change)
        store.write(bad, "lesson", record)
        with pytest.raises(UserError, match="is damaged"):
            lmexplorer.load_lesson(bad)
    edited = homework.read_bytes().replace(b"And dog?", b"And cat?")
    for content, message in ((edited, "changed since it was saved"), (b"title", "not an lmexplorer lesson")):
        bad.write_bytes(content)
        app.window.projects.open(bad)
        assert message in app.dialog().text()
        app.press("OK")
    assert not app.session.in_lesson


def test_the_form_for_a_corpus_passes_a_lesson_on(app, homework):
    app.choose("File", "Open a corpus")
    app.dialog().chooser.paths.setText(str(homework))
    app.wait(lambda: app.window.lesson_player.lesson, 30)
    assert "After the" in prose(app)


def test_a_dropped_lesson_brings_its_imported_model_and_needs_no_corpus(app, tmp_path):
    lmexplorer.train(lmexplorer.corpus_from(TEXT.splitlines()), "mle", order=2).save(tmp_path / "given.lmx")
    app.session.open(tmp_path / "given.lmx")
    app.session.set_context("the")
    add_step(app, "Imported", "Dog has ")
    app.press("Insert a number…")
    app.click_key(word("dog"))
    path = save_for_students(app, tmp_path / "lesson.lmxl")
    (tmp_path / "given.lmx").unlink()

    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(path)])
    app.window.dropEvent(
        QDropEvent(QPointF(), Qt.DropAction.CopyAction, dropped, LEFT, Qt.KeyboardModifier.NoModifier)
    )
    app.wait(lambda: app.window.lesson_player.lesson, 30)
    assert "Dog has 0.750" in prose(app) and app.window.lesson_player.values == {"p_dog": 0.75}
    assert app.figure.series[0].values[0] == 0.75


def test_a_student_without_the_pretrained_weights_can_still_answer(app, tmp_path, monkeypatch):
    app.use(load_corpus(Source(pasted=TEXT)), context="the")
    app.session.open(write_checkpoint(tmp_path / "private-folder" / "tiny", n_positions=64))
    add_step(app, "Pretrained", "", 1, "How likely is the likeliest?")
    app.press("Pick the answer…")
    app.click_key(lambda key: hasattr(key, "working"))
    likeliest = app.figure.series[0].values[0]
    path = save_for_students(app, tmp_path / "lesson.lmxl")
    assert b"private-folder" not in path.read_bytes()

    monkeypatch.setenv("LMEXPLORER_HOME", str(tmp_path / "another computer"))
    with closing(Pool()) as pool, closing(Driver(pool)) as student:
        box = open_lesson(student, path)
        student.type(box.typed, f"{likeliest:#.3g}\n")
        assert "Right" in box.verdict.text() and "not on this computer" in student.page.canvas.message()
        assert student.crashes == []
