"""Trees, kept keys and values, and sliced normalisers all give what one plain pass gives."""

import pickle

import numpy as np
import pytest

from lmexplorer.models.transformer import attention, scoring
from lmexplorer.models.transformer.network import Network
from lmexplorer.models.transformer.prefix_tree import PrefixTree
from lmexplorer.models.transformer.recent_contexts import RecentContexts
from tests.models.transformer.networks import WORDS, random_network


@pytest.fixture(params=["gpt-2", "llama"])
def network(request, monkeypatch):
    monkeypatch.setattr(attention, "_QUERIES_AT_ONCE", 4)
    monkeypatch.setattr(scoring, "_NODES_AT_ONCE", 25)
    monkeypatch.setattr(scoring, "_LOGITS_AT_ONCE", 60)
    return random_network(request.param)


def probabilities(network, ids):
    odds = np.exp(network.forward(ids[None])[0] @ network.output_embeddings.T)
    return odds / odds.sum(axis=1, keepdims=True)


def test_a_tree_holds_a_shared_beginning_once():
    tree = PrefixTree.of([np.array(ids) for ids in ([7, 1, 2], [7, 1, 3, 4], [7, 5], [8])])
    assert tree.ids.tolist() == [7, 1, 2, 3, 4, 5, 8]
    assert tree.depths.tolist() == [0, 1, 2, 2, 3, 1, 0]
    assert tree.ends.tolist() == [6, 5, 3, 5, 5, 6, 7]
    assert [path.tolist() for path in tree.paths] == [[0, 1, 2], [0, 1, 3, 4], [0, 5], [6]]


def test_sequences_score_together_as_they_do_alone(network):
    rng = np.random.default_rng(0)
    sequences = [rng.integers(0, 3, length) for length in [1, 1, 40, *rng.integers(1, 9, 40)]]
    given = [int(rng.integers(1, len(ids) + 1)) for ids in sequences]
    subset = np.arange(WORDS) % 3 == 0
    whole = scoring.score_sequences(network, sequences)
    ends = scoring.score_sequences(network, sequences, given, subset)
    for ids, first, score, end in zip(sequences, given, whole, ends, strict=True):
        p = probabilities(network, ids)
        expected = np.log2(p[range(len(ids) - 1), ids[1:]])
        assert score.log_probs == pytest.approx(expected)
        assert end.log_probs == pytest.approx(expected[first - 1 :])
        assert end.subset_log_probs == pytest.approx(np.log2(p[first - 1 :] @ subset))
    assert scoring.score_sequences(network, []) == []


def test_remembered_contexts_change_no_answer(network):
    rng, recent = np.random.default_rng(0), RecentContexts(network, kept=3)
    texts = [rng.integers(0, WORDS, 20)]
    for _ in range(80):
        text = texts[rng.integers(len(texts))]
        text = np.r_[text[: rng.integers(len(text) + 1)], rng.integers(0, WORDS, rng.integers(1, 12))][:36]
        texts = [text, *texts[:4]]
        assert recent.outputs(text) == pytest.approx(network.forward(text[None])[0])
        if rng.random() < 0.3:
            start, endings = text[: rng.integers(len(text)) + 1], list(rng.integers(0, 2, (4, 3)))
            for ending, outputs in zip(endings, recent.outputs_after(start, endings), strict=True):
                assert outputs == pytest.approx(network.forward(np.r_[start, ending][None])[0, -3:])
    assert pickle.loads(pickle.dumps(recent)).outputs(text) == pytest.approx(recent.outputs(text))


def test_one_more_token_costs_one_step_even_between_other_contexts(network, monkeypatch):
    steps, forward = [], Network.forward
    monkeypatch.setattr(
        Network, "forward", lambda n, ids, **k: steps.append(ids.size) or forward(n, ids, **k)
    )
    recent, typed, other = RecentContexts(network), np.arange(30) % WORDS, np.array([0, 5, 5])
    for ids in (typed[:20], typed[:21], other, typed[:22], typed[:10], other):
        recent.outputs(ids)
    assert steps == [20, 1, 2, 1]
