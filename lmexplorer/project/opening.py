"""Opening a corpus for the window: a split that suits its size, and a context worth looking at."""

from dataclasses import dataclass

import numpy as np

from lmexplorer.core.monitor import Monitor
from lmexplorer.text.concordance import occurrences
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.loading import Source, load_corpus
from lmexplorer.text.options import Conventions, Reading, Split
from lmexplorer.text.text import SYMBOLS
from lmexplorer.text.typed import join

FEWEST_TO_SPLIT = 100
"""Sentences. A pasted exercise must keep all of its counts."""
_SAMPLE = 200_000
_FAVOURITE = "one of the"


@dataclass(frozen=True)
class Opened:
    corpus: Corpus
    context: str


def usual_split(sentences: int) -> Split:
    return Split(dev=0.1, test=0.1) if sentences >= FEWEST_TO_SPLIT else Split()


def open_corpus(
    source: Source | Corpus,
    context: str,
    reading: Reading | None = None,
    split: Split | None = None,
    conventions: Conventions | None = None,
    *,
    monitor: Monitor,
) -> Opened:
    """`context` is kept if it occurs in the new corpus."""
    if isinstance(source, Corpus):
        corpus = source.rebuild(split, conventions)
    else:
        corpus = load_corpus(source, reading, split, conventions, monitor)
        if split is None and not source.key:
            corpus = corpus.rebuild(usual_split(len(corpus.parts["train"])))
    for candidate in (context, _FAVOURITE):
        ids = corpus.vocabulary.context(candidate)
        if len(ids) and ids.min() >= len(SYMBOLS) and len(occurrences(corpus.train, ids)):
            return Opened(corpus, candidate)
    return Opened(corpus, _commonest_pair(corpus))


def _commonest_pair(corpus: Corpus) -> str:
    """Two words, not punctuation, that come together most often."""
    vocabulary, ids = corpus.vocabulary, corpus.train[:_SAMPLE].astype(np.int64)
    is_word = np.array([word[0].isalpha() for word in vocabulary.words])
    pairs = (ids[:-1] * len(vocabulary) + ids[1:])[is_word[ids[:-1]] & is_word[ids[1:]]]
    if not len(pairs):
        return ""
    distinct, counts = np.unique(pairs, return_counts=True)
    return join(
        vocabulary.decode(divmod(int(distinct[counts.argmax()]), len(vocabulary))), vocabulary.reading
    )
