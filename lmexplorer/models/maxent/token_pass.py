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

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.compiling import njit
from lmexplorer.core.monitor import Monitor
from lmexplorer.models.maxent.features import MaxentFeatures
from lmexplorer.models.maxent.objective import Heartbeat
from lmexplorer.models.maxent.templates import MOST_NEXT_WORDS

_THREADS = 2  # threads; fixed, so that sums are made in the same order on every machine
_BATCH = 20_000  # tokens for each thread between heartbeats


class _VisitedTokens(NamedTuple):
    """In the order in which they are visited."""

    position: Ints
    word: Ints
    histories: Ints  # tokens × lengths, as `NestedNgrams` numbers them
    class_spans: Ints  # tokens × templates × (first feature, end)
    word_spans: Ints


class _FeatureTables(NamedTuple):
    """Features that do not nest are numbered from 0 here."""

    class_of: Ints
    followers: Ints  # the n-grams after history h are followers[h] to followers[h + 1]
    last_word: Ints  # of each n-gram
    suffix: Ints
    target: Ints  # of each pair
    text: Ints
    recent: Ints  # for each position, as from `RecentWordFeatures.occurrences`
    following: Ints
    by_distance: Ints


class _ExpectationSums(NamedTuple):
    """One thread's part of the expected counts."""

    inverse_z_sums: Floats  # for each n-gram, Σ factor / Z over the tokens that follow its history
    extra: Floats  # for each n-gram, what the corrections add to its expected count
    expected: Floats  # for each feature that does not nest


