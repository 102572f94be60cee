"""What all n-gram models share: applying one formula at each order in turn, from unigrams up."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.files import PathLike, require_path
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.threads import do_in_parallel
from lmexplorer.models.base import S
from lmexplorer.models.capabilities import HasNgrams
from lmexplorer.models.explaining.working import Working
from lmexplorer.models.ngram.evidence import Evidence, RowEvidence, Value
from lmexplorer.models.ngram.explanation import NamedEvidence, WorkingBuilder
from lmexplorer.models.ngram.lookup import NEVER, UNIFORM, Lookup, LookupBatch
from lmexplorer.models.ngram.table import BackoffTable
from lmexplorer.models.scoring.score import Score
from lmexplorer.text.text import END, START

_BLOCK = 1 << 21  # tokens scored at a time
_LOG_BLOCK = 1 << 17
_MOST_REMEMBERED = 20_000  # histories


class _Effect(NamedTuple):
    """What a history does to the distribution after the shorter one."""

    words: Ints
    """Those that it lists."""
    p: Floats
    weight: float
    """For all other words."""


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

    def backoff_form(self, monitor: Monitor = SILENT, dtype: type[np.floating] = np.float64) -> BackoffTable:
        """The same model as a probability for each n-gram and a weight for each history."""
        assert self.table is not None
        return self.table.as_type(dtype)

    @property
    def unseen_history_weight(self) -> float:
        """What backing off from a history that was never seen costs."""
        return 1.0

    def history(self, context: Ints) -> list[int]:
        """What the model sees of a context: its last words, with <s> if the sentence began among them."""
        history: list[int] = context[max(len(context) - self.window, 0) :].tolist()
        while END in history:
            history = history[history.index(END) + 1 :]
        if len(history) < self.window and self.vocabulary.conventions.start:
            return [START, *history]
        return history

    def distribution(self, context: Ints) -> Floats:
        return self.distribution_after(self.history(context))

    def distribution_after(self, history: Sequence[int]) -> Floats:
        """P(w | history) for a literal history, which starts a sentence only if it begins with `START`."""
        history = tuple(history[max(len(history) - self.window, 0) :])
        top_only = self._top_order_only and len(history) > 0
        p = lowest = self._uniform if top_only else self._unigrams
        for length in [len(history)] if top_only else range(1, len(history) + 1):
            if (effect := self._effect_of(history[-length:], p)) is None:
                # Nor was any longer history seen, as each would end with this one.
                if (weight := self.unseen_history_weight ** (len(history) + 1 - length)) != 1:
                    p = p * weight
                break
            p = np.multiply(p, effect.weight, out=None if p is lowest else p)
            p[effect.words] = effect.p
        return p.copy() if p is lowest else p

    def _effect_of(self, history: tuple[int, ...], lower: Floats) -> _Effect | None:
        """None if nothing was seen after this history. Typing and sampling ask about the same ones again."""
        if (effect := self._recent_effects.get(history)) is not None:
            return effect
        if (at := self._evidence_after(history)) is None:
            return None
        words = self.trie[at.n].words[at.rows].astype(np.intp)
        below = np.empty(len(words) + 1)
        below[:-1], below[-1] = lower.take(words), 1
        values = self.probability(at, below)
        effect = _Effect(words, values[:-1], self.backoff_weight(values.item(-1)))
        if len(self._recent_effects) >= _MOST_REMEMBERED:
            self._recent_effects.clear()
        self._recent_effects[history] = effect
        return effect

    def backoff_weight(self, unseen: Value) -> Value:
        """The back-off weight, from the formula's value for an unseen word with a `lower` of 1."""
        return unseen * self.vocabulary.size if self._top_order_only else unseen

    def log_probs(self, ids: Ints) -> Floats:
        if len(ids) <= _BLOCK:
            return self.log_probs_of(Lookup(self.trie, self.vocabulary, ids, keep=False))
        ends, parts = np.flatnonzero(ids == END) + 1, math.ceil(len(ids) / _BLOCK)
        blocks = np.split(ids, ends[np.arange(1, parts) * len(ends) // parts] if len(ends) else [])
        lookups = (Lookup(self.trie, self.vocabulary, block, keep=False) for block in blocks)
        return np.concatenate([self.log_probs_of(lookup) for lookup in lookups])

    def look_up(self, ids: Ints, dtype: type[np.floating] = np.float64) -> Lookup:
        return Lookup(self.trie, self.vocabulary, ids, dtype=dtype)

    def log_probs_of(self, lookup: Lookup) -> Floats:
        """`log_probs` of a text that is already looked up, in these counts or in deeper ones."""
        if not lookup.serves(self.trie):
            return self.log_probs(lookup.ids)
        p, logs = self._pair_probabilities(lookup), np.empty(len(lookup.ids))
        numbers = lookup.deciding_pairs(self.order, self._top_order_only)

        @np.errstate(divide="ignore")
        def take_logs(start: int) -> None:
            tokens = slice(start, start + _LOG_BLOCK)
            np.log2(p.take(numbers[tokens]), out=logs[tokens])

        do_in_parallel(take_logs, range(0, len(logs), _LOG_BLOCK))
        if self.unseen_history_weight != 1:
            logs += lookup.missing_histories(self.order) * np.log2(self.unseen_history_weight)
        return logs

    def total_bits(self, lookup: Lookup) -> float:
        """For trying parameters: the bits of a text, without the tokens that no model may predict."""
        self.require_probabilities()
        if not lookup.serves(self.trie):
            lookup = self.look_up(lookup.ids, lookup.dtype)
        p, sums = self._pair_probabilities(lookup), list[float]()
        numbers, repeats = lookup.tally(self.order, self._top_order_only)

        @np.errstate(divide="ignore")
        def add_logs(start: int) -> None:
            pairs = slice(start, start + _LOG_BLOCK)
            values = p.take(numbers[pairs], mode="wrap")
            np.log2(values, out=values)
            values *= repeats[pairs]
            sums.append(float(values.sum(dtype=np.float64)))

        do_in_parallel(add_logs, range(0, len(numbers), _LOG_BLOCK))
        return 0.0 - math.fsum(sums)

    def _pair_probabilities(self, lookup: Lookup) -> Floats:
        """By the pairs' numbers."""
        uniform, top_only, skip = 1 / self.vocabulary.size, self._top_order_only, self.unseen_history_weight
        p = np.empty(lookup.most_pairs, lookup.dtype)
        p[: len(self._unigrams)], p[UNIFORM], p[NEVER] = self._unigrams, uniform, 0

        @np.errstate(divide="ignore", invalid="ignore")
        def apply_formula(batch: LookupBatch) -> None:
            at = batch.evidence(self.counts(batch.n))
            lower = uniform if top_only else p.take(batch.shorter, mode="wrap")
            values = p[batch.numbers]
            values[:] = self.probability(at, lower)
            if self.table is None and len(pairs := at.without_followers):
                values[pairs] = skip * np.broadcast_to(lower, len(values))[pairs]

        lookup.visit(self.order, apply_formula)
        return p

    def score_of(self, lookup: Lookup) -> Score:
        """`score` of a text that is already looked up: what a slider or a sweep needs."""
        if not self.normalised:
            return self.score(lookup.ids)
        return Score.of(self.log_probs_of(lookup), lookup.ids, self.vocabulary, self.window)

    def save_arpa(self, path: PathLike, monitor: Monitor = SILENT) -> None:
        from lmexplorer.models.ngram.arpa_writer import write_arpa

        write_arpa(self, require_path("path", path), monitor)

    def working(self, context: Ints, word: int) -> Working:
        return self.working_after(self.history(context), word)

    def working_after(self, history: Sequence[int], word: int) -> Working:
        """How P(word | history) comes about, for a literal history."""
        ngram = [*map(int, history[max(len(history) - self.window, 0) :]), int(word)]
        words = self.vocabulary.decode(ngram)
        if not self.vocabulary.predicted[word]:
            return Working.never(words[-1])
        builder = WorkingBuilder("P" if self.normalised else "S", words, self.vocabulary.size)
        for n in [len(ngram)] if self._top_order_only else range(1, len(ngram) + 1):
            if (row := self._evidence_after(ngram[-n:-1])) is None:
                builder.note_unseen_history(n, self._top_order_only)
                if self.needs_history or self.table is not None:
                    builder.skip(n, self.unseen_history_weight)
                    continue
                row = RowEvidence(n, self.counts(n), -1, slice(0, 0))
            continuations = row.counts is not self.trie[n].counts
            at = NamedEvidence(row, ngram[-n:], words[-n:], self.trie.row(ngram[-n:]), continuations)
            builder.apply(self.probability, at)
        return builder.working()

    @property
    def _top_order_only(self) -> bool:
        """Whether the formula is applied once, to the whole history, as add-lambda's is."""
        return not self.backs_off and self.table is None

    def _evidence_after(self, history: Sequence[int]) -> RowEvidence | None:
        """None if nothing was seen after this history."""
        if (row := self.trie.row(history)) < 0:
            return None
        n = len(history) + 1
        starts = self.trie[n].buffers[0]
        rows = slice(starts[row], starts[row + 1])
        return RowEvidence(n, self.counts(n), row, rows) if self.table or rows.start < rows.stop else None

    @cached_property
    def _uniform(self) -> Floats:
        return self.vocabulary.predicted / self.vocabulary.size

    @cached_property
    def _unigrams(self) -> Floats:
        at, predicted = self._evidence_after([]), self.vocabulary.predicted
        assert at is not None
        p: Floats = self.probability(at, np.append(self._uniform, 1))[:-1] * predicted
        return p

    @cached_property
    def _recent_effects(self) -> dict[tuple[int, ...], _Effect]:
        return {}

    def __getstate__(self) -> dict[str, Any]:
        return {
            name: value
            for name, value in self.__dict__.items()
            if name not in ("_uniform", "_unigrams", "_recent_effects")
        }
