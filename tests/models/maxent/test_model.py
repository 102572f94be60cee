import math
import pickle
from dataclasses import replace

import numpy as np
import pytest

from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT
from lmexplorer.models import registry
from lmexplorer.models.explaining.terms import Quantity
from lmexplorer.models.maxent import templates, token_pass
from lmexplorer.models.maxent.model import Maxent
from lmexplorer.models.maxent.problem import TrainingProblem
from lmexplorer.models.maxent.settings import MaxentSettings
from lmexplorer.models.maxent.trainers import TRAINERS, MaxentOptimiser
from lmexplorer.models.maxent.word_features import shape_of, suffix_of
from lmexplorer.models.training_record import CurvePoint
from lmexplorer.text.text import UNK
from tests.helpers import SAM, TOY, Listener, corpus_of, ids_of, random_text, trained

TICKS = ["skip_grams", "history_classes", "word_classes", "spelling", "recent", "unknown", "log_count"]
RICHEST = dict.fromkeys(TICKS, True)
CHOICES = [
    *({"order": order} for order in (1, 2, 3, 5)),
    {"order": 4, "cutoff": 2},
    *({tick: True} for tick in TICKS),
    RICHEST,
    RICHEST | {"order": 1},
    RICHEST | {"order": 4, "cutoff": 3, "recent_window": 7},
]
CONVENTIONS = [{"start": False}, {"end": False}, {"conventions": "textbook"}, {"conventions": "nltk"}]
CASES = [(choice, {}) for choice in CHOICES] + [(c, v) for c in ({}, RICHEST) for v in CONVENTIONS]
SHOES = "".join(f"{colour} glasses\n" for colour in ("red", "yellow", "green", "blue"))
SHOES += "".join(f"{colour} shoes\n" for colour in ("red", "yellow", "green"))


def at_random(choice, conventions):
    """A problem, and a model with weights at which no mistake can hide."""
    corpus = corpus_of(random_text(1, 30, 14), dev=0.2, min_count=2, **conventions)
    settings = MaxentSettings(**choice)
    problem = TrainingProblem(corpus, settings, SILENT)
    weights = np.random.default_rng(0).normal(0, 0.7, len(problem.likelihood.observed))
    return corpus, problem, Maxent(settings, problem.features, weights, weights, 0)


@pytest.mark.parametrize(("choice", "conventions"), CASES)
def test_sparse_normalisers_agree_with_sums_over_the_vocabulary(choice, conventions, monkeypatch):
    monkeypatch.setattr(token_pass, "_BATCH", 23)
    monkeypatch.setattr(templates, "MOST_NEXT_WORDS", 5)
    corpus, problem, model = at_random(choice, conventions)
    for ids in (corpus.dev, corpus.train):
        at = np.flatnonzero(corpus.vocabulary.scored(ids))
        plain = np.log2([model.distribution(ids[:i])[ids[i]] for i in at])
        assert model.log_probs(ids)[at] == pytest.approx(plain, abs=1e-9)
    point = problem.likelihood.at(model.weights.astype(float), 0)
    assert point.log_likelihood == pytest.approx(plain.sum() * math.log(2))


@pytest.mark.parametrize(("choice", "conventions"), CASES)
def test_gradient_by_finite_differences(choice, conventions, monkeypatch):
    monkeypatch.setattr(token_pass, "_BATCH", 50)
    _, problem, model = at_random(choice, conventions)
    weights, at = model.weights.astype(float), problem.likelihood.at
    for numbers in problem.features.families.values():
        nudge = np.zeros(len(weights))
        nudge[numbers] = np.random.default_rng(1).normal(0, 1e-6, numbers.stop - numbers.start)
        rise = (at(weights + nudge, 0.4).value - at(weights - nudge, 0.4).value) / 2
        assert at(weights, 0.4).gradient @ nudge == pytest.approx(rise, rel=1e-5, abs=1e-11)


@pytest.mark.parametrize("choice", [{}, RICHEST])
def test_the_trainers_reach_the_same_optimum(choice):
    likelihood = TrainingProblem(corpus_of(TOY), MaxentSettings(**choice), SILENT).likelihood
    best, *others = (MaxentOptimiser(trainer, 2.0, 1000, 1e-11).maximise(likelihood) for trainer in TRAINERS)
    assert best.observed - best.expected == pytest.approx(2.0 * best.weights, abs=1e-4)
    for other in others:
        assert other.weights == pytest.approx(best.weights, abs=1e-3)


