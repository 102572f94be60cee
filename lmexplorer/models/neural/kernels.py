"""Compiled loops. Only training imports this module, so using a model never waits for Numba."""

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.compiling import njit

_compiled = njit(cache=True, fastmath=True, error_model="numpy")
_ONE, _TWO, _EPSILON = np.float32(1), np.float32(2), np.float32(1e-8)


@_compiled
def add_rows(table: Floats, ids: Ints, rows: Floats) -> None:
    """table[ids] += rows, with repeated ids adding up and blanks left out."""
    for n in range(len(ids)):
        if ids[n] >= 0:
            target, row = table[ids[n]], rows[n]
            for k in range(len(row)):
                target[k] += row[k]


@_compiled
def lstm_gradient(gates: Floats, c_before: Floats, tanh_c: Floats, dh: Floats, dc: Floats) -> None:
    """One step back in time: `gates` becomes the gradient of their inputs, and `dc` that of `c_before`."""
    size = dh.shape[1]
    for b in range(len(gates)):
        z = gates[b]
        zi, zf, zo, zg = z[:size], z[size : 2 * size], z[2 * size : 3 * size], z[3 * size :]
        for k in range(size):
            i, f, o, g, s = zi[k], zf[k], zo[k], zg[k], tanh_c[b, k]
            cell = dc[b, k] + dh[b, k] * o * (_ONE - s * s)
            zi[k] = cell * g * _TWO * i * (_ONE - i)
            zf[k] = cell * c_before[b, k] * _TWO * f * (_ONE - f)
            zo[k] = dh[b, k] * s * _TWO * o * (_ONE - o)
            zg[k] = cell * i * (_ONE - g * g)
            dc[b, k] = cell * f


@_compiled
def adamw(weights: Floats, gradient: Floats, mean: Floats, square: Floats, factors: Floats) -> None:
    """One update in a single pass over memory, which also clears the gradient."""
    clip, beta1, beta2, keep, rate = factors[0], factors[1], factors[2], factors[3], factors[4]
    for k in range(len(weights)):
        m = g = gradient[k] * clip
        if beta1:
            m = mean[k] = beta1 * mean[k] + (_ONE - beta1) * g
        v = beta2 * square[k] + (_ONE - beta2) * g * g
        weights[k] = keep * weights[k] - rate * m / (np.sqrt(v) + _EPSILON)
        square[k], gradient[k] = v, 0
