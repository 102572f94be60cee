"""Counting every n-gram of a text, once for all smoothers and orders."""

from itertools import pairwise

import numpy as np

from lmexplorer.core.arrays import Ints
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.store import Record
from lmexplorer.core.threads import in_parallel
from lmexplorer.models.ngram.sorting import narrow, offsets, pair_keys, run_starts, runs, sort_with_order
from lmexplorer.models.ngram.trie import Level, Trie
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.text import END, START
from lmexplorer.text.vocabulary import Vocabulary

_BLOCK = 1 << 16  # tokens: few enough for the processor's cache, and enough to keep two threads apart


def counts_of(corpus: Corpus, order: int, monitor: Monitor = SILENT) -> Trie:
    """The training text's counts. Ask for the highest order first: it serves the lower ones too."""
    if "counts" not in corpus.shared or corpus.shared["counts"].order < order:
        corpus.shared["counts"] = count(corpus.train, corpus.vocabulary, order, monitor)
    trie: Trie = corpus.shared["counts"]
    return trie.up_to(order)


def count(ids: Ints, vocabulary: Vocabulary, order: int, monitor: Monitor = SILENT) -> Trie:
    """Count a text. Every level but the highest also gets its continuation counts."""
    size, conventions = len(vocabulary), vocabulary.conventions
    frequencies = np.bincount(ids, minlength=size)
    frequencies[START] = frequencies[END]
    unigrams = Level.of_words(size, narrow(frequencies * vocabulary.predicted))
    if order == 1:
        return Trie((unigrams,))

    # Each </s> doubles as the next sentence's <s>, so the text needs no padding.
    text = np.concatenate([[END], ids], dtype=unigrams.words.dtype, casting="unsafe")
    frequencies[END] = 0
    # N-grams that begin with different words never meet, so ranges of first words are counted apart.
    block_of = runs(np.cumsum(frequencies) // max(_BLOCK, len(ids) >> 12))[1].astype(np.uint16)
    first_words = np.r_[np.flatnonzero(run_starts(block_of)), size]
    bounds = offsets(frequencies)[first_words]
    block_of[END] = block_of[START]
    positions = np.argsort(block_of.take(text[:-1]), kind="stable")

    def count_block(block: tuple[tuple[int, int], tuple[int, int]]) -> list[dict[str, Ints]]:
        (low, high), (begin, end) = block
        at = positions[begin:end]
        if not conventions.start:
            at = at[text[at] != END]
        first = text[at].astype(np.intp)
        first[first == END] = START
        return _count_longer(text, at, first - low, high - low, order, size.bit_length(), conventions.end)

    blocks, counted = list(zip(pairwise(first_words), pairwise(bounds), strict=True)), []
    for of_block in in_parallel(count_block, blocks):
        counted.append(of_block)
        monitor.progress(0.9 * len(counted) / len(blocks), "Counting n-grams")
    positions = np.empty(0, int)  # freed before the pieces are joined, which is when memory peaks

    levels = [unigrams]
    for pieces in zip(*counted, strict=True):
        whole: Record = {
            name: np.concatenate([piece.pop(name) for piece in pieces]) for name in list(pieces[0])
        }
        levels.append(Level(offsets(whole.pop("sizes")), **whole))
        monitor.progress(0.9 + 0.1 * len(levels) / order, "Counting n-grams")
    trie = Trie(tuple(levels))

    preceded = np.bincount(trie[2].words, minlength=size)
    if not conventions.start:
        # As at the higher orders, the beginning of a sentence is one of the things that precede a word.
        preceded[text[1:][text[:-1] == END]] += 1
    unigrams.continuations = narrow(preceded * vocabulary.predicted)
    for n in range(2, order):
        level, opening = trie[n], trie.opening(n)
        assert level.counts is not None and level.continuations is not None
        kept = narrow(level.counts[opening])
        level.continuations = level.continuations.astype(
            np.result_type(kept, level.continuations), copy=False
        )
        level.continuations[opening] = kept
    return trie


def _count_longer(
    text: Ints, at: Ints, history: Ints, histories: int, order: int, bits: int, count_end: bool
) -> list[dict[str, Ints]]:
    """Lengthen the n-grams that begin `at` some places in the text a word at a time, up to `order`.

    For each order from 2, the result has these n-grams' part of the arrays of its `Level`.
    """
    pieces = []
    for n in range(2, order + 1):
        word = text[n - 1 :].take(at)
        if not count_end:
            at, history, word = (values[word != END] for values in (at, history, word))
        keys, moved = sort_with_order(pair_keys(history, word, bits))
        first, row = runs(keys)
        distinct = keys.take(first)
        piece = {
            "sizes": narrow(np.bincount(distinct >> bits, minlength=histories)),
            "words": (distinct & ((1 << bits) - 1)).astype(text.dtype),
            "counts": narrow(np.diff(first, append=len(keys))),
        }
        pieces.append(piece)
        if n < order:
            at = at.take(moved)
            # Keys of 32 bits, where they fit, sort twice as fast.
            key_type = np.uint32 if len(first).bit_length() + bits <= 32 else np.int64
            contexts = pair_keys(row, text.take(at - 1), bits).astype(key_type, copy=False)
            contexts.sort()
            distinct_before = offsets(run_starts(contexts))
            piece["continuations"] = narrow(np.diff(distinct_before.take(first), append=distinct_before[-1]))
            goes_on = np.flatnonzero(word.take(moved) != END)
            at, history, histories = at.take(goes_on), row.take(goes_on), len(first)
    return pieces
