"""The perplexities of several models as bars."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lmexplorer.figures.spec import Axis, Bars, Figure, Panels, Plot
from lmexplorer.models.score import Score
from lmexplorer.topics.named_model import NamedModel, caption
from lmexplorer.topics.perplexity.comparison import comparable_groups
from lmexplorer.topics.perplexity.comparison_figure import NOT_RANKED, ModelOnText, disagreements
from lmexplorer.topics.perplexity.curves_figure import with_and_without, zero_note

_WIDE = 20  # the ratio of perplexities beyond which the axis is logarithmic


def _bars(named_model: NamedModel, texts: Sequence[str], scores: Sequence[Score | None]) -> Bars:
    written = [with_and_without(score) if score else "" for score in scores]
    return Bars(
        [score.perplexity if score else np.nan for score in scores],
        label=named_model.label,
        style=named_model.style,
        texts=[text if score and not score.zero else "" for text, score in zip(written, scores, strict=True)],
        tips=[f"{named_model.label}\n{text}" for text in written],
        keys=[
            score and ModelOnText(named_model.label, text) for text, score in zip(texts, scores, strict=True)
        ],
    )


def comparison_plot(
    named_models: Sequence[NamedModel],
    texts: Sequence[str],
    scores: Sequence[Sequence[Score | None]],
    remarks: Sequence[str] = (),
) -> Figure:
    """`scores` are by model, then text. Each vocabulary gets a panel of its own."""
    plots = []
    for group in comparable_groups([named_model.model for named_model in named_models]):
        bars = [_bars(named_models[n], texts, scores[n]) for n in group]
        finite = [value for each in bars for value in each.values if np.isfinite(value)] or [1]
        x = Axis("Perplexity", log=max(finite) > _WIDE * min(finite))
        plots.append(Plot(bars, x, Axis(categories=texts)))
    zeros = [f"{zero_note(score)}." for each in scores for score in each if score and score.zero]
    notes = []
    for text, on_text in zip(texts, zip(*scores, strict=True), strict=True):
        for sentence in disagreements(named_models, on_text):
            notes.append(f"{text}. {sentence}" if len(texts) > 1 else sentence)
    notes += [*remarks, *zeros[:1]]
    if len(plots) > 1:
        notes.append(NOT_RANKED)
    return replace(
        plots[0] if len(plots) == 1 else Panels(plots, columns=1),
        title="Perplexity of each model",
        subtitle=" ".join(notes),
        caption=caption(named_models),
    )
