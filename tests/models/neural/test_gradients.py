"""Every gradient against finite differences, and the optimiser against its published formula."""

import numpy as np
import pytest

from lmexplorer.models import registry
from lmexplorer.models.neural import optimiser
from lmexplorer.models.neural.layers import GradientTape
from tests.helpers import corpus_of


@pytest.mark.parametrize("name", ["lstm", "feedforward", "transformer"])
@pytest.mark.parametrize(("layers", "dropout", "end"), [(1, 0.0, True), (2, 0.4, False)])
def test_gradients_match_finite_differences(name, layers, dropout, end):
    # Enough words for a second level, in sentences short enough to put <s> in the windows.
    corpus = corpus_of("\n".join(f"a w{n} w{n + 1} w{n + 2}" for n in range(0, 600, 3)), end=end)
    kind = registry.model_type(name)
    settings = kind.settings_type.parse({"width" if name == "transformer" else "size": 4, "layers": layers})
    model = kind.untrained(corpus.vocabulary, settings, kind.hyperparameters(corpus, settings))
    rng = np.random.default_rng(0)
    model.weights = {key: rng.normal(0, 0.4, array.shape) for key, array in model.weights.items()}
    assert len(model.softmax.starts) > 1

    def loss(gradients):
        same = np.random.default_rng(1)
        tape = GradientTape(model.weights, gradients, dropout, same)
        hidden, targets = next(model.training_batches(tape, corpus.train, 3, same))
        log_probs, gradient = model.softmax.log_probs(tape, hidden.reshape(-1, 4), targets.ravel())
        if gradients:
            tape.backward(gradient.reshape(hidden.shape))
        return -log_probs[corpus.vocabulary.scored(targets.ravel())].sum() / targets.size

    gradients = {key: np.zeros_like(array) for key, array in model.weights.items()}
    loss(gradients)
    for key, array in list(model.weights.items()):
        for _ in range(2):
            direction, losses = rng.normal(size=array.shape), []
            for nudge in (1e-6, -1e-6):
                model.weights[key] = array + nudge * direction
                losses.append(loss({}))
            model.weights[key] = array
            assert np.vdot(gradients[key], direction) == pytest.approx(
                (losses[0] - losses[1]) / 2e-6, 1e-4
            ), key


@pytest.mark.parametrize(
    ("name", "constants"),
    [("layer 1 matrix", optimiser.MATRICES), ("embeddings", optimiser.WORDS_AND_BIASES)],
)
def test_adamw_follows_its_formula(name, constants):
    rng, (beta1, beta2, share) = np.random.default_rng(0), constants
    expected, mean, square = rng.normal(size=(3, 5)), 0, 0
    adamw = optimiser.AdamW({name: expected.astype(np.float32)}, decay=0.1)
    for step, spread in enumerate([0.01, 5, 0.1], 1):
        adamw.gradients[name] += (gradient := rng.normal(0, spread, (3, 5)))
        adamw.step(0.02)
        gradient /= max(np.linalg.norm(gradient), 1)
        mean, square = beta1 * mean + (1 - beta1) * gradient, beta2 * square + (1 - beta2) * gradient**2
        move = mean / (1 - beta1**step) / np.sqrt(square / (1 - beta2**step))
        expected = expected * (1 - 0.02 * 0.1) - 0.02 * share * move
    assert adamw.weights[name] == pytest.approx(expected, abs=1e-4)
    assert not adamw.gradients[name].any()


@pytest.mark.parametrize("shape", [(6, 15), (15, 6), (8, 8)])
def test_orthogonalising_keeps_the_directions_and_levels_their_lengths(shape):
    u, _, vt = np.linalg.svd(np.random.default_rng(0).normal(size=shape), full_matrices=False)
    lengths = np.geomspace(100, 2, min(shape))
    levelled = u.T @ optimiser.orthogonalised(u * lengths @ vt) @ vt.T
    assert levelled == pytest.approx(np.diag(levelled.diagonal()), abs=1e-6)
    assert levelled.diagonal() == pytest.approx(1, abs=0.35)
    assert not optimiser.orthogonalised(np.zeros(shape, np.float32)).any()


def test_muon_follows_its_formula():
    rng, beta = np.random.default_rng(0), optimiser.MOMENTUM
    expected, momentum = rng.normal(size=(3, 12)), 0
    weights = {"layer 1 matrix": expected.astype(np.float32), "embeddings": np.zeros((2, 3), np.float32)}
    muon = optimiser.Muon(weights, decay=0.1)
    for _ in range(3):
        muon.gradients["layer 1 matrix"] += (gradient := rng.normal(size=(3, 12)))
        muon.gradients["embeddings"] += 1
        muon.step(0.02)
        momentum = beta * momentum + gradient
        expected = expected * (1 - 0.02 * 0.1) - 0.02 * 2 * optimiser.orthogonalised(
            gradient + beta * momentum
        )
    assert weights["layer 1 matrix"] == pytest.approx(expected, abs=1e-4)
    assert weights["embeddings"] == pytest.approx(-3 * 0.02 * optimiser.ADAM_MULTIPLE, rel=0.01)
    assert not any(gradient.any() for gradient in muon.gradients.values())
