"""The lines of a corpus in which an n-gram occurs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lmexplorer.core.arrays import Ints
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.text import END, START, SYMBOLS
from lmexplorer.text.typed import join


class Line(NamedTuple):
    """An occurrence within its sentence, in the original words. Symbols show only in `match`."""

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
    for offset in range(not opens, len(wanted)):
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
    """How often an n-gram of ids occurs, and `limit` of its lines, with `width` words on each side."""
    places = occurrences(corpus.ids(part), ngram)
    source = corpus.parts[part]
    text = source.text
    shown = source.in_text(places[skip : skip + limit])
    sentences = np.searchsorted(text.sentence_starts, shown, side="right") - 1
    documents = np.searchsorted(text.starts, shown, side="right") - 1
    length = sum(int(token != START) for token in ngram)
    width *= 4 if text.reading.tokens == "characters" else 1

    def written(start: int, stop: int) -> str:
        return join(
            (text.types[i] for i in text.tokens[start:stop].tolist()), text.reading, text.spellings, False
        )

    lines = []
    for place, sentence, document in zip(shown.tolist(), sentences.tolist(), documents.tolist(), strict=True):
        first, end = int(text.sentence_starts[sentence]), int(text.sentence_starts[sentence + 1]) - 1
        stop = min(place + length, end)
        match = [SYMBOLS[START]] * (length < len(ngram)) + [written(place, stop)]
        match += [SYMBOLS[END]] * (place + length > end)
        left, right = written(max(first, place - width), place), written(stop, min(end, stop + width))
        lines.append(Line(left, " ".join(filter(None, match)), right, text.names[document]))
    return Concordance(len(places), lines)
