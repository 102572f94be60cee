"""A transformer's steps other than attention, each beside its own gradient. Arrays are (B, T, feature).

As in `neural/layers.py`, a step leaves a function on the tape that turns the gradient of its output, which
it may overwrite, into the gradient of its input.
"""

import itertools
import math
from collections.abc import Callable, Iterator

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.models.neural.layers import GradientTape, as_rows, scale
from lmexplorer.models.transformer.architecture import Activation, Architecture

_CACHED_NUMBERS = 2**16
"""An activation of several steps works on this many numbers at a time, to stay in the processor's cache."""
_GELU_SLOPE, _GELU_CUBIC = math.sqrt(2 / math.pi), 0.044715


def add_positions(tape: GradientTape, x: Floats, positions: Ints) -> Floats:
    def backward(dy: Floats) -> Floats:
        np.add.at(tape.gradients["positions"], positions, dy.sum(axis=0))
        return dy

    tape.record(backward)
    return x + tape.weights["positions"][positions]


def dropout(tape: GradientTape, x: Floats) -> Floats:
    mask = tape.mask(x.shape, tape.dropout)
    return x if mask is None else scale(tape, x, mask)


def skip_connection(tape: GradientTape, x: Floats) -> Callable[[Floats], Floats]:
    """Call it where x branches off. It returns the function that adds x to the end of the branch."""
    skipped: list[Floats] = []
    tape.record(lambda dx: np.add(dx, skipped.pop(), out=dx))

    def backward(dy: Floats) -> Floats:
        skipped.append(dy.copy())
        return dy

    def add_x(y: Floats) -> Floats:
        tape.record(backward)
        return np.add(y, x, out=y)

    return add_x


def linear(tape: GradientTape, x: Floats, *names: str) -> Floats:
    """x W + b for each of the names, side by side."""
    rows, matrices = as_rows(x), [tape.weights[f"{name} matrix"] for name in names]
    edges = [0, *itertools.accumulate(matrix.shape[1] for matrix in matrices)]
    columns = [slice(start, end) for start, end in itertools.pairwise(edges)]
    y = np.empty((len(rows), edges[-1]), x.dtype)
    for name, matrix, part in zip(names, matrices, columns, strict=True):
        np.matmul(rows, matrix, out=y[:, part])
        if f"{name} bias" in tape.weights:
            y[:, part] += tape.weights[f"{name} bias"]

    def backward(dy: Floats) -> Floats:
        dy = as_rows(dy)
        d_matrices = rows.T @ dy
        for name, part in zip(names, columns, strict=True):
            tape.gradients[f"{name} matrix"] += d_matrices[:, part]
            if f"{name} bias" in tape.weights:
                tape.gradients[f"{name} bias"] += dy[:, part].sum(axis=0)
        return (dy @ np.hstack(matrices).T).reshape(x.shape)

    tape.record(backward)
    return y.reshape(*x.shape[:-1], -1)


def normalise(tape: GradientTape, shape: Architecture, x: Floats, name: str) -> Floats:
    """RMSNorm: x / √mean(x²), times a gain. LayerNorm first takes away the mean, and last adds a bias."""
    gain, bias = tape.weights.get(f"{name} gain"), tape.weights.get(f"{name} bias")
    if shape.norm == "layer":
        x = x - _mean(x)
    factor = 1 / np.sqrt(_mean_product(x, x) + shape.epsilon)
    unit = x * factor

    def backward(dy: Floats) -> Floats:
        if bias is not None:
            tape.gradients[f"{name} bias"] += as_rows(dy).sum(axis=0)
        if gain is not None:
            tape.gradients[f"{name} gain"] += np.einsum("ij,ij->j", as_rows(dy), as_rows(unit))
            dy *= gain
        dy -= unit * _mean_product(dy, unit)  # a change of length alone changes nothing
        dy *= factor
        if shape.norm == "layer":
            dy -= _mean(dy)
        return dy

    tape.record(backward)
    if gain is None:
        return unit
    y = unit * gain
    if bias is not None:
        y += bias
    return y


def squared_relu(tape: GradientTape, x: Floats) -> Floats:
    """max(x, 0)² (So et al., 2021)."""
    positive = np.maximum(x, np.zeros(x.shape[-1], x.dtype), out=x)  # much faster than with a scalar

    def backward(dy: Floats) -> Floats:
        dy *= positive
        dy *= 2
        return dy

    tape.record(backward)
    return np.square(positive)


def gelu(tape: GradientTape, x: Floats) -> Floats:
    """x (1 + tanh(√(2/π) (x + 0.044715 x³))) / 2 (Hendrycks and Gimpel, 2016)."""
    y = np.empty_like(x)
    for inputs, out in _pieces(x, y):
        np.square(inputs, out=out)
        out *= _GELU_SLOPE * _GELU_CUBIC
        out += _GELU_SLOPE
        out *= inputs
        np.tanh(out, out=out)
        out += 1
        out *= inputs
        out *= 0.5

    def backward(dy: Floats) -> Floats:
        tanh = np.tanh(_GELU_SLOPE * (x + _GELU_CUBIC * x**3))
        return dy * (1 + tanh + x * (1 - tanh**2) * _GELU_SLOPE * (1 + 3 * _GELU_CUBIC * x**2)) / 2

    tape.record(backward)
    return y


def gated_silu(tape: GradientTape, x: Floats) -> Floats:
    """g σ(g) u, where g is the first half of x and u the second (Shazeer, 2020)."""
    gate, up = x[..., : x.shape[-1] // 2], x[..., x.shape[-1] // 2 :]
    y = np.empty(gate.shape, x.dtype)
    for g, u, out in _pieces(gate, up, y):
        half = g * 0.5
        np.tanh(half, out=out)  # σ(g) = (1 + tanh(g / 2)) / 2, which cannot overflow
        out += 1
        out *= half
        out *= u

    def backward(dy: Floats) -> Floats:
        sigmoid = (1 + np.tanh(gate / 2)) / 2
        d_gate = dy * up * sigmoid * (1 + gate * (1 - sigmoid))
        return np.concatenate([d_gate, dy * gate * sigmoid], axis=-1)

    tape.record(backward)
    return y


ACTIVATIONS: dict[Activation, Callable[[GradientTape, Floats], Floats]] = {
    "squared relu": squared_relu,
    "gelu": gelu,
    "gated silu": gated_silu,
}


def _mean(x: Floats) -> Floats:
    mean: Floats = np.einsum("...i->...", x)[..., None] / x.shape[-1]  # quicker than x.mean
    return mean


def _mean_product(a: Floats, b: Floats) -> Floats:
    mean: Floats = np.einsum("...i,...i->...", a, b)[..., None] / a.shape[-1]
    return mean


def _pieces(*arrays: Floats) -> Iterator[list[Floats]]:
    """The same few rows of each array at a time."""
    tables = [as_rows(array) for array in arrays]
    step = math.ceil(_CACHED_NUMBERS / tables[0].shape[1])
    for start in range(0, len(tables[0]), step):
        yield [table[start : start + step] for table in tables]
