from PySide6.QtTest import QTest

from tests.gui.driver import LEFT
from tests.helpers import TOY, corpus_of


def click_cell(view, row, column):
    grid = view.canvas().grid
    QTest.mouseClick(grid.viewport(), LEFT, pos=grid.visualRect(grid.cells.index(row, column)).center())


def test_ngrams_and_unknown_words_lead_to_their_lines(app):
    app.use(corpus_of(TOY, min_count=2))
    page = app.go("corpus/ngrams")
    app.type(page.bar.editors["find"].control, "<s> r*")
    assert app.figure.title.startswith("1 bigram ")
    click_cell(page.canvas, 0, 1)
    app.settle()
    assert app.window.concordance.canvas.figure().title.startswith("“<s> red” occurs 2 times")
    app.window.concordance.close()
    page = app.go("corpus/overview")
    click_cell(page.unknown.canvas().views[0], 0, 0)
    assert app.figure.title.startswith("“blue” occurs once") and app.page.name == "corpus/concordance"
    app.type(app.page.bar.editors["find"].control, "fox")
    assert app.figure.columns[2].values == ["runs", "sleeps"]
