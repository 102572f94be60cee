"""How surprising each typed word is to a model."""

from bisect import bisect_left
from typing import NamedTuple

from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.models.base import Model
from lmexplorer.text.text import UNK
from lmexplorer.text.tokenizers import word_tokenizer
from lmexplorer.text.typed import typed_spans
from lmexplorer.topics.keyboard.context import lead_in

_UNSHADED_BITS, _FULLY_SHADED_BITS = 5.0, 16.0  # bits


class WordSurprisal(NamedTuple):
    start: int
    stop: int
    bits: float
    known: bool

    @property
    def strength(self) -> float:
        """From 0 to 1. An unknown word has it all, however likely <unk> may be."""
        return (
            min(max((self.bits - _UNSHADED_BITS) / (_FULLY_SHADED_BITS - _UNSHADED_BITS), 0), 1)
            if self.known
            else 1.0
        )


def word_surprisals(
    model: Model, text: str, start: int, stop: int, monitor: Monitor = SILENT
) -> list[WordSurprisal]:
    """−log₂ P of the words that begin in `text[start:stop]`, by the model alone."""
    vocabulary, first = model.vocabulary, lead_in(text, start)
    stretch = text[first : stop + 80]
    tokens = typed_spans(stretch, vocabulary.tokenizer)
    if not tokens:
        return []
    ids, starts = vocabulary.ids(span.token for span in tokens), [span.start for span in tokens]
    bits, found = 0.0 - model.log_probs(ids), []
    for a, b, token in typed_spans(stretch, word_tokenizer(vocabulary.tokenizer)):
        if token[0].isalnum() and start <= first + a < stop:
            own = slice(bisect_left(starts, a), bisect_left(starts, b))
            found.append(WordSurprisal(first + a, first + b, float(bits[own].sum()), UNK not in ids[own]))
    return found
