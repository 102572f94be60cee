"""What a model makes of some hypotheses, each from a fresh state."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.models.base import Model
from lmexplorer.models.scoring.documents import document_starts, read_as_model
from lmexplorer.models.scoring.scored_text import ScoredText
from lmexplorer.text.layout import is_blank
from lmexplorer.text.sentences.rules import without_symbols
from lmexplorer.text.text import END, SYMBOLS


class ScoredHypotheses(NamedTuple):
    """Hypothesis i has the tokens from `starts[i]` to `starts[i + 1]`, of which the last is an end symbol."""

    starts: Ints
    ids: Ints
    tokens: np.ndarray
    log_probs: Floats
    """log₂ P, with the spelling of an unknown word; 0 for a token that the model does not score."""

    def totals(self) -> Floats:
        return np.add.reduceat(self.log_probs, self.starts[:-1])


def score_hypotheses(model: Model, texts: Sequence[str], monitor: Monitor = SILENT) -> ScoredHypotheses:
    """A model of scores will do. A hypothesis with no words is an end symbol alone."""
    vocabulary = model.vocabulary
    pretokenised = vocabulary.tokenizer.pretokenised
    has_words = np.array([not is_blank(without_symbols(text, pretokenised)) for text in texts])
    lengths, scored = np.ones(len(texts), int), None
    if has_words.any():
        read = read_as_model(list(compress(texts, has_words)), vocabulary, monitor)
        scored = ScoredText(vocabulary, read, model.document_log_probs(read, document_starts(read)))
        lengths[has_words] = np.diff(np.r_[scored.starts[scored.part.written.document_starts], len(read)])

    in_words = has_words.repeat(lengths)
    ids, log_probs = np.full(len(in_words), END, np.int32), np.zeros(len(in_words))
    tokens = np.full(len(in_words), SYMBOLS[END], object)
    if not has_words.all() and vocabulary.scored(end := np.array([END], np.int32))[0]:
        log_probs[:] = model.log_probs(end)[0]
    if scored:
        ids[in_words], log_probs[in_words] = scored.ids, -(scored.token_bits + scored.spelling_bits)
        tokens[in_words] = np.array(scored.part.text.types, object)[scored.part.tokens()]
    return ScoredHypotheses(np.r_[0, np.cumsum(lengths)], ids, tokens, log_probs)
