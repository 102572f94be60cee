"""The lines of a corpus in which an n-gram occurs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lmexplorer.core.arrays import Ints
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.text import END, START, SYMBOLS, quote


class Line(NamedTuple):
    """An occurrence within its sentence, as it was written. Symbols show only in `match`."""

    left: str
    match: str
    right: str
    document: str


@dataclass(frozen=True)
class Concordance:
    total: int
    lines: list[Line]


def occurrences(ids: Ints, ngram: Sequence[int] | Ints) -> Ints:
    """Where an n-gram begins in a text. `START` may open it, and stands before each sentence."""
    wanted = list(ngram)
    opens = bool(wanted) and wanted[0] == START
    while wanted and wanted[0] == START:
        del wanted[0]
    if opens:
        places = np.r_[0, np.flatnonzero(ids == END) + 1][:-1]
    else:
        places = np.flatnonzero(ids == wanted[0]) if wanted else np.arange(len(ids))
    places = places[: np.searchsorted(places, len(ids) - len(wanted), side="right")]
    for offset in range(0 if opens else 1, len(wanted)):
        places = places[ids[places + offset] == wanted[offset]]
    return places


def concordance(
    corpus: Corpus,
    ngram: Sequence[int] | Ints,
    part: str = "train",
    limit: int = 200,
    skip: int = 0,
    width: int = 12,
) -> Concordance:
    """How often an n-gram of ids occurs, and `limit` of its lines, with about `width` words on each side."""
    places = occurrences(corpus.ids(part), ngram)
    text = corpus.parts[part].text
    shown = corpus.parts[part].in_text(places[skip : skip + limit])
    sentences = np.searchsorted(text.sentence_starts, shown, side="right") - 1
    length = sum(1 for token in ngram if token != START)
    width *= text.tokenizer.tokens_per_word
    spans_of = lru_cache(maxsize=1)(text.spans)

    lines = []
    for place, sentence in zip(shown.tolist(), sentences.tolist(), strict=True):
        string, spans = text.written[sentence], spans_of(sentence)
        first = place - int(text.sentence_starts[sentence])
        stop = first + length
        left = quote(string, spans[max(first - width, 0) : first])
        right = quote(string, spans[stop : stop + width])
        match = [quote(string, spans[first:stop])]
        if length < len(ngram):
            match.insert(0, SYMBOLS[START])
        if stop > len(spans):
            match.append(SYMBOLS[END])
        document = text.written.names[text.written.document_of(sentence)]
        lines.append(Line(left, " ".join(filter(None, match)), right, document))
    return Concordance(len(places), lines)
