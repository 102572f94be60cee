"""A count table as the trie that smoothers work from, and what the table leaves unknown.

The tokens of a row that went to unlisted words are counted as <unk>, so every total is right. How they were
spread over those words is not known, so a formula that asks for it must not be used: see `from_counts.py`.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lmexplorer.core.arrays import Bools, Ints
from lmexplorer.models.ngram.sorting import narrow, offsets
from lmexplorer.models.ngram.trie import Level, Trie
from lmexplorer.text.count_table import CountTable
from lmexplorer.text.options import Conventions, Reading
from lmexplorer.text.text import END, START, SYMBOLS, UNK
from lmexplorer.text.tokenizers import tokenizer_for
from lmexplorer.text.vocabulary import Vocabulary

Ids = tuple[int, ...]


@dataclass(frozen=True, eq=False, repr=False)
class ListedVocabulary(Vocabulary):
    first_is_given: bool = False
    """Whether the first token of a sentence goes unscored, as the table has no counts after <s>."""

    def scored(self, ids: Ints) -> Bools:
        scored = super().scored(ids)
        if self.first_is_given:
            scored[:1] = False
            scored[1:] &= ids[:-1] != END
        return scored

    def tokens_in(self, ids: Ints) -> int:
        return int(self.scored(ids).sum())


def _vocabulary_of(table: CountTable) -> ListedVocabulary:
    """The listed words, with only those boundary symbols that the table has counts for."""
    words = [word for word in table.words if word not in SYMBOLS]
    # Typed text is read as usual, so that "I" is "i", unless that would split or merge the table's words.
    for reading in (Reading(), Reading(case="keep"), Reading(tokens="spaces", case="keep")):
        tokenizer = tokenizer_for(reading)
        tokens = [tokenizer.normalise(word) for word in words]
        if len(set(tokens)) == len(tokens) and tokenizer.split(" ".join(words)) == tokens:
            break
    start = any(ngram[0] == SYMBOLS[START] and len(ngram) > 1 for ngram in table.counts)
    conventions = Conventions(start=start, end=SYMBOLS[END] in table.words)
    tokens = [*SYMBOLS, *dict.fromkeys(tokens)]
    first_is_given = not start and table.order > 1
    return ListedVocabulary(
        tokens, np.zeros(len(tokens), int), tokenizer, conventions, first_is_given=first_is_given
    )


@dataclass(frozen=True, eq=False, repr=False)
class WholeVocabulary(Vocabulary):
    """For the formulas: the listed words, and then one id for any other word that has no counts."""

    whole_size: int = 0

    @cached_property
    def size(self) -> int:
        return self.whole_size


class TableCounts:
    def __init__(self, table: CountTable) -> None:
        self.table = table
        self.vocabulary = vocabulary = _vocabulary_of(table)
        self._ids = {word: vocabulary.index[vocabulary.tokenizer.normalise(word)] for word in table.words}
        self._ids[SYMBOLS[START]] = START
        self.listed = {self.ids(ngram): count for ngram, count in table.counts.items()}
        self.rests = {self.ids(history): rest for history, rest in table.rests.items()}
        named = len([word for word in table.words if word != SYMBOLS[UNK]])
        size = table.vocabulary_size or named + 1  # if V is not known, only formulas without it are used
        self.unlisted_words = size - named
        self.whole_vocabulary = WholeVocabulary(
            [*vocabulary.words, SYMBOLS[UNK]],
            np.zeros(len(vocabulary) + 1, int),
            vocabulary.tokenizer,
            vocabulary.conventions,
            whole_size=size,
        )
        self.gaps = {n: gap for n in range(1, table.order) if (gap := self._gap(n))}
        """For each lower order that cannot be used, what it lacks."""
        self.trie = self._trie()

    def ids(self, ngram: tuple[str, ...]) -> Ids:
        return tuple(self._ids[word] for word in ngram)

    def knows(self, history: Ids) -> bool:
        """Whether the table tells what follows a history. A whole table lists all that was seen."""
        if not self.table.is_part:
            return True
        return len(history) + 1 not in self.gaps and history in self.rests and self.total(history) > 0

    def total(self, history: Ids) -> int:
        """c(h)"""
        return int(np.asarray(self.trie[len(history) + 1].counts)[self.trie.after(history)].sum())

    def _gap(self, n: int) -> str:
        if not self.table.is_part:
            return ""
        if n == 1 and not self.table.sizes.total_tokens:
            return "N, the number of tokens in all"
        for ngram, count in self.table.counts.items():
            if count and len(ngram) > n:
                for needed in (ngram[-n:], ngram[-n:-1]):
                    if needed and needed not in self.table.counts:
                        return f"the count of “{' '.join(needed)}”"
        return ""

    def _trie(self) -> Trie:
        order = self.table.order
        counts = {n: Counter[Ids]() for n in range(1, order + 1)}
        for ngram, count in self.listed.items():
            counts[len(ngram)][ngram] += count
        for history, rest in self.rests.items():
            counts[len(history) + 1][(*history, UNK)] += rest
        continuations = {n: Counter[Ids]() for n in range(1, order + 1)}
        for n in range(order, 0, -1):
            counts[n] = +counts[n]  # without the zeros
            if n > 1:
                continuations[n - 1] = self._sum_down(counts[n], counts[n - 1], n - 1)

        ngrams: list[Ids] = [(word,) for word in range(len(self.whole_vocabulary))]
        levels = [Level.of_words(len(ngrams))]
        counts[1][(START,)] = continuations[1][(START,)] = 0
        for n in range(1, order + 1):
            if n > 1:
                rows = {history: row for row, history in enumerate(ngrams)}
                ngrams = sorted(counts[n])
                sizes = np.bincount([rows[ngram[:-1]] for ngram in ngrams], minlength=len(rows))
                levels.append(Level(offsets(sizes), narrow(np.array([ngram[-1] for ngram in ngrams]))))
            levels[-1].counts = np.array([counts[n][ngram] for ngram in ngrams], np.int64)
            levels[-1].continuations = np.array([continuations[n][ngram] for ngram in ngrams], np.int64)
        return Trie(tuple(levels))

    def _sum_down(self, longer: Counter[Ids], shorter: Counter[Ids], n: int) -> Counter[Ids]:
        """Add to the n-grams what the longer ones show of them, and return their continuation counts."""
        as_history, as_ending, continuations = Counter[Ids](), Counter[Ids](), Counter[Ids]()
        for ngram, count in longer.items():
            as_history[ngram[:-1]] += count
            as_ending[ngram[1:]] += count
            continuations[ngram[1:]] += 1
        if not self.table.is_part or n in self.gaps:
            # The larger sum is the count if either boundary symbol is listed. An order with a gap is never
            # asked for a probability, but the trie needs its rows.
            shorter |= as_history | as_ending
        for ngram, count in shorter.items():
            if ngram[0] == START:
                continuations[ngram] = count
            elif count > as_ending[ngram]:
                continuations[ngram] += 1  # it also begins a sentence
        return continuations
