import numpy as np
import pytest

from lmexplorer.models import registry
from tests.helpers import TOY, corpus_of, random_text, trained
from tests.models.ngram.plain import NORMALISED, Plain


@pytest.fixture(scope="module")
def corpus():
    return corpus_of(random_text(8, 1500), dev=0.1)


@pytest.mark.parametrize("name", NORMALISED)
def test_pruning_keeps_frequent_ngrams_as_they_were_and_sums_to_one(name):
    corpus = corpus_of(random_text(9, 200, 15))
    full, pruned = trained(corpus, name, order=4), trained(corpus, name, order=4, prune="0 1 2")
    kept = [g for g, c in Plain(corpus, 4).counts.items() if len(g) > 1 and c > min(len(g) - 1, 2)]
    assert sum(map(len, pruned.trie.levels[1:])) == len(kept)
    for *history, word in [g for g in kept if len(g) == 4]:
        assert pruned.distribution_after(history)[word] == pytest.approx(
            full.distribution_after(history)[word]
        )
    for i in range(60):
        assert pruned.distribution(corpus.train[:i]).sum() == pytest.approx(1, abs=1e-9)


def test_pruning_everything_leaves_the_unigrams():
    corpus = corpus_of(TOY)
    model = trained(corpus, "witten-bell", prune=9, bits=4)
    unigrams = trained(corpus, "witten-bell", order=1)
    assert model.log_probs(corpus.train) == pytest.approx(unigrams.log_probs(corpus.train))


@pytest.mark.parametrize(("bits", "tolerance"), [(4, 0.05), (8, 0.002)])
def test_quantising(corpus, bits, tolerance):
    full, model = trained(corpus, "kneser-ney", order=4), trained(corpus, "kneser-ney", order=4, bits=bits)
    for numbers in (model.table.probabilities, model.table.weights):
        assert all(len(set(numbers[n].tolist())) <= 2**bits for n in (2, 3, 4))
    assert model.score(corpus.dev).perplexity == pytest.approx(
        full.score(corpus.dev).perplexity, rel=tolerance
    )
    histories = [h for n in (1, 2, 3) for h in model.trie.ngrams(n, np.arange(len(model.trie[n])))]
    worst = max(abs(model.distribution_after(history).sum() - 1) for history in histories)
    assert f"{worst:.2g} at worst" in model.training.notices[-1]
    assert model.file_size() < full.file_size()


def test_quantising_keeps_zeros(corpus):
    full, model = trained(corpus, "mle"), trained(corpus, "mle", bits=4)
    assert np.array_equal(np.isinf(model.log_probs(corpus.dev)), np.isinf(full.log_probs(corpus.dev)))


@pytest.mark.parametrize(
    "settings", [{"prune": 1}, {"bits": 5}, {"prune": "0 0 1", "bits": 8}, {"prune": 9999, "bits": 4}]
)
def test_saving_loses_nothing(tmp_path, corpus, settings):
    model = trained(corpus, "katz", **settings)
    model.save(path := tmp_path / "small.lmx")
    assert path.stat().st_size == model.file_size()
    assert np.array_equal(registry.load_model(path).log_probs(corpus.dev), model.log_probs(corpus.dev))
