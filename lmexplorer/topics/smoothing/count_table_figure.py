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
from lmexplorer.text.count_table import TableSizes
from lmexplorer.text.readers.count_tables import typed_count_table
from lmexplorer.text.text import START
from lmexplorer.topics.named_model import NamedModel, Probability, caption
from lmexplorer.topics.smoothing.compare import PairTable
from lmexplorer.topics.smoothing.methods import RAW, smoothers
from lmexplorer.topics.smoothing.tables_figure import MOST_WORDS, TableOptions, before_and_after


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
    raw = NamedModel("Unsmoothed", GREY, CountTableModel(counts, RAW, {"order": order}))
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


def try_table(
    text: str,
    name: str,
    sizes: TableSizes,
    method: str,
    settings: Mapping[str, object],
    monitor: Monitor = SILENT,
) -> TriedTable:
    counts = TableCounts(typed_count_table(text, sizes, name))
    order = counts.table.order
    usable = [each for each in (RAW, *smoothers()) if not lacks(counts, each, order)]
    try:
        return TriedTable(usable, order, CountTableModel(counts, method, settings, monitor))
    except UserError as problem:
        return TriedTable(usable, order, problem=str(problem))
