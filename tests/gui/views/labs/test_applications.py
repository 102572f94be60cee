from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.gui.driver import colours_in
from tests.helpers import corpus_of


def pick(app, combo, text):
    combo.showPopup()
    combo.view().setCurrentIndex(combo.model().index(combo.findText(text, Qt.MatchFlag.MatchStartsWith), 0))
    QTest.keyClick(combo.view(), Qt.Key.Key_Return)
    app.settle()


def test_own_pairs_reopen_without_the_file_and_outlive_a_bad_one(app, tmp_path):
    page = app.go("labs/transliteration")
    assert [column.values[0] for column in app.figure.columns[1:3]] == ["কমল", "ka:ক  ma:ম  l:ল"]
    assert not app.session.project.experiments and not app.session.project.unsaved
    good, bad = tmp_path / "greek.csv", tmp_path / "bad.csv"
    letters = dict(zip("kaml", "καμλ", strict=True))
    good.write_text("".join(f"{a}{b},{letters[a]}{letters[b]}\n" for a in letters for b in letters), "utf-8")
    bad.write_text("one,two\n")
    app.use(corpus_of("a b"))
    for path in (good, bad):
        pick(app, page.data, "Your files")
        app.pick_file(path)
        assert app.figure.columns[1].values[0] == "καμαλ"
        assert page.data.currentText() == "Trained: greek.csv"
    assert "no word pairs" in page.note.text()
    assert app.window.typing.own_script().candidates("la", 1)[0][0] == "λα"
    good.unlink()
    app.session.save(tmp_path / "a.lmxp")
    app.settle()
    pick(app, page.data, "Hindi")
    assert app.figure.columns[1].values[0] == "कमल"
    app.session.open_project(tmp_path / "a.lmxp")
    assert app.figure.columns[1].values[0] == "καμαλ"
    assert tmp_path.name.encode() not in (tmp_path / "a.lmxp").read_bytes()
    page.set_options(page.options.replace(order=2))
    assert app.figure.columns[1].values[0] == "καμαλ" and "choose them again" in page.note.text()
    pick(app, page.data, "Hindi")
    pick(app, page.data, "Trained")
    assert app.figure.columns[1].values[0] == "καμαλ" and page.options.order == 6


def test_tagging_and_classifying(app):
    page = app.go("labs/tagging")
    assert [each.rows[each.highlighted[1][0]] for each in app.figure.figures] == ["VERB", "NOUN"]
    assert colours_in(page.canvas) > 20
    assert [figure.title for figure in page.figures()][1] == "Held-out score"
    pick(app, page.bar.editors["show"].control, "tags")
    assert app.figure.highlighted == [5]
    pick(app, page.bar.editors["show"].control, "confusions")
    pick(app, page.data, "Entities")
    assert "B-PER" in app.figure.rows
    assert page.scores.figure().columns[2].name == "Entity F1"

    page = app.go("labs/classifying")
    assert "team" in app.figure.figures[1].y.categories
    page.learn(page.examples["State of the Union, by party"])
    app.press("Stop")
    app.type(page.line, "snow")
    assert app.figure.figures[0].y.categories[0] == "weather"
    assert page.data.currentText().startswith("Topics")
    app.window.resize(900, 600)
    app.settle()
    app.press("Score")
    assert [figure.title for figure in page.figures()] == ["Held-out score"]
