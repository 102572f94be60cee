import numpy as np
import pytest
from scipy import optimize, sparse

from lmexplorer.core.errors import Cancelled, UserError
from lmexplorer.models.maxent.classifier import Classifier, ClassifierLikelihood
from lmexplorer.models.maxent.trainers import TRAINERS, MaxentOptimiser
from tests.helpers import Impatient


def problem(seed, rows=120, columns=5):
    rng = np.random.default_rng(seed)
    x = (rng.random((rows, columns)) < 0.4) * rng.uniform(0.5, 1.5, (rows, columns))
    scores = x @ np.random.default_rng(0).normal(size=(columns, 3)) + rng.gumbel(size=(rows, 3))
    return sparse.csr_array(x), scores.argmax(axis=1)


def test_gradient_by_finite_differences():
    examples = ClassifierLikelihood(*problem(1), 3)
    weights = np.random.default_rng(1).normal(size=len(examples.observed))
    slopes = optimize.approx_fprime(weights, lambda w: examples.at(w, 0.7).value)
    assert examples.at(weights, 0.7).gradient == pytest.approx(slopes, abs=1e-4)


@pytest.mark.parametrize("l2", [0, 1e-9, 2])
@pytest.mark.parametrize("trainer", TRAINERS)
def test_every_trainer_climbs_to_the_optimum_of_the_plain_formula(trainer, l2):
    x, y = problem(2)

    def loss(w):
        scores = x @ w.reshape(5, 3)
        return np.sum(np.log(np.exp(scores).sum(axis=1)) - scores[np.arange(len(y)), y]) + l2 / 2 * w @ w

    values = [
        point.value
        for _, point in MaxentOptimiser(trainer, l2, 2000, 1e-12).points(ClassifierLikelihood(x, y, 3))
    ]
    assert values[-1] == pytest.approx(-optimize.minimize(loss, np.zeros(15)).fun, abs=1e-6)
    assert np.diff(values).min() > -1e-9


def test_without_a_prior_it_learns_relative_frequencies():
    x = sparse.csr_array([[1, 0]] * 4 + [[0, 1]] * 2)
    classifier = Classifier.fit(x, np.array([0, 0, 0, 1, 0, 1]), 2, MaxentOptimiser(l2=0, tolerance=1e-9))
    assert 2 ** classifier.log_probs(x[[0, 4]]).ravel() == pytest.approx([0.75, 0.25, 0.5, 0.5], abs=1e-3)


@pytest.mark.parametrize("start", [0.05, 100])
def test_tuning_finds_the_best_strength_from_either_side(start):
    (x, y), dev = problem(3, 80, 30), problem(4, 500, 30)
    tuned = Classifier.fit(x, y, 3, MaxentOptimiser(l2=start, tolerance=1e-7), dev=dev)
    grid = [Classifier.fit(x, y, 3, MaxentOptimiser(l2=l2)).loss(*dev) for l2 in np.geomspace(0.01, 100, 15)]
    assert tuned.loss(*dev) < min(grid) + 1e-3


def test_training_can_be_cancelled():
    with pytest.raises(Cancelled):
        Classifier.fit(*problem(1), 3, monitor=Impatient())


def test_no_features():
    with pytest.raises(UserError, match="nothing to learn"):
        Classifier.fit(sparse.csr_array((2, 3)), np.array([0, 1]), 2)
