"""Values worked by hand, and small texts on which other toolkits have gone wrong."""

import math
from fractions import Fraction

import numpy as np
import pytest

from lmexplorer.core.errors import UserError
from lmexplorer.models import registry
from lmexplorer.models.explaining.terms import Operation
from lmexplorer.text.text import START, UNK
from tests.helpers import SAM, TOY, corpus_of, ids_of, trained
from tests.models.ngram.plain import NAMES, NORMALISED


def working(model, context, word):
    return model.working(model.vocabulary.context(context), model.vocabulary.index[word])


def exactly(model, context, word):
    value = working(model, context, word).steps[-1].expression.value
    assert isinstance(value, Fraction)
    assert dict(model.predict(context, 0))[word] == pytest.approx(value)
    return value


def quantities(term):
    return [q for each in term.operands for q in quantities(each)] if isinstance(term, Operation) else [term]


@pytest.mark.parametrize(("preset", "size"), [("textbook", 14), ("nltk", 15), ("kenlm", 14)])
def test_add_one(preset, size):
    model = trained(corpus_of(SAM, conventions=preset), "add-lambda", order=2)
    assert exactly(model, "am", "Sam") == Fraction(3, size)


def test_equal_mix_of_bigram_and_unigram():
    model = trained(corpus_of(SAM, conventions="textbook"), "interpolation", order=2, weights="0.5 0.5")
    assert exactly(model, "am", "Sam") == Fraction(31, 75)
    shares = {share.label: share.value for share in working(model, "am", "Sam").shares}
    assert shares == pytest.approx({"bigram": 1 / 3, "unigram": 2 / 25})


def test_typed_decimals_stay_exact():
    assert exactly(trained(corpus_of(SAM), "add-lambda", order=2, lambda_=0.1), "am", "Sam") == Fraction(
        21, 41
    )
    # "Sam" follows 3 different tokens, out of 14 bigram types that end in 10 different words; V is 11.
    lower = (3 - Fraction(3, 4)) / 14 + Fraction(3, 4) * 10 / 14 / 11
    model = trained(corpus_of(SAM), "kneser-ney", order=2, discount=0.75)
    assert exactly(model, "am", "Sam") == (2 - Fraction(3, 4)) / 3 + Fraction(3, 4) * 2 / 3 * lower


@pytest.mark.parametrize("name", ["witten-bell", "katz", "absolute", "modified-kneser-ney", "stupid-backoff"])
def test_rational_methods_give_fractions(name):
    assert exactly(trained(corpus_of(TOY), name), "red fox", "hen") > 0


def test_unigram_characters_without_an_end_symbol():
    model = trained(corpus_of("AAABACBABBBCCACBCC", "characters", end=False), "mle", order=1)
    assert model.score(ids_of(model, "ABACABB")).perplexity == pytest.approx(3)


def test_witten_bell_sets_aside_types_over_tokens_and_types():
    model = trained(corpus_of(SAM), "witten-bell", order=2)
    steps = working(model, "am", "eggs").steps
    assert [step.name.value for step in steps if step.name.symbol == "γ"] == [
        Fraction(10, 31),
        Fraction(2, 5),
    ]


def test_counts_lead_to_their_concordance():
    model = trained(corpus_of(TOY), "witten-bell")
    counts = [q for q in quantities(working(model, "red", "fox").steps[-1].expression) if q.symbol == "c"]
    red, fox = model.vocabulary.ids(["red", "fox"]).tolist()
    assert {(q.argument, q.value, q.ngram) for q in counts} == {
        ("<s> red fox", 1, (START, red, fox)),
        ("<s> red", 2, (START, red)),
    }


def test_a_zero_names_its_ngram():
    model = trained(corpus_of(TOY), "mle")
    zero = working(model, "red fox", "sleeps")
    assert (zero.probability, len(zero.steps)) == (0, 1)
    assert "“red fox sleeps” was never seen" in zero.notes[-1]
    assert model.score(ids_of(model, "red fox sleeps")).zero == "red fox sleeps"


