"""Counts of counts, and what each method makes of a count."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.settings import Settings, setting
from lmexplorer.figures.palette import ACCENT, FAINT, GREY, HIGHLIGHT, INK
from lmexplorer.figures.spec import Axis, Column, Figure, Line, Panels, Plot, Points, Rule, Table
from lmexplorer.models.ngram.counts_of_counts import turing
from lmexplorer.models.ngram.explanation import order_name
from lmexplorer.text.corpus import Corpus
from lmexplorer.topics.named_model import NamedModel, caption
from lmexplorer.topics.smoothing.held_out import HIGHEST, counts_of_counts_in, held_out

_COMPARED_UP_TO = 40


@dataclass(frozen=True)
class CountOptions(Settings):
    order: int = setting(2, "The length of the n-grams that are counted.", low=1, high=10)


@dataclass(frozen=True)
class HeldOutOptions(CountOptions):
    plot: bool = setting(False, "Draw how much each method takes from each count.", label="As a plot")


def good_turing(corpus: Corpus, options: CountOptions, monitor: Monitor = SILENT) -> Panels:
    """Nᵣ with the line of Simple Good-Turing, and why the line is needed."""
    fit, name = counts_of_counts_in(corpus, options.order, monitor), f"{order_name(options.order)}s"
    series: list[Line | Points] = [
        Points(fit.r, fit.types, label="Nᵣ", style=FAINT),
        Points(fit.r, fit.averaged, label="Spread over gaps", style=ACCENT),
    ]
    note = "They are too few or too uneven to fit a line."
    if fit.line:
        ends, label = fit.r[[0, -1]], f"Fit, slope {fit.line[0]:.2f}"
        series.append(Line(ends, fit.smoothed(ends), label=label, style=HIGHLIGHT, markers=False))
        note = (
            f"Good-Turing keeps {fit.unseen_tokens / (fit.r @ fit.types):.1%} of the mass for unseen {name}."
        )
    r = fit.r[: np.searchsorted(fit.r, max(_COMPARED_UP_TO, fit.r[0]), "right")]
    following = np.where(np.diff(fit.r, append=0) == 1, np.roll(fit.types, -1), 0)
    raw = turing(fit.r, fit.types, following)[: len(r)]
    counts = Plot(
        series,
        Axis("Count r", log=True),
        Axis("Seen r times, Nᵣ", log=True),
        title="Counts of counts",
    )
    estimates = Plot(
        [
            Points(r, raw / r, label="(r + 1) Nᵣ₊₁ / Nᵣ", style=GREY),
            Line(r, fit.adjusted(r) / r, label="Simple Good-Turing", style=HIGHLIGHT, markers=False),
        ],
        Axis("Count r", integer=True),
        Axis("Share kept, r* / r", percent=True),
        rules=[Rule("y", 1)],
        title="Adjusted counts",
    )
    once = int(fit.types[0]) if fit.r[0] == 1 else 0
    subtitle = f"{once:,} of the {fit.types.sum():,} different {name} were seen once. {note}"
    title = f"Good-Turing for {name}"
    return Panels([counts, estimates], title=title, subtitle=subtitle, caption=f"{corpus.describe()}.")


def held_out_counts(
    corpus: Corpus, styles: Mapping[str, int], options: HeldOutOptions, monitor: Monitor = SILENT
) -> Figure:
    """`styles` names the methods, and gives each its colour."""
    found, r = held_out(corpus, options.order, list(styles), monitor), np.arange(HIGHEST + 1)
    named_models = [NamedModel(model.title, styles[model.name], model) for model, _ in found.adjusted]
    adjusted = list(zip(named_models, (counts for _, counts in found.adjusted), strict=True))
    name = order_name(options.order)
    title = f"What a {name} seen r times is worth in new text"
    subtitle = "Held-out is its mean count in the dev text, scaled to the size of the training text."
    if np.isnan(found.new_histories):
        subtitle = f"There are no held-out counts, because the corpus has no dev text with {name}s."
    elif found.new_histories >= 0.001:
        subtitle += f" {found.new_histories:.1%} of dev {name}s have an unseen history and are in no row."
    about = caption(named_models) if named_models else f"{corpus.describe()}."
    if options.plot:
        lines = [Line(r, r - counts, label=s.label, style=s.style) for s, counts in adjusted]
        return Plot(
            [Line(r, r - found.held_out, label="Held-out", style=INK), *lines],
            Axis("Training count r", integer=True),
            Axis("Discount, r − r*"),
            title=title,
            subtitle=subtitle,
            caption=about,
        )
    effective = "The mean of the smoothed probability times the count of the history."
    columns = [
        Column("r", r, "count", help="The count in training."),
        Column("Nᵣ", found.types, "count", help=f"How many {name}s have it. For 0, after seen histories."),
        Column("Held-out", found.held_out, "number", help="What a good method comes close to."),
        Column("Turing", found.turing, "number", help="(r + 1) Nᵣ₊₁ / Nᵣ, from the raw counts of counts."),
        *(Column(s.label, counts, "number", help=effective) for s, counts in adjusted),
    ]
    return Table(columns, title=title, subtitle=subtitle, caption=about)
