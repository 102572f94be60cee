"""Models side by side on one or more texts."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from lmexplorer.core import formats
from lmexplorer.figures.spec import Column, Table
from lmexplorer.models.score import Score
from lmexplorer.topics.named_model import NamedModel, caption
from lmexplorer.topics.perplexity.comparison import comparable_groups, leaders_of, paired_tests, ranked_groups
from lmexplorer.topics.perplexity.curves_figure import no_best_note, zero_note
from lmexplorer.topics.perplexity.resampling import DRAWS
from lmexplorer.topics.perplexity.scoring import (
    SAMPLED_TOKENS,
    Accuracy,
    Scored,
)

_UNKNOWN_GAP = 0.02
_METHODS = "Intervals: bootstrap over sentences. Tests: paired permutation, two-sided."
NOT_RANKED = "Models with different vocabularies are not ranked against each other."

T = TypeVar("T")


class TextResults(NamedTuple):
    """One text under every model. None is for what does not apply, or is still being worked out."""

    label: str
    scored: Sequence[Scored | None]
    accuracies: Sequence[Accuracy | None]
    sentences: int
    seen: int | None = None
    """How many of its sentences also occur in the corpus's training text."""
    learned_by: Sequence[int] = ()
    """The numbers of the models, from files, that were trained on sentences of it."""

    @property
    def held_out(self) -> bool:
        return self.seen != self.sentences

    def ranked(self) -> list[Scored | None]:
        """Without the models that have learned it."""
        return [None if n in self.learned_by else each for n, each in enumerate(self.scored)]

    def ranked_scores(self) -> list[Score | None]:
        return [each.score if each else None for each in self.ranked()]


class ComparisonTables(NamedTuple):
    """All the columns, for a report, and the same in two halves that fit a screen."""

    whole: Table
    perplexity: Table
    accuracy: Table


class ModelOnText(NamedTuple):
    """The key of a row or a bar, by their labels."""

    model: str
    text: str


def disagreements(named_models: Sequence[NamedModel], scores: Sequence[Score | None]) -> list[str]:
    """A sentence for each vocabulary whose leader with the unknown tokens does not lead without them."""
    groups = ranked_groups([each.model for each in named_models], scores)
    return [
        no_best_note(named_models[leaders.with_unknown].label, named_models[leaders.without_unknown].label)
        for leaders in map(leaders_of, groups)
        if not leaders.agree
    ]


def learned_remarks(named_models: Sequence[NamedModel], results: Sequence[TextResults]) -> list[str]:
    """Whatever makes a text less than held out."""
    remarks = [
        f"The models learned all of {r.label}, so none is best on it." for r in results if not r.held_out
    ]
    overlaps = [
        f"{formats.count(r.seen)} of {formats.count(r.sentences)} in {r.label}"
        for r in results
        if r.seen and r.held_out
    ]
    if overlaps:
        remarks.append(f"Sentences that also occur in training flatter the models: {'; '.join(overlaps)}.")
    for n, named_model in enumerate(named_models):
        if learned := [r.label for r in results if n in r.learned_by]:
            remarks.append(
                f"{named_model.label} was trained on sentences of {', '.join(learned)}: not ranked."
            )
    return remarks


def _remarks(named_models: Sequence[NamedModel], results: Sequence[TextResults]) -> list[str]:
    remarks = []
    for text in results:
        for sentence in disagreements(named_models, text.ranked_scores()):
            remarks.append(f"{text.label}. {sentence}" if len(results) > 1 else sentence)
    remarks += learned_remarks(named_models, results)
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
    for named_model in named_models:
        if not named_model.model.normalised:
            remarks.append(f"{named_model.label} gives scores, so it has no perplexity.")
    if len(comparable_groups([each.model for each in named_models])) > 1:
        remarks.append(NOT_RANKED)
    return remarks


