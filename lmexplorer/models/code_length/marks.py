"""The bits for the shapes of quotation marks, and for any rarer thing that a tokenizer drops or changes."""

import re

import numpy as np

from lmexplorer.core.arrays import Floats
from lmexplorer.models.code_length.adaptive import adapted, adaptive_bits
from lmexplorer.models.code_length.spelling import Speller
from lmexplorer.models.code_length.wording import SHAPES, Chunk, Oddity, Wording, plain_marks
from lmexplorer.text.layout import shared_ends
from lmexplorer.text.tokenizers.base import Tokenizer

_OPENING, _INSIDE, _CLOSING = range(3)
_PRIORS = np.array(
    [
        [[0.55, 0.38, 0.03, 0.04], [0.55, 0.21, 0.21, 0.03], [0.55, 0.04, 0.40, 0.01]],
        [[0.55, 0.38, 0.06, 0.01], [0.55, 0.02, 0.42, 0.01], [0.55, 0.02, 0.42, 0.01]],
        [[0.99, 0.005, 0.005, 0]] * 3,
        [[0.6, 0.4, 0, 0]] * 3,
    ]
)
"""By the mark and its shape as in `SHAPES`, and between those its place in its chunk."""
_ODD_CHUNK = 0.001
"""The prior that a sentence has one, or one more."""


def mark_bits(wording: Wording, tokenizer: Tokenizer) -> Floats:
    """For each sentence."""
    made_plain = set(plain_marks(tokenizer).values())
    if not made_plain:
        return np.zeros(len(wording.documents))
    numbers = {
        shape: (mark, number)
        for mark, (plain, shapes) in enumerate(SHAPES.items())
        for number, shape in enumerate(shapes)
        if plain in made_plain
    }
    pattern = re.compile("|".join(map(re.escape, numbers)))

    def rows(chunk: Chunk) -> list[tuple[int, ...]]:
        marks = pattern.findall(chunk.written)
        if not marks:
            return []
        worded = [n for n, piece in enumerate(pattern.split(chunk.written)) if any(map(str.isalnum, piece))]
        first, last = (worded[0], worded[-1]) if worded else (0, 0)
        places = [_OPENING if n < first else _INSIDE if n < last else _CLOSING for n in range(len(marks))]
        return [(*numbers[mark], place) for mark, place in zip(marks, places, strict=True)]

    (marks, shapes, places), sentences = wording.expand([*map(rows, wording.distinct)], 3)
    context = [wording.documents[sentences], marks, places]
    p = adapted(_PRIORS[marks, places, shapes], shapes, context, weight=0.5)
    return np.bincount(sentences, -np.log2(p), len(wording.documents))


def oddity_bits(wording: Wording) -> Floats:
    """For each sentence: a list of corrections to its tidied form, each a place, a length and a new text."""
    count = len(wording.documents)
    odd = np.array([oddity.sentence for oddity in wording.oddities], np.int64)
    # Each sentence says yes before each correction, and then no.
    asked = np.sort(np.r_[odd, np.arange(count)])
    is_yes = np.diff(asked, append=count) == 0
    bits = np.bincount(asked, adaptive_bits(_ODD_CHUNK, is_yes, [wording.documents[asked]], weight=2), count)
    if not len(odd):
        return bits

    corrections = [*map(_correction, wording.oddities)]
    numbers = {correction: n for n, correction in enumerate(dict.fromkeys(corrections))}
    lengths = np.array([length for length, _ in corrections])
    new_bits = 2 * np.log2(lengths + 2) + Speller().bits([new for _, new in corrections])
    # Beyond this, 2 to the power of minus the bits would be rounded to zero.
    excess = np.maximum(new_bits - 900, 0)
    outcomes = np.array([numbers[correction] for correction in corrections])
    p = adapted(np.exp2(excess - new_bits), outcomes, [wording.documents[odd]], weight=1)
    sizes = np.array([len(chunk.written) + 1 for chunk in wording.distinct])
    places = np.bincount(wording.sentences, sizes[wording.ids], count) + 1
    return bits + np.bincount(odd, np.log2(places[odd]) + excess - np.log2(p), count)


def _correction(oddity: Oddity) -> tuple[int, str]:
    """How many characters of the tidied chunk to replace, and with what."""
    _, written, tidied = oddity
    if not tidied:
        return 0, f" {written} "
    start, end = shared_ends(written, tidied)
    return len(tidied) - start - end, written[start : len(written) - end]
