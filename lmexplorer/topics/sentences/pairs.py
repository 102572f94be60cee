"""Minimal pairs: which of two sentences a model prefers, and how often that is the good one."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.models.base import Model
from lmexplorer.topics.intervals import wilson_interval
from lmexplorer.topics.sentences.scores import batch_size, one_line
from lmexplorer.topics.sentences.stored_table import PackedStrings, StoredTable

_TIE_BITS = 1e-9
"""The same numbers, added up in another order, differ by less."""
_GROUP_NAMES = ("phenomenon", "linguisticsterm", "group", "category", "condition", "type", "uid")


@dataclass(frozen=True, eq=False)
class Pairs:
    table: StoredTable
    """The good sentences, the bad ones, and then any other columns."""
    group_names: list[str]
    """Empty if they are not grouped."""
    groups: Ints
    """For each pair."""

    @classmethod
    def of(cls, table: StoredTable, by: str | None = None, monitor: Monitor = SILENT) -> "Pairs":
        """`by` is the column of the groups. None takes one with a name such as "phenomenon"."""
        columns = [table.column(by)] if by else table.columns_named(_GROUP_NAMES)
        if not columns:
            return cls(table, [], np.zeros(len(table), np.int64))
        labels = table.labels(columns[0])
        numbers = {name: number for number, name in enumerate(sorted(set(labels)))}
        return cls(table, list(numbers), np.fromiter(map(numbers.__getitem__, labels), np.int64))

    def __len__(self) -> int:
        return len(self.table)

    @property
    def good(self) -> PackedStrings:
        return self.table.cells[0]

    @property
    def bad(self) -> PackedStrings:
        return self.table.cells[1]


class PairAccuracy(NamedTuple):
    pairs: int
    accuracy: float
    """The share of the pairs in which the good sentence takes fewer bits. A tie earns a half."""
    low: float
    """The ends of Wilson's 95% interval."""
    high: float
    ties: int

    @classmethod
    def of(cls, credit: Floats) -> "PairAccuracy":
        n, share = len(credit), float(credit.mean())
        ties = int(np.count_nonzero(credit == 0.5))
        return cls(n, share, *wilson_interval(share, n), ties)


@dataclass(frozen=True, eq=False)
class PairScores:
    """One model's total bits for each sentence."""

    good_bits: Floats
    bad_bits: Floats

    @property
    def lead(self) -> Floats:
        """How many bits fewer the good sentence takes. Zero for a tie, as when both are impossible."""
        ties = np.isclose(self.good_bits, self.bad_bits, rtol=0, atol=_TIE_BITS)
        return np.subtract(self.bad_bits, self.good_bits, out=np.zeros(len(ties)), where=~ties)

    @property
    def credit(self) -> Floats:
        return (np.sign(self.lead) + 1) / 2

    def overall(self) -> PairAccuracy:
        return PairAccuracy.of(self.credit)

    def by_group(self, pairs: Pairs) -> dict[str, PairAccuracy]:
        in_order = self.credit[np.argsort(pairs.groups, kind="stable")]
        credits = np.split(in_order, np.cumsum(np.bincount(pairs.groups))[:-1])
        return {
            name: PairAccuracy.of(credit) for name, credit in zip(pairs.group_names, credits, strict=False)
        }


def score_pairs(model: Model, table: StoredTable, monitor: Monitor = SILENT) -> PairScores:
    """Both sentences of a pair go in one batch, so that a model can share their beginning."""
    size, totals = batch_size(model) // 2, []
    for first in range(0, len(table), size):
        stage = monitor.part(first / len(table), min(first + size, len(table)) / len(table))
        stage.progress(0, "Scoring")
        good, bad = (cells[first : first + size] for cells in table.cells[:2])
        scored = model.score([*map(one_line, good), *map(one_line, bad)], stage).detail
        bits = scored.by_sentence(scored.token_bits + scored.spelling_bits)
        texts = scored.part.written.sentence_documents()
        totals.append(np.bincount(texts, bits, 2 * len(good)).reshape(2, -1))
    return PairScores(*np.concatenate(totals, axis=1))
