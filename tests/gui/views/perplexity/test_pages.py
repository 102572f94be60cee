import math

import pytest
from pypdf import PdfReader
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from lmexplorer.figures.spec import Passage
from lmexplorer.gui.dialogs.source import PASTE
from lmexplorer.models.registry import model_type
from lmexplorer.project.scores.score_cache import score_all
from lmexplorer.topics.sentences.text_figure import TokenKey
from tests.gui.driver import LEFT, colours_in
from tests.helpers import TOY, corpus_of, ids_of, random_text, trained


def sweep(app, against, values, *models):
    app.press("New sweep…")
    dialog = app.dialog()
    app.select(dialog.variable, against)
    app.type(dialog.values, values)
    for row in range(dialog.models.count()):
        item = dialog.models.item(row)
        if (item.checkState() == Qt.CheckState.Checked) != (item.text() in models):
            dialog.models.setCurrentRow(row)
            QTest.keyClick(dialog.models, Qt.Key.Key_Space)
    app.press("Run")


def cells(table):
    return {column.name: list(column.values) for column in table.columns}


def click_row(app, row, column=0):
    grid = app.page.canvas.canvas().grid
    QTest.mouseClick(grid.viewport(), LEFT, pos=grid.visualRect(grid.cells.index(row, column)).center())
    app.settle()


def test_sweep_lambda_compare_the_best_and_score_the_test_text(app, tmp_path):
    corpus = corpus_of(random_text(1), dev=0.15, test=0.15)
    app.use(corpus, "modified-kneser-ney")
    entries = app.session.project.entries
    page = app.go("perplexity/sweep")
    dev, train = app.figure.series
    assert dev.x == [1, 2, 3, 4, 5] and dev.y[2] == pytest.approx(entries[0].dev.perplexity)
    assert train.y[4] < dev.y[4] and colours_in(page.canvas) > 20

    sweep(app, "Lambda", "0.001, 0.1, 10", "Add-lambda trigram")
    assert app.figure.marks[0].x == 0.1
    app.click_key(lambda point: point.value == 0.1)
    app.press("Keep the best")
    assert [entry.label for entry in entries[1:]] == ["Add-lambda trigram (lambda 0.1)"]
    assert entries[1].dev.perplexity == pytest.approx(app.figure.marks[0].y)

    sweep(app, "Order", "1-5", "Add-lambda (lambda 0.1)", "Witten-Bell", "Kneser-Ney")
    app.press("Stop")
    assert not page.run_controls.running
    app.settle()
    app.press("Resume")
    assert [len(line.x) for line in app.figure.series] == [5, 5, 5]
    app.press("Training")
    curves = {line.label: line.y for line in app.figure.series}
    assert len(curves) == 6
    expected = trained(corpus, "witten-bell", order=4).score(corpus.dev).perplexity
    assert curves["Witten-Bell, dev"][3] == pytest.approx(expected)

    app.go("perplexity/compare")
    assert "Test" not in app.figure.title and "Text" not in cells(app.figure)
    app.press("Test text")
    app.settle()
    table = cells(app.page.figures()[1])
    assert table["Text"] == ["Dev text"] * 2 + ["Test text"] * 2
    assert table["Perplexity"][2:] == pytest.approx([e.model.score(corpus.test).perplexity for e in entries])
    assert table["Paired test"][2] == "best" and "p < 0.001" in table["Paired test"][3]
    assert all(0 < a < b < 1 for a, b in zip(table["Top-1 accuracy"], table["Top-5 accuracy"], strict=True))
    assert "also occur in training" in app.figure.subtitle
    app.select(app.page.reference, f"Against {entries[1].label}")
    assert cells(app.figure)["Paired test"][1] == "reference"
    app.select(app.page.bar.editors["show"].control, "bars")
    assert app.figure.series[1].values == table["Bits per character"][1::2]
    app.export(tmp_path / "bars.pdf", size="One column")
    (sheet,) = PdfReader(tmp_path / "bars.pdf").pages
    assert (
        sheet.mediabox.width == pytest.approx(8 / 2.54 * 72, abs=0.1) and "Test text" in sheet.extract_text()
    )

    app.session.save(tmp_path / "work.lmxp")
    app.settle()
    app.session.open(tmp_path / "work.lmxp")
    app.settle()
    app.go("perplexity/sweep")
    assert {line.label: line.y for line in app.figure.series} == curves

    app.use(corpus_of(random_text(2), dev=0.1, test=0.1))
    app.select(page.picker, "1. Lambda: Add-lambda")
    assert "another corpus" in app.figure.subtitle and not page.keep.isVisible()
    assert not app.go("perplexity/compare").options.test


