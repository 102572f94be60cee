"""The pages give one figure for one model, on text that it has not seen."""

import pytest

import lmexplorer
from lmexplorer.models.registry import model_type
from lmexplorer.project.shelf import summary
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


@pytest.mark.parametrize("name", ["whole.lmx", "whole.arpa"])
def test_an_imported_model_has_no_dev_figure_on_its_own_corpus_opened_afterwards(app, tmp_path, name):
    trained(corpus_of(random_text(1)), "witten-bell", order=4).save(tmp_path / name)
    app.use(corpus_of(random_text(2).replace("w", "v"), dev=0.3))
    app.session.open(tmp_path / name)
    app.settle()
    (imported,) = app.session.project.entries
    assert imported.dev
    app.use(corpus_of(random_text(1), dev=0.3), "kneser-ney")
    assert imported.dev is None
    app.go("perplexity/compare")
    assert f"{imported.label} was trained on sentences of Dev text" in app.figure.subtitle


def test_repeated_sentences_are_counted_against_each_models_own_corpus(app):
    first = corpus_of(random_text(1), dev=0.2)
    app.use(first, "kneser-ney", "add-lambda")
    app.session.corpora.add_and_show(corpus_of(TOY))
    for entry in app.session.project.entries_elsewhere():
        app.session.shelf.tick(entry, True)
    app.go("perplexity/compare")
    repeated = first.overlap("dev").sentences
    assert repeated and f"{repeated} of {len(first.parts['dev'])} in" in app.figure.subtitle
    assert "sentences of test: dev text" not in app.figure.subtitle


def test_a_category_is_scored_when_it_is_ticked_under_texts(app, tmp_path):
    for category in ("letters", "news"):
        (tmp_path / category).mkdir()
        (tmp_path / category / "a.txt").write_text(random_text(len(category)).replace("w", category))
    corpus = lmexplorer.load_corpus(tmp_path, tokens="spaces", dev=0.2)
    app.use(corpus, "kneser-ney")
    app.choose(app.go("perplexity/compare").choices, "Dev text, news")
    rows = {row["Text"]: row for row in app.figure}
    news = [line for line in corpus.parts["dev"].written if line.startswith("news")]
    expected = app.session.project.entries[0].model.score(news)
    assert list(rows) == ["Dev text", "Dev text, news"]
    assert rows["Dev text, news"]["Perplexity"] == pytest.approx(expected.perplexity)


def test_a_model_is_not_ranked_on_another_edition_of_its_training_text(app):
    app.use(corpus_of(random_text(1)), "kneser-ney")
    app.session.corpora.add_and_show(corpus_of(random_text(1).upper().replace("\n", " .\n")))
    for entry in app.session.project.entries_elsewhere():
        app.session.shelf.tick(entry, True)
    app.go("perplexity/compare").texts.choose("test (2)", True)
    app.page.invalidate()
    assert "was trained on sentences of test (2)" in app.figure.subtitle
