import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from lmexplorer.models.neural.lstm import Lstm
from lmexplorer.topics.inside.tokens import ChosenWord
from lmexplorer.topics.named_model import Probability
from tests.helpers import SAM, corpus_of, random_text


def column(table, name):
    return list(next(each.values for each in table.columns if each.name == name))


def shelve(app, entry, model):
    """As a checkpoint arrives."""
    entry.model = model
    app.session.shelf_changed.emit()


def test_features_and_weights(app):
    page = app.go("inside/features")
    app.use(corpus_of(SAM), context="I")
    assert "maximum-entropy" in page.canvas.message()
    app.use(app.session.corpus, "maxent", context="I")
    model = app.session.project.entries[0].model
    assert app.figure.figures[0].y.categories == ["→ am", "I → am", "<s> I → am", "score"]

    app.click_key(lambda key: key == ChosenWord("do"), page.canvas.canvas().views[1])
    weights, masses = (plot.series[0].values for plot in app.figure.figures)
    assert sum(weights[:-1]) == pytest.approx(weights[-1])
    assert np.exp(weights[-1]) / sum(masses) == pytest.approx(dict(model.predict("I", 0))["do"], rel=1e-5)
    asked = []
    app.window.services.explain.connect(asked.append)
    app.click_key(lambda key: isinstance(key, Probability), page.canvas.canvas().views[0])
    assert asked[0].word == model.vocabulary.index["do"]
    app.type(page.bar.editors["word"].control, "owl")
    assert "“owl”, read as <unk>" in app.figure.title

    page = app.go("inside/weights")
    assert column(app.figure, "Weight") == sorted(model.weights, reverse=True)
    app.type(page.bar.editors["find"].control, "am sam")
    QTest.keyClicks(page.template, "2")
    assert (column(app.figure, "Feature"), column(app.figure, "Observed")) == (["am → Sam"], [2])
    assert page.counts.figure().series[-1].x == [2]
    assert app.figure.keys[0].ngram == tuple(model.vocabulary.ids(["am", "Sam"]))
    app.type(page.bar.editors["find"].control, "owl")
    app.settle()
    assert page.canvas.message() == "No “2-gram” feature mentions “owl”."


def test_the_prior_and_the_trainers(app, tmp_path):
    app.use(corpus_of(random_text(1), dev=0.2), "maxent")
    page = app.go("perplexity/prior")
    perplexity = app.figure.figures[0]
    train, dev = perplexity.series
    assert len(train.y) == 9 and (np.diff(train.y) < 0).all()
    best = perplexity.marks[0]
    assert best.y == min(dev.y)
    app.click_key(lambda key: key == best.x, page.canvas.canvas().views[0])
    app.press("Add", app.dialog())
    app.settle()
    assert app.session.project.entries[1].dev.perplexity == pytest.approx(best.y, rel=0.01)

    page = app.go("perplexity/trainers")
    lbfgs, gis, ascent = app.figure.series
    assert lbfgs.y[0] == gis.y[0] == ascent.y[0] < ascent.y[-1] <= lbfgs.y[-1]
    app.press("Run again")
    app.press("Stop")
    app.session.save(tmp_path / "runs.lmxp")
    app.settle()
    app.session.open_project(tmp_path / "runs.lmxp")
    assert app.figure.series[0].y == lbfgs.y


def test_pages_show_the_picked_model_on_its_own_corpus(app):
    models = ("maxent", {"steps": 5}), ("transformer", {"width": 24, "layers": 1, "epochs": 1})
    app.use(corpus_of(SAM), *models)
    app.session.corpora.add_and_show(corpus_of(random_text(3)))
    app.settle()
    for entry in app.session.project.entries:
        app.session.shelf.tick(entry, True)
    corpora = [entry.corpus for entry in app.session.project.entries[2::-2]]  # the current one first
    assert corpora[0].identity != corpora[1].identity
    for name in ("features", "weights", "embeddings", "attention", "layers"):
        page = app.go(f"inside/{name}")
        for row, corpus in enumerate(corpora):
            app.select(page.picker, page.picker.itemText(row))
            assert corpus.describe().rstrip(".") in app.figure.caption, name
            assert page.corpus is corpus
    page = app.go("perplexity/trainers")
    for row, corpus in enumerate(corpora):
        app.select(page.picker, page.picker.itemText(row))
        app.check_picture()
        assert corpus.describe().rstrip(".") in app.figure.caption


