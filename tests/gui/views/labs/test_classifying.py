import pytest
from PySide6.QtCore import QEvent, QObject
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QTableView

import lmexplorer
from lmexplorer.gui.canvas.view import FigureView
from lmexplorer.topics.labs.classifying.text_figures import Selection
from tests.books import book
from tests.gui.driver import LEFT


class ClickCounter(QObject):
    """Counts presses of the mouse. One that is passed on to a parent is still one."""

    def __init__(self):
        super().__init__()
        self.clicks, self._down = 0, False

    def eventFilter(self, _, event):
        if event.type() == QEvent.Type.MouseButtonPress and not self._down:
            self.clicks += 1
        if event.type() in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonRelease):
            self._down = event.type() == QEvent.Type.MouseButtonPress
        return False


@pytest.fixture
def open_books(app, tmp_path):
    def open_them(*names):
        for name in names:
            (path := tmp_path / f"{name}.txt").write_text(book(name, f"{name}ish"))
            app.session.corpora.add(lmexplorer.load_corpus(path))
            path.unlink()
        app.settle()

    return open_them


def test_from_two_open_books_to_a_score_in_two_clicks(app, open_books):
    open_books("doyle", "austen")
    QApplication.instance().installEventFilter(counter := ClickCounter())
    page = app.go("labs/classifying")
    QApplication.instance().removeEventFilter(counter)
    assert counter.clicks == 2
    assert page.data.currentText() == "Trained: doyle.txt and austen.txt"
    assert page.scores.figure().column("Accuracy")[2] > 0.9


def test_a_cell_opens_its_texts_and_a_text_its_words(app, open_books, tmp_path):
    open_books("doyle", "austen")
    page = app.go("labs/classifying")
    app.select(page.bar.editors["show"].control, "confusions")
    count = app.figure.figures[1].values[1][1]
    second_map = page.canvas.findChildren(FigureView)[-1]
    app.click_key(lambda key: key == Selection("Language models", "austen", "austen"), second_map)
    assert app.figure.column("Class") == app.figure.column("Guess") == ["austen"] * count
    first, table = app.figure.rows[0], page.canvas.findChild(QTableView)
    QTest.mouseClick(table.viewport(), LEFT, pos=table.visualRect(table.model().index(0, 1)).center())
    assert app.figure.title.startswith(f"Text {first['No.']}, of austen")
    assert b"(prior)" in app.export(tmp_path / "words.csv")
    app.press("Back")
    assert len(app.figure) == count
    app.press("Back")
    assert app.figure.title.startswith("Confusions")
    app.type(page.line, "doyleish")
    assert app.figure.figures[1].title.startswith("P(doyle | text)")


def test_ticked_corpora_train_again_after_the_project_is_reopened(app, open_books, tmp_path):
    page = app.go("labs/classifying")
    open_books("doyle", "austen", "poe")
    for name in ("poe", "doyle"):
        app.choose(page.corpora_menu, name)
    app.settle()
    assert page.data.currentText() == "Trained: poe.txt and doyle.txt"
    app.select(page.bar.editors["show"].control, "texts")
    before = app.figure.rows
    app.session.save(tmp_path / "a.lmxp")
    app.settle()
    app.session.open_project(tmp_path / "a.lmxp")
    assert app.figure.rows == before
    app.type(page.bar.editors["prior"].control, "0.7")
    assert app.figure.caption.endswith("prior poe 0.7 and doyle 0.3.")
    assert "The prior is poe 0.7 and doyle 0.3." in page.note.text()


def test_corpora_can_be_unticked_faster_than_they_are_trained(app, open_books):
    open_books("doyle", "austen", "poe", "eliot")
    page = app.go("labs/classifying")
    place = page.corpora.geometry()
    for name in ("poe", "eliot"):
        app.choose(page.corpora_menu, name)
        page.layout().activate()
        assert page.corpora.geometry() == place
    app.settle()
    assert page.data.currentText() == "Trained: doyle.txt and austen.txt"


def test_the_error_curve_and_its_numbers_go_to_the_report_together(app, open_books):
    open_books("doyle", "austen")
    page = app.go("labs/classifying")
    app.select(page.bar.editors["show"].control, "error by length")
    app.settle()
    app.choose(app.window.export.choices, "Add all to the report")
    plot, table, _ = app.session.project.report.items
    assert table.column("Maxent") == list(plot.series[1].y)
