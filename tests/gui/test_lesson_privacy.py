"""What is out of sight reaches neither a lesson's file nor a student's report. It is all marked "zebra"."""

import pytest

import lmexplorer
from lmexplorer.figures.records import report_record
from lmexplorer.text.loading import Source, load_corpus
from lmexplorer.text.options import Split
from tests.gui.test_recorded_lessons import TEXT, add_step, open_lesson, prose, save_for_students, word
from tests.helpers import random_text


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "zebra-folder"
    (folder / "public").mkdir(parents=True)
    (folder / "public" / "a.txt").write_text(f"{TEXT}\n{random_text(1, sentences=40)}")
    (folder / "zebra-diary.txt").write_text("zebra one\nzebra two")
    return folder


def use_public(app, folder):
    corpus = load_corpus(Source.of(folder / "public"), split=Split(dev=0.2, test=0.2))
    app.use(corpus, ("witten-bell", {"order": 2}), ("add-lambda", {"order": 2}), context="the")


def open_diary_beside(app, folder):
    """It becomes the current corpus, but only the models of the other are ticked."""
    public = list(app.session.project.entries)
    app.session.open(folder / "zebra-diary.txt")
    app.settle()
    for entry in app.session.project.entries:
        app.session.shelf.tick(entry, entry in public)
    app.session.set_context("the")


def saved(app, folder):
    path = save_for_students(app, folder / "lesson.lmxl")
    content = path.read_bytes()
    assert b"the cat sat" in content  # so the file can be searched as it is
    assert b"zebra" not in content
    return path


def test_pages_about_models_leave_out_the_current_corpus(app, folder):
    use_public(app, folder)
    open_diary_beside(app, folder)
    app.go("sentences/score")
    app.type(app.page.editor, "the dog ran")
    for page in (
        "next-word/distribution",
        "next-word/generate",
        "next-word/keystrokes",
        "sentences/score",
        "sentences/pairs",
        "sentences/hypotheses",
        "markov/graph",
        "markov/long-run",
        "smoothing/models",
        "inside/mixture",
    ):
        app.go(page)
        add_step(app, page, "")
    saved(app, folder)


def test_the_chosen_model_and_text_are_still_shown_without_the_current_corpus(app, folder):
    use_public(app, folder)
    open_diary_beside(app, folder)
    app.select(app.go("markov/graph").choice.picker, app.session.project.named_models()[1].label)
    add_step(app, "Graph", "")
    app.go("sentences/hardest").share(text="public: test text")
    add_step(app, "Hardest", "")
    assert app.window.lessons.editor.recorder.is_on_show(1, app.page.name, app.page.lesson_inputs())
    open_lesson(app, saved(app, folder))
    assert app.page.choice.picker.currentText() == app.session.project.entries[1].label
    app.press("Next", app.window.lesson)
    app.settle()
    assert [text.label for text in app.page.texts_on_show()] == ["Test text"]


def test_hidden_options_and_the_names_of_absent_models_are_left_out(app, folder):
    use_public(app, folder)
    page = app.go("corpus/tokens")
    app.select(page.bar.editors["show"].control, "models")
    app.type(page.bar.editors["text"].control, "zebra typed\n")
    app.select(page.bar.editors["show"].control, "corpus")
    add_step(app, "Tokens", "")
    for name, state in {
        "sentences/score": {
            "model": "zebra.lmx",
            "hidden_columns": ["zebra.lmx"],
            "strings": {"example": "zebra"},
        },
        "smoothing/models": {"turned": {"zebra.lmx": {"order": 2}}},
        "labs/maxent": {"weights": ""},
        "inside/mixture": {"weights": {"zebra.lmx: a + b": [0.5, 0.5]}},
    }.items():
        app.session.view_state(name).update(state)
        app.go(name)
        add_step(app, name, "")
    saved(app, folder)


def test_files_that_students_do_not_get_are_not_named(app, folder):
    (folder / "public" / "zebra-empty.txt").write_text("")
    (folder / "zebra-source.txt").write_text(TEXT)
    lmexplorer.train(lmexplorer.load_corpus(folder / "zebra-source.txt"), "mle").save(folder / "given.lmx")
    use_public(app, folder)
    app.session.open(folder / "given.lmx")
    add_step(app, "Imported", "")
    saved(app, folder)


def test_a_report_holds_nothing_of_the_students_own_project(app, folder):
    use_public(app, folder)
    add_step(app, "After the", "", 1, "And dog?")
    app.press("Pick the answer…")
    app.click_key(word("dog"))
    path = saved(app, folder)
    open_diary_beside(app, folder)
    app.session.set_context("zebra context")
    app.type(open_lesson(app, path).typed, "1/2\n")
    prose(app)
    app.press("Next", app.window.lesson)
    app.press("Hand in…")
    app.press("Save…")
    app.pick_file(folder / "answers.pdf")
    app.settle()
    assert b"zebra" not in (folder / "answers.pdf").read_bytes()  # its pages are packed, but not its metadata
    contents = repr(report_record(app.session.own_project.report.copy()))
    assert "And dog?" in contents and "public" in contents and "zebra" not in contents