@pytest.mark.parametrize("trainer", TRAINERS)
def test_without_the_prior_weights_run_away_to_relative_frequencies(trainer):
    corpus = corpus_of(SAM)
    model = trained(corpus, "maxent", order=2, l2=0, trainer=trainer)
    assert dict(model.predict("am"))["Sam"] == pytest.approx(2 / 3, abs=0.03)
    assert np.abs(model.weights).max() > 2 * np.abs(trained(corpus, "maxent", order=2).weights).max()


@pytest.mark.parametrize("lists", ["", "colour: red, yellow, green, blue\nthing: shoes glasses"])
def test_classes_carry_shoes_over_to_blue(lists):
    corpus = corpus_of(SHOES * 3)
    models = [
        trained(corpus, "maxent", order=2, history_classes=True, word_classes=True, class_lists=lists),
        trained(corpus, "maxent", order=2),
        trained(corpus, "modified-kneser-ney", order=2),
    ]
    with_classes, *without = (dict(model.predict("blue"))["shoes"] for model in models)
    assert with_classes > 1.5 * max(without)
    assert len(set(models[0].features.classes[corpus.vocabulary.ids(["red", "green", "blue"])])) == 1


def test_induced_classes_recover_those_that_made_the_text():
    rng = np.random.default_rng(0)
    text = "\n".join(" ".join(f"{kind}{rng.integers(6)}" for kind in "dnvdn") for _ in range(100))
    model = trained(corpus_of(text), "maxent", word_classes=True, classes=3, steps=1)
    pairs = set(
        zip((word[0] for word in model.vocabulary.words[3:]), model.features.classes[3:], strict=True)
    )
    assert len(pairs) == len({number for _, number in pairs}) == 3


def test_recent_words_help_on_bursty_text():
    rng = np.random.default_rng(0)
    text = "\n".join(" ".join(f"w{w}" for w in rng.choice(rng.choice(60, 3), 12)) for _ in range(150))
    corpus = corpus_of(text, dev=0.2)
    plain, recent = (trained(corpus, "maxent", order=1, recent=tick) for tick in (False, True))
    assert recent.score(corpus.dev).perplexity < plain.score(corpus.dev).perplexity / 2
    assert (plain.window, recent.window) == (0, None)


def test_a_skip_gram_sees_past_the_word_before():
    model = trained(corpus_of("turn it on\nput that off\n" * 5), "maxent", order=1, skip_grams=True)
    assert [model.predict(context, 1)[0][0] for context in ("turn qq", "put qq")] == ["on", "off"]


def test_spelling():
    assert [suffix_of(word) for word in ("walked", "of", "किताबें")] == ["[-ed]", "[short]", "[-ताबें]"]
    assert [shape_of(word) for word in ("F-16s", "3.14", "Éire", "किताब")] == [
        "[X-9x]",
        "[9.9]",
        "[Xx]",
        "[x]",
    ]


def test_the_cut_off_keeps_only_frequent_ngrams():
    features = trained(corpus_of(SAM), "maxent", cutoff=3).features
    names = [family.names(np.arange(len(family))) for family in features.ngrams[1:]]
    assert [sorted(some) for some in names] == [["<s> → I", "I → am", "Sam → </s>"], []]


@pytest.mark.parametrize("choice", [{}, RICHEST])
def test_the_working_adds_up(choice):
    model = trained(corpus_of(SAM), "maxent", **choice)
    context = ids_of(model, SAM)[:6]
    for word, p in enumerate(model.distribution(context)):
        assert model.working(context, word).probability == pytest.approx(p)
    *counts, score, _, _ = model.working(context, model.vocabulary.index["am"]).steps
    evidence = {" ".join(model.vocabulary.decode(step.name.ngram)): step.name.value for step in counts}
    assert evidence == {"am": 3, "I am": 3, "Sam I am": 1}
    fired = [term.argument for term in score.expression.operands if isinstance(term, Quantity)]
    assert fired[:3] == ["→ am", "I → am", "Sam I → am"]


def test_saved_and_pickled_models_score_alike(tmp_path):
    corpus = corpus_of(random_text(2, 40), dev=0.2)
    model = trained(corpus, "maxent", **RICHEST, class_lists="first: w1 w2", classes=4, cutoff=2)
    model.save(tmp_path / "m.lmx")
    for copy in (registry.load_model(tmp_path / "m.lmx"), pickle.loads(pickle.dumps(model))):
        assert copy.score(corpus.dev) == model.score(corpus.dev)
        assert copy.working(corpus.dev[:9], 4) == model.working(corpus.dev[:9], 4)