class TokenPass:
    """A `likelihood.TextPass` that works out Z for each token."""

    def __init__(self, features: MaxentFeatures, ids: Ints, monitor: Monitor) -> None:
        self.features, self.length, nested = features, len(ids), features.nested
        self.first = features.families[features.unnested[0]].start
        histories = nested.matches(ids, whole=False)[0]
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
        self.tokens = _VisitedTokens(
            order, _unsigned(ids[order]), np.ascontiguousarray(histories.T[order]), *spans
        )

        none = np.zeros(0, np.int32)
        recent, following, by_distance = none, none, np.zeros(1, np.int32)
        if features.recent:
            recent, following = features.recent.occurrences(ids)
            by_distance = features.recent.by_distance + features.families[features.recent].start - self.first
        levels = features.trie.levels
        starts = [level.starts[:-1] + first for level, first in zip(levels, nested.first, strict=False)]
        by_class = any(pairs.by_class for pairs in features.pairs)
        self.tables = _FeatureTables(
            _unsigned(features.classes if by_class else np.zeros(len(features.words))),
            _unsigned(*starts[1:], [nested.size]),
            _unsigned(*(level.words for level in levels)),
            _unsigned(levels[0].words, *(suffix + below.start for _, below, suffix, _ in nested.links)),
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
        _, z, thread_sums = self._run(mass, weights, heartbeat, learn=True)
        inverse_z_sums, extra, expected = (np.add(*parts) for parts in zip(*thread_sums, strict=True))
        return float(np.log(z).sum()), self.features.nested.expected(mass, inverse_z_sums, extra), expected

    def _run(
        self, mass: Floats, weights: Floats, heartbeat: Heartbeat, learn: bool
    ) -> tuple[Floats, Floats, list[_ExpectationSums]]:
        exp_weights, count = np.exp(weights[self.first :]), len(self.tokens.word)
        own, z = np.empty(count), np.empty(count)
        ngrams, unnested = (len(mass), len(exp_weights)) if learn else (0, 0)
        thread_sums = [
            _ExpectationSums(np.zeros(ngrams), np.zeros(ngrams), np.zeros(unnested)) for _ in range(_THREADS)
        ]

        def visit(begin: int, sums: _ExpectationSums) -> None:
            _visit(
                self.tokens, self.tables, mass, exp_weights, begin, min(begin + _BATCH, count), own, z, sums
            )

        with ThreadPoolExecutor(_THREADS) as pool:
            for begin in range(0, count, _THREADS * _BATCH):
                heartbeat()
                list(pool.map(visit, range(begin, count, _BATCH), thread_sums))
        return own, z, thread_sums


def _unsigned(*parts: Ints | list[int]) -> Ints:
    """Numba checks a signed index for being negative, which slows the inner loops."""
    return np.concatenate(parts, dtype=np.uint32, casting="unsafe")


@njit(cache=True, nogil=True, fastmath={"reassoc", "contract"}, error_model="numpy")
def _visit(
    tokens: _VisitedTokens,
    tables: _FeatureTables,
    mass: Floats,
    exp_weights: Floats,
    begin: int,
    end: int,
    own: Floats,
    z: Floats,
    sums: _ExpectationSums,
) -> None:
    """Fill in each token's unnormalised probability and its Z; and add to `sums`, unless they are empty."""
    class_of, followers, last_word, suffix, target, text, recent, following, by_distance = tables
    inverse_z_sums, extra, expected = sums
    words, classes, lengths = len(class_of), class_of.max() + 1, tokens.histories.shape[1]
    learn, window = len(inverse_z_sums) > 0, len(by_distance) - 1

    # The open histories are a stack. Row k of the class tables belongs to the one of length k.
    stack, depth = np.empty(lengths, np.int32), 0
    class_mass, class_inverse_z = np.zeros((lengths + 1, classes)), np.zeros((lengths + 1, classes))
    longest, base = np.arange(words).astype(np.uint32), mass[:words].copy()  # each word's n-gram and its mass
    value = base.copy()  # the same, with one token's corrections
    for w in range(words):
        class_mass[0, class_of[w]] += base[w]
    factor, corrected = np.empty(classes), np.empty(classes)
    room = MOST_NEXT_WORDS * tokens.word_spans.shape[1] + window + 1
    fired, fired_word = np.empty(room, np.uint32), np.empty(room, np.uint32)

    for t in range(begin, end + 1):
        # Leave the histories that this token does not share with the last, undoing their corrections.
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
                    inverse_z_sums[g] += class_inverse_z[depth + 1, class_of[w]]
            for c in range(classes):
                class_inverse_z[depth, c] += class_inverse_z[depth + 1, c]
        if t == end:
            break
        # Enter its longer histories. Each corrects the mass of the words seen after it.
        while depth < lengths and tokens.histories[t, depth] >= 0:
            history = stack[depth] = tokens.histories[t, depth]
            depth += 1
            for c in range(classes):
                class_mass[depth, c], class_inverse_z[depth, c] = class_mass[depth - 1, c], 0.0
            for g in range(followers[history], followers[history + 1]):
                w = last_word[g]
                class_mass[depth, class_of[w]] += mass[g] - base[w]
                longest[w] = g
                value[w] = base[w] = mass[g]

        # Apply the other features that fire here, and sum Z over the classes.
        for c in range(classes):
            factor[c], corrected[c] = 1.0, class_mass[depth, c]
        for k in range(tokens.class_spans.shape[1]):
            for f in range(tokens.class_spans[t, k, 0], tokens.class_spans[t, k, 1]):
                factor[target[f]] *= exp_weights[f]
        count, position = 0, tokens.position[t]
        for k in range(tokens.word_spans.shape[1]):
            for f in range(tokens.word_spans[t, k, 0], tokens.word_spans[t, k, 1]):
                fired[count], fired_word[count] = f, target[f]
                count += 1
        for at in range(max(position - window, 0), position):
            fired[count], fired_word[count] = recent[at] + by_distance[position - at], text[at]
            # Only a word's latest occurrence counts. An `if` here would be mispredicted half of the time.
            count += int(following[at] >= position)
        for i in range(count):
            w = fired_word[i]
            corrected[class_of[w]] += value[w] * (exp_weights[fired[i]] - 1)
            value[w] *= exp_weights[fired[i]]
        total = 0.0
        for c in range(classes):
            total += factor[c] * corrected[c]
        own[t], z[t] = value[tokens.word[t]] * factor[class_of[tokens.word[t]]], total

        # Add this token's probabilities to the expected counts, and undo its corrections.
        if learn:
            for c in range(classes):
                factor[c] *= 1 / total
                class_inverse_z[depth, c] += factor[c]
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
            inverse_z_sums[w] += class_inverse_z[0, class_of[w]]
