"""A count table before and after smoothing."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures.palette import GREY
from lmexplorer.figures.spec import Panels
from lmexplorer.models.ngram.from_counts import CountTableModel, lacks
from lmexplorer.models.ngram.statistics import counts_after
from lmexplorer.models.ngram.table_counts import TableCounts
from lmexplorer.text.count_table import CountTable, TableSizes
from lmexplorer.text.readers.count_tables import typed_count_table
from lmexplorer.text.text import END, START, SYMBOLS
from lmexplorer.topics.named_model import NamedModel, Probability, caption
from lmexplorer.topics.smoothing.methods import RAW, smoothers
from lmexplorer.topics.smoothing.pair_table import PairTable
from lmexplorer.topics.smoothing.tables_figure import MOST_WORDS, TableOptions, before_and_after

_EXAMPLE_WORDS = 5


def unsmoothed(model: CountTableModel) -> CountTableModel:
    return CountTableModel(model.counts, RAW, {"order": model.smoother.order})


def are_alike(one: CountTableModel, other: CountTableModel) -> bool:
    """Whether they have the same counts, method and settings."""
    first, second = (
        (each.counts.table.counts, each.counts.table.sizes, each.smoother.name, each.smoother.settings)
        for each in (one, other)
    )
    return first == second


def likely_sentence(table: CountTable) -> str:
    """An example to score: from the first row, always the commonest word that has not yet come."""
    ngrams = [ngram for ngram in table.counts if len(ngram) == table.order]
    words = list(ngrams[0][:-1])
    while len(words) < _EXAMPLE_WORDS:
        history = tuple(words[len(words) - table.order + 1 :])
        followers = {
            ngram[-1]: table.counts[ngram]
            for ngram in ngrams
            if ngram[:-1] == history and table.counts[ngram] and ngram[-1] not in words
        }
        if not followers:
            break
        words.append(max(followers, key=followers.__getitem__))
    return " ".join(word for word in words if word not in (SYMBOLS[START], SYMBOLS[END])) or table.words[0]


def count_table_figure(named_model: NamedModel, options: TableOptions) -> Panels:
    model = named_model.model
    if not isinstance(model, CountTableModel):
        raise UserError(f"{named_model.label} was not made from a count table.")
    counts, vocabulary, order = model.counts, model.vocabulary, model.smoother.order
    ngrams = [ngram for ngram in counts.listed if len(ngram) == order and ngram[-1] != START]
    histories = list(dict.fromkeys(ngram[:-1] for ngram in ngrams))
    words = list(dict.fromkeys(ngram[-1] for ngram in ngrams))
    notes = []
    if typed := [vocabulary.tokenizer.normalise(word) for word in options.words.split()]:
        chosen = [vocabulary.index[word] for word in dict.fromkeys(typed) if word in vocabulary.index]
        histories = [history for history in histories if set(history) <= {*chosen, START}]
        words = [word for word in chosen if word != START]
        if unlisted := [word for word in typed if word not in vocabulary.index]:
            notes.append(f"Not in the table: {', '.join(unlisted[:5])}.")
    if not (histories and words):
        raise UserError("The table has no row for these words.")
    if max(len(histories), len(words)) > MOST_WORDS:
        notes.append(f"The first {MOST_WORDS} rows and columns are shown.")
    histories, words = histories[:MOST_WORDS], words[:MOST_WORDS]

    after = np.array([counts_after(counts.trie, history) for history in histories])
    smoothed = np.array([model.distribution_after(history)[words] for history in histories])
    table = PairTable([], words, after[:, words], after.sum(axis=1, keepdims=True), smoothed)
    rows = [" ".join(vocabulary.decode(history)) or "(none)" for history in histories]
    maps = before_and_after(table, rows, vocabulary.decode(words), options.show, model.normalised)
    raw = NamedModel("Unsmoothed", GREY, unsmoothed(model))
    contexts = [[word for word in history if word != START] for history in histories]
    return Panels(
        [
            replace(
                heat, keys=[[Probability(source, context, word) for word in words] for context in contexts]
            )
            for heat, source in zip(maps, (raw, named_model), strict=True)
        ],
        subtitle=" ".join(notes),
        caption=" ".join([caption([named_model]), *model.training.notices]),
    )


@dataclass(frozen=True)
class TriedTable:
    """A method on a typed table. If the table is not enough for it, there is only the `problem`."""

    usable: list[str]
    """The methods that the table is enough for."""
    order: int
    model: CountTableModel | None = None
    problem: str = ""


def typed_counts(text: str, name: str, sizes: TableSizes, monitor: Monitor = SILENT) -> TableCounts:
    return TableCounts(typed_count_table(text, sizes, name))


def try_table(
    counts: TableCounts,
    method: str,
    settings: Mapping[str, object],
    monitor: Monitor = SILENT,
) -> TriedTable:
    order = counts.table.order
    usable = [each for each in (RAW, *smoothers()) if not lacks(counts, each, order)]
    try:
        return TriedTable(usable, order, CountTableModel(counts, method, settings, monitor))
    except UserError as problem:
        return TriedTable(usable, order, problem=str(problem))
