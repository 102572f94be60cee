"""One model on one text: every token, every sentence and the whole."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.models.base import Model
from lmexplorer.models.code_length.sentences import SentenceCodes
from lmexplorer.models.scoring.documents import document_starts, read_as_model
from lmexplorer.models.scoring.score import Score
from lmexplorer.text.splits import Part
from lmexplorer.text.text import UNK, Text
from lmexplorer.topics.perplexity.resampling import Resampled

SAMPLED_TOKENS = 2000
_FEW_SENTENCES = 10_000


class Draws(NamedTuple):
    """None for a figure that is infinite or missing."""

    per_token: Resampled | None = None
    per_character: Resampled | None = None


@dataclass(frozen=True)
class Scored:
    """What the pages need of a `ScoredText`, all worked out, to be sent from a worker."""

    score: Score
    part: Part
    """The text in the model's tokens, which still tell the unknown words apart."""
    ids: Ints
    surprisals: Floats
    """In bits, with the spelling of an unknown token; NaN for a token that is not scored."""
    spelling: Floats
    starts: Ints
    """Where each sentence begins, and last the length of the text."""
    document_starts: Ints
    sentence_bits: Floats
    """−log₂ P of each sentence's tokens."""
    sentence_tokens: Ints
    codes: SentenceCodes | None
    """None for a text that was rebuilt from its tokens, and from `score_tokens`."""
    draws: Draws

    def context(self, position: int) -> Ints:
        """What the model had read when it predicted a token."""
        return _context(self.ids, self.document_starts, position)

    def sentence_surprisals(self) -> Floats:
        """Bits per token, with the spelling, so that unknown words never make a sentence look easy."""
        return (self.sentence_bits + np.add.reduceat(self.spelling, self.starts[:-1])) / self.sentence_tokens

    def ranked(self, worst: bool, fewest_tokens: int, top: int) -> Ints:
        long_enough = np.flatnonzero(self.sentence_tokens >= fewest_tokens)
        bits = self.sentence_surprisals()[long_enough]
        return long_enough[np.argsort(-bits if worst else bits, kind="stable")[:top]]

    def draw(self, stretches: Ints, monitor: Monitor = SILENT) -> Draws:
        """Resample the stretches that begin at these sentences."""

        def resampled(bits: Floats, sizes: Ints, stage: Monitor) -> Resampled | None:
            return Resampled.of(np.add.reduceat(bits, stretches), np.add.reduceat(sizes, stretches), stage)

        per_token = resampled(self.sentence_bits, self.sentence_tokens, monitor.part(0, 0.5))
        if not self.codes:
            return Draws(per_token)
        return Draws(per_token, resampled(self.codes.total, self.codes.characters, monitor.part(0.5, 1)))


@dataclass(frozen=True)
class Accuracy:
    top_1: float
    top_5: float
    sampled: bool
    """Whether it was measured on `SAMPLED_TOKENS` of the text, not all of it."""


def can_read(model: Model, part: Part) -> bool:
    """Any model can read a text as it was written. One rebuilt from words has no true characters."""
    return not part.written.rebuilt or model.vocabulary.tokenizer.unit == part.text.tokenizer.unit


def score_text(model: Model, part: Part, monitor: Monitor = SILENT) -> Scored:
    monitor.progress(0, f"Scoring with {model.title}")
    score = model.score(part, monitor.part(0, 0.6))
    scored = _scored(model, score)
    if not part.written.rebuilt:
        monitor.progress(0.6, "Counting the bits for capitals and spaces")
        _ = score.code_length  # asked for now, while the score has its text
        scored = replace(scored, codes=score.detail.sentence_codes)
    return replace(scored, draws=scored.draw(np.arange(len(part)), monitor.part(0.7, 1)))


def score_tokens(model: Model, part: Part, monitor: Monitor = SILENT) -> Scored:
    """Without the bits per character and the intervals, which take longer than an n-gram's scores do."""
    monitor.progress(0, f"Scoring with {model.title}")
    return _scored(model, model.score(part, monitor))


def scorer_for_sentences(part: Part) -> Callable[[Model, Part, Monitor], Scored]:
    """A list of sentences names the text's bits per character only where that is no wait."""
    return score_text if len(part) <= _FEW_SENTENCES else score_tokens


def _scored(model: Model, score: Score) -> Scored:
    detail = score.detail
    read, counted = detail.part, model.vocabulary.scored(detail.ids)
    return Scored(
        score,
        Part.whole(Text(read.written, read.text.tokenizer, read.text.types, read.tokens())),
        np.asarray(detail.ids),
        np.where(counted, detail.token_bits + detail.spelling_bits, np.nan),
        detail.spelling_bits,
        detail.starts,
        document_starts(detail.ids),
        detail.by_sentence(detail.token_bits),
        detail.by_sentence(counted).astype(np.int64),
        None,
        Draws(),
    )


def _context(ids: Ints, documents: Ints, position: int) -> Ints:
    return ids[documents[np.searchsorted(documents, position, side="right") - 1] : position]


def ranks(model: Model, ids: Ints, documents: Ints, positions: Ints, monitor: Monitor = SILENT) -> Floats:
    """Where each token stands among the model's guesses, from 1. `documents` are where those begin.

    A token that has no probability has an infinite rank. So has an unknown one: guessing <unk> earns nothing.
    """
    found = np.full(len(positions), np.inf)
    for n, at in enumerate(positions.tolist()):
        monitor.progress(n / len(positions), f"Ranking with {model.title}")
        word = ids[at]
        if word == UNK:
            continue
        p = model.distribution(_context(ids, documents, at))
        if p[word]:
            # A tie goes to the lower id, as in every list of the likeliest words.
            found[n] = 1 + np.count_nonzero(p[:word] >= p[word]) + np.count_nonzero(p[word:] > p[word])
    return found


def accuracy(model: Model, part: Part, monitor: Monitor = SILENT) -> Accuracy:
    """How often the next token is among the first guesses."""
    ids = read_as_model(part, model.vocabulary)
    positions = np.flatnonzero(model.vocabulary.scored(ids))
    if sampled := len(positions) > SAMPLED_TOKENS:
        positions = np.sort(np.random.default_rng(0).choice(positions, SAMPLED_TOKENS, replace=False))
    found = ranks(model, np.asarray(ids), document_starts(ids), positions, monitor)
    return Accuracy(float(np.mean(found <= 1)), float(np.mean(found <= 5)), sampled)
