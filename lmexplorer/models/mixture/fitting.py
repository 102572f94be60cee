"""Fitting a mixture on dev text: its weights by EM, and its caches by search."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.models.base import Model
from lmexplorer.models.mixture.cache import Cache, StateCache, WordCache

TUNING_TOKENS = 30_000
_MOST_EM_TOKENS = 100_000
_SHARPNESSES = (4.0, 6.0, 9.0, 13.0, 20.0)
_PRIORS = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0)


def fit_weights(probs: Floats, rounds: int = 300) -> Floats:
    """EM: each weight becomes its part's mean share of the tokens' probability, again and again."""
    probs = probs[:, :: probs.shape[1] // _MOST_EM_TOKENS + 1].astype(np.float64)
    probs = probs[:, probs.any(axis=0)]  # a token that no part allows says nothing about the weights
    weights = np.full(len(probs), 1 / len(probs))
    if not probs.size:
        return weights
    for _ in range(rounds):
        before, weights = weights, normalised(weights * (probs @ (1 / (weights @ probs))))
        if np.abs(weights - before).max() < 1e-6:
            break
    return weights


def part_probs(
    members: Sequence[Model], caches: Sequence[Cache], ids: Ints, starts: Ints, monitor: Monitor = SILENT
) -> Floats:
    """The probability that each member and cache gives each token: (member or cache, token).

    `starts` are where the documents begin.
    """
    known = {}  # a hidden-state cache yields its host's log probabilities too
    tallies = []
    for cache in caches:
        if isinstance(cache, StateCache):
            shares = 0.7 * np.r_[starts, len(ids)] / max(len(ids), 1)
            counted = [
                cache.count_votes(members[cache.host], document, [cache.sharpness], monitor.part(a, b))
                for document, a, b in zip(np.split(ids, starts[1:]), shares, shares[1:], strict=False)
            ]
            known[cache.host] = np.concatenate([log_probs for log_probs, _ in counted])
            tallies.append(tuple(np.hstack([tally for _, (tally,) in counted])))
        elif isinstance(cache, WordCache):
            tallies.append(cache.count_votes(members[cache.host], ids, starts))
    rows = []
    for k, model in enumerate(members):
        monitor.progress(0.7 + 0.3 * k / len(members), f"Scoring with {model.title}")
        rows.append(
            np.exp2(known[k] if k in known else model.document_log_probs(ids, starts), dtype=np.float64)
        )
    rows += [
        cache.smooth(votes, total, rows[cache.host])
        for cache, (votes, total) in zip(caches, tallies, strict=True)
    ]
    return np.array(rows)


def tuned_cache(cache: Cache, members: Sequence[Model], dev: Ints, monitor: Monitor) -> Cache:
    """A hidden-state cache with the θ and α that add most to the members. A word cache stays as it is."""
    if not isinstance(cache, StateCache):
        return cache
    dev = dev[:TUNING_TOKENS]
    own, tallies = cache.count_votes(members[cache.host], dev, _SHARPNESSES, monitor)
    rows = np.exp2([own if k == cache.host else model.log_probs(dev) for k, model in enumerate(members)])
    counted, trials = members[0].vocabulary.predicted[dev], {}
    for sharpness, (votes, total) in zip(_SHARPNESSES, tallies, strict=True):
        for prior in _PRIORS:
            trial = replace(cache, sharpness=sharpness, prior=prior)
            probs = np.vstack([rows, trial.smooth(votes, total, rows[cache.host])])[:, counted]
            trials[trial] = mixed_bits(fit_weights(probs, rounds=20), probs)
    return min(trials, key=trials.__getitem__)


def mixed_bits(weights: Floats, probs: Floats) -> float:
    with np.errstate(divide="ignore"):
        mixed = weights.astype(probs.dtype) @ probs
        return float(-np.log2(mixed).mean(dtype=np.float64)) if probs.size else math.nan


def normalised(weights: Sequence[float] | Floats) -> Floats:
    return np.divide(weights, np.sum(weights))
