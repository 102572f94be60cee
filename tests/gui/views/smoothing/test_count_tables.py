import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.helpers import corpus_of


def test_a_table_is_smoothed_explained_shelved_and_saved(app, tmp_path):
    (path := tmp_path / "foxes.csv").write_text("history,total,red,fox\nred,40,0,12\nfox,25,2,0\n")
    app.use(corpus_of("one two three"))
    app.choose("Models", "Type or open a count table")
    page, dialog = app.page, app.dialog()
    app.type(dialog.text, "red fox many")
    app.press("Use the table")
    app.settle()
    assert dialog.isVisible() and "line 1" in dialog.verdict.text()
    app.press("Open a file…")
    app.pick_file(path)
    app.settle()
    app.type(dialog.sizes.editors["vocabulary_size"].control, "60")
    app.type(dialog.sizes.editors["total_tokens"].control, "5000000000")
    app.press("Use the table", dialog)
    assert app.figure.figures[1].values[0, 1] == pytest.approx(13 / 100 * 40)
    app.click_key(lambda key: key.word == 4, page.canvas.canvas().views[1])
    assert "0.13" in app.window.why.answer.text()
    app.press("Add to the shelf")
    app.select(page.method, "Witten-Bell")
    app.settle()
    assert "how many different words" in page.canvas.message() and not page.table_bar.shelve.isEnabled()
    app.select(page.method, "Maximum likelihood")
    app.session.save(tmp_path / "a.lmxp")
    app.settle()

    app.session.open_project(tmp_path / "a.lmxp")
    assert app.figure.figures[1].values[0, 1] == pytest.approx(12)
    (entry,) = app.session.project.entries
    assert "N = 5,000,000,000" in entry.model.training.corpus
    assert entry.label == "Add-one bigram: foxes.csv"
    assert 2 ** -entry.model.score("red fox red").bits == pytest.approx(13 / 100 * 3 / 85)
    QTest.keyClick(page.source, Qt.Key.Key_Up)
    assert "one" in app.figure.figures[0].rows
    score = app.go("sentences/score")
    app.type(score.editor, "red fox red")
    app.settle()
    app.press("Copy LaTeX")
    assert r"\frac{13}{100}" in QApplication.clipboard().text()


def test_a_long_table_is_filled_in_by_stretches(app, tmp_path, monkeypatch):
    monkeypatch.setattr("lmexplorer.gui.dialogs.count_table._CHARACTERS_AT_ONCE", 7)
    (path := tmp_path / "foxes.txt").write_text("red fox 12\nred hen 3\nfox runs 9\n")
    app.open_count_table(path, "4 words")
    assert app.page.state["table"]["text"].split() == path.read_text().split()


def test_one_button_scores_a_sentence_unsmoothed_and_smoothed(app):
    app.use(corpus_of("one two three"), "witten-bell")
    app.choose("Models", "Type or open a count table")
    dialog = app.dialog()
    app.type(dialog.text, "red 40\nfox 25\nred fox 12\nfox runs 9")
    app.type(dialog.sizes.editors["vocabulary_size"].control, "60")
    app.press("Use the table", dialog)
    for _ in range(2):  # the second time adds no copies
        app.go("smoothing/tables")
        app.press("Score a sentence")
        app.settle()
        assert app.page.editor.toPlainText() == "red fox runs"
        assert [each.ticked for each in app.session.project.entries] == [False, True, True]
    found = app.page.panel.totals.figure().column("Probability")
    assert found[0].startswith("27/250")
    decimals = [float(each.split()[-1]) for each in found]
    assert decimals == pytest.approx([12 / 40 * 9 / 25, 13 / 100 * 10 / 85], rel=1e-3)

    app.type(app.page.editor, "red fox red fox red fox")
    app.settle()
    assert "/" not in app.page.panel.totals.figure().column("Probability")[1]  # too long a fraction to read
