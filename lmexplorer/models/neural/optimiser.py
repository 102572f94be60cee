"""AdamW (Loshchilov and Hutter, 2019), with the gradient's length clipped."""

import math

import numpy as np

from lmexplorer.models.neural.kernels import adamw
from lmexplorer.models.neural.layers import Weights

BETA1, BETA2, CLIP = 0.8, 0.99, 1.0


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
        unbiased = rate * math.sqrt(1 - BETA2**self.steps) / (1 - BETA1**self.steps)
        for name, array in self.weights.items():
            keep = 1 - rate * self.decay if array.ndim > 1 else 1  # biases do not decay
            factors = np.array([CLIP / max(length, CLIP), BETA1, BETA2, keep, unbiased], np.float32)
            parts = (array, self.gradients[name], self.means[name], self.squares[name])
            adamw(*(part.reshape(-1) for part in parts), factors)
