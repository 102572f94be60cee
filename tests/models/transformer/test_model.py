"""The transformer that is trained here. What it shares with the LSTM is tested in `neural/`."""

import pickle

import numpy as np
import pytest

from lmexplorer.core.errors import UserError
from lmexplorer.models import registry
from lmexplorer.models.mixture.cache import StateCache
from lmexplorer.models.neural.layers import BLANK
from lmexplorer.models.transformer.network import Network
from lmexplorer.text.text import END
from tests.helpers import TOY, corpus_of, random_text, trained


@pytest.fixture(scope="module")
def corpus():
    return corpus_of(random_text(1, 900, 20), dev=0.1)


@pytest.fixture(scope="module")
def model(corpus):
    return trained(corpus, "transformer", width=24, heads=3, layers=2, context=16, epochs=2)


@pytest.mark.parametrize(
    "settings",
    [
        {"positions": "learned"},
        {"positions": "none"},
        {"normalisation": "after"},
        {"normalisation": "none"},
        {"width": 23, "heads": 5},
        {"context": 1},
        {"context": 5, "positions": "learned"},
    ],
    ids=str,
)
def test_every_ablation_learns_and_predicts_as_it_scores(corpus, settings):
    model = trained(corpus, "transformer", **{"layers": 1, "epochs": 2} | settings)
    unigram = trained(corpus, "modified-kneser-ney", order=1)
    assert model.score(corpus.dev).perplexity < 0.8 * unigram.score(corpus.dev).perplexity
    ids = corpus.dev[:100]
    one_by_one = [model.distribution(ids[:at])[word] for at, word in enumerate(ids)]
    assert np.log2(one_by_one) == pytest.approx(model.log_probs(ids), abs=1e-4)


def test_it_learns_to_copy_from_further_back_than_a_trigram_sees():
    names = np.random.default_rng(0).choice(list("abcdefgh"), 1200)
    corpus = corpus_of("\n".join(f"{name} is still called {name}" for name in names), dev=0.1)
    model = trained(corpus, "transformer", context=8, epochs=3)
    for name in "adh":
        assert dict(model.predict(f"{name} is still called"))[name] > 0.9


def test_a_keystroke_costs_one_step_until_the_window_moves_on(model, corpus, monkeypatch):
    steps, forward = [], Network.forward
    monkeypatch.setattr(
        Network, "forward", lambda n, ids, **k: steps.append(ids.size) or forward(n, ids, **k)
    )
    fresh = pickle.loads(pickle.dumps(model))
    for length in range(800, 810):
        fresh.distribution(corpus.train[:length])
    assert steps[1:8] == [1] * 7 and steps[9] == 1
    assert max(steps) <= 9


def test_attention_is_over_the_tokens_that_are_read(model, corpus):
    assert model.last_inputs(corpus.dev[:3]).tolist() == [END, *corpus.dev[:3]]
    assert model.last_inputs(corpus.dev[:42]).tolist() == corpus.dev[31:42].tolist()
    weights = model.attention(corpus.dev[:42])
    assert weights.shape == (2, 3, 11, 11)
    assert weights.sum(axis=-1) == pytest.approx(1, abs=1e-5)
    assert not np.triu(weights, 1).any()


def test_the_last_layer_predicts_what_the_model_does(model, corpus):
    states = model.layer_states(corpus.dev[:9])
    assert states.shape == (3, 10, 24)
    for at in (0, 4, 9):
        first, _, last = model.distributions_from(states[:, at])
        assert last == pytest.approx(model.distribution(corpus.dev[:at]), rel=1e-4)
        assert first.sum() == pytest.approx(1) and not np.allclose(first, last)


def test_influence_blanks_only_tokens_that_are_read(model, corpus):
    context, word = corpus.dev[:42], corpus.dev[42]
    without = model.log_probs_without(context, word, 30)
    assert len(without) == 11
    blanked = np.where(np.arange(42) == 40, BLANK, context)
    assert without[-2] == pytest.approx(np.log2(model.distribution(blanked)[word]), abs=1e-4)


def test_it_hosts_a_hidden_state_cache(model, corpus):
    mixture = registry.train(corpus, "mixture", sources=[model])
    assert [type(cache) for cache in mixture.caches] == [StateCache]
    ids = corpus.dev[:60]
    one_by_one = [mixture.distribution(ids[:at])[word] for at, word in enumerate(ids)]
    assert np.log2(one_by_one) == pytest.approx(mixture.log_probs(ids), abs=1e-3)


def test_training_goes_on_only_with_the_same_architecture(corpus):
    model = trained(corpus, "transformer", width=24, layers=2, epochs=0.1)
    longer = model.settings.replace(width=None, layers=None, epochs=1)
    again = registry.train(corpus, "transformer", longer, sources=[model])
    assert again.network.architecture == model.network.architecture
    assert again.score(corpus.dev).perplexity < model.score(corpus.dev).perplexity
    for change in ({"heads": 2}, {"positions": "none"}, {"context": 8}, {"layers": 1}):
        with pytest.raises(UserError, match="different shape"):
            registry.train(corpus, "transformer", longer.replace(**change), sources=[model])


def test_a_caption_gives_the_sizes_that_the_preset_chose():
    assert "layers 2, heads 1, width 32" in trained(corpus_of(TOY), "transformer", preset="quick").describe()


def test_the_memory_that_attention_needs_is_foreseen(corpus):
    kind = registry.trainable_type("transformer")
    huge = kind.settings_type(layers=12, heads=32, width=64, context=1024)
    assert kind.estimate(corpus, huge).memory > 12 * 32 * 1024**2 / 2 * 4
