"""Surprisal tables and minimal pairs."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lmexplorer.api.arguments import (
    Models,
    check_options,
    named_model,
    named_models,
    options_of,
    parted_options,
)
from lmexplorer.api.texts import OneText, given_text
from lmexplorer.core import formats
from lmexplorer.core.errors import UserError, string_list
from lmexplorer.core.files import protect_inputs
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures.spec import Table
from lmexplorer.text.options import Reading
from lmexplorer.text.readers.unpack import files_read
from lmexplorer.text.splits import Part
from lmexplorer.text.text import Document
from lmexplorer.topics.named_model import NamedModel
from lmexplorer.topics.sentences import pairs_figures, pairs_reading
from lmexplorer.topics.sentences.pairs import PairAccuracy, Pairs, score_pairs
from lmexplorer.topics.sentences.pairs_figures import ModelChoices
from lmexplorer.topics.sentences.scores import ModelBits
from lmexplorer.topics.sentences.stimuli import (
    Stimuli,
    StimulusOptions,
    has_words,
    read_stimuli,
    running_text,
)
from lmexplorer.topics.sentences.stored_table import StoredTable
from lmexplorer.topics.sentences.surprisal_table import Per, score_with_each, surprisal_table

GivenPairs = str | os.PathLike[str] | Iterable[str] | Iterable[tuple[str, str]]
"""The `Path` of a file, folder or archive; "blimp"; lines with braces; or (good, bad) tuples."""


def surprisal(
    models: Models, text: OneText, per: Per = "word", *, monitor: Monitor = SILENT, **options: object
) -> Table:
    """The bits of every word, or with `per="sentence"` of every sentence, under each model.

    `text` is a string of running text, a list of stimuli, a data frame, a part of a corpus, or the `Path`
    of a text or a table. A table keeps its columns. Options: `column`, `rows`, `group`, `encoding`, `format`.
    """
    if per not in ("word", "sentence"):
        raise UserError(f"per must be word or sentence, not {per!r}.")
    return surprisal_table(*scored_stimuli(models, text, options, monitor), per)


def scored_stimuli(
    models: Models, text: OneText, options: Mapping[str, object], monitor: Monitor
) -> tuple[Stimuli, list[ModelBits]]:
    named = with_probabilities(models)
    of_file, of_table = parted_options(options)
    if "column" in of_file:  # it also picks the stimuli of a data frame
        of_table["column"] = of_file["column"]
    check_options(of_table, StimulusOptions)
    tokenizer = named[0].model.vocabulary.tokenizer
    if hasattr(text, "columns"):
        table = _data_frame(text)
    elif isinstance(content := given_text(text, {}).content, Part):
        table = StoredTable.of_text("", content.written)
    elif not isinstance(content, list):
        table = read_stimuli(content, tokenizer, Reading.parse(of_file), monitor)
        protect_inputs(files_read(content))
    elif isinstance(text, str):
        table = running_text("", [Document("", text)], tokenizer)
    elif any(map(has_words, content)):
        table = StoredTable.of_strings("", content)
    else:
        raise UserError("There is nothing to score: the text has no words.")
    stimuli = Stimuli.of(table, options_of(StimulusOptions, of_table), monitor)
    return stimuli, score_with_each(named, stimuli, monitor)


def with_probabilities(models: Models) -> list[NamedModel]:
    named = named_models(models)
    for each in named:
        each.model.require_probabilities()
    return named


def _data_frame(frame: Any) -> StoredTable:
    rows = frame.astype(object).where(frame.notna(), "").to_numpy().tolist()
    return StoredTable.of_rows("the table", [*map(str, frame.columns)], [[*map(str, row)] for row in rows])


@dataclass(frozen=True, repr=False)
class PairsResult:
    """`accuracy` is how often the good sentence takes fewer bits. A tie earns a half."""

    pairs: int
    accuracy: float
    interval: tuple[float, float]
    groups: dict[str, PairAccuracy]
    summary: Table
    """The accuracy of each group."""
    table: Table
    """Every pair, with the good sentence's lead in bits."""
    failures: Table
    """Those of them that are lost or tied, the worst first."""

    def __repr__(self) -> str:
        return f"<PairsResult: {formats.percent(self.accuracy)} of {self.pairs:,} pairs>"

    def __str__(self) -> str:
        return str(self.summary)

    def _repr_html_(self) -> str | None:
        return self.summary._repr_html_()


def pairs(
    model: Models,
    source: GivenPairs,
    *,
    by: str | None = None,
    encoding: str | None = None,
    monitor: Monitor = SILENT,
) -> PairsResult:
    """How often a model prefers the good sentence of a minimal pair. `by` is the column of the groups.

    `source` is the `Path` of a table or of BLiMP's files, "blimp" to download those once, lines such as
    "The keys {are/is} here", or (good, bad) tuples.
    """
    named = named_model(model)
    given, results = scored_pairs({named.label: named.model}, source, by, encoding, monitor)
    scores, overall = results[0].scores, results[0].scores.overall()
    table = pairs_figures.pairs_table(given, results)
    failed = pairs_figures.pairs_table(given, results, loser=results[0])
    summary = pairs_figures.accuracy_table(given, results)
    interval = (overall.low, overall.high)
    return PairsResult(len(given), overall.accuracy, interval, scores.by_group(given), summary, table, failed)


def scored_pairs(
    models: Models, source: GivenPairs, by: str | None, encoding: str | None, monitor: Monitor
) -> tuple[Pairs, list[ModelChoices]]:
    named = with_probabilities(models)
    given = Pairs.of(pairs_of(source, encoding, monitor.part(0, 0.1)), by)
    stages = (monitor.part(0.1, 1).step(n, len(named)) for n in range(len(named)))
    return given, [ModelChoices(each, score_pairs(each.model, given.table, next(stages))) for each in named]


def pairs_of(source: GivenPairs, encoding: str | None, monitor: Monitor) -> StoredTable:
    if isinstance(source, str) and source.lower() == pairs_reading.BLIMP.key:
        return pairs_reading.download_blimp(monitor=monitor)
    # A sentence with no braces is no pair, so such a string can only be a path.
    if isinstance(source, os.PathLike) or (isinstance(source, str) and not {"{", "\t"} & set(source)):
        table = pairs_reading.read_pairs(Path(source), encoding, monitor)
        protect_inputs(files_read(source))
        return table
    given = list(source) if isinstance(source, Iterable) and not isinstance(source, str) else [source]
    if not given or not isinstance(given[0], tuple | list):
        return pairs_reading.typed_pairs("\n".join(string_list("source", given)))
    rows = [string_list("Each pair", each) for each in given]
    for number, row in enumerate(rows, 1):
        if len(row) != 2 or not all(map(has_words, row)):
            raise UserError(f"Pair {number:,} must be two sentences, the good one first.")
    return StoredTable.of_rows("", ["good", "bad"], rows)
