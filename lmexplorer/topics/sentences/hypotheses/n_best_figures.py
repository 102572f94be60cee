"""A rescored n-best list: its hypotheses, its word error rates, and a sweep of the model weight."""

from dataclasses import replace
from typing import Literal

import numpy as np

from lmexplorer.core import formats
from lmexplorer.core.arrays import Ints
from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures.spec import Axis, Column, Line, Mark, Phrases, Plot, Rule, Table
from lmexplorer.topics.sentences.hypotheses.n_best import ListScores, NBestSettings, ScoredList

NBestShow = Literal["hypotheses", "choices", "sweep"]
FLATTERY = "A weight chosen on this list flatters its rate: test it on another."
NO_REFERENCES = "A word error rate needs references: what was really said."


def hypotheses_table(scored: ScoredList, model: ListScores, settings: NBestSettings) -> Table:
    """Each utterance's hypotheses, best first."""
    n_best, totals = scored.n_best, scored.totals(model, settings)
    order = np.lexsort((-n_best.scores, -totals, scored.owners))
    log = "ln" if n_best.reading.base == "e" else f"log{n_best.reading.base}"
    columns = [
        Column("Utterance", Phrases(scored.owners[:, None], n_best.utterances)),
        Column("Rank", np.arange(len(order)) - n_best.starts[scored.owners] + 1, "count"),
        Column("Hypothesis", Phrases(order[:, None], n_best.texts)),
        Column("First pass", n_best.scores[order], "bits", help="The list's own score, as a logarithm."),
        Column("Model", model.log_probs[order], "bits", help=f"{log} P(words)"),
        Column("Total", totals[order], "bits"),
    ]
    if scored.reference_words:
        columns.append(_errors_column(scored, order))
    changed = np.count_nonzero(scored.best(totals) != scored.first_pass())
    penalty = (
        f" {'−' if settings.penalty > 0 else '+'} {abs(settings.penalty):g} × words"
        if settings.penalty
        else ""
    )
    return Table(
        columns,
        highlighted=n_best.starts.tolist(),
        title=f"Total = first pass + {settings.weight:g} × {log} P(words){penalty}",
        subtitle=f"{model.label} changes the choice in {changed:,} of {len(n_best.utterances):,} utterances.",
        caption=_caption(scored, settings),
    )


def choices_table(scored: ScoredList, settings: NBestSettings) -> Table:
    """For each utterance, the choice of the first pass and below it that of each model."""
    n_best, labels = scored.n_best, ["First pass", *(model.label for model in scored.models)]
    rescored = [scored.best(scored.totals(model, settings)) for model in scored.models]
    choices = np.column_stack([scored.first_pass(), *rescored])
    chosen, choosers = choices.ravel(), np.tile(np.arange(len(labels)), len(choices))
    columns = [
        Column("Utterance", Phrases(scored.owners[chosen, None], n_best.utterances)),
        Column("Chosen by", Phrases(choosers[:, None], labels)),
        Column("Hypothesis", Phrases(chosen[:, None], n_best.texts)),
    ]
    if scored.reference_words:
        columns.append(_errors_column(scored, chosen))
    disputed = np.count_nonzero((choices != choices[:, :1]).any(axis=1))
    return Table(
        columns,
        highlighted=np.flatnonzero(choosers == 0).tolist(),
        title="What each model chooses",
        subtitle=f"A model overrules the first pass in {disputed:,} of {len(choices):,} utterances.",
        caption=_caption(scored, settings),
    )


def _errors_column(scored: ScoredList, rows: Ints) -> Column:
    errors = [None if np.isnan(each) else int(each) for each in scored.errors[rows].tolist()]
    references = [f"Reference: {text}" if text is not None else "" for text in scored.n_best.references]
    tips = [references[owner] for owner in scored.owners[rows].tolist()]
    help = "The words to substitute, insert or delete to get the reference."
    return Column("Errors", errors, "count", help=help, tips=tips)


def error_table(scored: ScoredList, settings: NBestSettings) -> Table:
    rescored = [scored.best(scored.totals(model, settings)) for model in scored.models]
    choices = [scored.first_pass(), *rescored, scored.best_possible()]
    return Table(
        [
            Column("Chosen by", ["First pass", *(model.label for model in scored.models), "Best possible"]),
            Column("Errors", [scored.errors_of(chosen) for chosen in choices], "count"),
            Column(
                "WER", [scored.error_rate(chosen) for chosen in choices], "percent", help="Word error rate."
            ),
        ],
        styles=[None, *(model.style for model in scored.models), None],
        title=f"Word error rate, on {scored.reference_words:,} words",
        caption=_caption(scored, settings),
    )


def weight_sweep(scored: ScoredList, settings: NBestSettings) -> Plot:
    if not scored.reference_words:
        raise UserError(NO_REFERENCES)
    weights, lines, marks = scored.sweep_weights(settings.weight), [], []
    for model in scored.models:
        rates = scored.sweep(model, weights, settings.penalty)
        tips = [
            f"{model.label}, weight {x:g}: {formats.percent(y)}" for x, y in zip(weights, rates, strict=True)
        ]
        lines.append(Line(weights, rates, label=model.label, style=model.style, markers=False, tips=tips))
        lowest = np.flatnonzero(rates == rates.min())
        middle = lowest[len(lowest) // 2]
        marks.append(Mark(weights[middle], rates[middle], f"Weight {weights[middle]:g}", model.style))
    return Plot(
        lines,
        Axis("Model weight"),
        Axis("Word error rate", percent=True),
        rules=[
            Rule("y", scored.error_rate(scored.first_pass()), "First pass"),
            Rule("y", scored.error_rate(scored.best_possible()), "Best possible"),
        ],
        marks=marks,
        title="Word error rate by model weight",
        subtitle=FLATTERY,
        caption=_caption(scored, settings),
    )


def n_best_figures(
    scored: ScoredList, shown: int, settings: NBestSettings, show: NBestShow, monitor: Monitor = SILENT
) -> tuple[Table | Plot, Table | None]:
    """The main figure, and the error rates if there are any. Hypotheses are ranked by the model `shown`."""
    errors = error_table(scored, settings) if scored.reference_words else None
    if show == "choices":
        return choices_table(scored, settings), errors
    if show == "sweep" and errors:
        return weight_sweep(scored, settings), errors
    table = hypotheses_table(scored, scored.models[shown], settings)
    # On screen the shading shows the ranks, which leaves more room for the text.
    narrower = [column for column in table.columns if column.name != "Rank"]
    return replace(table, columns=narrower, data=table), errors


def notices(scored: ScoredList) -> list[str]:
    n_best, found = scored.n_best, list(scored.n_best.notices)
    if scored.reference_words and (missing := n_best.references.count(None)):
        found.append(f"Utterances with no reference are left out of the rates: {missing:,}.")
    for model in scored.models:
        if impossible := np.isneginf(np.maximum.reduceat(model.log_probs, n_best.starts)).sum():
            found.append(
                f"{model.label} gives no hypothesis any probability in {impossible:,} of "
                f"{len(n_best.utterances):,} utterances, where the first pass decides."
            )
    return found


def _caption(scored: ScoredList, settings: NBestSettings) -> str:
    n_best = scored.n_best
    return (
        f"{n_best.name}: {len(n_best.texts):,} hypotheses of {len(n_best.utterances):,} utterances; "
        f"logarithms to base {n_best.reading.base}, model weight {settings.weight:g}, "
        f"word penalty {settings.penalty:g}. {scored.caption}"
    )
