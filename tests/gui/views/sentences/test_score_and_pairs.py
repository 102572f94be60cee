import csv
import math

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import lmexplorer
from lmexplorer.topics.sentences.pairs_figures import GroupKey
from tests.gui.driver import LEFT
from tests.helpers import corpus_of

SAM = "I am Sam\nSam I am\nI am Sam\nI do not like green eggs and Sam"
ADD_ONE = ("add-lambda", {"order": 2, "lambda_": 1})


def click_cell(app, view, row, column=0):
    grid = view.canvas().grid
    QTest.mouseClick(grid.viewport(), LEFT, pos=grid.visualRect(grid.model().index(row, column)).center())
    app.settle()


def show(app, view):
    app.select(app.page.bar.editors["show"].control, view)
    return app.figure


def test_a_typed_sentence_shows_its_fractions_their_working_and_its_latex(app):
    app.use(corpus_of(SAM, conventions="textbook"), ADD_ONE, ("mle", {"order": 2}))
    page = app.go("sentences/score")
    app.type(page.editor, "Sam I\nI am Sam")
    assert app.figure.x.categories == ["I", "am", "Sam", "</s>"]
    assert page.panel.totals.figure().column("Product") == [
        "4/15 × 4/15 × 3/14 × 4/15",
        "3/4 × 3/4 × 2/3 × 3/4",
    ]
    click_cell(app, page.panel.factors, 2)
    assert app.window.why.answer.text() == "P(Sam | am) = 0.214"
    click_cell(app, page.panel.totals, 1)
    assert page.panel.factors.figure().column("Probability")[-1] == "9/32"
    app.press("Copy LaTeX", page)
    assert r"\frac{3}{4} \times \frac{3}{4} \times \frac{2}{3}" in QApplication.clipboard().text()
    QTest.keyClick(page.editor, Qt.Key.Key_Up)
    assert app.figure.x.categories == ["Sam", "I", "</s>"]


def test_a_count_table_takes_the_first_word_as_given(app):
    counts = lmexplorer.counts_from("history,total,red,fox\nred,40,0,12\nfox,25,2,0", 60)
    app.session.shelf.put(lmexplorer.train(counts, "add-lambda", lambda_=1), imported=True)
    page = app.go("sentences/score")
    app.type(page.editor, "red fox red")
    app.settle()
    assert page.panel.factors.figure().column("Probability") == ["given", "13/100", "3/85", "39/8500"]
    assert page.panel.totals.figure().column("Probability") == ["39/8500 ≈ 0.0045882"]


def test_a_factor_shows_the_counts_of_the_table_unreduced(app):
    counts = lmexplorer.counts_from("history,total,red,fox\nred,40,0,14\nfox,25,4,0", 60)
    app.session.shelf.put(lmexplorer.train(counts, "add-lambda", lambda_=1), imported=True)
    page = app.go("sentences/score")
    app.type(page.editor, "red fox red")
    app.settle()
    assert page.panel.factors.figure().column("Probability") == ["given", "15/100", "5/85", "3/340"]
    app.press("Copy LaTeX", page)
    assert r"\frac{15}{100} \times \frac{5}{85}" in QApplication.clipboard().text()


def test_a_slow_model_does_not_delay_the_others(app, monkeypatch):
    app.use(corpus_of(SAM), ADD_ONE, ("maxent", {"steps": 2}))
    page = app.go("sentences/score")
    with monkeypatch.context() as paused:
        paused.setattr(app.pool, "poll", lambda: None)
        app.type(page.editor, "I am")
        QTest.qWait(5)
        app.type(page.editor, " Sam", replace=False)
        QTest.qWait(5)
        assert page.panel.totals.figure().column("Product")[1] == "Scoring…"
        assert len(page.canvas.figure().series[0].y) == 4
    app.settle()
    maxent = app.session.project.entries[1].model
    assert page.panel.totals.figure().column("Bits")[1] == pytest.approx(maxent.score("I am Sam").bits)