def _verdicts(
    named_models: Sequence[NamedModel], text: TextResults, reference: int | None
) -> list[tuple[str, str]]:
    """For each model, its cell of the paired test and that cell's tooltip."""
    models = [each.model for each in named_models]
    leaders = map(leaders_of, ranked_groups(models, text.ranked_scores()))
    best = [each.with_unknown for each in leaders if each.agree and text.held_out]
    verdicts = [(formats.MISSING, "")] * len(models)
    for n, test in paired_tests(models, text.ranked(), reference).items():
        if test.reference == n:
            verdicts[n] = "best" if n in best and n != reference else "reference", ""
            continue
        p = "p < 0.001" if test.p < 0.001 else f"p = {test.p:.3f}"
        meaning = "is unlikely to be chance" if test.p < 0.05 else "could well be chance"
        cell = f"{test.change:+,.1%}, {p}".replace("-", "−")
        verdicts[n] = cell, f"The difference from {named_models[test.reference].label} {meaning}."
    return verdicts


def _values(items: Sequence[T | None], value: Callable[[T], float]) -> list[float | None]:
    return [None if item is None else value(item) for item in items]


def _interval(scored: Scored | None) -> str:
    interval = scored and scored.resampled and scored.resampled.interval
    return "–".join(map(formats.perplexity, interval)) if interval else formats.MISSING


def _perplexity_columns(scored: Sequence[Scored | None], verdicts: Sequence[tuple[str, str]]) -> list[Column]:
    scores = [each.score if each else None for each in scored]
    return [
        Column(
            "Perplexity",
            _values(scores, lambda score: score.perplexity),
            "perplexity",
            tips=[zero_note(score) if score else "" for score in scores],
            help="With unknown tokens. Lower is better.",
        ),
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
        Column(
            "Without unknown",
            _values(scores, lambda score: score.known_perplexity),
            "perplexity",
            help="The perplexity without unknown tokens.",
        ),
        Column(
            "Unknown",
            _values(scores, lambda score: score.oov_rate),
            "percent",
            help="The share of the tokens that are unknown.",
        ),
        Column(
            "Bits per token",
            _values(scores, lambda score: score.bits_per_token),
            "bits",
            help="The cross-entropy.",
        ),
    ]


def _accuracy_columns(accuracies: Sequence[Accuracy | None]) -> list[Column]:
    return [
        Column(
            "Top-1 accuracy",
            _values(accuracies, lambda each: each.top_1),
            "percent",
            help="How often the likeliest token is the right one.",
        ),
        Column(
            "Top-5 accuracy",
            _values(accuracies, lambda each: each.top_5),
            "percent",
            help="How often the right token is among the five likeliest.",
        ),
    ]


def comparison_tables(
    named_models: Sequence[NamedModel],
    sizes: Sequence[int | None],
    results: Sequence[TextResults],
    reference: int | None,
) -> ComparisonTables:
    """A row for each model on each text. The paired tests are against `reference`, or else the lowest."""
    rows = [(text, n) for text in results for n in range(len(named_models))]
    names = [Column("Model", [named_models[n].label for _, n in rows])]
    if len(results) > 1:
        names.append(Column("Text", [text.label for text, _ in rows]))
    verdicts = [verdict for text in results for verdict in _verdicts(named_models, text, reference)]
    perplexity = _perplexity_columns([text.scored[n] for text, n in rows], verdicts)
    accuracies = [text.accuracies[n] for text, n in rows]
    seconds = [named_models[n].model.training.seconds or None for _, n in rows]
    cost = [
        *_accuracy_columns(accuracies),
        Column("Size", [sizes[n] for _, n in rows], "size", help="Of the saved model."),
        Column("Training time", seconds, "duration", help="Spent in training."),
    ]
    sampled = []
    if any(each and each.sampled for each in accuracies):
        sampled.append(
            f"Accuracy is measured on a sample of {formats.count(SAMPLED_TOKENS)} tokens (seed 0)."
        )
    remarks = _remarks(named_models, results)
    on = f": {results[0].label}" if len(results) == 1 else ""
    whole = Table(
        names + perplexity + cost,
        title=f"Models compared{on}",
        subtitle=" ".join(remarks + sampled),
        caption=f"{caption(named_models)} {_METHODS}",
        styles=[named_models[n].style for _, n in rows],
        keys=[ModelOnText(named_models[n].label, text.label) if text.scored[n] else None for text, n in rows],
    )
    about_accuracy = " ".join(learned_remarks(named_models, results) + sampled)
    return ComparisonTables(
        whole,
        replace(whole, columns=names + perplexity, title=f"Perplexity{on}", subtitle=" ".join(remarks)),
        replace(whole, columns=names + cost, title=f"Accuracy and cost{on}", subtitle=about_accuracy),
    )
