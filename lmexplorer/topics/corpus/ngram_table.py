"""Searching the n-grams of the training text, and the words that the vocabulary hides."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lmexplorer.core.arrays import Bools, Ints
from lmexplorer.core.errors import UserError
from lmexplorer.models.ngram.trie import Trie
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.text import look_up
from lmexplorer.text.vocabulary import Vocabulary


def pattern(typed: str, vocabulary: Vocabulary) -> list[Bools]:
    """For each token of a search, the ids that it accepts. A star stands for any run of characters."""
    tokenizer, tokens = vocabulary.tokenizer, []
    for piece in typed.split() if tokenizer.whole_words else [typed]:
        if "*" in piece and tokenizer.whole_words:
            tokens.append(tokenizer.normalise(piece))
        else:
            tokens += tokenizer.split(piece)
    accepted = np.zeros((len(tokens), len(vocabulary)), bool)
    for row, token in zip(accepted, tokens, strict=True):
        if "*" in token:
            matches = re.compile(".*".join(map(re.escape, re.split(r"\*+", token)))).fullmatch
            row[:] = [bool(matches(word)) for word in vocabulary.words]
        elif token in vocabulary.index:
            row[vocabulary.index[token]] = True
    return list(accepted)


def search(trie: Trie, wanted: Sequence[Bools]) -> Ints:
    """The rows of the top order's n-grams that hold a `pattern` anywhere, commonest first."""
    n, counts = trie.order, np.asarray(trie[trie.order].counts)
    if len(wanted) > n:
        raise UserError(
            f"The search has {len(wanted)} tokens, so it needs an order of at least {len(wanted)}."
        )
    found = np.full(len(counts), not wanted)
    for start in range(n - len(wanted) + 1 if wanted else 0):
        kept = np.ones(1, bool)
        for k, level in enumerate(trie.levels):
            kept = np.repeat(kept, np.diff(level.starts))
            if start <= k < start + len(wanted):
                kept &= wanted[k - start].take(level.words)
        found |= kept
    rows = np.flatnonzero(found & (counts > 0))
    return rows[np.argsort(counts.max(initial=0) - counts[rows], kind="stable")]


def spelt(trie: Trie, rows: Ints) -> tuple[Ints, Ints]:
    """The ids of rows of the top order, and how many tokens followed the history of each."""
    n, ids = trie.order, np.empty((len(rows), trie.order), np.int32)
    totals = trie.sum_by_history(n, np.asarray(trie[n].counts))[trie.histories(n)[rows]]
    # Unlike the searches of `Trie.ngrams`, this costs no more for millions of rows than for a few.
    for k in range(n, 0, -1):
        ids[:, k - 1], rows = trie[k].words[rows], trie.histories(k)[rows]
    return ids, totals


def as_written(corpus: Corpus, extra: Sequence[str] = ()) -> Corpus:
    """The corpus with an id for every word of every part, and for `extra` ones: none becomes <unk>."""
    texts = dict.fromkeys(part.text for part in (corpus.parts["train"], *corpus.parts.values()))
    words = list(dict.fromkeys([*(word for text in texts for word in text.types), *extra]))
    vocabulary = replace(corpus.vocabulary, words=words, counts=np.ones(len(words), int), rare=[])
    train, dev, test = (
        look_up(vocabulary.ids(part.text.types), part.tokens())
        for part in (corpus.parts["train"], corpus.parts["dev"], corpus.parts["test"])
    )
    return replace(corpus, vocabulary=vocabulary, train=train, dev=dev, test=test, shared={}, min_count=1)
