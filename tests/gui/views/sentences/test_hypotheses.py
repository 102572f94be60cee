import pytest

from tests.gui.views.labs.test_applications import pick
from tests.helpers import corpus_of


def test_hypotheses(app, tmp_path):
    app.use(corpus_of("the big dog\n" * 3 + "the pig dog\n"), ("mle", {"order": 2}))
    page = app.go("sentences/hypotheses")
    assert app.figure.figures[0].columns[-1].values == pytest.approx([2 / 3, 1 / 3])
    app.click_key(lambda key: len(key.context) == 1, page.canvas.canvas().views[1])
    assert app.window.why_dock.isVisible()
    (path := tmp_path / "mine.txt").write_text("the {*big/pig} dog\n")
    pick(app, page.data, "Your file")
    app.pick_file(path)
    app.settle()
    assert page.scores.figure().columns[1].values == [0.5, 1]
    app.type(page.line, "the {big")
    app.settle()
    assert "needs its }" in page.canvas.message()
