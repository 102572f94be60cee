"""AdamW (Loshchilov and Hutter, 2019), with the gradient's length clipped."""

import math

import numpy as np

from lmexplorer.models.neural.kernels import adamw
from lmexplorer.models.neural.layers import Weights

CLIP = 1.0
# β₁, β₂ and the multiple of the learning rate. A rare word's gradient comes in rare bursts, so its vector
# learns best with long steps, a long memory of their size and no momentum.
MATRICES, WORDS_AND_BIASES = (0.8, 0.99, 0.5), (0.0, 0.999, 1.0)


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
