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


def switch_to(app, title):
    switch = app.page.switch
    index = [switch.tabText(i) for i in range(switch.count())].index(title)
    QTest.mouseClick(switch, LEFT, pos=switch.tabRect(index).center())
    app.settle()


def test_a_line_or_a_strip_shows_its_passage(app):
    app.use(corpus_of("red fox <b>runs\nblue fox sleeps"), context="fox")
    page = app.go("corpus/concordance")
    click_cell(page.canvas, 1, 1)
    assert page.passage.toPlainText().endswith("sentence 2\nred fox <b>runs blue fox sleeps")
    app.click_key(lambda key: key.row == 0, page.strips)
    assert "sentence 1" in page.passage.toPlainText()
    switch_to(app, "Documents")
    assert app.figure.column("Count") == [2] and not page.passage.isVisible()


def test_collocations_and_zipfs_law_share_their_pages(app):
    app.use(corpus_of("strong tea\n" * 3 + "weak old man"))
    page = app.go("corpus/ngrams")
    app.type(page.bar.editors["find"].control, "tea")
    switch_to(app, "Collocations")
    click_cell(page.canvas, 0, 0)
    app.settle()
    assert app.window.concordance.canvas.figure().title.startswith("“tea” near “strong” occurs 3 times")
    app.window.concordance.close()
    page = app.go("corpus/overview")
    switch_to(app, "Zipf and growth")
    assert app.figure.title.startswith("Zipf") and not page.unknown.isVisible()