def test_the_curve_ends_at_the_models_own_perplexities():
    corpus, listener = corpus_of(random_text(3), dev=0.2), Listener()
    model = registry.train(corpus, "maxent", monitor=listener)
    last = [point for point in listener.published if isinstance(point, CurvePoint)][-1]
    scores = [model.score(ids).perplexity for ids in (corpus.train, corpus.dev)]
    assert [last.train, last.dev] == pytest.approx(scores, rel=1e-5)
    assert np.diff(listener.fractions).min() > -1e-9 and listener.fractions[-1] <= 1


def test_text_is_held_out_only_for_tuning():
    corpus = corpus_of(random_text(4))
    whole, tuned = (trained(corpus, "maxent", tune=tune) for tune in (False, True))
    assert whole.training.notices == ()
    assert whole.features.word_counts.sum() == len(corpus.train) > tuned.features.word_counts.sum()
    assert "held out" in tuned.training.notices[0]


def test_tuning_mends_a_bad_strength():
    corpus = corpus_of(random_text(5), dev=0.3)
    models = [trained(corpus, "maxent", l2=l2, tune=l2 == 30) for l2 in (30, 0.1, 0.5, 1, 2, 29)]
    tuned, *fixed = (model.score(corpus.dev).perplexity for model in models)
    assert tuned < min(fixed) * 1.003


@pytest.mark.parametrize("choice", [{}, {"order": 10}, RICHEST, RICHEST | {"cutoff": 1000}])
@pytest.mark.parametrize(("text", "tokens"), [("a", "spaces"), (TOY, "spaces"), (TOY, "characters")])
def test_tiny_texts(text, tokens, choice):
    model = trained(corpus_of(text, tokens), "maxent", **choice)
    assert math.isfinite(model.score(ids_of(model, "red owl runs")).perplexity)
    assert model.score(ids_of(model, text)).perplexity < model.vocabulary.size
    assert len(model.log_probs(np.zeros(0, np.int32))) == 0


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"class_lists": "red blue", "word_classes": True}, "Cannot read “red blue”"),
        ({"class_lists": "a: red\nb: red", "word_classes": True}, "two class lists"),
        ({"l2": 0, "tune": True}, "both off and tuned"),
    ],
)
def test_bad_settings(settings, message):
    with pytest.raises(UserError, match=message):
        trained(corpus_of(TOY), "maxent", **settings)


def test_listed_words_are_read_like_the_corpus_and_strangers_are_named():
    model = trained(corpus_of(TOY, "words"), "maxent", history_classes=True, class_lists="c: RED Blue mauve")
    assert model.training.notices == ("Listed words that are not in the vocabulary: mauve.",)
    assert model.features.classes[model.vocabulary.ids(["red", "blue", "fox"])].tolist() == [3, 3, 4]


def test_a_short_text_scores_as_the_start_of_a_long_one(monkeypatch):
    corpus = corpus_of(random_text(6, 40))
    model = trained(corpus, "maxent", **RICHEST, steps=2)
    monkeypatch.setattr("lmexplorer.models.maxent.model._FEATURES_PER_TOKEN", len(model.weights) // 30)
    assert model.log_probs(corpus.train[:20]) == pytest.approx(model.log_probs(corpus.train)[:20])


def test_the_estimate_names_what_is_slow():
    small = corpus_of(random_text(0))
    large = replace(small, train=np.tile(small.train, 5000))
    assert not Maxent.estimate(small, MaxentSettings(**RICHEST)).warning
    assert not Maxent.estimate(large, MaxentSettings()).warning
    assert Maxent.estimate(large, MaxentSettings(recent=True)).warning.endswith("slow: recent words.")


def test_tuning_passes_over_dev_words_that_can_have_no_probability():
    corpus = corpus_of(random_text(5), dev=0.3, conventions="textbook")
    corpus = replace(corpus, dev=np.insert(corpus.dev, 0, UNK))
    model = trained(corpus, "maxent", l2=30, tune=True)
    assert model.training.curve[-1].dev == math.inf
    assert model.l2 < 3


@pytest.mark.parametrize(
    ("choice", "given"),
    [({"order": 1}, "runs"), ({"order": 2}, "runs | hen"), ({"recent": True}, "runs | <s> blue hen")],
)
def test_the_working_names_only_the_history_that_counts(choice, given):
    model = trained(corpus_of(TOY), "maxent", **choice)
    working = model.working(model.vocabulary.context("blue hen"), model.vocabulary.index["runs"])
    assert working.steps[-1].name.argument == given


def test_the_prior_is_never_tuned_on_the_training_text():
    corpus = corpus_of("red fox runs\n")
    model = trained(corpus, "maxent", tune=True)
    assert model.l2 == trained(corpus, "maxent").l2
    assert all(point.dev is None for point in model.training.curve)
