import pytest
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from lmexplorer.figures.palette import DARK
from lmexplorer.figures.spec import Plot, Table
from lmexplorer.gui import theme
from lmexplorer.gui.views.tabs import views_of
from lmexplorer.project.lessons.lesson import LessonStep, filled, lesson_after, lessons
from lmexplorer.project.storage import saving
from lmexplorer.text.loading import Source, load_corpus
from tests.gui.driver import colours_in


def keys(app, *presses):
    """Through the window system's own path, so that shortcuts and focus decide who gets each key."""
    for press in presses:
        key = QKeySequence(press)[0]
        top = QApplication.activePopupWidget() or app.window
        if top is app.window:
            top.activateWindow()
            app.wait(top.isActiveWindow, 10)
        QTest.keyClick(top.windowHandle(), key.key(), key.keyboardModifiers())
        app.settle()


def prose(app):
    app.settle()
    return app.window.lesson.prose.toPlainText()


@pytest.fixture
def usual_look():
    yield
    theme.apply("system", False)


def test_every_step_draws_its_page_and_keeps_its_claims(app, monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))  # so GPT-2 is not on this computer
    player = app.window.lesson_player
    assert len(lessons()) >= 14
    app.choose("Lessons", "1.")
    for lesson in lessons().values():
        assert player.lesson is lesson
        for place, step in enumerate(lesson.steps):
            where, text = (lesson.title, step.title), prose(app)
            assert player.step_index == place
            assert step.page in [each.name for each in views_of(step.page.partition("/")[0])], where
            assert app.page.name == step.page and app.figure and colours_in(app.page) > 20, where
            assert app.page.options == app.page.options_type.parse(step.state.get("options", {})), where
            assert all(entry.status == "ready" for entry in app.session.project.entries), where
            assert set(player.values) == set(step.numbers) - set(player.to_download()), where
            assert step.false_claims(player.values) == [], (where, player.values)
            assert len(player.paragraphs()) >= len(step.text.split("\n\n")) - len(player.to_download())
            assert all(filled(each, player.number_texts()) in text for each in player.paragraphs()), where
            if step.answer:
                answer = filled(step.answer, player.number_texts())
                assert answer not in text
                app.press("Show the answer")
                assert answer in prose(app), where
            app.press("Next")
        assert all(point in prose(app) for point in lesson.recap)
        if lesson_after(lesson):
            assert f"Next lesson: {lesson_after(lesson).title}" in prose(app)
            app.press("Next lesson")
    assert "The end." in prose(app) and not app.window.lesson.next.isVisible()
    app.press("Back")
    assert step.title in prose(app) and app.window.lesson.next.isVisible()


def test_a_claim_fails_when_any_link_of_it_does():
    claims = ["a < b < 3", "a = 1", "b ~ 2.1", "c > a"]
    step = LessonStep("", "", "", "", "", numbers={"a": [], "b": [], "c": []}, claims=claims)
    assert step.false_claims({"a": 1, "b": 2, "c": 5}) == []
    assert step.false_claims({"a": 1, "b": 4}) == ["a < b < 3", "b ~ 2.1"]
    assert step.false_claims({"a": 1.01, "b": 2, "c": 1}) == ["a = 1", "c > a"]


def test_numbers_follow_the_students_edits(app):
    app.choose("Lessons", "6.")
    player, shelf = app.window.lesson_player, app.session.shelf
    # 3/4 of each of two counts after "reading" is shared out, and "francisco" is 8 of 105 tokens.
    assert "0.0570 against 0.0356" in prose(app)
    assert player.values["p_francisco"] == pytest.approx(0.75 * 8 / 105, rel=0.01)
    entry = app.session.project.entries[0]
    shelf.edit(entry, "kneser-ney", entry.settings)
    assert "0.0104 against 0.0526" in prose(app) and "no longer true" in prose(app)
    shelf.remove(entry)
    assert "– against –" in prose(app)
    keys(app, "Shift+F7")
    assert "0.0570 against 0.0356" in prose(app) and "no longer true" not in prose(app)

    app.choose("Lessons", "8.")
    assert "each gets 0.200" in prose(app)
    app.type(app.page.outcomes, "sun\nmoon\nstar\ncomet")
    app.wait(lambda: "each gets 0.250" in prose(app), 20)
    assert "2 bits" in prose(app)


def test_the_users_work_is_set_aside_saved_and_brought_back(app, tmp_path):
    app.use(load_corpus(Source(pasted="one two three")), "mle", context="one")
    app.go("corpus/ngrams")
    own, window = app.session.project, app.window
    own.path = tmp_path / f"mine{saving.SUFFIX}"
    app.choose("Lessons", "1.")
    keys(app, "F8", "Ctrl+S")
    assert window.lesson.reminder.isVisible() and not window.corpus.isVisible()
    assert app.session.corpus.name == "The big dog" and not own.unsaved

    app.press("Leave")
    assert app.session.project is own and window.context.text() == "one" and app.page.name == "corpus/ngrams"
    assert window.corpus.isVisible()
    app.go("next-word")
    assert window.typing.isVisible()
    assert not window.lesson.isVisible() and not window.lesson.reminder.isVisible()

    # Opening a project ends a lesson too.
    app.choose("Lessons", "2.")
    app.session.open(own.path)
    app.settle()
    assert window.lesson_player.lesson is None and not window.lesson.isVisible()
    assert app.session.corpus.name == "Pasted text" and len(app.session.project.entries) == 1


def test_the_kneser_ney_lesson_on_a_projector_by_keyboard_alone(app, usual_look):
    window = app.window
    keys(app, "F11", "Alt+V", "H", "D", "Alt+L", "6")
    assert theme.is_large() and theme.palette() is DARK
    assert "I lost my reading" in prose(app)
    keys(app, "Ctrl+G", "Down", "Right", "Return")
    assert window.why.isVisible() and "reading" in window.why.answer.text()
    assert window.width() <= 1366 and window.height() <= 768

    keys(app, "F8", "F8", "F7")
    assert "follows 5 different words" in prose(app) and not window.why.isVisible()
    keys(app, "F8", "Ctrl+L", "Ctrl+A")
    QTest.keyClicks(window.focusWidget(), "I live in San")
    assert "I live in San" in app.figure.title

    keys(app, "F8", "Ctrl+R", "F8", "Ctrl+R", "F8")
    assert window.lesson_player.at_end and window.width() <= 1366
    keys(app, "Ctrl+W")
    assert not app.session.in_lesson
    figure, table = app.session.project.report.items
    assert isinstance(figure, Plot) and isinstance(table, Table)
    assert "State of the Union" in figure.caption and "Kneser-Ney" in table.caption
