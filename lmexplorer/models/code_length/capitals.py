"""The bits for the capitals that a model folds away."""

import re
from collections import defaultdict
from functools import cache
from itertools import count

import numpy as np

from lmexplorer.core.arrays import Floats
from lmexplorer.models.code_length.adaptive import adapted, shifted
from lmexplorer.models.code_length.wording import Chunk, Wording
from lmexplorer.text.vocabulary import Vocabulary

SMALL, INITIAL, ALL, USUAL, MIXED = range(5)
"""How a word is written. USUAL is as in training, like "McCoy". MIXED takes a further bit for each letter."""
_NEW, _UNTOLD = 5, 6
"""In place of a word's usual form: it was not in training; or the model's tokens are not words."""
_WITHIN, _AFTER_MARK, _FIRST = range(3)
_PRIORS = np.array(
    [
        [0.90, 0.085, 0.01, 0, 0.005],
        [0.40, 0.575, 0.02, 0, 0.005],
        [0.12, 0.855, 0.02, 0, 0.005],
    ]
)
"""By the word's place, then how it is written."""
_TRUST = 0.9
"""The share of the prior that goes to the way that training usually wrote the word."""
_WORD = re.compile(r"([^\W_]+(?:'[^\W_]+)*)")
_STOP = re.compile("[.!?:]")


def capital_bits(wording: Wording, vocabulary: Vocabulary) -> Floats:
    """For each sentence."""
    if not vocabulary.tokenizer.folds:
        return np.zeros(len(wording.documents))
    numbers: dict[str, int] = defaultdict(count().__next__)
    rare = frozenset(vocabulary.rare)

    @cache
    def usual_form(word: str) -> int:
        if word in vocabulary.spellings:
            return _form(vocabulary.spellings[word], word, vocabulary)
        if not vocabulary.tokenizer.whole_words:
            return _UNTOLD
        return SMALL if word in vocabulary.index or word in rare else _NEW

    def rows(chunk: Chunk) -> list[tuple[int, ...]]:
        pieces, stop = _WORD.split(chunk.plain), 0
        found: list[tuple[int, ...]] = []
        for before, word, after in zip(pieces[::2], pieces[1::2], pieces[2::2], strict=False):
            stop += len(before) + len(word)
            if word != word.upper():
                form = _form(chunk.straight[stop - len(word) : stop], word, vocabulary)
                opens, closes = before.endswith(('"', "'")), _STOP.search(after) is not None
                found.append((numbers[word], form, usual_form(word), opens, closes, len(word)))
        return found

    (words, forms, usual, opens, closes, lengths), sentences = wording.expand(
        [*map(rows, wording.distinct)], 6
    )
    firsts, documents = np.diff(sentences, prepend=-1) > 0, wording.documents[sentences]
    places = np.where(firsts, _FIRST, np.where(opens | np.roll(closes, 1), _AFTER_MARK, _WITHIN))

    p = _PRIORS[places, forms]
    # That a word is usually small says nothing where any word may have a capital.
    told = (usual < _NEW) & ((usual != SMALL) | (places == _WITHIN))
    p = np.where(told, (1 - _TRUST) * p + _TRUST * (forms == usual), p)
    p = adapted(p, forms, [documents, places, usual, shifted(forms, firsts, SMALL)], weight=4)
    p = adapted(p, forms, [documents, places, words], weight=1)
    return np.bincount(sentences, np.where(forms == MIXED, lengths, 0) - np.log2(p), len(wording.documents))


def _form(written: str, word: str, vocabulary: Vocabulary) -> int:
    if written == word:
        return SMALL
    if written == word[0].upper() + word[1:]:
        return INITIAL
    if written == word.upper():
        return ALL
    return USUAL if written == vocabulary.spellings.get(word) else MIXED