def test_maximum_likelihood_says_what_it_does_after_an_unseen_history():
    unseen = working(trained(corpus_of(TOY), "mle"), "blue hen", "runs")
    assert unseen.probability == 1
    assert unseen.notes == ("Nothing was seen after “blue hen”, so a shorter history is used.",)


@pytest.mark.parametrize("context", ["blue hen", "owl owl"])
def test_add_lambda_shows_its_own_formula_after_an_unseen_history(context):
    model = trained(corpus_of(TOY), "add-lambda", lambda_=0.5)
    (step,) = (unseen := working(model, context, "runs")).steps
    shown = [(q.symbol, q.value) for q in quantities(step.expression)]
    assert shown == [("c", 0), ("λ", 0.5), ("c", 0), ("λ", 0.5), ("V", 8)]
    assert exactly(model, context, "runs") == Fraction(1, 8)
    assert "Nothing was seen after" in unseen.notes[0]


@pytest.mark.parametrize("name", NORMALISED)
def test_three_lines_are_enough(name):
    model = trained(corpus_of(TOY), name)
    own, strange = (model.score(ids_of(model, line)) for line in ("red fox runs", "red owl runs"))
    assert (own.tokens, strange.oov) == (4, 1)
    assert math.isfinite(own.perplexity)
    assert math.isfinite(strange.perplexity) == (name != "mle")
    assert model.distribution(model.vocabulary.context("blue hen")).sum() == pytest.approx(1)


@pytest.mark.parametrize("name", NORMALISED)
@pytest.mark.parametrize(
    "text", ["x x y x z z y", TOY + "red fox runs\n" * 5, "x", "x <unk> x x\n<unk>\n" * 9]
)
@pytest.mark.parametrize("symbols", [True, False])
def test_every_history_sums_to_one(name, text, symbols):
    model = trained(corpus_of(text, start=symbols, end=symbols), name)
    ids = range(len(model.vocabulary))
    for history in [[], *([a] for a in ids), *([a, b] for a in ids for b in ids)]:
        assert model.distribution_after(history).sum() == pytest.approx(1, abs=1e-9)


def test_stupid_backoff_has_no_perplexity():
    model = trained(corpus_of("x x y x z z y"), "stupid-backoff")
    with pytest.raises(UserError, match="scores"):
        model.score_of(model.look_up(ids_of(model, "x y")))
    assert working(model, "x", "y").steps[-1].name.symbol == "S"


def test_good_turing_on_one_line_keeps_mass_for_seen_words():
    model = trained(corpus_of("red fox runs"), "good-turing", order=2)
    assert model.predict("red", 1) == [("fox", pytest.approx(0.5))]
    assert "too few" in model.training.notices[0]
    terms = quantities(working(model, "red", "runs").steps[0].expression)
    assert [(q.subscript, q.value) for q in terms if q.symbol == "N"] == [("1", 2), ("0", 16)]


def test_fallback_discounts_are_stated():
    notices = trained(corpus_of(TOY), "modified-kneser-ney").training.notices
    assert len(notices) == 1
    assert "trigrams" in notices[0] and "0.5, 1, 1.5" in notices[0]


def test_literal_symbols_are_not_padded_twice():
    model = trained(corpus_of("<s> red <unk> runs </s>"), "mle", order=2)
    assert model.distribution(model.vocabulary.context("red"))[UNK] == 1
    assert model.score(ids_of(model, "<s> red <unk> runs </s>")).tokens == 4


@pytest.mark.parametrize("name", NAMES)
def test_a_saved_model_scores_and_explains_the_same(tmp_path, name):
    model = trained(corpus_of(SAM), name)
    model.save(tmp_path / "model.lmx")
    loaded, ids = registry.load_model(tmp_path / "model.lmx"), ids_of(model, "Sam am I not eggs")
    assert np.array_equal(loaded.log_probs(ids), model.log_probs(ids))
    assert working(loaded, "I", "am") == working(model, "I", "am")
