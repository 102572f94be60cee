from PySide6.QtCore import Qt
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from lmexplorer import load_corpus
from lmexplorer.core.files import bundled
from lmexplorer.topics.labs.transliteration.model import Transliterator
from lmexplorer.topics.labs.transliteration.pairs import Pair
from tests.gui.driver import LEFT, colours_in

Key, Modifier = Qt.Key, Qt.KeyboardModifier
CTRL = Modifier.ControlModifier


def messages():
    return load_corpus(bundled("corpora") / "messages.txt", sentences="lines")


def words(strip):
    return [chip.word for chip in strip.chips if chip.word]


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
    QTest.mouseClick(strip.chips[0], LEFT)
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
        strip.chips[0].probability
    )

    app.type(editor, "I ha reac saf")
    QTest.keyClick(editor, Key.Key_Return, CTRL)
    app.settle()
    assert editor.toPlainText() == "I have reached safely" and "reac" not in pane.pad.learned
    QTest.keyClick(editor, Key.Key_Escape)
    assert app.window.focusWidget() is not editor


def test_the_options_and_the_plot(app):
    pane, editor, menu = app.window.typing, app.window.typing.editor, app.window.typing.options.menu()
    app.use(messages(), "modified-kneser-ney", ("mle", {"order": 1}))
    app.choose(menu, "Views follow")
    app.choose(menu.second, app.session.project.entries[1].label)
    app.type(editor, "Hello\nWe met Zoltan and Zo")
    assert pane.strips[1].isVisible() and "Zoltan" not in words(pane.strips[0])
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

    app.session.view_state("labs/transliteration")["model"] = Transliterator.fit([Pair("da", "да")]).state()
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
