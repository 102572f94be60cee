"""The table of word pairs, before and after smoothing."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from lmexplorer.core.errors import UserError
from lmexplorer.core.settings import Settings, setting
from lmexplorer.figures.spec import HeatMap, Panels
from lmexplorer.models.ngram.smoother import Smoother
from lmexplorer.text.text import START
from lmexplorer.topics.named_model import NamedModel, Occurrences, Probability, caption
from lmexplorer.topics.smoothing.compare import pair_table, phrase
from lmexplorer.topics.smoothing.compare_figure import raw_model

_USUAL_WORDS, _MOST_WORDS = 6, 16


@dataclass(frozen=True)
class TableOptions(Settings):
    show: Literal["counts", "probabilities"] = setting(
        "counts",
        "Counts beside the effective counts that smoothing leaves, or the probabilities themselves.",
    )
    words: str = setting(
        "", f"Up to {_MOST_WORDS} words for the rows and columns. If empty, they go on from the context."
    )


def _brief(value: float) -> str:
    """Cells are narrow, so small numbers get two digits."""
    return f"{value:,.0f}" if value >= 100 else f"{value:.{3 if value >= 1 else 2}g}".replace("e-0", "e-")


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
        model, vocabulary.ids(typed[:_MOST_WORDS]).tolist() or phrase(raw, context, _USUAL_WORDS)
    )
    if not table.counts.size:
        raise UserError("Type some words of the corpus to see their table.")
    rows, columns = vocabulary.decode(table.rows), vocabulary.decode(table.columns)
    counting = options.show == "counts"
    before, after = (table.counts, table.effective) if counting else (table.raw, table.smoothed)
    positive = np.r_[before[before > 0], after[after > 0]]

    def heat(values: np.ndarray, title: str, of: NamedModel | None) -> HeatMap:
        return HeatMap(
            rows,
            columns,
            values,
            row_label="First word, h",
            column_label="Next word, w",
            texts=[["0/0" if np.isnan(value) else _brief(value) for value in row] for row in values],
            log=True,
            limits=(float(positive.min()), float(positive.max())) if len(positive) else None,
            keys=[[_key(of, h, w) for w in table.columns] for h in table.rows],
            title=title,
        )

    notes = []
    if unknown := [word for word in typed if word not in vocabulary.index]:
        notes.append(f"Read as <unk>: {', '.join(unknown[:5])}.")
    if len(typed) > _MOST_WORDS:
        notes.append(f"The first {_MOST_WORDS} words are shown.")
    zeros = f"{np.count_nonzero(table.counts == 0)} of {table.counts.size} unseen"
    smooth = "Smoothed probabilities" if model.normalised else "Scores"
    return Panels(
        [
            heat(before, f"Raw {options.show}: {zeros}", None if counting else raw_model(raw)),
            heat(after, "Effective counts, P(w | h) × c(h)" if counting else smooth, named_model),
        ],
        subtitle=" ".join(notes),
        caption=caption([named_model]),
    )
