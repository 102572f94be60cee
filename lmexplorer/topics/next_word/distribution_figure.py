"""The next-word distribution, models side by side."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lmexplorer.core import formats
from lmexplorer.core.settings import Settings, setting
from lmexplorer.figures.spec import Axis, Bars, Column, Panels, Plot, Table
from lmexplorer.topics.named_model import NamedModel, NextToken, Probability, caption
from lmexplorer.topics.next_word.forecast import WordProbabilities, forecasts
from lmexplorer.topics.titles import quoted

_ROOM_FOR_BARS = 30
_SHARED_COLUMNS = 4


@dataclass(frozen=True)
class NextWordOptions(Settings):
    top: int | None = setting(
        None,
        "How many of the likeliest words to show. Auto shows up to ten, and fewer for many models.",
        label="Words",
        low=1,
        high=50,
    )
    find: str = setting("", "Show these words too, however unlikely they are.")
    log: bool = setting(False, "A logarithmic axis shows small probabilities.", label="Log scale")


def _bars(named_model: NamedModel, words: list[str], expected: WordProbabilities) -> Bars:
    texts, tips, keys = [], [], []
    for word, i, p, rank in zip(words, expected.ids, expected.probabilities, expected.ranks, strict=True):
        known = not np.isnan(p)
        texts.append(formats.probability(p) if known else "not in the vocabulary")
        tip = f"{named_model.label}: {word}\n{texts[-1]}"
        tips.append(f"{tip}, rank {rank:,}\nClick to see why" if known else tip)
        keys.append(Probability(named_model, expected.context, int(i)))
    label = named_model.label + ("" if named_model.model.normalised else " (scores)")
    return Bars(
        expected.probabilities, label=label, style=named_model.style, texts=texts, tips=tips, keys=keys
    )


def next_word(
    named_models: Sequence[NamedModel], context: str, options: NextWordOptions
) -> tuple[Plot | Panels, Table]:
    """The bars, and a table of what they leave out. Words and characters get a panel each."""
    by_unit: dict[str, list[NamedModel]] = {}
    for named_model in named_models:
        by_unit.setdefault(named_model.model.vocabulary.tokenizer.unit, []).append(named_model)
    plots, tables = zip(*(_of_one_unit(group, context, options) for group in by_unit.values()), strict=True)
    if len(plots) == 1:
        return plots[0], tables[0]
    panels = [replace(plot, caption="") for plot in plots]
    units = [unit for unit, group in by_unit.items() for _ in group]
    return Panels(panels, caption=caption(named_models)), _joined(tables, units, caption(named_models))


def _joined(tables: Sequence[Table], units: list[str], described: str) -> Table:
    """One under another. The rank of a sought token is left out, since each unit has its own."""
    rows = [row for table in tables for row in table.rows]
    shared = tables[0].columns[:_SHARED_COLUMNS]
    columns = [replace(column, values=[row[column.name] for row in rows]) for column in shared]
    columns.insert(1, Column("Predicts a", units, help="Figures can be compared only within one unit."))
    return Table(columns, styles=[style for table in tables for style in table.styles], caption=described)


def _of_one_unit(
    named_models: Sequence[NamedModel], context: str, options: NextWordOptions
) -> tuple[Plot, Table]:
    sought = [t for s in named_models for t in s.model.vocabulary.tokenizer.split(options.find.strip())]
    top = options.top or min(max(_ROOM_FOR_BARS // len(named_models), 4), 10)
    words, results = forecasts([named_model.model for named_model in named_models], context, top, sought[:50])
    vocabulary = named_models[0].model.vocabulary
    unknown = [token for token in vocabulary.tokenizer.split(context) if token not in vocabulary.index]
    unit = vocabulary.tokenizer.unit
    scores = not any(named_model.model.normalised for named_model in named_models)
    plot = Plot(
        [
            _bars(named_model, words, result)
            for named_model, result in zip(named_models, results, strict=True)
        ],
        x=Axis("Score" if scores else "Probability", log=options.log),
        y=Axis(categories=words, keys=[NextToken(word, vocabulary.tokenizer) for word in words]),
        title=f"The next {unit} after {quoted(context)}",
        subtitle=f"Read as <unk>: {', '.join(dict.fromkeys(unknown[-5:]))}" if unknown else "",
        caption=caption(named_models),
    )
    entropies = np.array([result.entropy for result in results])
    columns = [
        Column("Model", [named_model.label for named_model in named_models]),
        Column("Entropy (bits)", entropies, "bits", help="How uncertain the model is after this context."),
        Column("Effective choices", 2**entropies, "perplexity", help="2 to the power of the entropy."),
        Column(
            "Tail mass",
            [result.tail for result in results],
            "percent",
            help="The probability of all that is not drawn.",
        ),
    ]
    if sought:
        at = words.index(sought[0])
        ranks = [None if np.isnan(each.probabilities[at]) else each.ranks[at] for each in results]
        columns.append(Column(f"Rank of “{sought[0]}”", ranks, "count"))
    return plot, Table(
        columns, styles=[named_model.style for named_model in named_models], caption=plot.caption
    )
