import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTableView

from tests.gui.driver import LEFT
from tests.gui.views.labs.test_applications import pick
from tests.helpers import corpus_of


def test_hypotheses(app, tmp_path):
    app.use(corpus_of("the big dog\n" * 3 + "the pig dog\n"), ("mle", {"order": 2}))
    page = app.go("sentences/hypotheses")
    assert app.figure.figures[0].columns[-1].values == pytest.approx([2 / 3, 1 / 3])
    view = page.canvas.canvas().views[1].findChild(QTableView)
    QTest.mouseClick(view.viewport(), LEFT, pos=view.visualRect(view.model().index(1, 1)).center())
    assert app.window.why_dock.isVisible()
    (path := tmp_path / "mine.txt").write_text("the {*big/pig} dog\n")
    pick(app, page.data, "Your file")
    app.pick_file(path)
    app.settle()
    assert page.scores.figure().columns[1].values == [0.5, 1]
    app.type(page.line, "the {big")
    app.settle()
    assert "needs its }" in page.canvas.message()


def test_an_n_best_list_with_its_references_is_saved_with_the_project(app, tmp_path):
    app.use(corpus_of("the big dog\n" * 3 + "the pig dog\n"), ("mle", {"order": 2}))
    page = app.go("sentences/hypotheses")
    pick(app, page.data, "An n-best list")
    assert len(app.figure) == 24 and not page.line.isVisible()
    (path := tmp_path / "list.csv").write_text("id,score,text\na,2.5,the pig dog\na,3.5,the big dog\n")
    (said := tmp_path / "said.txt").write_text("a the big dog\n")
    pick(app, page.data, "Your file")
    app.pick_file(path)
    app.settle()
    assert "may be costs" in page.canvas.message()
    page.set_options(page.options.replace(scores="costs"))
    assert app.figure.rows[0]["Hypothesis"] == "the big dog"
    app.press("Open references…")
    app.pick_file(said)
    app.settle()
    app.session.save(tmp_path / "a.lmxp")
    app.settle()
    path.unlink()
    app.session.open_project(tmp_path / "a.lmxp")
    app.settle()
    assert page.scores.figure().column("Errors") == [1, 0, 0]
    app.type(page.bar.editors["list_weight"].control, "0.5\n")
    assert app.figure.rows[0]["Hypothesis"] == "the pig dog"
    page.set_options(page.options.replace(show="choices"))
    assert app.figure.rows[0]["Chosen by"] == "First pass"
    page.set_options(page.options.replace(show="sweep"))
    assert "flatters" in app.figure.subtitle
    assert tmp_path.name.encode() not in (tmp_path / "a.lmxp").read_bytes()
