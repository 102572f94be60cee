"""A recorded step shows what the lecturer chose on its page, and holds nothing that was out of sight."""

from dataclasses import replace

import pytest

from lmexplorer.figures.table_text import as_csv
from lmexplorer.text.loading import Source, load_corpus
from lmexplorer.topics.corpus.cross_figures import MatrixCell
from lmexplorer.topics.labs.classifying.text_figures import Selection
from tests.gui.test_recorded_lessons import TEXT, add_step, open_lesson, save_for_students
from tests.helpers import corpus_of, random_text


@pytest.fixture
def lecturer(app):
    app.use(load_corpus(Source(pasted=TEXT)), "witten-bell", ("add-lambda", {"order": 1}), context="the")
    return app


def on_show(app):
    app.settle()
    return ["".join(as_csv(figure.to_table())) for figure in app.page.figures_on_screen()]


def assert_students_see_the_same(app, tmp_path, choose_another):
    add_step(app, "Step", "")
    recorded, path = on_show(app), save_for_students(app, tmp_path / "lesson.lmxl")
    choose_another()
    assert on_show(app) != recorded
    open_lesson(app, path)
    assert on_show(app) == recorded


def saved_step(app, tmp_path):
    add_step(app, "Step", "")
    return save_for_students(app, tmp_path / "lesson.lmxl").read_bytes()


def test_the_sentence_of_score(lecturer, tmp_path):
    lecturer.go("sentences/score")
    lecturer.type(lecturer.page.editor, "the dog ran\nthe cat sat")
    assert_students_see_the_same(lecturer, tmp_path, lambda: lecturer.page.clicked(0))


def test_the_pair_of_pairs(lecturer, tmp_path):
    lecturer.go("sentences/pairs")
    lecturer.type(lecturer.page.editor, "the {dog/cat} ran\nthe cat {sat/ran}")
    assert_students_see_the_same(
        lecturer, tmp_path, lambda: lecturer.type(lecturer.page.editor, "the {dog/cat} sat")
    )


def test_the_model_of_hypotheses(lecturer, tmp_path):
    lecturer.go("sentences/hypotheses")
    picker = lecturer.page.picker
    lecturer.select(picker, picker.itemText(1))
    assert_students_see_the_same(lecturer, tmp_path, lambda: lecturer.select(picker, picker.itemText(0)))


def test_the_text_of_classifying(app, tmp_path):
    app.go("labs/classifying")
    app.page.clicked(Selection(number=2))
    assert_students_see_the_same(app, tmp_path, lambda: app.page.clicked(Selection(number=1)))


def test_all_strings_keeps_no_typed_sentence(lecturer, tmp_path):
    lecturer.go("sentences/score")
    lecturer.type(lecturer.page.editor, "zebra exam")
    lecturer.page.set_options(replace(lecturer.page.options, show="all strings"))
    assert b"zebra" not in saved_step(lecturer, tmp_path)


def test_a_model_that_is_not_trained_brings_no_corpus(app, tmp_path):
    app.use(load_corpus(Source(pasted="zebra diary")))
    untrained = app.session.shelf.add("lstm", train=False)
    app.session.open_corpus(Source(pasted=TEXT))
    app.settle()
    app.session.shelf.add("mle")
    app.session.shelf.tick(untrained, True)
    app.session.set_context("the")
    assert b"zebra" not in saved_step(app, tmp_path)


def test_a_model_that_was_once_picked_is_not_named(lecturer, tmp_path):
    shelf, entry = lecturer.session.shelf, lecturer.session.project.entries[1]
    shelf.rename(entry, "zebra")
    lecturer.go("markov/graph")
    lecturer.select(lecturer.page.choice.picker, "zebra")
    shelf.tick(entry, False)
    assert b"zebra" not in saved_step(lecturer, tmp_path)


def test_the_steps_of_a_walk(lecturer, tmp_path):
    lecturer.go("markov/walk")
    for _ in range(3):
        lecturer.press("Step", lecturer.page)
        lecturer.settle()
    assert_students_see_the_same(lecturer, tmp_path, lambda: lecturer.press("Step", lecturer.page))


def test_the_cell_of_keywords(app, tmp_path):
    app.use(corpus_of(random_text(1)))
    app.session.corpora.add(corpus_of(random_text(2)))
    app.go("corpus/keywords").switch_to("models")
    app.settle()
    app.page.clicked(MatrixCell(1, 0))
    assert_students_see_the_same(app, tmp_path, lambda: app.page.clicked(MatrixCell(0, 1)))


@pytest.mark.parametrize("page", ["markov/draw", "smoothing/tables"])
def test_a_page_with_its_own_data_brings_no_corpus(app, tmp_path, page):
    app.use(load_corpus(Source(pasted="zebra diary")), "mle", context="zebra")
    if page == "smoothing/tables":
        table = {
            "name": "Counts",
            "text": "n-gram\tcount\na\t3\nb\t2\na b\t2",
            "sizes": {"vocabulary_size": 5},
        }
        app.session.view_state(page).update({"table": table, "uses table": True})
    app.go(page)
    assert b"zebra" not in saved_step(app, tmp_path)
    open_lesson(app, tmp_path / "lesson.lmxl")
    assert on_show(app)
