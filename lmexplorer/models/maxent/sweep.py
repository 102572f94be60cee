"""An exact pass over a text, token by token, for features that do not nest.

Z is summed class by class: Z = Σ_c factor(c) · mass(c). A feature that predicts a class changes one factor;
a feature that predicts a word corrects one class's mass. The tokens are visited in order of their n-gram
histories, so the n-grams' corrections are made once for all the tokens that share them. A token thus costs
a few operations for each class and each feature that could fire, rather than for each word of the
vocabulary. Every weight is kept as exp(λ), so the loops only multiply.
"""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numba import njit

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.monitor import Monitor
from lmexplorer.models.maxent.features import Features
from lmexplorer.models.maxent.objective import Heartbeat
from lmexplorer.models.maxent.templates import WIDEST

_LANES = 2  # threads; fixed, so that sums are made in the same order on every machine
_BATCH = 20_000  # tokens for each lane between heartbeats


class _Tokens(NamedTuple):
    """In the order in which they are visited."""

    position: Ints
    word: Ints
    histories: Ints  # tokens × lengths, as `Nest` numbers them
    class_spans: Ints  # tokens × templates × (first feature, end)
    word_spans: Ints


class _Tables(NamedTuple):
    """Features that do not nest are numbered from 0 here."""

    class_of: Ints
    followers: Ints  # the n-grams after history h are followers[h] to followers[h + 1]
    last_word: Ints  # of each n-gram
    suffix: Ints
    target: Ints  # of each pair
    text: Ints
    recent: Ints  # for each position, as from `Recent.occurrences`
    following: Ints
    by_distance: Ints


class _Sums(NamedTuple):
    """One lane's part of the expected counts."""

    reach: Floats  # for each n-gram, Σ factor / Z over the tokens that follow its history
    extra: Floats  # for each n-gram, what the corrections add to its expected count
    expected: Floats  # for each feature that does not nest


class Sweep:
    def __init__(self, features: Features, ids: Ints, monitor: Monitor) -> None:
        self.features, self.length, nest = features, len(ids), features.nest
        self.first = features.families[features.unnested[0]].start
        histories = nest.matches(ids, whole=False)[0]
        order = np.lexsort([ids * 0, *histories[::-1]])
        order = order[features.vocabulary.scored(ids)[order]]
        spans = []
        for by_class in (True, False):
            some = [pairs for pairs in features.pairs if pairs.by_class == by_class]
            spans.append(np.empty((len(order), len(some), 2), np.uint32))
            for column, pairs in enumerate(some):
                monitor.progress((column / len(some) + len(spans) - 1) / 2, "Matching features")
                first = features.families[pairs].start - self.first
                spans[-1][:, column] = first + pairs.spans(pairs.contexts(ids)[order])
        self.tokens = _Tokens(order, _unsigned(ids[order]), np.ascontiguousarray(histories.T[order]), *spans)

        none = np.zeros(0, np.int32)
        recent, following, by_distance = none, none, np.zeros(1, np.int32)
        if features.recent:
            recent, following = features.recent.occurrences(ids)
            by_distance = features.recent.by_distance + features.families[features.recent].start - self.first
        levels = features.trie.levels
        starts = [level.starts[:-1] + first for level, first in zip(levels, nest.first, strict=False)]
        by_class = any(pairs.by_class for pairs in features.pairs)
        self.tables = _Tables(
            _unsigned(features.classes if by_class else np.zeros(len(features.words))),
            _unsigned(*starts[1:], [nest.size]),
            _unsigned(*(level.words for level in levels)),
            _unsigned(levels[0].words, *(suffix + below.start for _, below, suffix, _ in nest.links)),
            _unsigned(none, *(pairs.keys % len(pairs.target) for pairs in features.pairs)),
            _unsigned(ids),
            _unsigned(recent),
            following,
            _unsigned(by_distance),
        )

    def log_probs(self, weights: Floats, heartbeat: Heartbeat) -> Floats:
        own, z, _ = self._run(self.features.masses(weights), weights, heartbeat, learn=False)
        log_probs = np.zeros(self.length)
        log_probs[self.tokens.position] = np.log2(own / z)
        return log_probs

    def expect(self, weights: Floats, heartbeat: Heartbeat) -> tuple[float, Floats, Floats]:
        mass = self.features.masses(weights)
        _, z, lanes = self._run(mass, weights, heartbeat, learn=True)
        reach, extra, expected = (np.add(*parts) for parts in zip(*lanes, strict=True))
        return float(np.log(z).sum()), self.features.nest.expected(mass, reach, extra), expected

    def _run(
        self, mass: Floats, weights: Floats, heartbeat: Heartbeat, learn: bool
    ) -> tuple[Floats, Floats, list[_Sums]]:
        boost, count = np.exp(weights[self.first :]), len(self.tokens.word)
        own, z = np.empty(count), np.empty(count)
        lanes = [_Sums(*(np.zeros(len(like) * learn) for like in (mass, mass, boost))) for _ in range(_LANES)]

        def visit(begin: int, sums: _Sums) -> None:
            _visit(self.tokens, self.tables, mass, boost, begin, min(begin + _BATCH, count), own, z, sums)

        with ThreadPoolExecutor(_LANES) as pool:
            for begin in range(0, count, _LANES * _BATCH):
                heartbeat()
                list(pool.map(visit, range(begin, count, _BATCH), lanes))
        return own, z, lanes


