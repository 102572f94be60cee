"""The pages give one figure for one model, on text that it has not seen."""

import pytest

from lmexplorer.models.registry import model_type
from lmexplorer.project import summary
from tests.helpers import TOY, corpus_of, random_text, trained


def verdicts(app):
    return [row["Paired test"] for row in app.figure]


def test_an_imported_model_that_learned_the_dev_text_is_not_ranked_on_it(app, tmp_path):
    trained(corpus_of(random_text(1)), "witten-bell", order=5).save(tmp_path / "whole.lmx")
    app.use(corpus_of(random_text(1), dev=0.2), "kneser-ney", "add-lambda")
    app.session.open(tmp_path / "whole.lmx")
    app.settle()
    imported = app.session.project.entries[-1]
    assert imported.model and imported.dev is None
    assert "learned sentences of the dev text" in summary.remark(imported, app.session.corpus)
    app.go("perplexity/compare")
    assert verdicts(app)[0] == "best" and "p " not in verdicts(app)[2]
    assert f"{imported.label} was trained on sentences of Dev text" in app.figure.subtitle
    app.go("perplexity/sweep")
    assert not app.figure.rules


def test_no_model_is_best_on_the_training_text(app):
    app.use(corpus_of(TOY), "mle", "witten-bell")
    app.go("perplexity/compare")
    assert verdicts(app)[0] == "reference" and "none is best" in app.figure.subtitle


def test_the_training_page_and_the_card_agree_on_a_stopped_model(app):
    app.use(corpus_of(random_text(3, sentences=1500), dev=0.5))
    app.go("perplexity/training")
    settings = model_type("lstm").settings_type.parse({"size": 16, "epochs": 200})
    entry = app.session.shelf.add("lstm", settings)
    app.wait(lambda: entry.model is not None)
    app.session.shelf.stop(entry)
    app.settle()
    assert entry.model.training.stopped and "stopped" in app.figure.caption
    assert app.figure.marks[0].y == pytest.approx(entry.dev.perplexity, rel=1e-4)
