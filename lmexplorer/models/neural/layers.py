"""The layers, each beside its own gradient. Arrays are (time, stream, feature).

A layer takes a `GradientTape`. In training it leaves a function there that turns the gradient of its
output into the gradient of its input, and adds to the gradients of its weights on the way.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from lmexplorer.core.arrays import Floats, Ints

Weights = dict[str, Floats]
State = tuple[Floats, Floats]
"""An LSTM layer's output h and cell c."""

BLANK = -1
"""An id that stands for a word left out: its embedding is zero."""


@dataclass
class GradientTape:
    """Records a forward pass, so that `backward` can retrace it. Without `gradients` it records nothing."""

    weights: Weights
    gradients: Weights = field(default_factory=dict)
    dropout: float = 0.0
    rng: np.random.Generator | None = None
    backward_steps: list[Callable[[Floats], Floats]] = field(default_factory=list)

    def record(self, backward: Callable[[Floats], Floats]) -> None:
        if self.gradients:
            self.backward_steps.append(backward)

    def backward(self, gradient: Floats) -> None:
        while self.backward_steps:
            gradient = self.backward_steps.pop()(gradient)

    def mask(self, shape: tuple[int, ...], rate: float) -> Floats | None:
        """Zeros at random, and the rest scaled up so that the mean is 1. None if nothing is dropped."""
        if self.rng is None or not (cut := int(rate * 256)):
            return None
        return (self.rng.integers(0, 256, shape, np.uint8) >= cut) * np.float32(256 / (256 - cut))


def unit_rows(rows: Floats) -> Floats:
    """Rows scaled to length 1, whose products are cosines."""
    return rows / (np.sqrt(np.einsum("ij,ij->i", rows, rows)) + np.float32(1e-20))[:, None]


def as_rows(x: Floats) -> Floats:
    return x.reshape(-1, x.shape[-1])


def embed(tape: GradientTape, ids: Ints) -> Floats:
    """The embeddings of (time, stream, window) ids, concatenated along the window."""
    if (kept := tape.mask(ids.shape, tape.dropout / 4)) is not None:
        ids = np.where(kept, ids, BLANK)
    x = tape.weights["embeddings"][ids]
    x[ids == BLANK] = 0

    def backward(dx: Floats) -> Floats:
        from lmexplorer.models.neural.kernels import add_rows

        add_rows(tape.gradients["embeddings"], ids.ravel(), dx.reshape(ids.size, -1))
        return dx

    tape.record(backward)
    return x.reshape(*ids.shape[:2], -1)


def scale(tape: GradientTape, x: Floats, factor: Floats | float) -> Floats:
    tape.record(lambda dy: np.multiply(dy, factor, out=dy))
    return x * factor


def dropout(tape: GradientTape, x: Floats) -> Floats:
    """One mask for all time steps (Gal and Ghahramani, 2016)."""
    mask = tape.mask(x.shape[1:], tape.dropout)
    return x if mask is None else scale(tape, x, mask)


def linear(tape: GradientTape, name: str, x: Floats) -> Floats:
    """x W + b, for all time steps in one product."""
    matrix = tape.weights[f"{name} matrix"]
    y = as_rows(x) @ matrix
    y += tape.weights[f"{name} bias"]

    def backward(dy: Floats) -> Floats:
        dy = as_rows(dy)
        tape.gradients[f"{name} matrix"] += as_rows(x).T @ dy
        tape.gradients[f"{name} bias"] += np.ones(len(dy), dy.dtype) @ dy
        return (dy @ matrix.T).reshape(x.shape)

    tape.record(backward)
    return y.reshape(*x.shape[:2], -1)


def tanh(tape: GradientTape, x: Floats) -> Floats:
    y = np.tanh(x, out=x)
    tape.record(lambda dy: np.multiply(dy, 1 - y * y, out=dy))
    return y


def lstm(tape: GradientTape, name: str, x: Floats, state: State | None) -> State:
    """h and c at every time step, going on from `state`. No gradient flows back into that state."""
    recurrent = tape.weights[f"{name} recurrent"]
    # Dropping recurrent weights (Merity et al., 2018) costs nothing inside the loop.
    if (mask := tape.mask(recurrent.shape, tape.dropout)) is not None:
        recurrent = recurrent * mask
    gates = linear(tape, name, x)
    steps, streams, size = len(x), x.shape[1], len(recurrent)
    h, c = np.empty((2, steps + 1, streams, size), gates.dtype)
    h[0], c[0] = state or (0, 0)  # h and c are (time + 1, stream, size)
    tanh_c = np.empty_like(c[1:])
    # The first three gates are σ(2z) = (1 + tanh z) / 2, so that one tanh serves all four.
    slope, shift = np.repeat(np.array([[0.5, 0.5, 0.5, 1], [0.5, 0.5, 0.5, 0]], gates.dtype), size, axis=1)
    i, f, o, g = np.split(gates, 4, axis=2)  # views of the input, forget and output gates, and the candidate
    for t, z in enumerate(gates):
        z += h[t] @ recurrent
        np.tanh(z, out=z)
        z *= slope
        z += shift
        np.add(f[t] * c[t], i[t] * g[t], out=c[t + 1])
        np.multiply(o[t], np.tanh(c[t + 1], out=tanh_c[t]), out=h[t + 1])

    def backward(dh: Floats) -> Floats:
        from lmexplorer.models.neural.kernels import lstm_gradient

        dc, transposed = np.zeros_like(c[0]), recurrent.T
        for t in reversed(range(steps)):
            lstm_gradient(gates[t], c[t], tanh_c[t], dh[t], dc)  # gates[t] becomes its own gradient
            if t:
                dh[t - 1] += gates[t] @ transposed
        gradient = as_rows(h[:-1]).T @ as_rows(gates)
        tape.gradients[f"{name} recurrent"] += gradient if mask is None else gradient * mask
        return gates

    tape.record(backward)
    return h[1:], c[1:]
