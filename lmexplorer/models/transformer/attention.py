"""Attention, softmax(q kᵀ / √D) v, with its masks, its rotary positions and its gradient.

Shapes: B texts, T queries and S keys. Each of G heads of keys and values is shared by R heads of queries,
and a head has D numbers.
"""

from dataclasses import dataclass

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.models.neural.layers import GradientTape, as_rows
from lmexplorer.models.transformer.architecture import Architecture
from lmexplorer.models.transformer.prefix_tree import PrefixTree

_QUERIES_AT_ONCE = 128
_SAFE_SCORE = 60
"""The exponential of a score within ± this fits a 32-bit float with room to spare."""


@dataclass(frozen=True)
class Mask:
    """What a block of queries sees. Keys that none of them sees are left out, and so cost nothing."""

    queries: slice
    keys: slice | Ints
    penalty: Floats
    """(queries, keys): 0 where the query sees the key, and −∞ elsewhere."""


def masks(tokens: int, earlier: int, tree: PrefixTree | None) -> list[Mask]:
    """Token j is seen by the tokens from j up to ends[j]: all that follow, or its descendants in a tree."""
    ends = np.full(earlier + tokens, earlier + tokens)
    if tree:
        ends[earlier:] = earlier + tree.ends
    blocks = []
    for start in range(0, tokens, _QUERIES_AT_ONCE):
        stop = min(start + _QUERIES_AT_ONCE, tokens)
        queries = earlier + np.arange(start, stop)[:, None]
        keys = np.flatnonzero(ends[: earlier + stop] > earlier + start)
        penalty = np.where((keys <= queries) & (queries < ends[keys]), np.float32(0), np.float32(-np.inf))
        unbroken = len(keys) == earlier + stop  # a slice copies nothing
        blocks.append(Mask(slice(start, stop), slice(len(keys)) if unbroken else keys, penalty))
    return blocks


def attend(
    tape: GradientTape,
    shape: Architecture,
    queries: Floats,
    keys_and_values: Floats,
    masks: list[Mask],
    shown: list[Floats] | None,
) -> Floats:
    """Each head's weighted mean of the values, (B, T, C). The weights are appended to `shown`."""

    def by_head(x: Floats) -> Floats:
        return x.reshape(*x.shape[:2], shape.key_value_heads, -1, shape.head_width).transpose(0, 2, 3, 1, 4)

    scale = shape.head_width**-0.5
    q = by_head(queries * scale)  # (B, G, R, T, D)
    k = by_head(keys_and_values[..., : shape.key_width])  # (B, G, 1, S, D)
    v = by_head(keys_and_values[..., shape.key_width :])
    y = np.empty(queries.shape, queries.dtype)
    kept = []
    for mask in masks:
        scores = q[..., mask.queries, :] @ k[..., mask.keys, :].mT  # (B, G, R, T, S)
        weights = _softmax(scores, mask.penalty)
        np.matmul(weights, v[..., mask.keys, :], out=by_head(y)[..., mask.queries, :])  # (B, G, R, T, D)
        if tape.gradients or shown is not None:
            kept.append(weights)
    if shown is not None:
        whole = np.zeros((*q.shape[:-1], k.shape[-2]), y.dtype)
        for mask, weights in zip(masks, kept, strict=True):
            whole[..., mask.queries, mask.keys] = weights
        shown.append(whole.reshape(len(y), shape.heads, *whole.shape[-2:]))

    def backward(dy: Floats) -> Floats:
        d_qkv = np.zeros((*y.shape[:2], shape.query_width + 2 * shape.key_width), y.dtype)
        dq, dk, dv = map(
            by_head, np.split(d_qkv, [shape.query_width, shape.query_width + shape.key_width], axis=-1)
        )
        for mask, weights in zip(masks, kept, strict=True):
            d_mean = by_head(dy)[..., mask.queries, :]
            dv[..., mask.keys, :] += _sum_over_sharers(weights.mT @ d_mean)
            d_scores = d_mean @ v[..., mask.keys, :].mT
            d_scores -= np.einsum("...s,...s->...", d_scores, weights)[..., None]  # through the softmax
            d_scores *= weights
            np.matmul(d_scores, k[..., mask.keys, :], out=dq[..., mask.queries, :])
            dk[..., mask.keys, :] += _sum_over_sharers(d_scores.mT @ q[..., mask.queries, :])
        d_qkv[..., : shape.query_width] *= scale
        return d_qkv

    tape.record(backward)
    return y


def turns(shape: Architecture, positions: Ints, dtype: np.dtype) -> Floats:
    """exp(i × position × frequency) for each pair of numbers in a token's queries and keys."""
    frequencies = shape.rotary_base ** -(np.arange(0, shape.head_width, 2) / shape.head_width)
    one_head = np.exp(1j * positions[:, None] * frequencies).astype(np.result_type(dtype, np.complex64))
    return np.tile(one_head, shape.heads + shape.key_value_heads)


def rotate(tape: GradientTape, shape: Architecture, qkv: Floats, turns: Floats) -> Floats:
    """Rotary positions (Su et al., 2021), in place: a pair of numbers is a complex number, and is turned.

    A query's product with a key then depends on how far apart they are, and not on where they are.
    """

    def regroup(x: Floats, rows: int) -> None:
        """Read each head as so many rows, and write it by columns. Queries and keys are reordered alike."""
        if shape.rotary_pairs == "halves":
            x[...] = x.reshape(-1, rows, shape.head_width // rows).mT.reshape(x.shape)

    def backward(d_qkv: Floats) -> Floats:
        d_qk = d_qkv[..., : -shape.key_width]
        d_qk.view(turns.dtype)[...] *= turns.conj()
        regroup(d_qk, shape.head_width // 2)
        return d_qkv

    tape.record(backward)
    qk = qkv[..., : -shape.key_width]
    regroup(qk, 2)
    qk.view(turns.dtype)[...] *= turns
    return qkv


def _softmax(scores: Floats, penalty: Floats) -> Floats:
    """In place. Finding each row's largest score is slow, so it is taken away only if exp could overflow."""
    safe = scores.min() > -_SAFE_SCORE and scores.max() < _SAFE_SCORE
    scores += penalty
    rows = as_rows(scores)
    if not safe:
        rows -= rows.max(axis=1, keepdims=True)
    np.exp(rows, out=rows)
    rows *= 1 / (rows @ np.ones((rows.shape[1], 1), rows.dtype))
    return rows.reshape(scores.shape)


def _sum_over_sharers(gradient: Floats) -> Floats:
    return gradient if gradient.shape[2] == 1 else gradient.sum(axis=2, keepdims=True)
