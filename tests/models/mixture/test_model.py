"""Mixtures and caches, against plain formulas."""

import numpy as np
import pytest

from lmexplorer.core.errors import Cancelled, UserError
from lmexplorer.core.monitor import Monitor
from lmexplorer.models import registry
from lmexplorer.models.base import Model
from lmexplorer.models.mixture.fitting import fit_weights
from lmexplorer.models.mixture.model import Mixture
from lmexplorer.models.mixture.settings import MixtureSettings
from tests.helpers import TOY, corpus_of, ids_of, random_text, trained


@pytest.fixture(scope="module")
def corpus():
    return corpus_of(random_text(3, 2600), dev=0.1)


@pytest.fixture(scope="module")
def members(corpus):
    return [trained(corpus, "modified-kneser-ney"), trained(corpus, "lstm", size=16, epochs=2)]


@pytest.fixture(scope="module")
def mixture(corpus, members):
    return mix(corpus, members, cache="both", weights=(4, 3, 2, 1), cache_size=300)


def mix(corpus, members, **settings):
    return registry.train(corpus, "mixture", MixtureSettings(**settings), sources=members)


def test_em_finds_the_weights_that_made_the_text():
    # Two dice, mixed 1:3, give faces in the proportions 0.325 : 0.675.
    probs = np.array([[0.7, 0.3], [0.2, 0.8]])[:, np.repeat([0, 1], [325, 675])]
    assert fit_weights(probs) == pytest.approx([0.25, 0.75], abs=1e-3)


def test_the_word_cache_counts_recent_tokens():
    corpus = corpus_of(TOY)
    host = trained(corpus, "modified-kneser-ney")
    model = mix(corpus, [host], weights=(1, 1), cache_size=3)
    context, fox = ids_of(host, "fox fox red fox")[:-1], corpus.vocabulary.index["fox"]
    p = host.distribution(context)[fox]
    assert model.distribution(context)[fox] == pytest.approx(p / 2 + (2 + 0.3 * p) / 3.3 / 2)
    assert model.distribution(context[:0]) == pytest.approx(host.distribution(context[:0]))


def test_the_state_cache_votes_by_likeness(corpus, members):
    lstm, context = members[1], corpus.dev[:40]
    model = mix(corpus, [lstm], cache="states", weights=(0, 1), cache_size=25)
    (cache,), now, votes = model.caches, lstm.hidden(context), np.zeros(len(corpus.vocabulary))
    for at in range(15, 40):
        then = lstm.hidden(context[:at])
        cosine = then @ now / np.linalg.norm(then) / np.linalg.norm(now)
        votes[context[at]] += np.exp(cache.sharpness * (cosine - 1))
    expected = (votes + cache.prior * lstm.distribution(context)) / (votes.sum() + cache.prior)
    assert model.distribution(context) == pytest.approx(expected, rel=1e-4)


def test_distributions_agree_with_running_text(mixture, corpus):
    ids = corpus.train[:13_800]
    log_probs = mixture.log_probs(ids)
    for at in [0, 1, 2, 255, 256, 257, 300, 301, 463, 464, 465, 900, 13_359, 13_360, 13_799, 600]:
        p = mixture.distribution(ids[:at])
        assert p.sum() == pytest.approx(1, abs=1e-12)
        assert np.log2(p[ids[at]]) == pytest.approx(log_probs[at], abs=1e-4)


@pytest.mark.parametrize("conventions", [{"end": False}, {"conventions": "textbook"}])
def test_symbols_that_are_never_predicted_get_no_votes(conventions):
    model = trained(corpus_of(TOY, **conventions), "mixture", cache="both", weights=(1, 1, 1, 1, 1))
    ids = ids_of(model, "red owl runs\nred fox")
    p = model.distribution(ids[:-2])
    assert p[model.vocabulary.predicted].sum() == pytest.approx(1, abs=1e-12)
    assert model.log_probs(ids)[-2] == pytest.approx(np.log2(p[ids[-2]]), abs=1e-4)


def test_the_working_shows_each_share(mixture, members, corpus):
    context, word = corpus.dev[:50], corpus.dev[48]
    working = mixture.working(context, word)
    assert [share.label for share in working.shares] == mixture.labels
    assert mixture.labels[1:] == ["LSTM", "Word cache", "Hidden-state cache"]
    assert working.shares[0].value == pytest.approx(0.4 * members[0].distribution(context)[word])
    assert sum(share.value for share in working.shares) == pytest.approx(working.probability)
    assert working.probability == pytest.approx(mixture.distribution(context)[word])


