"""Subword models in the window."""

from PySide6.QtCore import Qt, QUrl
from PySide6.QtTest import QTest

from lmexplorer.project.training_text import TrainingText
from lmexplorer.topics.corpus.merges_figure import MergeStep
from lmexplorer.topics.named_model import NextToken, WordProbability
from lmexplorer.topics.perplexity.sweep import SweepPoint
from tests.helpers import corpus_of, random_text

TEXT = "the cat sat\nthe cats sat\nthe cat ran\nthe catalogue fell"


def add_subword_model(app):
    text = TrainingText({"tokens": "subwords", "merges": 6})
    entry = app.session.shelf.add("witten-bell", text=text)
    app.settle()
    return entry


def test_stepping_through_the_merges(app):
    app.use(corpus_of(TEXT, tokens="words"), "witten-bell")
    app.go("corpus/tokens")
    app.select(app.page.bar.editors["show"].control, "merges")
    app.type(app.page.bar.editors["text"].control, "the")
    app.wait(lambda: app.figure.to_table().column("Sentence")[0] == "▁ t h e")
    assert app.figure.title.endswith("a + t → at")
    app.press("Next change")
    assert app.figure.to_table().column("Pieces")[:2] == [4, 3]
    app.press("Back")
    assert app.page.options.merge == 0
    app.settle()
    app.click_key(lambda key: isinstance(key, MergeStep))
    assert app.figure.title.endswith("→ ▁the")
    add_subword_model(app)
    app.select(app.page.bar.editors["show"].control, "models")
    assert app.figure.to_table().column("Model")[1].endswith("merges 6")


def test_a_whole_word_its_working_and_its_lines(app):
    app.use(corpus_of(TEXT, tokens="words"), "witten-bell", context="the ")
    add_subword_model(app)
    app.go("next-word/distribution")
    assert app.figure.y.categories[0] == "cat"
    app.click_key(lambda key: isinstance(key, WordProbability) and key.word == "cat")
    why = app.window.why
    assert "2 of 4 times after “the”" in why.steps.toPlainText()
    why.steps.anchorClicked.emit(QUrl(why.steps.toHtml().split('href="')[1].split('"')[0]))
    app.settle()
    assert len(app.window.concordance.canvas.figure()) == 2
    app.window.concordance.close()
    app.click_key(lambda key: key == NextToken("cats"))
    assert app.session.project.context == "the cats"


def test_typing_completes_whole_words(app):
    app.use(corpus_of(TEXT, tokens="words"))
    add_subword_model(app)
    pane = app.window.typing
    app.type(pane.editor, "the catal", replace=False)
    app.wait(lambda: "catalogue" in [each.text for each in pane.strips[0].suggestions], 30)
    place = [each.text for each in pane.strips[0].suggestions].index("catalogue")
    QTest.mouseClick(pane.strips[0].buttons[place], Qt.MouseButton.LeftButton)
    assert pane.state.text == "the catalogue "


def test_a_point_of_a_sweep_of_merges_becomes_a_model(app):
    app.use(corpus_of(random_text(1, sentences=80), tokens="words", dev=0.2), "witten-bell")
    app.go("perplexity/sweep")
    app.press("New sweep…")
    dialog = app.dialog()
    app.select(dialog.variable, "Merges")
    app.type(dialog.values, "1, 4")
    app.press("Run")
    app.wait(lambda: app.figure.title == "Bits per character against merges")
    app.click_key(lambda key: isinstance(key, SweepPoint) and key.value == 4)
    app.settle()
    assert len(app.session.project.entries[-1].model.vocabulary.tokenizer.merges) == 4
