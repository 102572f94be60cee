import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from lmexplorer.core import formats
from lmexplorer.gui.views.smoothing import sliders_page
from lmexplorer.gui.views.tabs import views_of
from lmexplorer.topics.named_model import Probability
from lmexplorer.topics.smoothing import methods
from tests.gui.driver import colours_in
from tests.helpers import TOY, corpus_of, random_text, trained


@pytest.fixture
def corpus():
    return corpus_of(random_text(1, 300, 120), dev=0.15, test=0.15, min_count=2)


def drawn(app, name):
    page = app.go(name)
    app.wait(lambda: page.canvas.figure() or not page.canvas.message().endswith("…"))
    return page


def test_sliders_move_the_picture_and_their_result_goes_on_the_shelf(app, corpus):
    app.use(corpus, "kneser-ney", context="w3")
    page = drawn(app, "smoothing/models")
    (card,) = page.cards.values()
    before = app.figure.series[1].values[-1]
    QTest.keyClick(card.sliders[0].control, Qt.Key.Key_End)
    app.wait(lambda: "adjusted" in page.canvas.figure().series[1].label)
    app.wait(lambda: not page.is_stepping)
    expected = trained(corpus, "kneser-ney", discount=1).score(corpus.dev).perplexity
    assert app.figure.series[1].values[-1] > before and formats.perplexity(expected) in card.readout.text()
    app.press("To shelf", card)
    app.settle()
    assert app.session.project.entries[1].dev.perplexity == pytest.approx(expected)
    app.wait(lambda: len(page.canvas.figure().series) == 3)
    assert app.figure.series[1].values[-1] == before and len(page.figures()) == 2

    page = drawn(app, "smoothing/methods")
    app.choose(page.methods.menu(), "Witten-Bell")
    app.wait(lambda: "witten-bell 3" in page.cards and page.canvas.figure())
    card = page.cards["interpolation 3"]
    start = [slider.value() for slider in card.sliders]
    QTest.keyClick(card.sliders[0].control, Qt.Key.Key_End)
    app.wait(lambda: "∞" in card.readout.text())
    assert [slider.value() for slider in card.sliders] == [1, 0, 0, 0]
    assert "gets no probability" in card.readout.toolTip()
    app.press("Reset", card)
    app.wait(lambda: [slider.value() for slider in card.sliders] == start)
    app.click_key(lambda key: isinstance(key, Probability) and key.named_model.label == "Witten-Bell")
    assert app.window.why_dock.isVisible()

    page = drawn(app, "smoothing/size")
    app.press("Find out")
    app.settle()
    assert [len(line.x) for line in app.figure.series] == [5] * 4
    app.click_key(lambda point: point.settings["bits"] == 4)
    app.press("Add")
    assert app.session.project.entries[-1].settings.bits is not None


def test_the_picture_does_not_wait_for_a_slow_perplexity(app, corpus, monkeypatch):
    app.use(corpus, "kneser-ney", context="w3")
    page, may_score = drawn(app, "smoothing/models"), threading.Event()
    (card,) = page.cards.values()
    score = methods._perplexity
    monkeypatch.setattr(methods, "_perplexity", lambda *args: may_score.wait(20) and score(*args))
    for key, discount in ((Qt.Key.Key_Home, 0), (Qt.Key.Key_End, 1)):
        QTest.keyClick(card.sliders[0].control, key)
        model = trained(corpus, "kneser-ney", discount=discount)
        app.wait(lambda m=model: app.figure.series[1].keys[0].named_model.model.settings == m.settings)
    app.wait(lambda: card.readout.text() == "Dev perplexity …")
    may_score.set()
    app.wait(lambda: not page.is_stepping)
    expected = model.score(corpus.dev).perplexity
    assert formats.perplexity(expected) in card.readout.text()
    assert page.figures()[1].columns[-1].values == [pytest.approx(expected)]


def test_a_lesson_step_on_methods_holds_no_model_of_another_corpus(app, corpus):
    app.use(corpus_of(TOY), "mle")
    app.session.corpora.pick(app.session.corpora.add(corpus))
    app.session.shelf.add("katz")
    app.settle()
    assert all(entry.ticked for entry in app.session.project.entries)
    for name in ("smoothing/methods", "smoothing/tables"):
        assert [entry.name for entry in drawn(app, name).lesson_inputs().entries] == ["katz"]


def test_every_page_draws_on_a_corpus_and_draws_or_explains_on_three_lines(app, corpus):
    names = [each.name for tab in ("smoothing", "corpus") for each in views_of(tab)]
    # Keywords needs a second text, and says so.
    for text, silent in ((corpus, {"size", "keywords"}), (corpus_of(TOY), {"size", "keywords", "sparse"})):
        app.use(text, "katz", context="w3")
        for name in names:
            page = drawn(app, name)
            assert (page.canvas.figure() is None) == (name.partition("/")[2] in silent), name
            assert colours_in(page.canvas) > 10 and page.minimumSizeHint().width() < 700


@pytest.fixture
def slow_step(monkeypatch):
    """While the event is clear, a slider's step does not end."""
    may_end = threading.Event()
    may_end.set()
    monkeypatch.setattr(
        sliders_page, "adjust_all", lambda *args: may_end.wait(20) and methods.adjust_all(*args)
    )
    yield may_end
    may_end.set()


def test_to_shelf_takes_the_sliders_as_they_stand_before_the_picture_has_caught_up(app, corpus, slow_step):
    app.use(corpus, "kneser-ney", context="w3")
    card = drawn(app, "smoothing/methods").cards["kneser-ney 3"]
    QTest.keyClick(card.sliders[0].control, Qt.Key.Key_Home)
    app.wait(card.keep.isEnabled)
    slow_step.clear()
    QTest.keyClick(card.sliders[0].control, Qt.Key.Key_End)
    QTest.mouseClick(card.keep, Qt.MouseButton.LeftButton)
    slow_step.set()
    assert app.session.project.entries[-1].settings.discount == 1


def test_a_second_slider_does_not_undo_one_whose_step_is_under_way(app, corpus, slow_step):
    app.use(corpus, "modified-kneser-ney", context="w3")
    page = drawn(app, "smoothing/models")
    (card,) = page.cards.values()
    slow_step.clear()
    for slider in card.sliders[:2]:
        QTest.keyClick(slider.control, Qt.Key.Key_End)
    moved = [slider.value() for slider in card.sliders[:2]]
    slow_step.set()
    app.wait(lambda: not page.is_stepping)
    assert [slider.value() for slider in card.sliders[:2]] == moved


def test_a_page_is_not_drawn_while_it_shows_the_figure_of_an_earlier_context(app, corpus, slow_step):
    app.use(corpus, "kneser-ney", context="w3")
    page = drawn(app, "smoothing/models")
    slow_step.clear()
    app.session.set_context("w4")
    app.wait(lambda: page.is_stepping)
    assert "w3" in page.canvas.figure().title and not page.is_drawn
    slow_step.set()
    app.wait(lambda: page.is_drawn)
    assert "w4" in page.canvas.figure().title
