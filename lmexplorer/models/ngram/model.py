"""What all n-gram models share: applying one formula at each order in turn, from unigrams up."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.models.base import S
from lmexplorer.models.capabilities import HasNgrams
from lmexplorer.models.ngram.evidence import Evidence, RowEvidence, Value
from lmexplorer.models.ngram.explanation import Explanation, NamedEvidence
from lmexplorer.models.ngram.lookup import Lookup
from lmexplorer.models.ngram.sorting import in_parallel
from lmexplorer.models.ngram.table import BackoffTable
from lmexplorer.models.score import Score
from lmexplorer.models.working import Working
from lmexplorer.text.text import END, START

_BLOCK = 1 << 20  # tokens scored at a time
_COMMON = 32  # followers
_NO_WORDS = np.zeros(0, np.intp)


class NgramModel(HasNgrams[S]):
    """A `Smoother`, which works from counts, or a model that has only a table of probabilities."""

    table: BackoffTable | None = None
    """Takes the place of the counts in a pruned, quantised or imported model."""
    backs_off = True
    """False if the formula looks at the longest history alone."""
    needs_history = True
    """False if the formula holds after an unseen history too, with every count 0."""

    def counts(self, n: int) -> Ints | None:
        """The counts that the formula uses at order n; None for a model that has a `table`."""
        return None

    def probability(self, at: Evidence, lower: Value) -> Value:
        """P(w | h) for a seen history, given P(w | h without its first word), or 1/V for unigrams."""
        assert self.table is not None
        return self.table.formula(at, lower)

    def backoff_form(self, monitor: Monitor = SILENT) -> BackoffTable:
        """The same model as a probability for each n-gram and a weight for each history."""
        assert self.table is not None
        return self.table

    @property
    def unseen_history_weight(self) -> float:
        """What backing off from a history that was never seen costs."""
        return 1.0

    def history(self, context: Ints) -> list[int]:
        """What the model sees of a context: its last words, with <s> if the sentence began among them."""
        history = [END, *context[max(len(context) - self.window, 0) :].tolist()]
        history = history[len(history) - history[::-1].index(END) :]
        return (
            [START, *history] if len(history) < self.window and self.vocabulary.conventions.start else history
        )

    def distribution(self, context: Ints) -> Floats:
        return self.distribution_after(self.history(context))

    def distribution_after(self, history: Sequence[int]) -> Floats:
        """P(w | history) for a literal history, which starts a sentence only if it begins with `START`."""
        history = history[max(len(history) - self.window, 0) :]
        direct = self._direct and len(history) > 0
        p = self.vocabulary.predicted / self.vocabulary.size if direct else self._unigrams.copy()
        for length in [len(history)] if direct else range(1, len(history) + 1):
            weight, words, values = self._change(tuple(history[-length:]), p)
            if weight != 1:
                p *= weight
            p[words] = values
        return p

    def _change(self, history: tuple[int, ...], lower: Floats) -> tuple[float, Ints, Floats]:
        """What a history does to the distribution after the shorter one: a weight, and its own words."""
        if (change := self._common.get(history)) is not None:
            return change
        if (at := self._row(history)) is None:
            return self.unseen_history_weight, _NO_WORDS, _NO_WORDS
        words = self.trie[at.n].words[at.rows].astype(np.intp)
        below = np.empty(len(words) + 1)
        below[:-1], below[-1] = lower.take(words), 1
        values = self.probability(at, below)
        change = self.weight(values.item(-1)), words, values[:-1]
        # Common words cost the most and recur the most. Between them they have only so many bigrams.
        if len(history) == 1 and len(words) >= _COMMON:
            self._common[history] = change
        return change

    def weight(self, unseen: Value) -> Value:
        """The back-off weight, from the formula's value for an unseen word with a `lower` of 1."""
        return unseen * self.vocabulary.size if self._direct else unseen

    def log_probs(self, ids: Ints) -> Floats:
        blocks = [ids]
        if len(ids) > _BLOCK // 8:
            ends, parts = np.flatnonzero(ids == END) + 1, 2 * -(-len(ids) // (2 * _BLOCK))
            blocks = np.split(ids, ends[np.arange(1, parts) * len(ends) // parts] if len(ends) else [])

        def score(block: Ints) -> Floats:
            return self.log_probs_of(Lookup(self.trie, self.vocabulary, block, keep=False))

        return np.concatenate(list(in_parallel(score, blocks)))

    def look_up(self, ids: Ints) -> Lookup:
        return Lookup(self.trie, self.vocabulary, ids)

    def log_probs_of(self, lookup: Lookup) -> Floats:
        """`log_probs` of a text that is already looked up, in these counts or in deeper ones."""
        shared = zip(lookup.trie.levels, self.trie.levels, strict=False)
        if lookup.trie.order < self.order or any(theirs is not ours for theirs, ours in shared):
            return self.log_probs(lookup.ids)
        uniform, direct, skip = 1 / self.vocabulary.size, self._direct, self.unseen_history_weight
        p = self._unigrams.take(lookup.ids)
        # How many of each token's histories are not in the trie, if that matters.
        skipped = np.minimum(lookup.history_lengths, self.window) if direct or skip != 1 else None
        with np.errstate(divide="ignore", invalid="ignore"):
            for piece in (each for each in lookup.pieces if each.n <= self.order):
                at = piece.evidence(self.counts(piece.n))
                lower = uniform if direct else p.take(piece.examples)
                values = self.probability(at, lower)
                if self.table is None:
                    # A word, or the last words of a sentence, may be in the trie with nothing after them.
                    np.copyto(values, skip * lower, where=at.total == 0)
                p[piece.tokens] = values.take(piece.pair)
                if skipped is not None:
                    skipped[piece.tokens] -= 1
            logs: Floats = np.log2(p, out=p)
        if skipped is not None:
            logs = np.where(skipped, np.log2(uniform), logs) if direct else logs + skipped * np.log2(skip)
            logs[~self.vocabulary.predicted[lookup.ids]] = -np.inf
        return logs

    def score_of(self, lookup: Lookup) -> Score:
        """`score` of a text that is already looked up: what a slider or a sweep needs."""
        if not self.normalised:
            return self.score(lookup.ids)
        return Score.of(self.log_probs_of(lookup), lookup.ids, self.vocabulary, self.window)

    def working(self, context: Ints, word: int) -> Working:
        return self.working_after(self.history(context), word)

    def working_after(self, history: Sequence[int], word: int) -> Working:
        """How P(word | history) comes about, for a literal history."""
        ngram = [*map(int, history[max(len(history) - self.window, 0) :]), int(word)]
        words = self.vocabulary.decode(ngram)
        if not self.vocabulary.predicted[word]:
            return Working.never(words[-1])
        explanation = Explanation("P" if self.normalised else "S", words, self.vocabulary.size)
        for n in [len(ngram)] if self._direct else range(1, len(ngram) + 1):
            if (row := self._row(ngram[-n:-1])) is None:
                explanation.note_unseen_history(n, self._direct)
                if self.needs_history or self.table is not None:
                    explanation.skip(n, self.unseen_history_weight)
                    continue
                row = RowEvidence(n, self.counts(n), -1, slice(0, 0))
            continuations = row.counts is not self.trie[n].counts
            at = NamedEvidence(row, ngram[-n:], words[-n:], self.trie.row(ngram[-n:]), continuations)
            explanation.apply(self.probability, at)
        return explanation.working()

    @property
    def _direct(self) -> bool:
        return not self.backs_off and self.table is None

    def _row(self, history: Sequence[int]) -> RowEvidence | None:
        if (row := self.trie.row(history)) < 0:
            return None
        n = len(history) + 1
        rows = slice(*self.trie[n].starts[row : row + 2].tolist())
        return RowEvidence(n, self.counts(n), row, rows) if self.table or rows.start < rows.stop else None

    @cached_property
    def _unigrams(self) -> Floats:
        at, predicted = self._row([]), self.vocabulary.predicted
        assert at is not None
        p: Floats = self.probability(at, np.append(predicted / self.vocabulary.size, 1))[:-1] * predicted
        return p

    @cached_property
    def _common(self) -> dict[tuple[int, ...], tuple[float, Ints, Floats]]:
        return {}

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in self.__dict__.items() if name not in ("_unigrams", "_common")}
