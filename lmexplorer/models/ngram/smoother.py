"""The base of every smoothing method. A new method needs only its names and its `formula`."""

import dataclasses
from abc import abstractmethod
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, ClassVar, Self, TypeVar, cast

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.settings import Field, Settings, setting
from lmexplorer.core.store import Record
from lmexplorer.core.threads import do_in_parallel
from lmexplorer.models.base import TrainableModel
from lmexplorer.models.ngram import shrink
from lmexplorer.models.ngram.counts import counts_of
from lmexplorer.models.ngram.evidence import Evidence, Value
from lmexplorer.models.ngram.explanation import order_name
from lmexplorer.models.ngram.model import NgramModel
from lmexplorer.models.ngram.range_sums import RangeSums
from lmexplorer.models.ngram.table import BackoffTable
from lmexplorer.models.ngram.trie import HistoryBlock, Trie
from lmexplorer.models.training_record import Estimate
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.vocabulary import Vocabulary


@dataclass(frozen=True)
class OrderSettings(Settings):
    order: int = setting(
        3, "The n of the n-gram: a word is predicted from the n − 1 before it.", low=1, high=10
    )


@dataclass(frozen=True)
class NgramSettings(OrderSettings):
    prune: tuple[int, ...] = setting(
        (),
        "Drop n-grams seen this often or less: a number for each order from unigrams up, the last standing "
        "for the rest. “0, 0, 1” drops trigrams and longer n-grams seen once. Unigrams are always kept.",
        label="Prune counts up to",
        low=0,
        high=1_000_000,
        more=True,
    )
    bits: int | None = setting(
        None,
        "Round each probability and back-off weight to this many bits. Auto does not round.",
        label="Quantise to bits",
        low=4,
        high=8,
        more=True,
    )

    def check(self) -> None:
        if any(higher < lower for lower, higher in pairwise(self.prune)):
            raise UserError("prune must not fall from one order to the next: an n-gram needs its history.")


S = TypeVar("S", bound=OrderSettings)


