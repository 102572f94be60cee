"""Models side by side on one or more texts."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lmexplorer.analysis.perplexity.comparison import Standing, comparable_groups, standings
from lmexplorer.analysis.perplexity.resampling import DRAWS
from lmexplorer.analysis.perplexity.scoring import SAMPLED_TOKENS, Accuracy, Scored
from lmexplorer.core import formats
from lmexplorer.figures.perplexity.curves import zero_note
from lmexplorer.figures.spec import Axis, Bars, Column, Figure, Format, Panels, Plot, Table
from lmexplorer.figures.subject import Subject, caption
from lmexplorer.models.score import Score

_APART = "Models with different vocabularies are not ranked against each other."


class Results(NamedTuple):
    """One text under every model. None is for what does not apply, or is still being worked out."""

    label: str
    scored: Sequence[Scored | None]
    accuracies: Sequence[Accuracy | None]
    sentences: int
    seen: int | None
    """How many of its sentences also occur in training."""


class Row(NamedTuple):
    """The key of a row or a bar: a model on a text, by their labels."""

    model: str
    text: str


def _interval(scored: Scored | None) -> str | None:
    interval = scored and scored.resampled and scored.resampled.interval
    return "–".join(map(formats.perplexity, interval)) if interval else formats.MISSING


def _verdict(
    standing: Standing | None, own: int, subjects: Sequence[Subject], chosen: bool
) -> tuple[str, str]:
    """A cell and its tooltip."""
    if standing is None:
        return formats.MISSING, ""
    if standing.reference == own:
        return "reference" if chosen else "best", ""
    p = "p < 0.001" if standing.p < 0.001 else f"p = {standing.p:.3f}"
    meaning = "is unlikely to be chance" if standing.p < 0.05 else "could well be chance"
    cell = f"{standing.change:+,.1%}, {p}".replace("-", "−")
    return cell, f"The difference from {subjects[standing.reference].label} {meaning}."


def _remarks(subjects: Sequence[Subject], results: Sequence[Results]) -> list[str]:
    remarks = [
        f"{each.label}: {formats.count(each.seen)} of {formats.count(each.sentences)} sentences "
        f"also occur{'s' * (each.seen == 1)} in training, which flatters the models."
        for each in results
        if each.seen
    ]
    zeros = [
        f"{subject.label}: {zero_note(scored.score)}."
        for each in results
        for subject, scored in zip(subjects, each.scored, strict=True)
        if scored and scored.score.zero
    ]
    remarks += zeros[:1]
    remarks += [
        f"{s.label} gives scores, so it has no perplexity." for s in subjects if not s.model.normalised
    ]
    return remarks + [_APART] * (len(comparable_groups([subject.model for subject in subjects])) > 1)


def comparison_table(
    subjects: Sequence[Subject],
    sizes: Sequence[int | None],
    results: Sequence[Results],
    reference: int | None,
) -> Table:
    """A row for each model on each text. The paired tests are against `reference`, or else the best."""
    models = [subject.model for subject in subjects]
    rows = [(each, n) for each in results for n in range(len(subjects))]
    scored = [each.scored[n] for each, n in rows]
    scores = [each and each.score for each in scored]
    accuracies = [each.accuracies[n] for each, n in rows]
    stood = {each.label: standings(models, each.scored, reference) for each in results}
    verdicts = [_verdict(stood[each.label].get(n), n, subjects, n == reference) for each, n in rows]
    sample = f"a sample of {formats.count(SAMPLED_TOKENS)} tokens (seed 0)"
    sampled = [f"Accuracy is measured on {sample}."] * any(each and each.sampled for each in accuracies)

    def of(items: Sequence[object], name: str, attribute: str, format: Format, help: str) -> Column:
        return Column(name, [each and getattr(each, attribute) for each in items], format, help=help)

    perplexities = of(
        scores, "Perplexity", "perplexity", "perplexity", "With unknown tokens. Lower is better."
    )
    columns = [
        Column("Model", [subjects[n].label for _, n in rows]),
        *[Column("Text", [each.label for each, _ in rows])] * (len(results) > 1),
        replace(perplexities, tips=[zero_note(score) if score else "" for score in scores]),
        Column(
            "95% interval",
            [_interval(each) for each in scored],
            align="right",
            help=f"From {formats.count(DRAWS)} bootstrap samples of the sentences.",
        ),
        Column(
            "Paired test",
            [cell for cell, _ in verdicts],
            align="right",
            tips=[tip for _, tip in verdicts],
            help="How much higher the perplexity is, and the chance of such a gap between equally good models.",
        ),
        of(scores, "No <unk>", "known_perplexity", "perplexity", "The perplexity without unknown tokens."),
        of(scores, "<unk>", "oov_rate", "percent", "The share of the tokens that are unknown."),
        of(scores, "Bits", "bits_per_token", "bits", "The cross-entropy, in bits per token."),
        of(accuracies, "Top 1", "top_1", "percent", "How often the likeliest token is the right one."),
        of(accuracies, "Top 5", "top_5", "percent", "How often the right token is among the five likeliest."),
        Column("Size", [sizes[n] for _, n in rows], "size", help="Of the saved model."),
        Column(
            "Time",
            [models[n].training.seconds or None for _, n in rows],
            "duration",
            help="Spent in training.",
        ),
    ]
    methods = "Intervals: bootstrap over sentences. Tests: paired permutation, two-sided."
    return Table(
        columns,
        title="Models compared" + f": {results[0].label}" * (len(results) == 1),
        subtitle=" ".join(_remarks(subjects, results) + sampled),
        caption=f"{caption(subjects)} {methods}",
        styles=[subjects[n].style for _, n in rows],
        keys=[Row(subjects[n].label, each.label) if each.scored[n] else None for each, n in rows],
    )


def _bars(subject: Subject, texts: Sequence[str], scores: Sequence[Score | None]) -> Bars:
    def written(score: Score) -> str:
        known = f" ({formats.perplexity(score.known_perplexity)} without the {formats.percent(score.oov_rate)} unknown)"
        return formats.perplexity(score.perplexity) + known * bool(score.oov)

    return Bars(
        [score.perplexity if score else np.nan for score in scores],
        label=subject.label,
        style=subject.style,
        texts=[written(score) if score else "" for score in scores],
        tips=[f"{subject.label}\n{zero_note(score) or written(score)}" if score else "" for score in scores],
        keys=[score and Row(subject.label, text) for text, score in zip(texts, scores, strict=True)],
    )


def comparison_plot(
    subjects: Sequence[Subject], texts: Sequence[str], scores: Sequence[Sequence[Score | None]]
) -> Figure:
    """`scores` are by model, then text. Each vocabulary gets a panel of its own."""
    plots = []
    for group in comparable_groups([subject.model for subject in subjects]):
        bars = [_bars(subjects[n], texts, scores[n]) for n in group]
        finite = [value for each in bars for value in each.values if np.isfinite(value)] or [1]
        plots.append(
            Plot(bars, Axis("Perplexity", log=max(finite) > 20 * min(finite)), Axis(categories=texts))
        )
    zeros = [f"{zero_note(score)}." for each in scores for score in each if score and score.zero]
    return replace(
        plots[0] if len(plots) == 1 else Panels(plots),
        title="Perplexity of each model",
        subtitle=" ".join(zeros[:1] + [_APART] * (len(plots) > 1)),
        caption=caption(subjects),
    )
