"""AdamW (Loshchilov and Hutter, 2019), with the gradient's length clipped, and Muon (Jordan, 2024)."""

import math

import numpy as np

from lmexplorer.core.arrays import Floats
from lmexplorer.models.neural.kernels import adamw
from lmexplorer.models.neural.layers import Weights

CLIP = 1.0
# β₁, β₂ and the multiple of the learning rate. A rare word's gradient comes in rare bursts, so its vector
# learns best with long steps, a long memory of their size and no momentum.
MATRICES, WORDS_AND_BIASES = (0.8, 0.99, 0.5), (0.0, 0.999, 1.0)
MOMENTUM = 0.85
ADAM_MULTIPLE = 0.6
"""Under Muon, AdamW's share of the learning rate."""
_NEWTON_SCHULZ_STEPS = 4
_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
"""a, b and c of s → a s + b s³ + c s⁵, which takes a singular value in (0, 1] towards about 1."""


class AdamW:
    def __init__(self, weights: Weights, decay: float) -> None:
        self.weights, self.decay, self.steps = weights, decay, 0
        self.gradients, self.means, self.squares = (
            {name: np.zeros_like(array) for name, array in weights.items()} for _ in range(3)
        )

    def step(self, rate: float) -> None:
        """Move the weights against `gradients`, and clear those."""
        self.steps += 1
        length = math.sqrt(sum(float(np.vdot(g, g)) for g in self.gradients.values()))
        for name, array in self.weights.items():
            beta1, beta2, multiple = MATRICES if name.endswith(("matrix", "recurrent")) else WORDS_AND_BIASES
            corrected_rate = multiple * rate * math.sqrt(1 - beta2**self.steps) / (1 - beta1**self.steps)
            keep = 1 - rate * self.decay if array.ndim > 1 else 1  # biases do not decay
            factors = np.array([CLIP / max(length, CLIP), beta1, beta2, keep, corrected_rate], np.float32)
            gradient, mean, square = self.gradients[name], self.means[name], self.squares[name]
            adamw(array.ravel(), gradient.ravel(), mean.ravel(), square.ravel(), factors)


class Muon:
    """A matrix follows its momentum, made orthogonal: so it learns as fast in rare directions as in common.

    Embeddings, gains and biases are left to AdamW.
    """

    def __init__(self, weights: Weights, decay: float) -> None:
        self.matrices = {name: array for name, array in weights.items() if name.endswith("matrix")}
        self.decay = decay
        self.adamw = AdamW({name: weights[name] for name in weights if name not in self.matrices}, decay)
        self.momenta = {name: np.zeros_like(array) for name, array in self.matrices.items()}
        self.gradients = self.adamw.gradients | {name: m.copy() for name, m in self.momenta.items()}

    def step(self, rate: float) -> None:
        """Move the weights against `gradients`, and clear those."""
        self.adamw.step(ADAM_MULTIPLE * rate)
        for name, matrix in self.matrices.items():
            gradient, momentum = self.gradients[name], self.momenta[name]
            momentum += gradient
            momentum *= MOMENTUM
            gradient += momentum  # Nesterov's look ahead
            inputs, outputs = matrix.shape
            matrix *= 1 - rate * self.decay
            matrix -= rate * math.sqrt(max(outputs / inputs, 1)) * orthogonalised(gradient)
            gradient.fill(0)


def orthogonalised(matrix: Floats) -> Floats:
    """The matrix with its singular values, all but the very smallest, brought to about 1."""
    if len(matrix) > matrix.shape[1]:
        return orthogonalised(matrix.T).T
    a, b, c = _NEWTON_SCHULZ
    x = matrix / (np.linalg.norm(matrix) + np.float32(1e-20))
    for step in range(_NEWTON_SCHULZ_STEPS):
        gram = x @ x.T
        if step == 0:  # a closer bound on the largest singular value, which saves about one step
            bound = np.linalg.norm(gram) + np.float32(1e-20)
            gram /= bound
            x /= np.sqrt(bound)
        polynomial = gram @ gram
        polynomial *= c
        polynomial += b * gram
        polynomial.flat[:: len(gram) + 1] += a
        x = polynomial @ x
    return x