def test_neural_pages_follow_checkpoints_without_a_gap(app):
    corpus, settings = corpus_of(random_text(2)), Lstm.settings_type(size=16)

    def network(seed):
        return Lstm.untrained(
            corpus.vocabulary, settings.replace(seed=seed), Lstm.hyperparameters(corpus, settings)
        )

    app.use(corpus, context="w1 w2 w3")
    entry = app.session.shelf.add("lstm", settings, train=False)
    page = app.go("inside/embeddings")
    assert page.canvas.message() == "This page looks inside a neural model."
    shelve(app, entry, network(0))
    before = app.figure.series[0]
    app.type(page.bar.editors["find"].control, "owl w7")
    assert app.figure.subtitle == "Not in the vocabulary: owl"
    assert [mark.label for mark in app.figure.marks] == ["w7"]
    assert list(app.figure.series[0].x) == list(before.x)
    nearest = column(page.near.figure(), "Token")[0]
    grid = page.near.canvas().grid
    grid.setCurrentIndex(grid.model().index(0, 0))
    QTest.keyClick(grid, Qt.Key.Key_Return)
    app.settle()
    assert page.near.figure().title == f"Near “{nearest}”"

    # Checkpoints that come faster than maps can be made.
    maps, seeds = [app.figure], iter(range(1, 10**6))

    def two_new_maps():
        shelve(app, entry, network(next(seeds)))
        assert page.canvas.figure()
        if list(page.canvas.figure().series[0].x) != list(maps[-1].series[0].x):
            maps.append(page.canvas.figure())
        return len(maps) == 3

    app.wait(two_new_maps)
    assert f"seed {entry.model.settings.seed}" in app.figure.caption

    page = app.go("inside/influence")
    influence, rivals = app.figure.figures
    assert influence.y.categories == ["w1", "w2", "w3"]
    assert sum(rivals.series[0].values) == pytest.approx(1, rel=1e-5)
    app.session.set_context("")
    app.settle()
    assert page.canvas.message().startswith("Type a few words")


def test_mixing_by_slider_and_by_em(app):
    corpus = corpus_of(random_text(3), dev=0.2)
    app.use(corpus, "kneser-ney", ("add-lambda", {"order": 2}), "stupid-backoff", context="w1")
    page, entries = app.go("inside/mixture"), app.session.project.entries

    def perplexities():
        return app.figure.figures[0].series[0].values

    first, second, cache, now, best = perplexities()
    assert [first, second] == pytest.approx([entry.dev.perplexity for entry in entries[:2]], rel=1e-5)
    assert now == best <= min(first, second, cache)
    QTest.keyClick(page.sliders[1], Qt.Key.Key_End)
    assert perplexities()[-2] == pytest.approx(second)
    QTest.keyClick(page.sliders[1], Qt.Key.Key_PageDown)
    now = perplexities()[-2]
    assert [slider.value() for slider in page.sliders] == [5, 90, 5]
    stack = app.figure.figures[1].series
    assert sum(bars.values[0] for bars in stack) == pytest.approx(stack[0].keys[0].working().probability)

    app.press("Keep on the shelf")
    app.settle()
    assert entries[-1].members == entries[:2]
    assert entries[-1].dev.perplexity == pytest.approx(now, rel=1e-5)
    assert page.picker.currentText() == entries[-1].label
    app.press("Fit by EM")
    assert perplexities()[-2] == pytest.approx(best)

    app.use(corpus_of(SAM))
    assert page.canvas.message() == "The corpus has changed."
    app.press("Retrain the models", page)
    assert app.figure.title.startswith("Training perplexity")
