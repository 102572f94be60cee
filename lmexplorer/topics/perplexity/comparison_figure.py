"""Models side by side on one or more texts."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from lmexplorer.core import formats
from lmexplorer.figures.spec import Column, Table
from lmexplorer.topics.named_model import NamedModel, caption
from lmexplorer.topics.perplexity import comparison_columns as columns
from lmexplorer.topics.perplexity.comparison import (
    ModelOnText,
    PairedTest,
    TextResults,
    best_in_perplexity,
    best_model,
    character_tests,
    perplexity_tests,
)
from lmexplorer.topics.perplexity.comparison_columns import Verdict
from lmexplorer.topics.perplexity.comparison_remarks import learned_remarks, perplexity_remarks, remarks
from lmexplorer.topics.perplexity.scoring import SAMPLED_TOKENS

_METHODS = "Intervals: bootstrap over sentences. Tests: paired permutation, two-sided."


class ComparisonTables(NamedTuple):
    """All the columns, for a report, and selections of them that fit a screen.

    If no text has bits per character, `summary` and `parts` are the table of perplexity, which says why.
    """

    whole: Table
    scores: Table
    """The whole without accuracy and cost."""
    summary: Table
    parts: Table
    perplexity: Table
    accuracy: Table


@dataclass(frozen=True)
class ShowParts:
    """The key of a figure in bits per character: a click shows its parts."""


def _verdicts(
    named_models: Sequence[NamedModel], tests: Mapping[int, PairedTest], best: Collection[int | None]
) -> list[Verdict]:
    verdicts = [Verdict()] * len(named_models)
    for n, test in tests.items():
        if test.reference == n:
            verdicts[n] = Verdict("best" if n in best else "reference")
            continue
        p = "p < 0.001" if test.p < 0.001 else f"p = {test.p:.3f}"
        meaning = "is unlikely to be chance" if test.p < 0.05 else "could well be chance"
        cell = f"{test.change:+,.1%}, {p}".replace("-", "−")
        tip = f"The difference from {named_models[test.reference].label} {meaning}."
        verdicts[n] = Verdict(cell, tip, test.change, test.p)
    return verdicts


def _all_verdicts(
    named_models: Sequence[NamedModel], results: Sequence[TextResults], reference: int | None
) -> tuple[list[Verdict], list[Verdict]]:
    """For each row, in bits per character and in perplexity."""
    models, by_character, by_perplexity = [each.model for each in named_models], [], []
    for text in results:
        tests = character_tests(text.ranked(), reference)
        by_character += _verdicts(named_models, tests, {best_model(models, text)} - {reference})
        tests = perplexity_tests(models, text.ranked(), reference)
        by_perplexity += _verdicts(named_models, tests, set(best_in_perplexity(models, text)) - {reference})
    return by_character, by_perplexity


def comparison_tables(
    named_models: Sequence[NamedModel],
    sizes: Sequence[int | None],
    results: Sequence[TextResults],
    reference: int | None,
) -> ComparisonTables:
    """A row for each model on each text. The paired tests are against `reference`, or else the lowest."""
    rows = [(text, n) for text in results for n in range(len(named_models))]
    scored, accuracies = [text.scored[n] for text, n in rows], [text.accuracies[n] for text, n in rows]
    names = [Column("Model", [named_models[n].label for _, n in rows])]
    if len(results) > 1:
        names.append(Column("Text", [text.label for text, _ in rows]))
    units = [named_models[n].model.vocabulary.tokenizer.unit for _, n in rows]
    unit = (
        [Column("Token", units, align="right", help="What the model predicts.")]
        if len(set(units)) > 1
        else []
    )

    by_character, by_perplexity = _all_verdicts(named_models, results, reference)
    characters, parts = columns.character_columns(scored, by_character), columns.part_columns(scored)
    perplexity, interval, test = columns.perplexity_columns(scored, by_perplexity)
    tokens, unknown = columns.token_columns(scored), columns.unknown_columns(scored)
    _, unknown_share, _ = unknown
    seconds = [named_models[n].model.training.seconds or None for _, n in rows]
    cost = [
        *columns.accuracy_columns(accuracies),
        Column("Size", [sizes[n] for _, n in rows], "size", help="Of the saved model."),
        Column("Training time", seconds, "duration", help="Spent in training."),
    ]

    common = remarks(named_models, results)
    notes = common + perplexity_remarks(named_models, results)
    sampled = []
    if any(each and each.sampled for each in accuracies):
        sampled.append(
            f"Accuracy is measured on a sample of {formats.count(SAMPLED_TOKENS)} tokens (seed 0)."
        )

    def table(title: str, shown: list[Column], said: list[str]) -> Table:
        return Table(
            names + shown,
            title=f"{title}: {results[0].label}" if len(results) == 1 else title,
            subtitle=" ".join(said),
            caption=f"{caption(named_models)} {_METHODS}",
            styles=[named_models[n].style for _, n in rows],
            keys=[
                ModelOnText(named_models[n].label, text.label) if text.scored[n] else None for text, n in rows
            ],
        )

    scores = [*unit, perplexity, interval, test, *unknown]
    summary = parts_table = perplexity_table = table("Perplexity", scores, notes)
    if any(text.has_characters for text in results):
        lead = replace(characters[0], keys=[ShowParts() if each else None for each in scored])
        # With columns for both the text and the token, a small screen has no room for the unknown rate.
        rate = [] if unit and len(results) > 1 else [unknown_share]
        summary = table(
            "Bits per character", [lead, *characters[1:], *unit, perplexity, *rate, *tokens], notes
        )
        parts_table = table("The parts of bits per character", [characters[0], *parts], common)
        renamed = [replace(interval, name="Perplexity interval"), replace(test, name="Perplexity test")]
        scores = [*characters, *parts, *unit, perplexity, *renamed, *unknown]
    return ComparisonTables(
        table("Models compared", scores + tokens + cost, notes + sampled),
        table("Models compared", scores + tokens, notes),
        summary,
        parts_table,
        perplexity_table,
        table("Accuracy and cost", unit + cost, learned_remarks(named_models, results) + sampled),
    )
