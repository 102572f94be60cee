"""Opening a corpus for the window: a split that suits its size, and a context worth looking at."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from lmexplorer.core.monitor import Monitor
from lmexplorer.project.training_text import TOKEN_OPTIONS
from lmexplorer.text import catalogue
from lmexplorer.text.concordance import occurrences
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.loading import Source, load_corpus
from lmexplorer.text.options import Conventions, Reading, Split
from lmexplorer.text.text import SYMBOLS

if TYPE_CHECKING:  # the launch waits for the worker that imports this file
    from lmexplorer.project.project import CorpusEntry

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


def choices_to_carry_over(entry: "CorpusEntry") -> tuple[Reading, SplitChanges, Conventions]:
    """What the user chose for one corpus, for the next that is opened without the form."""
    corpus, key = entry.corpus, entry.source.key if entry.source else None
    usual = usual_split_of(corpus, entry.source).values()
    split = {name: value for name, value in corpus.split.values().items() if value != usual[name]}
    usual_reading, reading = catalogue.entry(key).reading if key else Reading(), Reading()
    # That one text had been tokenised already says nothing of the next.
    if not corpus.text.tokenizer.pretokenised:
        for name in TOKEN_OPTIONS:
            if (value := getattr(corpus.text.reading, name)) != getattr(usual_reading, name):
                reading = reading.replace(**{name: value})
    return reading, split, corpus.vocabulary.conventions


def open_corpus(
    source: Source | Corpus,
    context: str,
    reading: Reading | None = None,
    split: Split | SplitChanges | None = None,
    conventions: Conventions | None = None,
    *,
    monitor: Monitor,
) -> OpenedCorpus:
    """A `Corpus` is read and divided anew, without its files. `context` is kept if it occurs in the text."""
    if isinstance(source, Corpus):
        whole_split = split if isinstance(split, Split) else source.split.replace(**split or {})
        corpus = source.read_as(reading, monitor=monitor) if reading else source
        corpus = corpus.rebuild(whole_split, conventions)
    elif isinstance(split, Split):
        corpus = load_corpus(source, reading, split, conventions, monitor)
    else:
        corpus = load_corpus(source, reading, None, conventions, monitor)
        if (wanted := usual_split_of(corpus, source).replace(**split or {})) != corpus.split:
            corpus = corpus.rebuild(wanted)
    corpus.work_ahead()
    for candidate in (context, _FAVOURITE):
        ids = corpus.vocabulary.context(candidate)
        if len(ids) and ids.min() >= len(SYMBOLS) and len(occurrences(corpus.train, ids)):
            return OpenedCorpus(corpus, candidate)
    return OpenedCorpus(corpus, _commonest_pair(corpus))


def open_texts(source: Source, reading: Reading, monitor: Monitor) -> list[Corpus]:
    """An undivided corpus for each chosen category, or else for each file or folder."""
    if reading.categories:
        wanted = [(source, reading.replace(categories=[each])) for each in reading.categories]
    else:
        sources = [replace(source, paths=(path,)) for path in source.paths] or [source]
        wanted = [(each, reading) for each in sources]
    return [
        load_corpus(each, how, Split(), monitor=monitor.step(n, len(wanted)))
        for n, (each, how) in enumerate(wanted)
    ]


def is_same(first: Corpus, second: Corpus) -> bool:
    """Whether a model of one is a model of the other, and the form would show the same for both."""
    if (first.text.reading, first.split) != (second.text.reading, second.split):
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
