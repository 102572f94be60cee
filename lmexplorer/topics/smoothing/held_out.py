"""What new text says of the training counts: how much of it is unseen, and what a count is really worth."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.models.ngram.counts import count, counts_of
from lmexplorer.models.ngram.counts_of_counts import CountsOfCounts, counts_of_counts, turing
from lmexplorer.models.ngram.explanation import order_name
from lmexplorer.models.ngram.smoother import Smoother
from lmexplorer.models.ngram.statistics import adjusted_counts
from lmexplorer.models.ngram.trie import Trie
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.text import END, START, look_up, sentence_bounds
from lmexplorer.text.whole_text import own_texts, shared_types
from lmexplorer.topics.smoothing.methods import smoothed

HIGHEST = 9
_SHARES = tuple(2.0**-k for k in range(7, -1, -1))


def counts_of_counts_in(corpus: Corpus, order: int, monitor: Monitor = SILENT) -> CountsOfCounts:
    fit = counts_of_counts(counts_of(corpus, order, monitor), order, corpus.vocabulary)
    if not len(fit.r):
        raise UserError(f"No sentence is long enough to have {order_name(order)}s.")
    return fit


def _in_training(train: Trie, held: Trie) -> Iterator[tuple[Ints, Ints]]:
    """Order by order, for each held-out n-gram: its history's row in `train` or −1, and its count there."""
    rows = np.arange(len(held[1]))
    yield np.zeros_like(rows), np.asarray(train[1].counts)
    for n in range(2, held.order + 1):
        histories = rows[held.histories(n)]
        rows = train.find(n, histories, held[n].words)
        counts = np.zeros(len(rows), int)
        counts[rows >= 0] = np.asarray(train[n].counts)[rows[rows >= 0]]
        yield histories, counts


@dataclass(frozen=True)
class HeldOutCounts:
    """Each array is indexed by the training count r, and is NaN where there is nothing to go on."""

    types: Ints
    """Nᵣ"""
    held_out: Floats
    """The mean count of those n-grams in the dev text, scaled to the size of the training text."""
    turing: Floats
    adjusted: list[tuple[Smoother, Floats]]
    new_histories: float
    """The share of dev n-grams whose history is unseen, and which so belong to no r."""


def held_out(corpus: Corpus, order: int, names: Sequence[str], monitor: Monitor = SILENT) -> HeldOutCounts:
    train, dev = counts_of(corpus, order, monitor.part(0, 0.3)), count(corpus.dev, corpus.vocabulary, order)
    fit, types = counts_of_counts_in(corpus, order), np.zeros(HIGHEST + 2, int)
    types[0], types[fit.r[fit.r < len(types)]] = fit.unseen, fit.types[fit.r < len(types)]
    some = np.where(types, types, np.nan)[:-1]

    *_, (histories, r) = _in_training(train, dev)
    known = np.append(np.diff(train[order].starts) > 0, False)[histories]
    tokens = np.asarray(dev[order].counts, float)
    total = tokens.sum() or np.nan
    by_r = np.bincount(np.minimum(r[known], HIGHEST + 1), tokens[known], HIGHEST + 2)[:-1]
    adjusted = []
    for i, name in enumerate(names):
        monitor.progress(0.3 + 0.7 * i / len(names), "Adjusting counts")
        model = smoothed(corpus, name, order)
        adjusted.append((model, adjusted_counts(model, HIGHEST)))
    estimate = turing(np.arange(HIGHEST + 1), some, types[1:])
    scaled = by_r / some * (fit.r @ fit.types) / total
    return HeldOutCounts(types[:-1], scaled, estimate, adjusted, tokens[~known].sum() / total)


@dataclass(frozen=True)
class Sparseness:
    part: str
    sizes: Ints
    """Training tokens, rising to all of them."""
    tokens: Floats
    """The share of the part's n-gram tokens that training never saw, by size and then by order."""
    types: Floats


def sparseness(corpus: Corpus, order: int, merged: bool = False, monitor: Monitor = SILENT) -> Sparseness:
    """Words are compared as written, unless the rare ones are to be `merged` into <unk>."""
    part = "test" if len(corpus.test) else "dev"
    if not len(corpus.ids(part)):
        raise UserError("This needs text that training has not seen: give the corpus a test or dev share.")
    corpus = corpus if merged else _as_written(corpus)
    held, found = count(corpus.ids(part), corpus.vocabulary, order), {}
    seen = [np.zeros(len(level), bool) for level in held.levels]
    lengths = np.diff(sentence_bounds(corpus.train))
    read, size = np.zeros(len(lengths), bool), 0
    for share in _SHARES:
        monitor.progress(share / 2, "Looking for the n-grams")
        # A larger share holds every smaller one, so only the sentences that it adds are read.
        within = corpus.sentences_in(share)
        ids = corpus.train[np.repeat(within & ~read, lengths)]
        read, size = within, size + corpus.vocabulary.tokens_in(ids)
        shares = []
        for level, was_seen, rows in zip(held.levels, seen, _rows_in(held, ids), strict=True):
            was_seen[rows] = True
            counts = np.asarray(level.counts)
            missed = counts[~was_seen]
            tokens, types = counts.sum() or np.nan, np.count_nonzero(counts) or np.nan
            shares.append([missed.sum() / tokens, np.count_nonzero(missed) / types])
        found[size] = shares
    unseen = np.array(list(found.values()))
    return Sparseness(part, np.array(list(found)), unseen[..., 0], unseen[..., 1])


def _rows_in(held: Trie, ids: Ints) -> Iterator[Ints]:
    """Order by order, the rows of `held` that a text has. That is less work than counting the text."""
    yield np.append(ids, START) if len(ids) else ids
    # Each </s> doubles as the next sentence's <s>.
    rows = np.roll(np.where(ids == END, START, ids), 1)
    places = np.arange(len(ids), dtype=np.int32)
    for n in range(2, held.order + 1):
        words = ids.take(places)
        rows = held.find(n, rows, words)
        yield rows[rows >= 0]
        goes_on = np.flatnonzero((rows >= 0) & (words != END))
        rows, places = rows.take(goes_on), places.take(goes_on) + 1


def _as_written(corpus: Corpus) -> Corpus:
    """The corpus with an id for every word of every part: none becomes <unk>."""
    words, _ = shared_types(own_texts(corpus))
    vocabulary = replace(corpus.vocabulary, words=words, counts=np.ones(len(words), int), rare=[])
    train, dev, test = (
        look_up(vocabulary.ids(part.text.types), part.tokens())
        for part in (corpus.parts["train"], corpus.parts["dev"], corpus.parts["test"])
    )
    return replace(corpus, vocabulary=vocabulary, train=train, dev=dev, test=test, shared={}, min_count=1)
