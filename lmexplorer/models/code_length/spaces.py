"""The bits for the spaces between tokens, and for where sentences end if a model does not predict that."""

from collections import defaultdict
from functools import cache
from itertools import count

import numpy as np

from lmexplorer.core.arrays import Floats
from lmexplorer.models.code_length.adaptive import adaptive_bits, combined, shifted
from lmexplorer.models.code_length.wording import Wording
from lmexplorer.text import layout
from lmexplorer.text.splits import Part
from lmexplorer.text.text import END
from lmexplorer.text.tokenizers.base import Tokenizer

_WORD, _NUMBER, _UNSPACED, _SIGN = "a", "1", "字", "~"
_FIRST_PICTURE = 0x2100
"""Signs from here on, such as emoji, are all spaced alike."""
_QUOTE = '"'
_STOPS = frozenset(".!?。！？।؟")


def space_bits(wording: Wording, tokenizer: Tokenizer) -> Floats:
    """For each sentence: whether a space stands between each two of its tokens."""
    if tokenizer.pretokenised or not tokenizer.whole_words:
        return np.zeros(len(wording.documents))
    numbers: dict[str, int] = defaultdict(count().__next__)
    quote, kind_of = numbers[_QUOTE], cache(lambda token: numbers[_kind(token)])
    rows = [[(kind_of(token), n == 0) for n, token in enumerate(chunk.tokens)] for chunk in wording.distinct]
    (right, spaced), sentences = wording.expand(rows, 2)
    firsts = np.diff(sentences, prepend=-1) > 0
    left, left_spaced = np.roll(right, 1), shifted(spaced, firsts, 1)
    quotes_before = np.cumsum(right == quote) - (right == quote)
    quotes_before -= np.maximum.accumulate(np.where(firsts, quotes_before, 0))
    closes = (right == quote) & (quotes_before % 2 == 1)

    inner = np.flatnonzero(~firsts)
    contexts = combined([left, right, left_spaced, closes])[inner]
    _, examples, context_of = np.unique(contexts, return_index=True, return_inverse=True)
    kinds = list(numbers)
    chances = [
        _chance_of_space(tokenizer, kinds[left[i]], kinds[right[i]], left_spaced[i], closes[i])
        for i in inner[examples].tolist()
    ]
    documents = wording.documents[sentences[inner]]
    bits = adaptive_bits(np.array(chances)[context_of], spaced[inner] > 0, [documents, context_of], weight=1)
    return np.bincount(sentences[inner], bits, len(wording.documents))


def _kind(token: str) -> str:
    """One token stands for all that are spaced alike."""
    first = token[0]
    if first.isalnum():
        return _UNSPACED if layout.unspaced(first) else _NUMBER if first.isdigit() else _WORD
    return token[:3] if ord(first) < _FIRST_PICTURE or layout.unspaced(first) else _SIGN


def _chance_of_space(tokenizer: Tokenizer, left: str, right: str, left_spaced: bool, closes: bool) -> float:
    """The tokenizer's rule for writing tokens out is usually right, and between two words nearly always."""
    if left in (_WORD, _NUMBER) and right in (_WORD, _NUMBER):
        return 0.9999
    before = (_QUOTE if closes else "") + _WORD + (" " if left_spaced else "") + left
    return 0.96 if tokenizer.space_between(before, right) else 0.04


def sentence_end_bits(wording: Wording, part: Part, predicts_end: bool) -> Floats:
    """For each sentence: whether a space follows it, and unless the model predicts that, where it ends."""
    written, types, tokens = part.written, part.text.types, part.tokens()
    ends = np.flatnonzero(tokens == END)
    is_unspaced = np.array([layout.unspaced(types[i][0]) for i in tokens[ends - 1].tolist()], bool)
    spaced = written.followed_by_space()
    chances = np.where(is_unspaced, 0.5, 0.999)
    bits = adaptive_bits(chances, spaced, [wording.documents, is_unspaced], weight=1)
    if predicts_end:
        return bits

    places = np.flatnonzero(tokens != END)
    sentences = np.searchsorted(ends, places)
    is_stop = np.array([token in _STOPS for token in types])
    marks = np.where([token[0].isalnum() for token in types], 0, np.arange(len(types)) + 1)
    chances = np.where(is_stop[tokens[places]], 0.9, 0.02 / part.text.tokenizer.tokens_per_word)
    context = [wording.documents[sentences], marks[tokens[places]], is_stop[tokens[places - 1]]]
    breaks = adaptive_bits(chances, tokens[places + 1] == END, context, weight=2)
    return bits + np.bincount(sentences, breaks, len(ends))
