"""A smoother over a count table, if the table is enough for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.settings import Settings, setting
from lmexplorer.core.store import Record
from lmexplorer.models import registry
from lmexplorer.models.base import Model
from lmexplorer.models.explaining.terms import Quantity
from lmexplorer.models.explaining.working import Equation, Working
from lmexplorer.models.ngram.smoother import Smoother
from lmexplorer.models.ngram.table_counts import Ids, ListedVocabulary, TableCounts
from lmexplorer.models.training_record import Training
from lmexplorer.text.count_table import CountTable
from lmexplorer.text.text import UNK
from lmexplorer.text.vocabulary import Vocabulary

# What each formula asks of the counts besides c(h w) and c(h). One that is not named here may ask anything.
_TOP_ORDER_ALONE = ("mle", "add-lambda")
_LOWER_ORDERS = ("interpolation", "stupid-backoff")
_WITHOUT_V = ("mle", "stupid-backoff")
_WHOLE_ROWS = {
    "witten-bell": "how many different words follow each history",
    "absolute": "how many different words follow each history",
    "good-turing": "how many n-grams were seen once, twice and so on",
    "katz": "how many n-grams were seen once, twice and so on",
    "kneser-ney": "how many different words follow and precede each word",
    "modified-kneser-ney": "how many different words follow and precede each word",
}


@dataclass(frozen=True)
class CountTableSettings(Settings):
    method: str = setting("", "The name of the smoother.")


class CountTableModel(Model[CountTableSettings]):
    """The smoother gives each listed word its probability. <unk> has that of all the other words together."""

    name = "counts"
    title = "Count table"
    summary = "A smoother over counts that were given as a table, without the text behind them."
    settings_type = CountTableSettings
    has_whole_vocabulary = False
    vocabulary: ListedVocabulary

    def __init__(
        self, counts: TableCounts, method: str, settings: Mapping[str, object], monitor: Monitor = SILENT
    ) -> None:
        self.counts, self.vocabulary, self.settings = counts, counts.vocabulary, CountTableSettings(method)
        kind = registry.model_type(method)
        if not issubclass(kind, Smoother):
            raise UserError(f"{kind.title} needs a text: only n-gram smoothers work from a count table.")
        chosen = kind.settings_type.parse({"order": counts.table.order, **settings})
        if lacking := lacks(counts, method, chosen.order):
            raise UserError(f"{kind.title} needs {lacking}")
        if any(getattr(chosen, "prune", ())) or getattr(chosen, "bits", None):
            raise UserError("A model from a count table cannot be pruned or quantised.")
        self.smoother: Smoother = kind.over(counts.trie, counts.whole_vocabulary, chosen, monitor)
        if self.smoother.tuned:
            auto = [name.rstrip("_") for name, value in chosen.values().items() if value is None]
            wanted = next(name for name in auto if name != "bits")
            raise UserError(f"A count table has no held-out text to tune {kind.title} on: set its {wanted}.")
        self.normalised = kind.normalised
        self.training = Training(counts.table.describe(), notices=tuple(assumptions(counts)))

    @property
    def window(self) -> int:
        return self.smoother.window

    def describe(self) -> str:
        return f"{self.smoother.title}, {self.smoother.describe()}"

    def distribution(self, context: Ints) -> Floats:
        return self.distribution_after(self.smoother.history(context))

    def distribution_after(self, history: Sequence[int]) -> Floats:
        if (known := self._known_part(history)) is None:
            whole = self.counts.whole_vocabulary
            p = whole.predicted / whole.size
        else:
            p = self.smoother.distribution_after(known)
        # The smoother took <unk> for one word. The last id is any of the other unlisted words.
        p[UNK] = max(p[UNK] + (self.counts.unlisted_words - 1) * p[-1], 0)
        return p[:-1]

    def log_probs(self, ids: Ints) -> Floats:
        places: dict[Ids, list[int]] = {}
        for place in range(len(ids)):
            places.setdefault(tuple(self.smoother.history(ids[:place])), []).append(place)
        p = np.empty(len(ids))
        for history, at in places.items():
            p[at] = self.distribution_after(history)[ids[at]]
        with np.errstate(divide="ignore"):
            return np.log2(p)

    def working(self, context: Ints, word: int) -> Working:
        return self.working_after(self.smoother.history(context), word)

    def working_after(self, history: Sequence[int], word: int) -> Working:
        known, words = self._known_part(history), self.vocabulary.words
        if not self.vocabulary.predicted[word]:
            return Working.never(words[word])
        after = " ".join(self.vocabulary.decode(history))
        symbol = "P" if self.normalised else "S"
        p = self.distribution_after(history)
        name = Quantity(float(p[word]), symbol, f"{words[word]} | {after}" if after else words[word])
        if word == UNK:
            listed = Quantity(float(np.delete(p, UNK).sum()))
            remark = "All the words that the table does not list, together: what the listed words leave."
            working = Working(
                (Equation(name, 1 - listed if self.normalised else Quantity(name.value), remark),)
            )
        elif known is None:
            working = Working((Equation(name, 1 / Quantity(self.counts.whole_vocabulary.size, "V")),))
        else:
            working = self.smoother.working_after(known, word)

        notes = list(working.notes)
        if not history and self.vocabulary.first_is_given:
            notes.append(
                "The table has no counts after <s>, so a sentence's first word is given, not scored."
            )
        if known is None or len(known) < len(history):
            instead = (
                "every word is taken to be equally likely" if known is None else "a shorter history is used"
            )
            where = f"after “{after}”" if after else "with no history"
            notes.append(f"The table does not say what comes {where}, so {instead}.")
        elif self.counts.rests.get(known) and word != UNK and (*known, word) not in self.counts.listed:
            notes.append(f"The table does not list “{after} {words[word]}”, so its count is taken to be 0.")
        return replace(working, notes=tuple(notes))

    def _known_part(self, history: Sequence[int]) -> Ids | None:
        """The longest end of a history that the table has counts for."""
        endings = (tuple(history[start:]) for start in range(len(history) + 1))
        return next(filter(self.counts.knows, endings), None)

    def state(self) -> Record:
        return {"table": self.counts.table.state(), "settings": self.smoother.settings.values()}

    @classmethod
    def restore(cls, vocabulary: Vocabulary, settings: CountTableSettings, state: Record) -> Self:
        """The vocabulary follows from the table, like everything else."""
        return cls(TableCounts(CountTable.restore(state["table"])), settings.method, state["settings"])


def lacks(counts: TableCounts, method: str, order: int) -> str:
    """What a method needs and the table does not give, as the end of a sentence; "" if it is enough."""
    table = counts.table
    if order > table.order:
        return f"{order}-gram counts, and the longest n-grams of the table have {table.order} words."
    if table.is_part and method not in _TOP_ORDER_ALONE + _LOWER_ORDERS:
        return (
            f"to know {_WHOLE_ROWS.get(method, 'every count')}. The totals exceed the listed counts, "
            "so the table does not tell."
        )
    orders = [order] if method in _TOP_ORDER_ALONE else range(1, order + 1)
    missing = [counts.gaps[n] for n in orders if n in counts.gaps]
    if table.vocabulary_size is None and method not in _WITHOUT_V:
        missing.insert(0, "V, the number of different words")
    return f"{', and '.join(missing)}." if missing else ""


def assumptions(counts: TableCounts) -> list[str]:
    """What is not known, or was worked out, in sentences for the user."""
    table, conventions = counts.table, counts.vocabulary.conventions
    notes = []
    if table.is_part:
        notes.append("The rest of each total went to unlisted words, which share <unk>.")
    elif table.order > 1 and not counts.rests:
        notes.append("No totals are given, so the table is taken to hold all the counts.")
    if counts.vocabulary.first_is_given:
        notes.append("With no <s>, a sentence's first word is given.")
    if not conventions.end:
        notes.append("With no </s>, a sentence's end is not scored.")
    return notes
