import pytest
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest

from tests.gui.driver import LEFT, colours_in


def enter(app, **typed):
    for name, text in typed.items():
        app.type(app.page.bar.editors[name].control, text)
    return shown(app)


def shown(app):
    """Each column of the two tables, as p's cell and m's."""
    app.settle()
    tables = app.page.costs.figure(), app.page.codes.figure()
    return {column.name: tuple(column.values) for table in tables for column in table.columns}


def test_the_worked_values(app):
    page = app.go("labs/entropy")
    assert enter(app, p="1/2 1/8 1/8 1/4")["Entropy"][0] == "1.75"
    assert enter(app, p="1 1 1 1 1 1 1 1")["Entropy"][0] == "3"
    found = enter(app, p="1/2 1/2", m="0.75 0.25", message="")
    assert (found["Cross-entropy"], found["KL from p"]) == (("1", "1.2075"), ("0", "0.2075"))
    assert page.coin.figure().marks[0].y == 1
    assert enter(app, p="1 0")["Entropy"][0] == "0"
    assert page.coin.figure().marks[0].y == 0
    found = enter(app, p="1/2 1/4 1/4 0", m="", message="AAACBA")
    assert (found["Cross-entropy"], found["Message bits"]) == (("1.5", "2"), ("8", "12"))
    assert (found["A"], found["D"]) == (("0", "00"), ("–", "11"))
    found = enter(app, m="1/8 1/8 1/8 1/16", message="ABCD")
    assert (found["Message, per token"][1], found["Its perplexity"][1]) == ("3.25", "9.5137")

    app.type(page.bar.editors["p"].control, "1/2 oops")
    app.settle()
    assert "“oops”" in page.costs.message()
    app.choose(page.examples, "A fair coin")
    assert shown(app)["Cross-entropy"] == ("1", "1.2075")
    assert colours_in(page.coin) > 20


def test_a_bar_follows_the_mouse(app):
    page = app.go("labs/entropy")
    canvas = page.canvas.canvas()

    def at(height):
        return canvas.mapFromScene(QPointF(*canvas.frame.place(0.15, height)))  # m's first bar

    QTest.mousePress(canvas.viewport(), LEFT, pos=at(0.2))
    for height in (0.5, 1.05, 0.7):
        QTest.mouseMove(canvas.viewport(), at(height))
        app.settle()
    QTest.mouseRelease(canvas.viewport(), LEFT, pos=at(0.7))
    p, m = (bars.values for bars in app.figure.series)
    assert p.tolist() == [0.5, 0.25, 0.25, 0]
    assert m == pytest.approx([0.7, 0.1, 0.1, 0.1], abs=0.015)
    assert page.state["options"]["m"].split()[0] == f"{m[0]:g}"
