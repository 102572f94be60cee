"""Opening a corpus for the window: a split that suits its size, and a context worth looking at."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from lmexplorer.core.monitor import Monitor
from lmexplorer.text import catalogue
from lmexplorer.text.concordance import occurrences
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.loading import Source, load_corpus
from lmexplorer.text.options import Conventions, Reading, Split
from lmexplorer.text.text import SYMBOLS

FEWEST_TO_SPLIT = 100
"""Sentences. A pasted exercise must keep all of its counts."""
_SAMPLE = 200_000
_FAVOURITE = "one of the"

SplitChanges = Mapping[str, object]
"""The settings of a `Split` that the user has chosen. The others are as usual for the text."""


@dataclass(frozen=True)
class OpenedCorpus:
    corpus: Corpus
    context: str


def usual_split(sentences: int) -> Split:
    return Split(dev=0.1, test=0.1) if sentences >= FEWEST_TO_SPLIT else Split()


def usual_split_of(corpus: Corpus, source: Source | None) -> Split:
    if source and source.key:
        return catalogue.entry(source.key).split
    return usual_split(len(corpus.parts["train"].chosen))


def open_corpus(
    source: Source | Corpus,
    current: Corpus | None,
    context: str,
    reading: Reading | None = None,
    split: Split | SplitChanges | None = None,
    conventions: Conventions | None = None,
    *,
    monitor: Monitor,
) -> OpenedCorpus | None:
    """None if that gives the `current` corpus again. `context` is kept if it occurs in the new one."""
    if isinstance(source, Corpus):
        whole_split = split if isinstance(split, Split) else source.split.replace(**split or {})
        corpus = source.rebuild(whole_split, conventions)
    elif isinstance(split, Split):
        corpus = load_corpus(source, reading, split, conventions, monitor)
    else:
        corpus = load_corpus(source, reading, None, conventions, monitor)
        if (wanted := usual_split_of(corpus, source).replace(**split or {})) != corpus.split:
            corpus = corpus.rebuild(wanted)
    if current and _is_same(current, corpus):
        return None
    for candidate in (context, _FAVOURITE):
        ids = corpus.vocabulary.context(candidate)
        if len(ids) and ids.min() >= len(SYMBOLS) and len(occurrences(corpus.train, ids)):
            return OpenedCorpus(corpus, candidate)
    return OpenedCorpus(corpus, _commonest_pair(corpus))


def _is_same(first: Corpus, second: Corpus) -> bool:
    if (first.name, first.text.reading, first.split) != (second.name, second.text.reading, second.split):
        return False
    return first.reading_identity == second.reading_identity


def _commonest_pair(corpus: Corpus) -> str:
    """Two words, not punctuation, that come together most often."""
    vocabulary, ids = corpus.vocabulary, corpus.train[:_SAMPLE].astype(np.int64)
    is_word = np.array([word[0].isalpha() for word in vocabulary.words])
    pairs = (ids[:-1] * len(vocabulary) + ids[1:])[is_word[ids[:-1]] & is_word[ids[1:]]]
    if not len(pairs):
        return ""
    distinct, counts = np.unique(pairs, return_counts=True)
    pair = divmod(int(distinct[counts.argmax()]), len(vocabulary))
    return vocabulary.tokenizer.join(vocabulary.decode(pair))
