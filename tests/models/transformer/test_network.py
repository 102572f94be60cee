"""The forward pass against a plain one, and the backward pass against finite differences."""

import numpy as np
import pytest

from lmexplorer.models.neural.layers import GradientTape
from lmexplorer.models.transformer import attention, layers
from lmexplorer.models.transformer.network import Network, Trace
from tests.models.transformer.networks import VARIANTS, WORDS, plain_forward, random_network

IDS = np.random.default_rng(0).integers(0, WORDS, (2, 9))


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(attention, "_QUERIES_AT_ONCE", 4)
    monkeypatch.setattr(layers, "_CACHED_NUMBERS", 50)


@pytest.mark.parametrize("variant", VARIANTS)
def test_it_is_the_textbook_transformer(variant):
    network, trace = random_network(variant), Trace()
    outputs = network.forward(IDS, trace=trace)
    for text, ids in enumerate(IDS):
        expected, shares = plain_forward(network, ids)
        assert outputs[text] == pytest.approx(expected)
        for (layer, head, query), row in shares.items():
            assert trace.attention[layer][text, head, query] == pytest.approx(np.r_[row, [0] * (8 - query)])
    assert len(trace.streams) == 3
    assert network.read_out(trace.streams[-1]) == pytest.approx(outputs)


def test_an_earlier_stream_is_what_a_shallower_network_would_give():
    network, trace = random_network("gpt-2"), Trace(attention=None)
    network.forward(IDS, trace=trace)
    shallow = Network(
        type(network.architecture)(**vars(network.architecture) | {"layers": 1}), network.weights
    )
    assert network.read_out(trace.streams[1]) == pytest.approx(shallow.forward(IDS))


def test_huge_attention_scores_do_not_overflow_32_bits():
    network = random_network("llama", spread=2)
    narrow = Network(
        network.architecture, {name: w.astype(np.float32) for name, w in network.weights.items()}
    )
    outputs = narrow.forward(IDS)
    assert outputs.dtype == np.float32
    assert outputs[0] == pytest.approx(plain_forward(network, IDS[0])[0], abs=1e-2)


@pytest.mark.parametrize("dropout", [0, 0.3])
@pytest.mark.parametrize("variant", VARIANTS)
def test_gradients_match_finite_differences(variant, dropout):
    network, rng = random_network(variant), np.random.default_rng(1)
    slopes = rng.normal(size=(*IDS.shape, network.architecture.width))

    def loss(weights, gradients):
        tape = GradientTape(weights, gradients, dropout, np.random.default_rng(2))
        outputs = Network(network.architecture, weights).forward(IDS, tape)
        tape.backward(slopes.copy())
        return np.vdot(outputs, slopes)

    gradients = {name: np.zeros_like(array) for name, array in network.weights.items()}
    loss(network.weights, gradients)
    for name, array in network.weights.items():
        direction = rng.normal(size=array.shape)
        up, down = (loss(network.weights | {name: array + nudge * direction}, {}) for nudge in (1e-6, -1e-6))
        assert np.vdot(gradients[name], direction) == pytest.approx((up - down) / 2e-6, 1e-4, 1e-6), name