def test_a_caption_names_the_members_and_their_weights(mixture):
    assert mixture.describe().startswith(
        "0.400 × Modified Kneser-Ney [order 3, discounts auto] + 0.300 × LSTM ["
    )
    assert "seed 0" in mixture.describe() and "thorough" not in mixture.describe()


def test_reweighting_gives_the_dev_perplexity_at_once(mixture, members, corpus):
    for weights in [(1, 0, 0, 0), (1, 2, 3, 4), ()]:
        other = mixture.reweighted(weights)
        assert other.dev_perplexity == pytest.approx(other.score(corpus.dev).perplexity, rel=1e-5)
    assert other.dev_perplexity < min(model.score(corpus.dev).perplexity for model in [*members, mixture])
    assert mixture.weights == pytest.approx([0.4, 0.3, 0.2, 0.1])


def test_a_cache_helps_on_text_that_repeats_itself():
    rng = np.random.default_rng(0)
    bursts = (rng.choice(rng.choice(200, 8), (20, 6)) for _ in range(60))
    corpus = corpus_of("\n".join(" ".join(map(str, line)) for burst in bursts for line in burst))
    host = trained(corpus, "modified-kneser-ney", order=1)
    model = mix(corpus, [host], cache_size=100)
    assert model.score(corpus.train).perplexity < 0.5 * host.score(corpus.train).perplexity
    assert "no dev text" in model.training.notices[0]


def test_a_mixture_of_mixtures_is_saved_whole(mixture, members, corpus, tmp_path):
    outer = mix(corpus, [mixture, members[0]], cache="none")
    outer.save(tmp_path / "m.lmx")
    loaded = registry.load_model(tmp_path / "m.lmx")
    assert np.array_equal(loaded.log_probs(corpus.dev), outer.log_probs(corpus.dev))
    assert loaded.members[0].caches == mixture.caches
    assert loaded.dev_perplexity == outer.dev_perplexity


def test_the_default_mixture_publishes_only_mixtures():
    published = []
    monitor = Monitor()
    monitor.publish = published.append
    model = registry.train(corpus_of(TOY), "mixture", monitor=monitor)
    assert model.labels == ["Modified Kneser-Ney", "LSTM", "Transformer", "Hidden-state cache"]
    assert model.weights == pytest.approx(np.array([4, 4, 4, 3]) / 15)  # three lines cannot spare a dev text
    assert {type(partial) for partial in published if isinstance(partial, Model)} == {Mixture}


@pytest.mark.parametrize("members", [2, 3])
def test_a_stopped_mixture_is_fitted_on_the_whole_dev_text(members):
    def stop_at_a_checkpoint(partial):
        if isinstance(partial, Model) and len(partial.members) == members:
            raise Cancelled(partial)

    corpus, monitor = corpus_of(random_text(4, 1500), dev=0.5).fraction(0.1), Monitor()
    monitor.publish = stop_at_a_checkpoint
    with pytest.raises(Cancelled) as stopped:
        registry.train(corpus, "mixture", MixtureSettings(weights=(1, 2, 3, 4)), monitor)
    model = registry.keep_checkpoint(stopped.value.args[0], corpus)
    assert model.dev_perplexity == pytest.approx(model.score(corpus.dev).perplexity, rel=1e-5)
    assert model.training.curve[-1].dev == model.dev_perplexity
    assert model.training.stopped and "stopped" in model.describe()


def test_the_curve_of_the_default_mixture_ends_at_its_own_perplexity():
    corpus = corpus_of(random_text(4, 100), dev=0.2)
    model = trained(corpus, "mixture", preset="quick")
    (kept,) = [point for point in model.training.curve if point.kept]
    assert kept.dev == pytest.approx(model.score(corpus.dev).perplexity, rel=1e-5)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"cache": "none"}, "two models"),
        ({"cache": "states"}, "needs an LSTM"),
        ({"weights": (1, 2, 3)}, "needs 2 weights"),
        ({"weights": (0, 0)}, "above zero"),
    ],
)
def test_settings_that_do_not_fit_are_refused(corpus, members, settings, message):
    with pytest.raises(UserError, match=message):
        mix(corpus, members[:1], **settings)


def test_members_must_be_normalised_and_share_the_vocabulary(corpus, members):
    with pytest.raises(UserError, match="different vocabulary"):
        mix(corpus_of(TOY), members)
    with pytest.raises(UserError, match="scores, not probabilities"):
        mix(corpus, [members[0], trained(corpus, "stupid-backoff")])
