import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from lmexplorer.topics.inside.attention_figure import ChosenHead, ChosenPlace
from lmexplorer.topics.inside.lens_figure import ChosenCell
from tests.helpers import corpus_of, random_text

SMALL = ("transformer", {"width": 24, "layers": 2, "epochs": 1})


def test_with_no_transformer_both_kinds_are_offered(app):
    app.use(corpus_of(random_text(1)))
    page = app.go("inside/attention")
    for text, kind in (("Add GPT-2…", "pretrained"), ("Add Transformer…", "transformer")):
        app.press(text, page)
        assert app.dialog().name == kind
        app.dialog().reject()


def test_attention_by_clicks_and_keys(app, tmp_path):
    app.use(corpus_of(random_text(1)), SMALL)
    model, page = app.session.project.entries[0].model, app.go("inside/attention")
    assert "example" in app.figure.subtitle
    app.session.set_context("w1 w2 w3")
    weights = model.attention(model.vocabulary.context("w1 w2 w3"))
    app.click_key(lambda key: key == ChosenHead(2, 1), page.heads)
    assert np.allclose(app.figure.weights, weights[1, 0], atol=1e-6)
    app.click_key(lambda key: key == ChosenPlace(3))
    assert app.figure.focus == 2

    for key in (Qt.Key.Key_Right, Qt.Key.Key_Return):
        QTest.keyClick(page.heads.canvas(), key)
    assert app.figure.title.endswith("layer 1, head 1")
    assert b"<image" not in app.export(tmp_path / "head.svg")

    page.set_options(page.options.replace(layer=9))
    assert app.figure.title.endswith("layer 2, head 1") and page.options.layer == 2

    app.select(page.bar.editors["find"].control, "previous token")
    app.settle()
    best = page.heads.figure().to_table().rows[0]
    assert app.figure.title.endswith(f"layer {best['Layer']}, head {best['Head']}")


def test_a_click_on_a_layers_word_follows_it(app):
    app.use(corpus_of(random_text(1)), SMALL, context="w1 w2 w3")
    page = app.go("inside/layers")
    assert app.figure.columns == ["w1", "w2", "w3"]
    word = app.figure.texts[0][1]
    app.click_key(lambda key: key == ChosenCell(word, 1))
    assert page.rise.figure().title == f"“{word}” after “w1 w2”"
    assert (0, 1) in app.figure.highlighted


def test_the_chosen_head_comes_back_with_the_project(app, tmp_path):
    app.use(corpus_of(random_text(1)), SMALL, context="w1 w2 w3")
    page = app.go("inside/attention")
    app.select(page.bar.editors["find"].control, "previous token")
    page.set_options(page.options.replace(layer=2, head=1, tokens=10))
    chosen = page.options
    app.session.save(tmp_path / "work.lmxp")
    app.settle()
    app.session.open(tmp_path / "work.lmxp")
    app.settle()
    assert page.options == chosen
