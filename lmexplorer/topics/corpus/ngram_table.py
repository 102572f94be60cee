"""Searching the n-grams of the training text."""

from collections.abc import Sequence

import numpy as np

from lmexplorer.core.arrays import Bools, Ints
from lmexplorer.core.errors import UserError
from lmexplorer.figures.spec import Phrases
from lmexplorer.models.ngram.trie import Trie
from lmexplorer.text.text import tally
from lmexplorer.text.tokenizers.base import Tokenizer
from lmexplorer.text.vocabulary import Vocabulary
from lmexplorer.text.wildcards import accepted_by, search_terms


def pattern(typed: str, vocabulary: Vocabulary) -> list[Bools]:
    """For each token of a search, the ids that it accepts."""
    return [accepted_by(term, vocabulary.words) for term in search_terms(typed, vocabulary.tokenizer)]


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


def phrases_of(ids: Ints, words: Sequence[str], tokenizer: Tokenizer) -> Phrases:
    """With only the words that they use, so that sorting or saving a short table is quick."""
    used = np.flatnonzero(tally(ids[ids >= 0], len(words)))
    places = np.full(len(words) + 1, -1, np.int32)
    places[used] = np.arange(len(used))
    kept = [words[i] for i in used.tolist()]
    return Phrases(places[ids], kept, tokenizer.separator, unspaced_words(kept, tokenizer))


def unspaced_words(words: Sequence[str], tokenizer: Tokenizer) -> frozenset[str]:
    """Single characters of a script that has no spaces. Longer tokens stay apart, to show where they end."""
    if tokenizer.learns:
        return frozenset()
    return frozenset(word for word in words if len(word) == 1 and tokenizer.runs_together(word))
