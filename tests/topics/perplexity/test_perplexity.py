import gc
import itertools
import math
import weakref

import numpy as np
import pytest

from lmexplorer.api.plots.perplexity import perplexity as perplexity_bars
from lmexplorer.api.plots.perplexity import training
from lmexplorer.core.errors import UserError
from lmexplorer.models import registry
from lmexplorer.models.ngram import counts
from lmexplorer.project.scores.score_cache import ScoreCache, ScoreRequest
from lmexplorer.text.splits import Part
from lmexplorer.text.tokenize import tokenize
from lmexplorer.topics.measurements import measure
from lmexplorer.topics.named_model import NamedModel
from lmexplorer.topics.perplexity import scoring
from lmexplorer.topics.perplexity import sweep as sweeps
from lmexplorer.topics.perplexity import sweep_planning as planning
from lmexplorer.topics.perplexity.comparison import perplexity_tests
from lmexplorer.topics.perplexity.resampling import Resampled
from lmexplorer.topics.perplexity.scoring import accuracy, score_text
from lmexplorer.topics.perplexity.sweep import SIZE, Candidate, SweepPlan
from lmexplorer.topics.perplexity.texts import overlap_with
from tests.helpers import TOY, corpus_of, random_text, trained

CORPUS = corpus_of(random_text(0), dev=0.2, min_count=2)


def part_of(string):
    return Part.whole(tokenize(string, CORPUS.text.reading))


def candidate(name, **settings):
    return Candidate(name, registry.model_type(name).settings_type.parse(settings))


def swept(plan, corpus=CORPUS, shelf=None):
    return measure(plan, corpus, shelf)


@pytest.mark.parametrize(
    ("end", "bits", "tokens"),
    [(True, [math.log2(12**4 / 12), math.log2(12 * 4)], [4, 2]), (False, None, [3, 1])],
)
def test_sentences_get_their_own_bits(end, bits, tokens):
    model = trained(corpus_of(TOY, end=end), "mle", order=1)
    scored = score_text(model, part_of("red hen runs\nblue"))
    assert scored.sentence_tokens.tolist() == tokens
    assert scored.sentence_bits == pytest.approx(bits or [math.log2(9**3 / 4), math.log2(9)])
    assert scored.ranked(worst=True, fewest_tokens=1, top=5).tolist() == [1, 0]
    assert scored.ranked(worst=True, fewest_tokens=3, top=5).tolist() == [0]


def test_accuracy_agrees_with_the_lists_of_predictions(monkeypatch):
    model, dev = trained(CORPUS, "witten-bell"), CORPUS.parts["dev"]
    places = []
    words = CORPUS.words("dev")
    for _, group in itertools.groupby(words, lambda word: word == "</s>"):
        if (sentence := list(group)) != ["</s>"]:
            for i, word in enumerate([*sentence, "</s>"]):
                guesses = [guess for guess, _ in model.predict(" ".join(sentence[:i]), top=5)]
                places.append((word == guesses[0], word in guesses))
    found = accuracy(model, dev)
    assert not found.sampled
    assert [found.top_1, found.top_5] == pytest.approx(np.mean(places, 0))
    monkeypatch.setattr(scoring, "SAMPLED_TOKENS", 200)
    sample = accuracy(model, dev)
    assert sample.sampled and sample == accuracy(model, dev)
    assert sample.top_5 == pytest.approx(found.top_5, abs=0.1)


def test_the_interval_has_the_width_that_theory_gives():
    bits = np.random.default_rng(1).normal(50, 10, 400)
    low, high = Resampled.of(bits, np.full(400, 10)).interval
    error = 1.96 * bits.std() / 10 / 20
    assert [low, high] == pytest.approx(bits.mean() / 10 + np.array([-error, error]), abs=error / 8)
    assert Resampled.of(bits[:3], np.full(3, 10)).interval is None


@pytest.mark.parametrize("gaps", [[1.0], [1, 2, 3], [3, -1, 2, 2, -0.5, 1, 4, -2], [0, 0]])
def test_the_paired_test_agrees_with_trying_every_swap(gaps):
    base, tokens = np.arange(20.0, 20 + len(gaps)), np.ones(len(gaps), int)
    swaps = np.array(list(itertools.product((-1, 1), repeat=len(gaps))))
    exact = np.mean(np.abs(swaps @ gaps) >= abs(sum(gaps)))
    p = Resampled.of(base + gaps, tokens).p_value(Resampled.of(base, tokens))
    assert p == pytest.approx(exact, abs=0.03)


def test_only_finite_models_of_one_vocabulary_are_ranked():
    foreign = trained(corpus_of(TOY), "witten-bell")
    models = [trained(CORPUS, "add-lambda"), trained(CORPUS, "kneser-ney"), trained(CORPUS, "mle"), foreign]
    scores = [score_text(model, CORPUS.parts["dev"]) for model in models]
    found = perplexity_tests(models, scores)
    assert {n: each.reference for n, each in found.items()} == {0: 1, 1: 1}
    assert found[0].change > 0 and found[0].p < 0.001
    assert perplexity_tests(models, scores, reference=0)[1].change < 0


