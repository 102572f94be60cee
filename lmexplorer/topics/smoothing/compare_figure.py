"""Raw against smoothed probabilities after one context."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lmexplorer.core import formats
from lmexplorer.core.errors import UserError
from lmexplorer.core.settings import Settings, setting
from lmexplorer.figures.palette import FAINT
from lmexplorer.figures.spec import Axis, Bars, Column, Plot, Table
from lmexplorer.models.base import Model
from lmexplorer.models.ngram.mle import MaximumLikelihood
from lmexplorer.models.ngram.smoother import NgramSettings, Smoother
from lmexplorer.models.ngram.statistics import has_counts
from lmexplorer.topics.named_model import NamedModel, Occurrences, Probability, caption
from lmexplorer.topics.smoothing.compare import SmoothedWords, compare
from lmexplorer.topics.smoothing.methods import Dev
from lmexplorer.topics.titles import quoted

_MOST_SOUGHT = 10


@dataclass(frozen=True)
class SmoothingOptions(Settings):
    top: int = setting(4, "How many of the words seen here to show.", label="Words", low=1, high=30)
    find: str = setting("", "Show these words too, seen here or not.")
    log: bool = setting(True, "A logarithmic axis shows what each unseen word gets.", label="Log scale")


def raw_model(raw: Smoother) -> NamedModel:
    return NamedModel("Raw (count / total)", FAINT, raw)


def _bars(named_model: NamedModel, words: list[str], view: SmoothedWords) -> Bars:
    texts = ["not in the vocabulary" if np.isnan(p) else formats.probability(p) for p in view.probabilities]
    tips = [
        f"{named_model.label}: {w}\n{text}\nClick to see why" for w, text in zip(words, texts, strict=True)
    ]
    return Bars(
        np.append(view.probabilities, view.unseen),
        label=named_model.label + ("" if named_model.model.normalised else " (scores)"),
        style=named_model.style,
        texts=[*texts, formats.percent(view.unseen)],
        tips=[*tips, f"{named_model.label}\n{formats.percent(view.unseen)} goes to words never seen here"],
        keys=[*(Probability(named_model, view.context, int(i)) for i in view.ids), None],
    )


def comparison(
    raw: Smoother, named_models: Sequence[NamedModel], context: str, options: SmoothingOptions
) -> Plot:
    """The last bar of each series is the mass that it moves to unseen words."""
    vocabulary = raw.vocabulary
    sought = vocabulary.tokenizer.split(options.find.strip())[:_MOST_SOUGHT]
    compared = compare(raw, [each.model for each in named_models], context, options.top, sought)
    found = compared.words
    words, types = vocabulary.decode(found.shown), len(found.seen)
    names = [f"{w} ({found.counts[i]:,})" for w, i in zip(words, found.shown, strict=True)]
    asked, history = (quoted(" ".join(vocabulary.decode(ids))) for ids in (found.asked, found.history))
    where = f"after {history}" if found.history else "in all"
    subtitle = (
        f"Training has {found.counts.sum():,} tokens of {types:,} types {where}; counts are in brackets."
    )
    if found.history != found.asked:
        subtitle = f"Nothing follows {asked} in training, so its raw probabilities are 0/0. {subtitle}"
    if unknown := [word for word in sought if word not in vocabulary.index]:
        subtitle += f" Read as <unk>: {', '.join(unknown)}."
    return Plot(
        [
            _bars(s, words, view)
            for s, view in zip([raw_model(raw), *named_models], compared.models, strict=True)
        ],
        x=Axis("Probability", log=options.log),
        y=Axis(
            categories=[*names, f"all {vocabulary.size - types:,} unseen"],
            keys=[*(Occurrences((*found.history, i)) for i in found.shown), None],
        ),
        title=f"Raw and smoothed probabilities after {quoted(context)}",
        subtitle=subtitle,
        caption=caption(named_models),
    )


def unseen_masses(plot: Plot) -> list[float]:
    """For each model of a `comparison`."""
    return [series.values[-1] for series in plot.series[1:] if isinstance(series, Bars)]


def readout(model: Model, dev: Dev, unseen: float | None) -> tuple[str, str]:
    """A line to go with a model's sliders, and what it means."""
    if not model.normalised:
        return "Scores, so no perplexity", "Its numbers do not add up to 1."
    text = f"Dev perplexity {formats.perplexity(dev.perplexity)}" if dev else "No dev perplexity"
    meaning = "Lower is better." if dev else "It needs a dev text, and a model with the corpus's vocabulary."
    if dev and dev.zero:
        meaning = f"It is infinite, because “{dev.zero}” gets no probability."
    if unseen is None:
        return text, meaning
    moved = formats.percent(unseen)
    return f"{text} · unseen {moved}", f"{text}. {meaning}\n{moved} goes to words never seen here."


def summary(plot: Plot, named_models: Sequence[NamedModel], scores: Sequence[Dev]) -> Table:
    """The numbers that go with a `comparison`."""
    columns = [
        Column("Model", [named_model.label for named_model in named_models]),
        Column("Settings", [named_model.model.describe() for named_model in named_models]),
        Column("Mass on unseen words", unseen_masses(plot), "percent"),
        Column("Dev perplexity", [score and score.perplexity for score in scores], "perplexity"),
    ]
    title = "Mass moved to unseen words, and perplexity"
    return Table(columns, styles=[s.style for s in named_models], title=title, caption=plot.caption)


def raw_counts_of(named_models: Sequence[NamedModel]) -> Smoother:
    """With no corpus at hand, the raw counts come from the deepest model that keeps any."""
    counted = [s.model for s in named_models if isinstance(s.model, Smoother) and has_counts(s.model)]
    if not counted:
        raise UserError("Raw counts come from an n-gram model that is not pruned, quantised or from ARPA.")
    source = max(counted, key=lambda model: model.order)
    return MaximumLikelihood.over(source.trie, source.vocabulary, NgramSettings(order=source.order))


def smoothing(named_models: Sequence[NamedModel], context: str, options: SmoothingOptions) -> Plot:
    raw = raw_counts_of(named_models)
    plot = comparison(raw, named_models, context, options)
    return replace(plot, caption=f"{plot.caption} Raw counts are of order {raw.order}.")
