"""The table of word pairs, before and after smoothing."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from lmexplorer.core.errors import UserError
from lmexplorer.core.settings import Settings, setting
from lmexplorer.figures.spec import HeatMap, Panels
from lmexplorer.models.ngram.smoother import Smoother
from lmexplorer.text.text import START
from lmexplorer.topics.named_model import NamedModel, Occurrences, Probability, caption
from lmexplorer.topics.smoothing.compare_figure import raw_model
from lmexplorer.topics.smoothing.pair_table import PairTable, pair_table, phrase

_USUAL_WORDS, MOST_WORDS = 6, 16


@dataclass(frozen=True)
class TableOptions(Settings):
    show: Literal["counts", "probabilities"] = setting(
        "counts",
        "Counts beside the effective counts that smoothing leaves, or the probabilities themselves.",
    )
    words: str = setting(
        "", f"Up to {MOST_WORDS} words for the rows and columns. If empty, they go on from the context."
    )


def _brief(value: float, counting: bool) -> str:
    """Cells are narrow, so only the largest counts and probabilities get four digits."""
    if np.isnan(value):
        return "0/0"
    if value >= 1000:
        return f"{value:,.0f}"
    if value >= (100 if counting else 0.1):
        return f"{value:.4g}"
    return f"{value:.{3 if value >= 1 else 2}g}".replace("e-0", "e-")


def before_and_after(
    table: PairTable, rows: list[str], columns: list[str], show: str, normalised: bool
) -> tuple[HeatMap, HeatMap]:
    """The raw and the smoothed table on one colour scale, with no keys yet."""
    counting = show == "counts"
    before, after = (table.counts, table.effective) if counting else (table.raw, table.smoothed)
    positive = np.r_[before[before > 0], after[after > 0]]

    def heat(values: np.ndarray, title: str) -> HeatMap:
        return HeatMap(
            rows,
            columns,
            values,
            row_label="History, h",
            column_label="Next word, w",
            texts=[[_brief(value, counting) for value in row] for row in values],
            log=True,
            limits=(float(positive.min()), float(positive.max())) if len(positive) else None,
            title=title,
        )

    zeros = f"{np.count_nonzero(table.counts == 0)} of {table.counts.size} unseen"
    smooth = "Smoothed probabilities" if normalised else "Scores"
    return (
        heat(before, f"Raw {show}: {zeros}"),
        heat(after, "Effective counts, P(w | h) × c(h)" if counting else smooth),
    )


def _key(named_model: NamedModel | None, first: int, second: int) -> Probability | Occurrences:
    """A probability leads to its working, and a count to its lines."""
    if named_model is None:
        return Occurrences((first, second))
    return Probability(named_model, [] if first == START else [first], second)


def pair_tables(raw: Smoother, named_model: NamedModel, context: str, options: TableOptions) -> Panels:
    """Both models are bigram models."""
    model, vocabulary = named_model.model, raw.vocabulary
    assert isinstance(model, Smoother)
    typed = list(dict.fromkeys(vocabulary.tokenizer.split(options.words.strip())))
    table = pair_table(
        model, vocabulary.ids(typed[:MOST_WORDS]).tolist() or phrase(raw, context, _USUAL_WORDS)
    )
    if not table.counts.size:
        raise UserError("Type some words of the corpus to see their table.")
    rows, columns = vocabulary.decode(table.rows), vocabulary.decode(table.columns)
    maps = before_and_after(table, rows, columns, options.show, model.normalised)
    sources = None if options.show == "counts" else raw_model(raw), named_model
    notes = []
    if unknown := [word for word in typed if word not in vocabulary.index]:
        notes.append(f"Read as <unk>: {', '.join(unknown[:5])}.")
    if len(typed) > MOST_WORDS:
        notes.append(f"The first {MOST_WORDS} words are shown.")
    return Panels(
        [
            replace(heat, keys=[[_key(source, h, w) for w in table.columns] for h in table.rows])
            for heat, source in zip(maps, sources, strict=True)
        ],
        subtitle=" ".join(notes),
        caption=caption([named_model]),
    )