def test_from_another_text_to_a_word_and_its_lines(app, tmp_path, monkeypatch):
    app.use(corpus_of(TOY), "witten-bell", ("mle", {"order": 2}), "stupid-backoff")
    smoothed, unsmoothed, _ = (entry.model for entry in app.session.project.entries)
    app.go("perplexity/compare")
    assert "Training text" in app.figure.title
    (tmp_path / "a.txt").write_text("red fox runs\nsleeps hen blue\n", "utf-8")
    (tmp_path / "b.txt").write_text("red owl runs\n", "utf-16")
    app.press("Add a text…")
    app.type(app.dialog().chooser.paths, f"{tmp_path / 'a.txt'} | {tmp_path / 'b.txt'}")
    app.press("Add")
    table = cells(app.figure)
    assert table["Text"] == ["a.txt"] * 3 + ["b.txt"] * 3
    assert table["Perplexity"][:3] == [smoothed.evaluate(tmp_path / "a.txt").perplexity, math.inf, None]
    assert table["Unknown"][3] == 0.25 and "“<s> sleeps” has no probability" in app.figure.subtitle

    started = []
    submit = app.pool.submit

    def record(job):
        started.append(job.function)
        return submit(job)

    monkeypatch.setattr(app.pool, "submit", record)
    click_row(app, 0)
    assert cells(app.figure)["Sentence"] == ["sleeps hen blue", "red fox runs"]
    assert score_all not in started  # the table's scores serve here too
    assert b"| sleeps hen blue |" in app.export(tmp_path / "sentences.md")
    click_row(app, 0)
    page = app.page
    assert isinstance(app.figure, Passage) and app.figure.tokens[0] == "sleeps"
    app.press("◂")
    ids = ids_of(smoothed, "red fox runs")
    assert app.figure.values[:4] == pytest.approx(-smoothed.log_probs(ids))
    app.click_key(lambda key: key == TokenKey(0, 1))
    assert app.window.why.answer.text().startswith("P(fox | <s> red)")
    assert page.rivals.figure().title == "“fox” has rank 1"
    app.press("Concordance")
    app.settle()
    assert app.window.concordance.canvas.figure().title.startswith("“fox” occurs 2 times")
    app.press("Distribution")
    assert (app.page.name, app.page.context) == ("next-word/distribution", "red")

    app.go("sentences/hardest")
    app.select(page.bar.editors["show"].control, "text by rank")
    assert app.figure.values[:3] == (1, 1, 1)
    app.select(page.bar.editors["show"].control, "text by difference")
    assert app.figure.values[:4] == pytest.approx(smoothed.log_probs(ids) - unsmoothed.log_probs(ids))

    app.go("perplexity/compare")
    app.choose(app.page.choices, "a.txt")
    app.press("Add a text…")
    chooser = app.dialog().chooser
    chooser.origin.setCurrentIndex(PASTE)
    app.type(chooser.pasted, "blue hen")
    app.press("Add")
    before = cells(app.figure)
    assert before["Text"][::3] == ["b.txt", "Pasted text"]
    app.session.save(tmp_path / "work.lmxp")
    app.settle()
    app.session.open(tmp_path / "work.lmxp")
    assert cells(app.figure) == before


def test_compare_leads_with_bits_per_character_and_a_click_shows_the_parts(app):
    corpus = corpus_of(random_text(1), dev=0.15)
    app.use(corpus, "witten-bell")
    code = app.session.project.entries[0].model.score(corpus.dev).code_length
    app.go("perplexity/compare")
    assert app.figure.rows[0]["Bits per character"] == code.bits_per_character
    click_row(app, 0, column=app.figure.names.index("Bits per character"))
    assert app.figure.rows[0]["For tokens"] == code.tokens / code.characters


def test_a_curve_grows_while_its_model_trains(app):
    app.use(corpus_of(random_text(3), dev=0.2), "witten-bell")
    page = app.go("perplexity/training")
    assert "learn step by step" in page.canvas.message()
    settings = model_type("maxent").settings_type.parse({"trainer": "gis", "steps": 100_000, "l2": 0})
    entry = app.session.shelf.add("maxent", settings)
    app.wait(lambda: (plot := page.canvas.figure()) and len(plot.series[0].x) >= 2)
    assert entry.status == "training"
    app.session.shelf.stop(entry)
    app.select(page.bar.editors["against"].control, "epochs")
    dev, train = app.figure.series
    assert list(zip(dev.x, train.y, dev.y, strict=True)) == [(p.step, p.train, p.dev) for p in entry.curve]
    assert app.figure.rules[0].value == app.session.project.entries[0].dev.perplexity


def test_test_figures_asked_of_another_corpus_stay_hidden(app):
    asked = {"options": {"test": True}, "corpus": corpus_of(TOY).reading_identity}
    app.session.view_state("perplexity/compare").update(asked)
    app.use(corpus_of(random_text(2), dev=0.1, test=0.1), "witten-bell")
    assert not app.go("perplexity/compare").options.test


def test_a_sweep_whose_corpus_has_gone_has_no_best_to_keep(app):
    app.use(corpus_of(random_text(1), dev=0.15), "witten-bell")
    page = app.go("perplexity/sweep")
    assert page.keep.isVisible()
    page.forget(set())
    assert not page.keep.isVisible()