def _unsigned(*parts: Ints | list[int]) -> Ints:
    """Numba checks a signed index for being negative, which slows the inner loops."""
    return np.concatenate(parts, dtype=np.uint32, casting="unsafe")


@njit(cache=True, nogil=True, fastmath={"reassoc", "contract"}, error_model="numpy")
def _visit(
    tokens: _Tokens,
    tables: _Tables,
    mass: Floats,
    boost: Floats,
    begin: int,
    end: int,
    own: Floats,
    z: Floats,
    sums: _Sums,
) -> None:
    """Fill in each token's unnormalised probability and its Z; and add to `sums`, unless they are empty."""
    class_of, followers, last_word, suffix, target, text, recent, following, by_distance = tables
    reach, extra, expected = sums
    words, classes, lengths = len(class_of), class_of.max() + 1, tokens.histories.shape[1]
    learn, window = len(reach) > 0, len(by_distance) - 1

    # The open histories are a stack. Row k of the class tables belongs to the one of length k.
    stack, depth = np.empty(lengths, np.int32), 0
    class_mass, class_reach = np.zeros((lengths + 1, classes)), np.zeros((lengths + 1, classes))
    longest, base = np.arange(words).astype(np.uint32), mass[:words].copy()  # each word's n-gram and its mass
    value = base.copy()  # the same, with one token's corrections
    for w in range(words):
        class_mass[0, class_of[w]] += base[w]
    factor, corrected = np.empty(classes), np.empty(classes)
    room = WIDEST * tokens.word_spans.shape[1] + window + 1
    fired, fired_word = np.empty(room, np.uint32), np.empty(room, np.uint32)

    for t in range(begin, end + 1):
        shared = 0
        while t < end and shared < depth and stack[shared] == tokens.histories[t, shared]:
            shared += 1
        while depth > shared:
            depth -= 1
            for g in range(followers[stack[depth]], followers[stack[depth] + 1]):
                w = last_word[g]
                longest[w] = suffix[g]
                value[w] = base[w] = mass[suffix[g]]
                if learn:
                    reach[g] += class_reach[depth + 1, class_of[w]]
            for c in range(classes):
                class_reach[depth, c] += class_reach[depth + 1, c]
        if t == end:
            break
        while depth < lengths and tokens.histories[t, depth] >= 0:
            history = stack[depth] = tokens.histories[t, depth]
            depth += 1
            for c in range(classes):
                class_mass[depth, c], class_reach[depth, c] = class_mass[depth - 1, c], 0.0
            for g in range(followers[history], followers[history + 1]):
                w = last_word[g]
                class_mass[depth, class_of[w]] += mass[g] - base[w]
                longest[w] = g
                value[w] = base[w] = mass[g]

        for c in range(classes):
            factor[c], corrected[c] = 1.0, class_mass[depth, c]
        for k in range(tokens.class_spans.shape[1]):
            for f in range(tokens.class_spans[t, k, 0], tokens.class_spans[t, k, 1]):
                factor[target[f]] *= boost[f]
        count, position = 0, tokens.position[t]
        for k in range(tokens.word_spans.shape[1]):
            for f in range(tokens.word_spans[t, k, 0], tokens.word_spans[t, k, 1]):
                fired[count], fired_word[count] = f, target[f]
                count += 1
        for at in range(max(position - window, 0), position):
            fired[count], fired_word[count] = recent[at] + by_distance[position - at], text[at]
            count += following[at] >= position  # only a word's latest occurrence counts
        for i in range(count):
            w = fired_word[i]
            corrected[class_of[w]] += value[w] * (boost[fired[i]] - 1)
            value[w] *= boost[fired[i]]
        total = 0.0
        for c in range(classes):
            total += factor[c] * corrected[c]
        own[t], z[t] = value[tokens.word[t]] * factor[class_of[tokens.word[t]]], total

        if learn:
            for c in range(classes):
                factor[c] *= 1 / total
                class_reach[depth, c] += factor[c]
                corrected[c] *= factor[c]  # now P(class)
            for k in range(tokens.class_spans.shape[1]):
                for f in range(tokens.class_spans[t, k, 0], tokens.class_spans[t, k, 1]):
                    expected[f] += corrected[target[f]]
            for i in range(count):
                expected[fired[i]] += value[fired_word[i]] * factor[class_of[fired_word[i]]]
        for i in range(count):
            w = fired_word[i]
            if learn:
                extra[longest[w]] += (value[w] - base[w]) * factor[class_of[w]]
            value[w] = base[w]

    if learn:
        for w in range(words):
            reach[w] += class_reach[0, class_of[w]]
