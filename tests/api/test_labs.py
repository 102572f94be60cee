from fractions import Fraction

import pytest

import lmexplorer
from lmexplorer import UserError, plot
from tests.books import book
from tests.helpers import corpus_of, trained

TEXT = "the big dog\n" * 3 + "the pig dog\n"


@pytest.fixture(scope="module")
def model():
    return trained(corpus_of(TEXT, "words"), "mle", order=2)


def test_classify():
    result = lmexplorer.classify(seed=1)
    assert max(result.classes("Snow and fog"), key=lambda row: row["Maxent"])["Class"] == "weather"
    assert "seed 1" in str(result) and "<table" in result._repr_html_() and len(repr(result)) < 100
    assert plot.classifying(result, "snow").figures[0].y.categories[0] == "weather"
    assert len(plot.classifying(result, show="confusions").figures) == 2


def test_classify_corpora():
    corpora = {
        "doyle": lmexplorer.corpus_from(book(1, "upon")),
        "austen": lmexplorer.corpus_from(book(2, "soon")),
    }
    result = lmexplorer.classify(corpora, prior=0.7, passage=20)
    assert result.classes().column("Prior") == pytest.approx([0.7, 0.3])
    row = result.texts(right="austen", guess="austen").rows[0]
    bits = plot.classifying(result, number=row["No."]).to_table().column("Bits for austen against doyle")
    assert sum(bits) == pytest.approx(row["Log odds"])
    assert result.evidence("upon").column("Token") == ["(prior)", "upon", "</s>"]
    for misuse in (lambda: result.texts(right="poe"), lambda: plot.classifying(result, number=0)):
        with pytest.raises(lmexplorer.UserError):
            misuse()


def test_tag():
    result = lmexplorer.tag()
    assert [row["HMM"] for row in result.tags("to make | the make")][1::2] == ["VERB", "NOUN"]
    assert plot.tagging(result, show="confusions", tagger="CRF").title.startswith("CRF")


def test_transliterate_and_type_with_it(model):
    result = lmexplorer.transliterate(script="hindi")
    assert [row["Spelling"] for row in plot.transliteration(result, "kamal", 1)] == ["कमल"]
    assert lmexplorer.suggest(model, "kamal", script=result).rows[0]["Word"] == "कमल"


def test_rescore(model):
    result = lmexplorer.rescore(model, ["the {*big:0.4/pig:0.6} dog", "the {big/*pig} dog"])
    assert (result.accuracy, result.rankings[0].rows[0]["Posterior"]) == pytest.approx((1 / 2, 2 / 3))
    assert str(result).endswith("right: 50.0%") and "<table" in result._repr_html_()
    assert plot.hypotheses(model, "the {big/pig} dog").figures[0].rows[0]["Hypothesis"] == "the big dog"


def test_typing(model):
    assert lmexplorer.suggest(model, "the ", 1).rows == [{"Word": "big", "Probability": 3 / 4}]
    assert lmexplorer.expand_abbreviations(model, "th b d") == "The big dog"
    assert lmexplorer.keystrokes(model, "The  big dog", suggestions=1).savings == 1 - 3 / 11
    assert len(plot.keystrokes(model, corpus_of(TEXT, "words"), learn=False).series) == 1


def test_entropy():
    truth, uniform = lmexplorer.entropy([Fraction(1, 2), 0.25, 0.25, 0], message="AAACBA")
    assert (truth["Entropy"], truth["Message bits"], uniform["KL from p"]) == (1.5, 8, 0.5)
    assert plot.entropy("1/2 1/2", "3/4 1/4").figures[0].series[1].values == pytest.approx([0.75, 0.25])


def test_maximum_entropy():
    problem = (["x", "y", "z"], ["p(x) = 1/2"])
    assert [row["Probability"] for row in lmexplorer.maximum_entropy(*problem)] == pytest.approx(
        [1 / 2, 1 / 4, 1 / 4]
    )
    assert lmexplorer.maximum_entropy(*problem, weights=[4, 1]).rows[0]["Probability"] == pytest.approx(4 / 6)
    assert lmexplorer.maximum_entropy_weights(*problem).rows[0]["Expected"] == pytest.approx(1 / 2)
    assert "step 0" in plot.maximum_entropy(*problem, step=0).title


@pytest.mark.parametrize(
    "misuse",
    [
        lambda model: lmexplorer.classify(3),
        lambda model: lmexplorer.classify([]),
        lambda model: lmexplorer.classify("missing.csv"),
        lambda model: lmexplorer.classify(oder=2),
        lambda model: lmexplorer.tag(test=3),
        lambda model: lmexplorer.transliterate(script="greek"),
        lambda model: lmexplorer.rescore("model.lmx", "{a/b}"),
        lambda model: lmexplorer.rescore(model, 3),
        lambda model: lmexplorer.rescore(model, "{a/b}", -1),
        lambda model: lmexplorer.suggest(model, ["the"]),
        lambda model: lmexplorer.suggest(model, "the", -1),
        lambda model: lmexplorer.keystrokes(model, ""),
        lambda model: lmexplorer.entropy(0.5),
        lambda model: lmexplorer.entropy([-1, 2]),
        lambda model: lmexplorer.entropy([1], message="Z"),
        lambda model: lmexplorer.maximum_entropy([1, 2]),
        lambda model: lmexplorer.maximum_entropy(["x"], step=-1),
        lambda model: plot.tagging(model),
    ],
)
def test_misuse_is_a_user_error(model, misuse):
    with pytest.raises(UserError):
        misuse(model)
