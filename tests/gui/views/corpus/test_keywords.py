from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication

import lmexplorer
from lmexplorer.topics.corpus.cross_figures import MatrixCell
from tests.gui.test_corpora import FARM, SEA, open_file
from tests.gui.views.corpus.test_lines import click_cell, switch_to
from tests.helpers import TOY, corpus_of


class ClickCounter(QObject):
    clicks = 0

    def eventFilter(self, _, event):
        self.clicks += event.type() == QEvent.Type.MouseButtonPress
        return False


def test_from_two_books_to_their_keywords_in_six_clicks(app, tmp_path):
    app.use(corpus_of(TOY))
    counter = ClickCounter()
    QApplication.instance().installEventFilter(counter)
    open_file(app, tmp_path / "farm.txt", FARM)
    open_file(app, tmp_path / "sea.txt", SEA)
    page = app.go("corpus/keywords")
    QApplication.instance().removeEventFilter(counter)
    assert counter.clicks == 6
    assert app.figure.title == "What sets farm apart from sea"

    app.click_key(lambda key: key.words == ("red",))
    lines = app.window.concordance.canvas.figure()
    assert [table.title for table in lines.figures] == ["“red” occurs 120 times in farm"]
    assert lines.subtitle == "“red” never occurs in sea."
    app.press("Add to the report", app.window.concordance)
    (kept,) = app.session.project.report.items
    assert kept.column("Match") == ["red"] * 10 and kept.caption.startswith("The first 10 lines.")
    app.session.save(tmp_path / "a.lmxp")
    app.settle()
    assert lmexplorer.load_project(tmp_path / "a.lmxp").report.items[0].rows == kept.rows
    app.window.concordance.close()

    switch_to(app, "By models")
    assert app.figure.rows[:2] == ["farm", "sea"] and page.gap.figure().title.startswith("farm costs")
    app.click_key(lambda key: key == MatrixCell(1, 0))
    assert page.gap.figure().title.startswith("sea costs")
    switch_to(app, "Sentences")
    click_cell(page.canvas, 0, 1)
    assert app.figure.rows[0]["Sentence"] in page.passage.toPlainText()

    switch_to(app, "Table")
    app.press("Swap")
    assert app.figure.title == "Keywords of sea (A) against farm (B)"
    assert "whale,sea,120,0" in app.export(tmp_path / "keywords.csv").decode()


def test_documents_of_one_corpus(app):
    app.use(corpus_of(TOY))
    page = app.go("corpus/keywords")
    assert "Open a second corpus" in page.canvas.message()
    app.use(lmexplorer.corpus_from(["a b", "a c", "c d"]))
    assert app.figure.title == "What sets 1 apart from 2"
    app.select(page.sides.b, "Given text")
    assert app.figure.title == "What sets 1 apart from the rest of Given text"


def test_the_top_of_a_long_table_goes_to_the_report(app, tmp_path):
    app.use(corpus_of(TOY))
    for name in ("farm", "sea"):
        open_file(app, tmp_path / f"{name}.txt", "".join(f"A {name}{n} is here.\n" for n in range(60)))
    app.go("corpus/keywords")
    switch_to(app, "Table")
    app.choose(app.window.export.choices, "Add only its first 20 rows")
    (kept,) = app.session.project.report.items
    assert len(app.figure) > 40 and kept.rows == app.figure.rows[:20]