def test_a_table_is_exported_whole_and_saved_without_its_path(app, tmp_path):
    app.use(corpus_of(SAM), ADD_ONE)
    page = app.go("sentences/score")
    app.type(page.editor, "Sam am I")
    (path := tmp_path / "private" / "stimuli.csv").parent.mkdir()
    path.write_text("item,condition,sentence\n1,+a,I am Sam\n1,-a,Sam I am\n")
    app.press("Open…", page)
    app.pick_file(path)
    rows = list(csv.DictReader(app.export(tmp_path / "out.csv").decode("utf-8-sig").splitlines()))
    assert [row["condition"] for row in rows] == ["+a"] * 4 + ["-a"] * 4
    click_cell(app, page.canvas, 5)
    assert app.figure.x.categories[0] == "Sam"
    assert len(next(each for each in page.figures() if each.whole).whole()) == 8
    assert [line.label for line in show(app, "conditions").figures[0].series] == ["+a", "-a"]
    assert show(app, "differences").column("Items") == ["1 paired"]
    page.position.stepUp()
    app.settle()
    assert app.figure.title.endswith("word 1")
    assert app.figure.column("Bits") == pytest.approx(
        [float(rows[4]["bits"]) - float(rows[0]["bits"])], abs=1e-3
    )

    app.session.save(tmp_path / "work.lmxp")
    app.settle()
    assert b"private" not in (tmp_path / "work.lmxp").read_bytes()
    path.unlink()
    app.press("Close", page)
    app.session.open(tmp_path / "work.lmxp")
    app.settle()
    assert show(app, "table of sentences").column("sentence") == ["I am Sam", "Sam I am"]
    app.press("Type", page)
    assert app.figure.column("text") == ["Sam am I"]


def test_pasted_cells_become_a_table(app):
    app.use(corpus_of(SAM), ADD_ONE)
    page = app.go("sentences/score")
    QApplication.clipboard().setText("item\tsentence\n1\tI am Sam\n")
    page.editor.paste()
    assert app.figure.column("item") == ["1"] * 4


@pytest.mark.parametrize("length", [2, 3])
def test_all_strings_of_a_length_sum_to_one_without_an_end_symbol(app, length):
    app.use(corpus_of("a b\nb b\nb a\na a", end=False), ("mle", {"order": 2}))
    page = app.go("sentences/score")
    show(app, "all strings")
    page.strings_bar.editors["length"].control.stepBy(length - 2)
    table = app.figure.figures[0]
    assert table.columns[1].values == pytest.approx([1] + [2**-length] * 2**length)
    click_cell(app, page.canvas.canvas().views[0], 1)
    assert math.isclose(page.panel.totals.figure().column("Bits")[0], length)


def test_from_a_phenomenon_to_a_failure_and_on_to_score(app, tmp_path):
    app.use(corpus_of(SAM), ADD_ONE)
    page = app.go("sentences/pairs")
    app.type(page.editor, "I {am/like} Sam")
    assert app.figure.columns[1].values[0] > 0
    assert "“am / like”" in page.parting.figure().title
    (tmp_path / "pairs.csv").write_text("group,good,bad\nx,I am Sam,I Sam am\ny,am I Sam,I am Sam\n")
    app.choose(page.sources, "A file")
    app.pick_file(tmp_path / "pairs.csv")
    assert app.figure.data.column("Accuracy") == [0.5, 1, 0]
    app.click_key(lambda key: isinstance(key, GroupKey) and key.group == 1)
    assert app.figure.title.endswith("loses or ties 1 of 1 in y")
    click_cell(app, page.canvas, 0, column=2)
    assert app.page.name == "sentences/score"
    assert app.page.editor.toPlainText() == "am I Sam\nI am Sam"
    assert app.figure.x.categories[0] == "am"


def test_a_button_leads_from_a_sentence_to_the_reason_for_its_end_symbol(app):
    app.use(corpus_of("one two three"), "witten-bell")
    app.go("sentences/score")
    app.press("Why </s>?")
    app.settle()
    assert app.figure.figures[1].title == "The sum for each length"


def test_a_pair_that_is_scored_after_a_model_has_gone_raises_nothing(app):
    app.use(corpus_of(SAM), ADD_ONE, ("mle", {"order": 2}))
    page = app.go("sentences/pairs")
    app.type(page.editor, "Sam {I/am} am")
    page.forget(app.session.holdings())  # as when a removal can no longer be undone
    page._word_jobs._arrived()  # as a slow model's job does when it ends
    page.invalidate()
    app.settle()
    assert len(page.parting.figure().series) == 2
