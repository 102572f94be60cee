"""Models side by side on one or more texts."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from lmexplorer.core import formats
from lmexplorer.figures.spec import Column, Format, Table
from lmexplorer.topics.named_model import NamedModel, caption
from lmexplorer.topics.perplexity.comparison import Standing, comparable_groups, standings
from lmexplorer.topics.perplexity.curves_figure import zero_note
from lmexplorer.topics.perplexity.resampling import DRAWS
from lmexplorer.topics.perplexity.scoring import SAMPLED_TOKENS, Accuracy, Scored

_UNKNOWN_GAP = 0.02
APART = "Models with different vocabularies are not ranked against each other."


class Results(NamedTuple):
    """One text under every model. None is for what does not apply, or is still being worked out."""

    label: str
    scored: Sequence[Scored | None]
    accuracies: Sequence[Accuracy | None]
    sentences: int
    seen: int | None
    """How many of its sentences also occur in training."""


class Tables(NamedTuple):
    """All the columns, for a report, and the same in two halves that fit a screen."""

    whole: Table
    perplexity: Table
    accuracy: Table


class Row(NamedTuple):
    """The key of a row or a bar: a model on a text, by their labels."""

    model: str
    text: str


def _interval(scored: Scored | None) -> str | None:
    interval = scored and scored.resampled and scored.resampled.interval
    return "–".join(map(formats.perplexity, interval)) if interval else formats.MISSING


def _verdict(
    standing: Standing | None, own: int, named_models: Sequence[NamedModel], chosen: bool
) -> tuple[str, str]:
    """A cell and its tooltip."""
    if standing is None:
        return formats.MISSING, ""
    if standing.reference == own:
        return "reference" if chosen else "best", ""
    p = "p < 0.001" if standing.p < 0.001 else f"p = {standing.p:.3f}"
    meaning = "is unlikely to be chance" if standing.p < 0.05 else "could well be chance"
    cell = f"{standing.change:+,.1%}, {p}".replace("-", "−")
    return cell, f"The difference from {named_models[standing.reference].label} {meaning}."


def _remarks(named_models: Sequence[NamedModel], results: Sequence[Results]) -> list[str]:
    seen = [
        f"{formats.count(r.seen)} of {formats.count(r.sentences)} in {r.label}" for r in results if r.seen
    ]
    remarks = [f"Sentences that also occur in training flatter the models: {'; '.join(seen)}."] * bool(seen)
    unknown = [scored.score.oov_rate for each in results for scored in each.scored[:1] if scored]
    if unknown and max(unknown) - min(unknown) > _UNKNOWN_GAP:
        remarks.append("<unk> is easy to predict, so compare these texts by “Without unknown”.")
    zeros = [
        f"{named_model.label}: {zero_note(scored.score)}."
        for each in results
        for named_model, scored in zip(named_models, each.scored, strict=True)
        if scored and scored.score.zero
    ]
    remarks += zeros[:1]
    remarks += [
        f"{s.label} gives scores, so it has no perplexity." for s in named_models if not s.model.normalised
    ]
    return remarks + [APART] * (
        len(comparable_groups([named_model.model for named_model in named_models])) > 1
    )


def comparison_tables(
    named_models: Sequence[NamedModel],
    sizes: Sequence[int | None],
    results: Sequence[Results],
    reference: int | None,
) -> Tables:
    """A row for each model on each text. The paired tests are against `reference`, or else the best."""
    models = [named_model.model for named_model in named_models]
    rows = [(each, n) for each in results for n in range(len(named_models))]
    scored = [each.scored[n] for each, n in rows]
    scores = [each and each.score for each in scored]
    accuracies = [each.accuracies[n] for each, n in rows]
    stood = {each.label: standings(models, each.scored, reference) for each in results}
    verdicts = [_verdict(stood[each.label].get(n), n, named_models, n == reference) for each, n in rows]
    sample = f"a sample of {formats.count(SAMPLED_TOKENS)} tokens (seed 0)"
    sampled = [f"Accuracy is measured on {sample}."] * any(each and each.sampled for each in accuracies)

    def of(items: Sequence[object], name: str, attribute: str, format: Format, help: str) -> Column:
        return Column(name, [each and getattr(each, attribute) for each in items], format, help=help)

    perplexities = of(
        scores, "Perplexity", "perplexity", "perplexity", "With unknown tokens. Lower is better."
    )
    names = [
        Column("Model", [named_models[n].label for _, n in rows]),
        *[Column("Text", [each.label for each, _ in rows])] * (len(results) > 1),
    ]
    first = [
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
            help="The difference in perplexity, and the chance of such a gap between equally good models.",
        ),
        of(
            scores,
            "Without unknown",
            "known_perplexity",
            "perplexity",
            "The perplexity without unknown tokens.",
        ),
        of(scores, "Unknown", "oov_rate", "percent", "The share of the tokens that are unknown."),
        of(scores, "Cross-entropy", "bits_per_token", "bits", "In bits per token."),
    ]
    second = [
        of(
            accuracies,
            "Top-1 accuracy",
            "top_1",
            "percent",
            "How often the likeliest token is the right one.",
        ),
        of(
            accuracies,
            "Top-5 accuracy",
            "top_5",
            "percent",
            "How often the right token is among the five likeliest.",
        ),
        Column("Size", [sizes[n] for _, n in rows], "size", help="Of the saved model."),
        Column(
            "Training time",
            [models[n].training.seconds or None for _, n in rows],
            "duration",
            help="Spent in training.",
        ),
    ]
    methods = "Intervals: bootstrap over sentences. Tests: paired permutation, two-sided."
    remarks, on = _remarks(named_models, results), f": {results[0].label}" * (len(results) == 1)
    whole = Table(
        names + first + second,
        title=f"Models compared{on}",
        subtitle=" ".join(remarks + sampled),
        caption=f"{caption(named_models)} {methods}",
        styles=[named_models[n].style for _, n in rows],
        keys=[Row(named_models[n].label, each.label) if each.scored[n] else None for each, n in rows],
    )
    return Tables(
        whole,
        replace(whole, columns=names + first, title=f"Perplexity{on}", subtitle=" ".join(remarks)),
        replace(whole, columns=names + second, title=f"Accuracy and cost{on}", subtitle="".join(sampled)),
    )
