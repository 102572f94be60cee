"""The next-word distribution, models side by side."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from lmexplorer.core import formats
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.settings import Settings, setting
from lmexplorer.figures.spec import Axis, Bars, Column, Panels, Plot, Table
from lmexplorer.text.text import SPACE
from lmexplorer.text.tokenizers import word_tokenizer
from lmexplorer.text.tokenizers.base import lower_case
from lmexplorer.topics.named_model import NamedModel, NextToken, caption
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
    subwords: Literal["auto", "words", "pieces"] = setting(
        "auto",
        "What a subword model shows. Auto is its pieces, but whole words beside a model of other tokens.",
        label="Subwords as",
    )


def _bars(named_model: NamedModel, words: list[str], expected: WordProbabilities) -> Bars:
    texts, tips = [], []
    for word, p, rank in zip(words, expected.probabilities, expected.ranks, strict=True):
        known = not np.isnan(p)
        texts.append(formats.probability(p) if known else "not in the vocabulary")
        tip = f"{named_model.label}: {word}\n{texts[-1]}" + (f", rank {rank:,}" if rank else "")
        tips.append(f"{tip}\nClick to see why" if known else tip)
    label = named_model.label + ("" if named_model.model.normalised else " (scores)")
    return Bars(
        expected.probabilities,
        label=label,
        style=named_model.style,
        texts=texts,
        tips=tips,
        keys=expected.keys,
    )


def has_subwords(named_model: NamedModel) -> bool:
    return named_model.model.vocabulary.tokenizer.in_pieces


def _shows_whole_words(named_models: Sequence[NamedModel], options: NextWordOptions) -> bool:
    if options.subwords != "auto":
        return options.subwords == "words"
    tokenizers = [each.model.vocabulary.tokenizer for each in named_models]
    cuts = {tokenizer.identity for tokenizer in tokenizers if tokenizer.in_pieces}
    return len(cuts) > 1 or any(tokenizer.whole_words for tokenizer in tokenizers)


def next_word(
    named_models: Sequence[NamedModel], context: str, options: NextWordOptions, monitor: Monitor = SILENT
) -> tuple[Plot | Panels, Table]:
    """The bars, and a table of what they leave out. Words, pieces and characters get a panel each."""
    whole_words = _shows_whole_words(named_models, options)
    by_unit: dict[str, list[NamedModel]] = {}
    for each in named_models:
        unit = "word" if whole_words and has_subwords(each) else each.model.vocabulary.tokenizer.unit
        by_unit.setdefault(unit, []).append(each)
    plots, tables = zip(
        *(_of_one_unit(group, unit, context, options) for unit, group in by_unit.items()), strict=True
    )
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


def _subtitle(named_models: Sequence[NamedModel], whole_words: bool, context: str) -> str:
    remarks, vocabulary = [], named_models[0].model.vocabulary
    if unknown := [token for token in vocabulary.tokenizer.split(context) if token not in vocabulary.index]:
        remarks.append(f"Read as <unk>: {', '.join(dict.fromkeys(unknown[-5:]))}")
    if any(map(has_subwords, named_models)):
        if whole_words:
            remarks.append("A subword model multiplies a word's pieces and the chance that it ends there")
        else:
            remarks.append(f"{SPACE} is the space before a word, so a last space in the context is not read")
    return ". ".join(remarks)


def _of_one_unit(
    named_models: Sequence[NamedModel], unit: str, context: str, options: NextWordOptions
) -> tuple[Plot, Table]:
    whole_words = unit == "word"
    tokenizers = [each.model.vocabulary.tokenizer for each in named_models]
    if whole_words:
        tokenizers = [word_tokenizer(tokenizer) for tokenizer in tokenizers]
    find = options.find.strip()
    if any(map(has_subwords, named_models)) and whole_words and any(each.folds for each in tokenizers):
        find = lower_case(find)
    sought = [token for tokenizer in tokenizers for token in tokenizer.split(find)]
    top = options.top or min(max(_ROOM_FOR_BARS // len(named_models), 4), 10)
    words, results = forecasts(named_models, context, top, sought[:50], whole_words)
    scores = not any(named_model.model.normalised for named_model in named_models)
    plot = Plot(
        [
            _bars(named_model, words, result)
            for named_model, result in zip(named_models, results, strict=True)
        ],
        x=Axis("Score" if scores else "Probability", log=options.log),
        y=Axis(categories=words, keys=[NextToken(word, tokenizers[0]) for word in words]),
        title=f"The next {unit} after {quoted(context)}",
        subtitle=_subtitle(named_models, whole_words, context),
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
        ranks = [each.ranks[at] for each in results]
        columns.append(Column(f"Rank of “{sought[0]}”", ranks, "count"))
    return plot, Table(
        columns, styles=[named_model.style for named_model in named_models], caption=plot.caption
    )
