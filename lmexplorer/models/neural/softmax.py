"""A softmax in two levels (Goodman, 2001), whose word vectors are the input embeddings.

The first level chooses among the commonest words and the groups of rarer ones; the second chooses a word
within its group. Each is an ordinary softmax, so the whole is exactly normalised, yet scoring one word
takes about √V products in place of V.
"""

import math

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.models.neural.layers import GradientTape, Weights
from lmexplorer.text.vocabulary import Vocabulary

_INITIAL_SPREAD = 0.05


class Softmax:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        words = len(vocabulary)
        self.width = words if words <= 500 else round(4 * math.sqrt(words))
        """Ids below this are at the first level. Each later run of this many ids is a group."""
        self.starts = np.arange(self.width, words, self.width)
        self.never_predicted = np.flatnonzero(
            ~vocabulary.predicted
        )  # only symbols, so all at the first level

    @property
    def products(self) -> float:
        """How many word vectors an average training token is multiplied by."""
        counts = self.vocabulary.counts
        return float(self.width * (1 + counts[self.width :].sum() / max(counts.sum(), 1)) + len(self.starts))

    def initial(self, size: int, rng: np.random.Generator) -> Weights:
        """Small vectors, and biases that make the untrained network a unigram model."""
        counts = self.vocabulary.counts + 0.5
        totals = np.add.reduceat(counts, self.starts)
        whole = np.repeat(np.r_[counts.mean(), totals / self.width], self.width)[: len(counts)]
        return {
            "embeddings": _INITIAL_SPREAD * rng.standard_normal((len(counts), size), np.float32),
            "word bias": np.log(counts / whole).astype(np.float32),
            "groups": _INITIAL_SPREAD * rng.standard_normal((len(totals), size), np.float32),
            "group bias": np.log(totals / counts.mean()).astype(np.float32),
        }

    def members(self, group: int) -> slice:
        return slice((group + 1) * self.width, (group + 2) * self.width)

    def first_level(self, weights: Weights) -> tuple[Floats, Floats]:
        """The vectors and biases of the commonest words, and then of the groups."""
        bias = np.concatenate([weights["word bias"][: self.width], weights["group bias"]])
        bias[self.never_predicted] = -np.inf
        return np.concatenate([weights["embeddings"][: self.width], weights["groups"]]), bias

    def second_level(self, weights: Weights, words: slice) -> tuple[Floats, Floats]:
        return weights["embeddings"][words], weights["word bias"][words]

    def distribution(self, weights: Weights, hidden: Floats) -> Floats:
        first = logits(hidden, *self.first_level(weights)).astype(np.float64)
        first = np.exp(first - first.max())
        first /= first.sum()
        if not len(self.starts):
            return first
        second = logits(hidden, *self.second_level(weights, slice(self.width, None))).astype(np.float64)
        starts = self.starts - self.width
        sizes = np.diff(starts, append=len(second))
        second = np.exp(second - np.maximum.reduceat(second, starts).repeat(sizes))
        second *= (first[self.width :] / np.add.reduceat(second, starts)).repeat(sizes)
        return np.concatenate([first[: self.width], second])

    def log_probs(self, tape: GradientTape, hidden: Floats, targets: Ints) -> tuple[Floats, Floats]:
        """ln P(target | hidden) for each row; in training, also the gradient of their mean loss."""
        weights, gradients, width = tape.weights, tape.gradients, self.width
        group, place = np.divmod(targets, width)
        group -= 1  # so −1 is a word of the first level
        token_weight = (self.vocabulary.predicted[targets] / len(targets)).astype(hidden.dtype)

        def level(rows: Ints | slice, vectors: Floats, bias: Floats, chosen: Ints) -> tuple[Floats, ...]:
            """Add this level's factor to `result`, and return the gradients of its vectors and biases."""
            h, at = hidden[rows], (np.arange(len(chosen)), chosen)
            scores = logits(h, vectors, bias)
            scores -= scores.max(axis=1, keepdims=True)
            result[rows] += scores[at]
            z = np.exp(scores, out=scores) @ np.ones(len(bias), h.dtype)
            result[rows] -= np.log(z)
            if not gradients:
                return ()
            scores *= (token_weight[rows] / z)[:, None]
            scores[at] -= token_weight[rows]  # predicted minus observed
            d_hidden[rows] += scores @ vectors
            return scores.T @ h, np.ones(len(h), h.dtype) @ scores

        result, d_hidden = np.zeros(len(targets)), np.zeros_like(hidden if gradients else hidden[:0])
        first_choice = np.where(group < 0, place, width + group)
        d_first = level(slice(None), *self.first_level(weights), first_choice)
        if gradients:
            d_vectors, d_bias = d_first
            gradients["embeddings"][:width] += d_vectors[:width]
            gradients["groups"] += d_vectors[width:]
            gradients["word bias"][:width] += d_bias[:width]
            gradients["group bias"] += d_bias[width:]

        # Sorted by group, the targets of each second-level softmax lie together.
        order = np.argsort(group, kind="stable")
        rows_by_group = np.split(order, np.searchsorted(group[order], range(len(self.starts))))[1:]
        for number, rows in enumerate(rows_by_group):
            if not len(rows):
                continue
            members = self.members(number)
            d_second = level(rows, *self.second_level(weights, members), place[rows])
            if gradients:
                gradients["embeddings"][members] += d_second[0]
                gradients["word bias"][members] += d_second[1]
        return result, d_hidden


def logits(hidden: Floats, vectors: Floats, bias: Floats) -> Floats:
    scores = hidden @ vectors.T
    scores += bias
    return scores
