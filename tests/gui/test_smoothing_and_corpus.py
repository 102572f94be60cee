import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from lmexplorer.core import formats
from lmexplorer.gui.views.tabs import pages_of
from lmexplorer.topics.named_model import Probability
from tests.gui.driver import LEFT, colours_in
from tests.helpers import TOY, corpus_of, random_text, trained


@pytest.fixture
def corpus():
    return corpus_of(random_text(1, 300, 120), dev=0.15, test=0.15, min_count=2)


def drawn(app, name):
    page = app.go(name)
    app.wait(lambda: page.canvas.figure() or not page.canvas.message().endswith("…"))
    return page


def click_cell(view, row, column):
    grid = view.canvas().grid
    QTest.mouseClick(grid.viewport(), LEFT, pos=grid.visualRect(grid.cells.index(row, column)).center())


def test_sliders_move_the_picture_and_their_result_goes_on_the_shelf(app, corpus):
    app.use(corpus, "kneser-ney", context="w3")
    page = drawn(app, "smoothing/models")
    (card,) = page.cards.values()
    before = app.figure.series[1].values[-1]
    QTest.keyClick(card.sliders[0].control, Qt.Key.Key_End)
    app.wait(lambda: "adjusted" in page.canvas.figure().series[1].label)
    expected = trained(corpus, "kneser-ney", discount=1).score(corpus.dev).perplexity
    assert app.figure.series[1].values[-1] > before and formats.perplexity(expected) in card.readout.text()
    app.press("To shelf", card)
    app.settle()
    assert app.session.project.entries[1].dev.perplexity == pytest.approx(expected)
    app.wait(lambda: len(page.canvas.figure().series) == 3)
    assert app.figure.series[1].values[-1] == before and len(page.figures()) == 2

    page = drawn(app, "smoothing/methods")
    app.choose(page.methods.menu(), "Witten-Bell")
    app.wait(lambda: "witten-bell 3" in page.cards and page.canvas.figure())
    card = page.cards["interpolation 3"]
    start = [slider.value() for slider in card.sliders]
    QTest.keyClick(card.sliders[0].control, Qt.Key.Key_End)
    app.wait(lambda: "∞" in card.readout.text())
    assert [slider.value() for slider in card.sliders] == [1, 0, 0, 0]
    assert "gets no probability" in card.readout.toolTip()
    app.press("Reset", card)
    app.wait(lambda: [slider.value() for slider in card.sliders] == start)
    app.click_key(lambda key: isinstance(key, Probability) and key.named_model.label == "Witten-Bell")
    assert app.window.why_dock.isVisible()

    page = drawn(app, "smoothing/size")
    app.press("Find out")
    app.settle()
    assert [len(line.x) for line in app.figure.series] == [5] * 4
    app.click_key(lambda point: point.settings["bits"] == 4)
    app.press("Add")
    assert app.session.project.entries[-1].settings.bits is not None


def test_every_page_draws_on_a_corpus_and_draws_or_explains_on_three_lines(app, corpus):
    names = [each.name for tab in ("smoothing", "corpus") for each in pages_of(tab)]
    for text, silent in ((corpus, {"size"}), (corpus_of(TOY), {"size", "sparse"})):
        app.use(text, "katz", context="w3")
        for name in names:
            page = drawn(app, name)
            assert (page.canvas.figure() is None) == (name.partition("/")[2] in silent), name
            assert colours_in(page.canvas) > 10 and page.minimumSizeHint().width() < 700


def test_ngrams_and_unknown_words_lead_to_their_lines(app):
    app.use(corpus_of(TOY, min_count=2))
    page = drawn(app, "corpus/ngrams")
    app.type(page.bar.editors["find"].control, "<s> r*")
    assert app.figure.title.startswith("1 bigram ")
    click_cell(page.canvas, 0, 1)
    app.settle()
    assert app.window.concordance.canvas.figure().title.startswith("“<s> red” occurs 2 times")
    app.window.concordance.close()
    page = drawn(app, "corpus/overview")
    click_cell(page.unknown.canvas().views[0], 0, 0)
    assert app.figure.title.startswith("“blue” occurs once") and app.page.name == "corpus/concordance"
    app.type(app.page.bar.editors["find"].control, "fox")
    assert app.figure.columns[2].values == ["runs", "sleeps"]
