from types import SimpleNamespace

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QInputMethodEvent, QKeyEvent, QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from lmexplorer import load_corpus
from lmexplorer.core.files import bundled
from lmexplorer.text.loading import Source
from lmexplorer.topics.labs.plans import TransliterationPlan
from lmexplorer.topics.labs.transliteration.lab import TransliterationSettings
from tests.gui.driver import LEFT, colours_in

Key, Modifier = Qt.Key, Qt.KeyboardModifier
CTRL = Modifier.ControlModifier


def messages():
    return load_corpus(bundled("corpora") / "messages.txt", sentences="lines")


def words(strip):
    return [button.word for button in strip.buttons if button.word]


def test_typing_by_keys_and_clicks(app):
    pane, editor, strip = app.window.typing, app.window.typing.editor, app.window.typing.strips[0]
    app.type(editor, "😀 Thank ")
    assert words(strip) == []
    app.use(messages(), "modified-kneser-ney")
    assert len(words(strip)) == 5 and editor.ghost.startswith("you")
    QTest.keyClick(editor, Key.Key_Tab)
    assert editor.toPlainText() == "😀 Thank you "
    QTest.keyClick(editor, Key.Key_Z, CTRL)
    assert editor.toPlainText() == "😀 Thank "
    QTest.mouseClick(strip.buttons[0], LEFT)
    second = words(strip)[1]
    QTest.keyClick(editor, Key.Key_2, Modifier.AltModifier)
    app.type(editor, ".", replace=False)
    assert editor.toPlainText() == f"😀 Thank you {second}."
    assert app.session.view_state("typing")["text"] == editor.toPlainText() and app.session.project.unsaved

    # In the middle of the text, after a character that Qt counts twice.
    app.type(editor, "😀\nLet know")
    for _ in " know":
        QTest.keyClick(editor, Key.Key_Left)
    app.type(editor, " ", replace=False)
    assert editor.ghost == ""
    QTest.keyClick(editor, Key.Key_Tab)
    assert editor.toPlainText() == "😀\nLet me know"

    app.choose(pane.options.menu(), "Reset the counter")
    app.type(editor, "")
    app.type(editor, "Let ", replace=False)
    QTest.keyClick(editor, Key.Key_Right)
    assert editor.toPlainText().startswith("Let me know ")
    assert pane.counter.text().startswith(f"{len(editor.toPlainText()) - 5} keys saved")
    QApplication.sendEvent(editor, QInputMethodEvent("ね", []))
    assert editor.ghost == ""
    QApplication.sendEvent(editor, QInputMethodEvent())

    QTest.keyClick(editor, Key.Key_F2)
    assert app.window.why_dock.isVisible() and app.window.why.answer.text().endswith(
        strip.buttons[0].probability
    )

    app.type(editor, "I ha reac saf")
    QTest.keyClick(editor, Key.Key_Return, CTRL)
    app.settle()
    assert editor.toPlainText() == "I have reached safely" and "reac" not in pane.state.learned.tokens
    QTest.keyClick(editor, Key.Key_Escape)
    assert app.window.focusWidget() is not editor


def test_the_options_and_the_plot(app, tmp_path):
    pane, editor, menu = app.window.typing, app.window.typing.editor, app.window.typing.options.menu()
    app.use(messages(), "modified-kneser-ney", ("mle", {"order": 1}))
    app.choose(menu, "Views follow")
    app.choose(menu.second, app.session.project.entries[1].label)
    app.type(editor, "Hello\nWe met Zoltan and Zo")
    assert pane.strips[1].isVisible() and words(pane.strips[0]) == ["Zoltan"]
    app.wait(lambda: app.window.context.text() == "We met Zoltan and" and editor.extraSelections(), 20)
    assert "Zoltan" in [each.cursor.selectedText() for each in editor.extraSelections()]
    QTest.keyClick(editor, Key.Key_Backspace)
    assert words(pane.strips[0]) == ["Zoltan"]
    app.choose(menu, "Forget")
    assert words(pane.strips[0]) == []

    app.choose(menu.script, "Bengali")
    app.settle()
    app.type(editor, "kamal ")
    assert editor.toPlainText() == "কমল "

    (pairs := tmp_path / "pairs.csv").write_text(
        "".join(f"{'da' * n},{'да' * n}\n" for n in range(1, 12)), "utf-8"
    )
    app.session.experiments.start(TransliterationPlan(TransliterationSettings(), Source.of(pairs)))
    app.settle()
    app.choose(menu, "Reset the counter")
    app.choose(menu.script, "The one trained")
    app.type(editor, "da!", replace=False)
    assert editor.toPlainText() == "কমল да!"

    own = app.session.project
    app.session.show_lesson_project(type(own)())
    assert editor.toPlainText() == ""
    app.session.show_own_project()
    assert editor.toPlainText() == "কমল да!" and pane.strips[1].isVisible()

    page = app.go("next-word/keystrokes")
    page.set_options(page.options.replace(characters=150))
    trigram, unigram = app.figure.series
    assert unigram.y[0] < unigram.y[-1] < trigram.y[-1] <= app.figure.rules[0].value
    assert colours_in(app.page.canvas) > 10


def test_deleted_text_is_not_saved(app, tmp_path):
    pane = app.window.typing
    app.use(messages(), "witten-bell")
    app.choose(pane.options.menu(), "Views follow")
    app.type(pane.editor, "My password is hunter2 and no more ")
    app.wait(lambda: "hunter2" in app.session.project.context, 20)
    app.choose(pane.options.menu(), "Views follow")
    assert pane.editor.find("hunter2", QTextDocument.FindFlag.FindBackward)
    QTest.keyClick(pane.editor, Key.Key_Delete)
    app.session.save(saved := tmp_path / "a.lmxp")
    app.settle()
    assert b"password" in saved.read_bytes() and b"hunter" not in saved.read_bytes()


@pytest.mark.parametrize(
    ("platform", "modifiers", "text", "typed"),
    [
        ("darwin", Modifier.AltModifier, "@", "@"),
        ("win32", Modifier.AltModifier | CTRL, "@", "@"),
        ("linux", Modifier.AltModifier, "²", "²"),
        ("darwin", Modifier.MetaModifier, "", None),
        ("win32", Modifier.AltModifier, "2", None),
    ],
)
def test_a_key_takes_a_suggestion_only_if_it_types_nothing(
    app, monkeypatch, platform, modifiers, text, typed
):
    pane = app.window.typing
    app.use(messages(), "witten-bell")
    second = words(pane.strips[0])[1]
    monkeypatch.setattr("lmexplorer.gui.views.keyboard.keys.sys", SimpleNamespace(platform=platform))
    QApplication.sendEvent(pane.editor, QKeyEvent(QEvent.Type.KeyPress, Key.Key_2, modifiers, text))
    assert pane.editor.toPlainText() == (typed or f"{second} ")
