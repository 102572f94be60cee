from dataclasses import replace

import numpy as np
import pytest

from lmexplorer.core.errors import UserError
from lmexplorer.models.ngram.tuning import minimise
from lmexplorer.text.text import END
from tests.helpers import TOY, corpus_of, random_text, trained
from tests.models.ngram.plain import Plain


@pytest.fixture(scope="module")
def corpus():
    return corpus_of(random_text(5, 600), dev=0.25)


def on_dev(corpus, model):
    return model.score(corpus.dev).perplexity


def test_minimise():
    assert minimise(lambda x: (x - 0.3) ** 2, 0, 1) == pytest.approx(0.3, abs=0.005)


def test_lambda_is_tuned_on_dev(corpus):
    model = trained(corpus, "add-lambda", order=2, lambda_="auto")
    nearby = [model.adjusted(lambda_=model.parameters * factor) for factor in (0.9, 1.1)]
    assert on_dev(corpus, model) < min(on_dev(corpus, other) for other in nearby)


def test_lambda_by_cross_validation():
    corpus = corpus_of(random_text(6, 90, 15))
    model = trained(corpus, "add-lambda", order=2, lambda_="auto", folds=3)
    parts = np.split(corpus.train, np.flatnonzero(corpus.train == END)[[29, 59]] + 1)

    def bits(added):
        total = 0
        for k, part in enumerate(parts):
            plain = Plain(replace(corpus, train=np.concatenate(parts[:k] + parts[k + 1 :])), 2)
            total -= sum(np.log2(plain.add_lambda(h, w, added)) for h, w in plain.queries(part))
        return total

    assert bits(model.parameters) < min(bits(model.parameters * 0.9), bits(model.parameters * 1.1))
    with pytest.raises(UserError, match="5 folds need 5 sentences"):
        trained(corpus_of(TOY), "add-lambda", lambda_="auto", folds=5)


def test_em_finds_the_best_weights(corpus):
    model = trained(corpus, "interpolation")
    weights = np.array(model.parameters[::-1])
    assert weights.sum() == pytest.approx(1, abs=1e-3)
    for k in range(4):
        for factor in (0.4, 2.5):
            other = weights * np.where(np.arange(4) == k, factor, 1)
            assert on_dev(corpus, model) < 1.0005 * on_dev(
                corpus, model.adjusted(weights=other / other.sum())
            )


@pytest.mark.parametrize("name", ["absolute", "kneser-ney", "modified-kneser-ney"])
def test_tuned_discounts_beat_estimated_ones_on_dev(corpus, name):
    assert on_dev(corpus, trained(corpus, name, tune=True)) < on_dev(corpus, trained(corpus, name))


def test_without_dev_some_text_is_held_out_and_then_counted_after_all():
    corpus = corpus_of(random_text(7))
    model = trained(corpus, "interpolation")
    assert "held out" in model.training.notices[0]
    assert model.trie[2].counts.sum() == len(corpus.train)


@pytest.mark.parametrize("text", ["a b c d\ne f g h\ni j k l\nm n o p\n", " ".join("abcdefghijklmnopqrst")])
def test_a_small_text_is_not_tuned_on_what_was_counted(text):
    # No word recurs, so held-out words are all new. Tuning on the counted text would say not to smooth.
    corpus = corpus_of(text)
    interpolation = trained(corpus, "interpolation")
    assert interpolation.parameters[0] > 0.3 and interpolation.parameters[3] <= 0.5
    assert "held out in turn" in interpolation.training.notices[0]
    assert trained(corpus, "add-lambda", lambda_="auto").parameters > 1
    assert trained(corpus, "absolute", tune=True).parameters[1][0] > 0.5


def test_one_word_is_not_tuned_at_all():
    model = trained(corpus_of("word"), "interpolation")
    assert model.parameters == [0.25] * 4 and "nothing is tuned" in model.training.notices[0]


def test_a_slider_step_equals_training_again(corpus):
    model = trained(corpus, "modified-kneser-ney")
    lookup = model.look_up(corpus.dev)
    for discounts in ("0.2 0.9 1", "0.7 1.1 2"):
        again = trained(corpus, "modified-kneser-ney", discounts=discounts)
        assert model.adjusted(discounts=discounts).score_of(lookup) == again.score(corpus.dev)
    for changes in ({"order": 4}, {"tune": True}):
        with pytest.raises(UserError, match="train the model again"):
            model.adjusted(**changes)


def test_katz_thresholds_do_not_share_their_weights(corpus):
    for threshold in (5, 2, 5):
        assert trained(corpus, "katz", threshold=threshold).backoff_form().sums() == pytest.approx(1)


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("interpolation", {"weights": "0.5 0.5"}, "3 or 4, not 2"),
        ("interpolation", {"weights": "0 0 0"}, "above zero"),
        ("modified-kneser-ney", {"discounts": "1.5 1 1"}, "at most 1, 2 and 3"),
        ("modified-kneser-ney", {"discounts": "0.5"}, "three numbers"),
        ("katz", {"prune": "0 2 1"}, "must not fall"),
    ],
)
def test_settings_that_do_not_go_together(corpus, name, settings, message):
    with pytest.raises(UserError, match=message):
        trained(corpus, name, **settings)
