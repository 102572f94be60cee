"""One model on one text: every token, every sentence and the whole."""

from dataclasses import dataclass

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.models.base import Model
from lmexplorer.models.score import Score
from lmexplorer.text.splits import Part
from lmexplorer.text.text import END, UNK
from lmexplorer.topics.corpus_parts import by_spelling, same_units
from lmexplorer.topics.perplexity.resampling import Resampled

SAMPLED_TOKENS = 2000


@dataclass(frozen=True)
class Scored:
    score: Score
    tokens: Ints
    """Indices into the text's own types, which still tell the unknown words apart."""
    ids: Ints
    surprisals: Floats
    """In bits; NaN for a token that is not scored."""
    starts: Ints
    """Where each sentence begins, and last the length of the text."""
    sentence_bits: Floats
    sentence_tokens: Ints
    resampled: Resampled | None

    def ranked(self, worst: bool, fewest_tokens: int, top: int) -> Ints:
        """Sentences by their bits per token."""
        long_enough = np.flatnonzero(self.sentence_tokens >= fewest_tokens)
        bits = self.sentence_bits[long_enough] / self.sentence_tokens[long_enough]
        return long_enough[np.argsort(-bits if worst else bits, kind="stable")[:top]]


@dataclass(frozen=True)
class Accuracy:
    top_1: float
    top_5: float
    sampled: bool
    """Whether it was measured on `SAMPLED_TOKENS` of the text, not all of it."""


def can_read(model: Model, part: Part) -> bool:
    return same_units(model.vocabulary, part)


def score_text(model: Model, part: Part, monitor: Monitor = SILENT) -> Scored:
    monitor.progress(0, f"Scoring with {model.title}")
    ids, vocabulary = by_spelling(model.vocabulary, part), model.vocabulary
    log_probs, counted = model.log_probs(ids), vocabulary.scored(ids)
    starts = np.r_[0, np.flatnonzero(ids == END) + 1]
    bits = np.add.reduceat(np.where(counted, 0.0 - log_probs, 0), starts[:-1], dtype=np.float64)
    lengths = np.add.reduceat(counted, starts[:-1], dtype=np.int64)
    return Scored(
        Score.of(log_probs, ids, vocabulary, model.window),
        part.tokens(),
        ids,
        np.where(counted, 0.0 - log_probs, np.nan),
        starts,
        bits,
        lengths,
        Resampled.of(bits, lengths, monitor.part(0.7, 1)),
    )


def ranks(model: Model, ids: Ints, positions: Ints, monitor: Monitor = SILENT) -> Floats:
    """Where each token stands among the model's guesses, from 1; infinite if it has no probability."""
    found = np.empty(len(positions))
    for n, at in enumerate(positions.tolist()):
        monitor.progress(n / len(positions), f"Ranking with {model.title}")
        p, word = model.distribution(ids[:at]), ids[at]
        # A tie goes to the lower id, as in every list of the likeliest words.
        ahead = np.count_nonzero(p[:word] >= p[word]) + np.count_nonzero(p[word:] > p[word])
        found[n] = 1 + ahead if p[word] else np.inf
    return found


def accuracy(model: Model, part: Part, monitor: Monitor = SILENT) -> Accuracy:
    """How often the next token is among the first guesses. Guessing <unk> earns nothing."""
    ids = by_spelling(model.vocabulary, part)
    positions = np.flatnonzero(model.vocabulary.scored(ids))
    if sampled := len(positions) > SAMPLED_TOKENS:
        positions = np.sort(np.random.default_rng(0).choice(positions, SAMPLED_TOKENS, replace=False))
    found = np.where(ids[positions] == UNK, np.inf, ranks(model, ids, positions, monitor))
    return Accuracy(float(np.mean(found <= 1)), float(np.mean(found <= 5)), sampled)