def test_repeated_sentences_are_those_of_the_same_words_in_the_same_order():
    other = part_of("runs fox red\nred fox runs\nred fox\nred owl runs\nblue fox sleeps\nred fox runs now")
    assert overlap_with(corpus_of(TOY, min_count=2).parts["train"], other).sentences == 2


def test_the_score_cache_lets_go_of_a_removed_model():
    cache, part = ScoreCache(), CORPUS.parts["dev"]
    request = ScoreRequest(score_text, trained(CORPUS, "witten-bell"), part)
    cache.keep(request, score_text(request.owner, part))
    kept = weakref.ref(cache.get(request))
    del request
    gc.collect()
    assert kept() is None


def test_a_sweep_counts_once_and_equals_training_each_model(monkeypatch):
    corpus, calls, count = corpus_of(random_text(0), dev=0.2), [], counts.count
    monkeypatch.setattr(counts, "count", lambda *args: calls.append(args) or count(*args))
    kinds = [each for each in planning.every_kind() if each.quick]
    sweep = swept(planning.plan("order", "1 to 3, 6", kinds), corpus)
    assert len(calls) == 1 and len(sweep.points) == 4 * len(kinds) and not sweep.plan.missing(sweep.points)
    for point in sweep.points:
        model = trained(corpus, kinds[point.curve].name, order=point.value)
        assert point.dev.perplexity == pytest.approx(model.score(corpus.dev).perplexity)
        assert point.train.perplexity == pytest.approx(model.score(corpus.train).perplexity)


def test_a_size_sweep_scores_only_training_text_that_was_used(monkeypatch):
    monkeypatch.setattr(sweeps, "TRAINING_TOKENS", 500)
    points = swept(planning.plan(SIZE, "0.1 0.5 1", [candidate("mle"), candidate("witten-bell")])).points
    assert all(math.isfinite(point.train.perplexity) for point in points)
    assert [point.tokens for point in points[::2]] == [len(CORPUS.fraction(s).train) for s in (0.1, 0.5, 1)]
    assert points[1].dev.perplexity > points[3].dev.perplexity > points[5].dev.perplexity


def test_a_sweep_goes_on_past_a_value_that_cannot_be_trained():
    sweep = swept(SweepPlan("folds", [20, 2], [candidate("add-lambda", lambda_="auto")]), corpus_of(TOY))
    assert [point.value for point in sweep.points] == [2]
    assert "20 folds need 20 sentences" in sweep.notices[-1]


def test_typed_weights_give_way_to_em_when_the_order_is_swept():
    typed = candidate("interpolation", weights="0.5 0.3 0.2")
    points = swept(planning.order_sweep([typed])).points
    expected = [trained(CORPUS, "interpolation", order=n).score(CORPUS.dev).perplexity for n in range(1, 6)]
    assert [point.dev.perplexity for point in points] == pytest.approx(expected)
    assert planning.distinct(SIZE, [typed]) == [typed]


def test_a_mixture_is_swept_over_its_own_members():
    mixture = Candidate("mixture", candidate("mixture", cache="words").settings, 0, ("first",))
    sweep = swept(
        SweepPlan("cache_size", [5, 50], [mixture]), shelf={"first": trained(CORPUS, "witten-bell")}
    )
    assert len({point.dev.perplexity for point in sweep.points}) == 2


def test_every_numeric_setting_comes_with_values_that_it_accepts():
    kinds = planning.every_kind()
    for variable in planning.variables(kinds):
        for each in planning.distinct(variable, kinds):
            typed = " ".join(map(str, planning.usual_values(variable, each, CORPUS)))
            assert len(planning.plan(variable, typed, [each]).values) > 1, (variable, each.name)


@pytest.mark.parametrize("typed", ["", "0", "1-99999999", "2.5", "three"])
def test_values_that_are_refused(typed):
    with pytest.raises(UserError):
        planning.plan("order", typed, [candidate("mle")])


def test_the_figure_of_saved_models(tmp_path):
    (path := tmp_path / "other.txt").write_text("red hen sleeps\n", "utf-8")
    toy = corpus_of(TOY)
    named_models = [
        NamedModel(name, n, trained(toy, name, order=2)) for n, name in enumerate(["witten-bell", "mle"])
    ]
    models = [each.model for each in named_models]
    plot = perplexity_bars(models, path)
    assert plot.series[0].values == [models[0].evaluate(path).bits_per_character, math.inf]
    assert plot.to_table().column("Perplexity") == [models[0].evaluate(path).perplexity, math.inf]
    assert "hen sleeps" in plot.subtitle
    maxent = NamedModel("Maxent", 2, trained(CORPUS, "maxent", steps=3))
    assert len(perplexity_bars([*models, maxent.model], path).series[0].values) == 3
    dev = training([*models, maxent.model]).series[0]
    assert list(dev.y) == [point.dev for point in maxent.model.training.curve]
    with pytest.raises(UserError, match="text to score"):
        training(models)