class Smoother(NgramModel[S], TrainableModel[S]):
    """A formula over counts. It is evaluated only when asked, so a model is quick to make."""

    settings_type = cast(type[S], NgramSettings)  # for a smoother with no settings of its own
    share_settings: ClassVar[tuple[str, ...]] = ()
    """The settings whose numbers add up to 1, so that the others make room when a slider moves one."""

    def __init__(self, vocabulary: Vocabulary, settings: S, trie: Trie, parameters: Any = None) -> None:
        self.vocabulary, self.settings, self.trie, self.parameters = vocabulary, settings, trie, parameters

    @abstractmethod
    def formula(self, at: Evidence, lower: Value) -> Value:
        """P(w | h) for a history that was seen. It must be linear in `lower`, which is P(w | shorter h)."""

    def learn(self, monitor: Monitor) -> Any:
        """The `parameters`, from the settings and the counts: lists, numbers and arrays."""
        return None

    @property
    def tuned(self) -> bool:
        """Whether the settings leave the parameters to `tune`."""
        return False

    def tune(self, corpus: Corpus, monitor: Monitor) -> Any:
        """The `parameters` that suit held-out text."""
        raise NotImplementedError

    def value_in_effect(self, name: str) -> Any:
        """For a slider: a setting's value or, if it is on auto, what that came to at the top order."""
        return getattr(self.settings, name)

    def part_of_setting(self, field: Field, index: int) -> Field:
        """For a slider: the label and range of one number of a setting that has several."""
        return dataclasses.replace(field, many=False, label=f"{field.label} {index + 1}")

    def counts(self, n: int) -> Ints | None:
        return self.trie[n].counts

    def probability(self, at: Evidence, lower: Value) -> Value:
        return self.formula(at, lower) if self.table is None else self.table.formula(at, lower)

    @classmethod
    def fit(cls, corpus: Corpus, settings: S, monitor: Monitor = SILENT) -> Self:
        trie = counts_of(corpus, settings.order, monitor.part(0, 0.6))
        model = cls.over(trie, corpus.vocabulary, settings, monitor.part(0.6, 0.7))
        model._range_sums()  # now, or its first sentence would wait for them
        if model.tuned:
            model.parameters = model.tune(corpus, monitor.part(0.7, 0.85))
        return model._shrunk(monitor.part(0.85, 1))

    @classmethod
    def over(cls, trie: Trie, vocabulary: Vocabulary, settings: S, monitor: Monitor = SILENT) -> Self:
        """The model over some counts, before any tuning, pruning or quantising."""
        model = cls(vocabulary, settings, trie.up_to(settings.order))
        model.parameters = model.learn(monitor)
        return model

    def adjusted(self, **changes: Any) -> Self:
        """The same counts under other settings, at once: what a slider calls."""
        settings = self.settings.replace(**changes)
        if self.table is None and settings.order <= self.order:
            model = self.over(self.trie, self.vocabulary, settings)
            if not model.tuned:
                return model._shrunk(SILENT)
        raise UserError("These settings need the corpus: train the model again.")

    def announce_fallback(self, monitor: Monitor, orders: list[int], instead: str) -> None:
        if orders:
            names = ", ".join(f"{order_name(n)}s" for n in orders)
            monitor.notice(f"The counts of counts are too few or too uneven for {names}, so {instead}.")

    def backoff_form(self, monitor: Monitor = SILENT, dtype: type[np.floating] = np.float64) -> BackoffTable:
        if self.table is not None:
            return self.table.as_type(dtype)
        if not self.backs_off and self.order > 1 and not self.vocabulary.conventions.start:
            raise UserError(f"{self.title} has no back-off form when the start symbol is off.")
        return self.tabulate(monitor, dtype)

    def tabulate(self, monitor: Monitor = SILENT, dtype: type[np.floating] = np.float64) -> BackoffTable:
        """The formula's value for every n-gram that was seen, and its weight for every history."""
        uniform = self._uniform.astype(dtype)
        unigrams = self._unigrams.astype(dtype) if self.backs_off or self.order == 1 else uniform
        table = BackoffTable(self.trie, {1: unigrams}, {})
        for n in range(2, self.order + 1):
            monitor.progress((n - 2) / (self.order - 1), "Working out probabilities")
            p, weights = self.tabulate_order(
                n, table.probabilities[n - 1] if self.backs_off else uniform.max()
            )
            if not self.backs_off and n < self.order:
                # The only short histories that such a formula ever meets are those that begin a sentence.
                rows, histories = self.trie.opening(n), self.trie.opening(n - 1)
                p[: rows.start] = p[rows.stop :] = uniform.max()
                weights[: histories.start] = weights[histories.stop :] = 1
            table.probabilities[n], table.weights[n] = p, weights
        return table

    def tabulate_order(self, n: int, shorter: Floats | float) -> tuple[Floats, Floats]:
        """Probabilities and weights at one order from 2 up, given the order below, or one number for all."""
        level = self.trie[n]
        dtype = np.result_type(shorter)
        p, weights = np.empty(len(level), dtype), np.empty(len(level.starts) - 1, dtype)
        suffixes = self.trie.suffixes(n) if np.ndim(shorter) else None

        def work(block: HistoryBlock) -> None:
            match, rows = self.trie.match_all(n, block), block.rows
            below, listed = np.ones(len(match.rows)), rows.stop - rows.start
            below[:listed] = shorter if suffixes is None else np.take(shorter, suffixes[rows])
            values = self.probability(Evidence(n, self.counts(n), match), below)
            p[rows] = values[:listed]
            weights[block.histories] = 1
            weights[match.histories] = self.backoff_weight(values[listed:])

        do_in_parallel(work, self.trie.history_blocks(n))
        return p, weights

    def _shrunk(self, monitor: Monitor) -> Self:
        """Give up the counts for a smaller table, if the settings ask for that."""
        settings = self.settings
        if isinstance(settings, NgramSettings) and (any(settings.prune) or settings.bits):
            table = self.backoff_form(monitor.part(0, 0.5))
            if any(settings.prune):
                table = shrink.prune(table, settings.prune, monitor.part(0.5, 0.7))
            if settings.bits:
                table = shrink.quantise(table, settings.bits, monitor.part(0.7, 1))
            return self._of_table(self.vocabulary, settings, table)
        return self

    @classmethod
    def estimate(cls, corpus: Corpus, settings: S) -> Estimate:
        places = len(corpus.train) * settings.order
        if isinstance(settings, NgramSettings) and (any(settings.prune) or settings.bits):
            return Estimate(places * 1.5e-7, places * 35)
        return Estimate(places * 3e-8, places * 12)

    def state(self) -> Record:
        if self.table is not None:
            return {"table": self.table.state()}
        sums = [each.state() for each in self._range_sums()]
        return {"trie": self.trie.state(), "sums": sums, "parameters": self.parameters}

    def _range_sums(self) -> list[RangeSums]:
        """Over the counts that it uses, from bigrams up."""
        return [self.trie[n].sums(np.asarray(self.counts(n))) for n in range(2, self.order + 1)]

    @classmethod
    def restore(cls, vocabulary: Vocabulary, settings: S, state: Record) -> Self:
        if "table" in state:
            return cls._of_table(vocabulary, settings, BackoffTable.restore(state["table"]))
        model = cls(vocabulary, settings, Trie.restore(state["trie"]), state["parameters"])
        for n, sums in enumerate(state.get("sums", []), 2):
            model.trie[n].restore_sums(np.asarray(model.counts(n)), sums)
        model._range_sums()  # they only save time, so a file need not have them
        return model._checked()

    def _checked(self) -> Self:
        """This model, if its saved parameters work. A seen n-gram of each order tries that order's."""
        for n, level in enumerate(self.trie.levels, 1):
            last = np.arange(max(len(level) - 1, 0), len(level))
            for *history, word in self.trie.ngrams(n, last).tolist():
                if not np.isfinite(self.distribution(np.array(history, np.int32))[word]):
                    raise ValueError("the parameters are not numbers")
        return self

    @classmethod
    def _of_table(cls, vocabulary: Vocabulary, settings: S, table: BackoffTable) -> Self:
        model = cls(vocabulary, settings, table.trie)
        model.table = table
        return model
