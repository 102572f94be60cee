from functools import partial

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from lmexplorer.core.errors import UserError
from lmexplorer.figures.column_choice import with_columns_hidden
from lmexplorer.figures.spec import Column, Table
from tests.helpers import corpus_of

TEXT = "\n".join(f"the dog {n} saw the cat {n % 7}" for n in range(300))


def test_hidden_columns_stay_out_of_exports_and_the_report_and_are_saved(app, tmp_path):
    app.use(corpus_of(TEXT, dev=0.2), "witten-bell", "add-lambda")
    canvas = app.go("perplexity/compare").canvas.canvas()
    every = app.figure.names
    for name in ("Tokens", "95% interval"):
        app.choose(canvas.column_menu, name)
    kept = [name for name in every if name not in ("Tokens", "95% interval")]
    assert app.figure.names == kept and canvas.columns_button.text() == "Columns (2 hidden)"
    heading = app.export(tmp_path / "t.csv").decode("utf-8-sig").splitlines()[0]
    assert "Tokens" not in heading and "95%" not in heading and "Bits per character: p," in heading
    app.window.export.collect_main()
    app.session.save(tmp_path / "work.lmxp")
    app.settle()

    QTest.mouseClick(canvas.columns_button, Qt.MouseButton.LeftButton)
    assert canvas.column_menu.isVisible()
    canvas.column_menu.close()
    app.choose(canvas.column_menu, "Show all")
    assert app.figure.names == every
    app.window.projects.open(tmp_path / "work.lmxp")
    app.settle()
    assert app.figure.names == app.session.project.report.items[0].names == kept


def test_a_table_that_is_made_for_export_loses_the_column_too(app):
    app.use(corpus_of(TEXT, dev=0.2), "witten-bell")
    page = app.go("sentences/score")
    app.choose(page.panel.factors.canvas().column_menu, "History")
    app.choose(app.window.export.choices, "Add to the report: Factors")
    assert app.session.project.report.items[0].names == ["Token", "Probability", "Bits"]


def letters(rows, monitor=None):
    return Table([Column(name, [name] * rows) for name in "abc"])


def test_the_whole_and_the_data_of_a_table_lose_the_same_columns():
    part = Table(letters(1).columns[:2], whole=partial(letters, 5), data=letters(1))
    chosen = with_columns_hidden(part, {"a", "z"})
    assert chosen.names == ["b"] and chosen.data.names == ["b", "c"]
    assert chosen.to_table().rows == [{"b": "b", "c": "c"}] * 5


def test_a_table_keeps_a_column():
    assert with_columns_hidden(letters(1), set("abc")).names == list("abc")
    with pytest.raises(UserError, match="at least one column"):
        letters(1).without(*"abc")
