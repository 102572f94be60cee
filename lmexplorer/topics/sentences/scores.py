"""One model's bits for stimuli: by token, by word as written, and in all."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lmexplorer.core.arrays import Bools, Floats, Ints
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.models.base import Model
from lmexplorer.models.capabilities import HasNgrams
from lmexplorer.models.ngram.from_counts import CountTableModel
from lmexplorer.text.text import END, UNK, Text
from lmexplorer.text.written import WrittenText
from lmexplorer.topics.named_model import NamedModel, Probability
from lmexplorer.topics.sentences.stimuli import Stimuli
from lmexplorer.topics.sentences.stored_table import PackedStrings
from lmexplorer.topics.sentences.token_words import LAST_END, word_of_tokens

_SMALL_BATCH, _LARGE_BATCH = 512, 40_000  # texts


@dataclass(frozen=True, eq=False)
class TokenScores:
    """Each array has a number for each token of the texts."""

    ids: Ints
    text: Ints
    word: Ints
    """Which word it is part of. An end symbol within a text goes with the word before it."""
    counted: Bools
    """False for what the model takes as given, such as an end symbol that it does not predict."""
    bits: Floats
    spelling_bits: Floats
    correction: Floats
    """What it adds to the correction of its word for subwords. NaN if the model needs none."""


@dataclass(frozen=True, eq=False)
class StimulusScores:
    tokens: TokenScores
    unknown_tokens: PackedStrings
    """What each `<unk>` stands for, in order."""
    word_bits: Floats
    """With spelling. NaN for a word with no token that counts."""
    word_spelling_bits: Floats
    word_unknown: Bools
    word_corrections: Floats | None
    end_bits: Floats
    """For each text; NaN where no end symbol is predicted."""
    totals: Floats

    def tokens_of(self, text: int) -> range:
        return range(*np.searchsorted(self.tokens.text, [text, text + 1]).tolist())


class ModelBits(NamedTuple):
    """A model, with what it made of the stimuli."""

    named_model: NamedModel
    scores: StimulusScores

    def key(self, stimuli: Stimuli, token: int) -> Probability | None:
        """For a click that opens the working of a token."""
        tokens = self.scores.tokens
        if not tokens.counted[token]:
            return None
        first = int(tokens.text[token])
        if (starts := stimuli.table.document_starts) is not None:
            first = starts[np.searchsorted(starts, first, side="right") - 1]
        context = tokens.ids[self.scores.tokens_of(first).start : token]
        return Probability(self.named_model, context, int(tokens.ids[token]))


def is_quick(model: Model) -> bool:
    """Whether a model scores a few sentences in a millisecond or two."""
    return isinstance(model, HasNgrams | CountTableModel)


def batch_size(model: Model) -> int:
    """Progress is reported between batches. A pretrained model reports its own, and reads only once each
    beginning that the texts of a batch share.
    """
    return _LARGE_BATCH if is_quick(model) or model.is_pretrained else _SMALL_BATCH


def score_stimuli(model: Model, stimuli: Stimuli, monitor: Monitor = SILENT) -> StimulusScores:
    batches, unknown_tokens = [], []
    for first, stop in _batches(stimuli, batch_size(model)):
        stage = monitor.part(first / len(stimuli), stop / len(stimuli))
        stage.progress(0, "Scoring")
        score, word_starts = model.score_with_word_starts(
            _batch(model, stimuli, first, stop), stage.part(0, 0.9)
        )
        scored = score.detail
        is_running_text = stimuli.table.document_starts is not None
        if is_running_text:
            text_of_sentence = np.arange(first, stop)
        else:
            text_of_sentence = first + scored.part.written.sentence_documents()
        texts = text_of_sentence.repeat(np.diff(scored.starts))
        words = word_of_tokens(scored, stimuli, text_of_sentence, stage.part(0.9, 1))
        counted = model.vocabulary.scored(scored.ids)
        ids = np.array(scored.ids)
        correction = _corrections(word_starts, words, ids, counted)
        batches.append(
            TokenScores(ids, texts, words, counted, scored.token_bits, scored.spelling_bits, correction)
        )
        unknown_tokens += [scored.part.text.types[i] for i in scored.part.tokens()[scored.unknown].tolist()]
    arrays = (
        np.concatenate([getattr(batch, each.name) for batch in batches]) for each in fields(TokenScores)
    )
    return _summed(TokenScores(*arrays), PackedStrings.of(unknown_tokens), stimuli)


def _batches(stimuli: Stimuli, size: int) -> Iterator[tuple[int, int]]:
    """Ranges of texts. Each is of whole documents, and begins with a text that has words."""
    first_words = stimuli.words[stimuli.word_starts[stimuli.document_starts]]
    starts = stimuli.document_starts[first_words.stops > first_words.starts]
    _, chosen = np.unique(starts // size, return_index=True)
    return pairwise([0, *starts[chosen[1:]].tolist(), len(stimuli)])


def _batch(model: Model, stimuli: Stimuli, first: int, stop: int) -> list[str] | Text:
    texts, starts = stimuli.texts[first:stop], stimuli.document_starts
    if stimuli.table.document_starts is None:
        return [one_line(text) for text in texts]
    starts = starts[(first <= starts) & (starts < stop)] - first
    unnamed = [""] * len(starts)
    written = WrittenText(texts.data, texts.starts, texts.stops, starts, unnamed, unnamed)
    return Text.of(written, model.vocabulary.tokenizer)


def one_line(text: str) -> str:
    """A cell as a model is given it. A line break in it only wraps it, and ends no sentence."""
    return text.replace("\n", " ").strip()


def _corrections(word_starts: Floats | None, words: Ints, ids: Ints, counted: Bools) -> Floats:
    """A word's last bits are spent on the space after it, so they are moved back from the next word.

    That multiplies its probability by the mass of word-starting tokens after it, over that before it
    (Pimentel and Meister 2024; Oh and Schuler 2024).
    """
    if word_starts is None:
        return np.full(len(ids), np.nan)
    within = np.where(ids == END, LAST_END, words)
    is_first, is_last = np.diff(within, prepend=-2) != 0, np.diff(within, append=-2) != 0
    before = np.where(is_first & counted, word_starts, 0)
    return before - np.where(is_last & (ids != END), np.roll(word_starts, -1), 0)


def _summed(tokens: TokenScores, unknown_tokens: PackedStrings, stimuli: Stimuli) -> StimulusScores:
    in_word, bits = tokens.word != LAST_END, tokens.bits + tokens.spelling_bits

    def by_word(values: Floats | Bools) -> Floats:
        return np.bincount(tokens.word[in_word], values[in_word], len(stimuli.words))

    ends = ~in_word & tokens.counted
    end_bits = np.full(len(stimuli), np.nan)
    end_bits[tokens.text[ends]] = bits[ends]
    has_tokens = np.bincount(tokens.text, minlength=len(stimuli)) > 0
    return StimulusScores(
        tokens,
        unknown_tokens,
        word_bits=np.where(by_word(tokens.counted | (tokens.spelling_bits > 0)) > 0, by_word(bits), np.nan),
        word_spelling_bits=by_word(tokens.spelling_bits),
        word_unknown=by_word(tokens.ids == UNK) > 0,
        word_corrections=None if np.isnan(tokens.correction).all() else by_word(tokens.correction),
        end_bits=end_bits,
        totals=np.where(has_tokens, np.bincount(tokens.text, bits, len(stimuli)), np.nan),
    )
