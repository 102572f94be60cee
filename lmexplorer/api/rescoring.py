"""Choosing between hypotheses: alternatives in braces, or an n-best list."""

import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from lmexplorer.api.arguments import Models, check_options, named_model, named_models, options_of
from lmexplorer.core import formats
from lmexplorer.core.arrays import Ints
from lmexplorer.core.errors import UserError, string_list
from lmexplorer.core.files import PathLike, protect_inputs, require_path
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures.spec import Plot, Table
from lmexplorer.figures.table_text import as_plain_text
from lmexplorer.models.base import Model
from lmexplorer.text.readers.tables import is_table
from lmexplorer.topics.sentences.hypotheses import n_best_figures, rescoring
from lmexplorer.topics.sentences.hypotheses.figures import ranking
from lmexplorer.topics.sentences.hypotheses.n_best import NBestSettings, ScoredList, score_list
from lmexplorer.topics.sentences.hypotheses.n_best_reading import NBestReading, n_best_table, read_n_best
from lmexplorer.topics.sentences.hypotheses.references import references_table, with_references

_SHOWN_LINES = 5


@dataclass(frozen=True, eq=False, repr=False)
class RescoringResult:
    rankings: list[Table]
    """For each line, its hypotheses, best first."""
    accuracy: float
    """The share of starred choices that come out right; NaN if none is starred."""

    def __repr__(self) -> str:
        return f"<RescoringResult of {len(self.rankings):,} lines>"

    def __str__(self) -> str:
        tables = [as_plain_text(replace(table, title=""), len(table)) for table in self.rankings]
        return "\n\n".join([*tables, self._accuracy_line()]).rstrip()

    def _repr_html_(self) -> str:
        tables = "".join(table._repr_html_() or "" for table in self.rankings[:_SHOWN_LINES])
        if len(self.rankings) > _SHOWN_LINES:
            tables += f"<p>The first {_SHOWN_LINES} of {len(self.rankings):,} lines.</p>"
        return f"{tables}<p>{self._accuracy_line()}</p>"

    def _accuracy_line(self) -> str:
        return "" if math.isnan(self.accuracy) else f"Starred choices right: {formats.percent(self.accuracy)}"


@dataclass(frozen=True, eq=False, repr=False)
class NBestResult:
    """With several models, `hypotheses`, `chosen` and `word_error_rate` are the first one's."""

    scored: ScoredList
    settings: NBestSettings

    @property
    def hypotheses(self) -> Table:
        """Every hypothesis with its scores, each utterance's best first."""
        return n_best_figures.hypotheses_table(self.scored, self.scored.models[0], self.settings)

    @property
    def choices(self) -> Table:
        """What the first pass and each model choose for each utterance."""
        return n_best_figures.choices_table(self.scored, self.settings)

    @property
    def chosen(self) -> dict[str, str]:
        """The winning text of each utterance."""
        n_best = self.scored.n_best
        return dict(zip(n_best.utterances, (n_best.texts[row] for row in self._winners()), strict=True))

    @property
    def word_error_rate(self) -> float:
        """NaN with no references."""
        return self.scored.error_rate(self._winners())

    @property
    def first_pass_error_rate(self) -> float:
        return self.scored.error_rate(self.scored.first_pass())

    @property
    def best_possible_error_rate(self) -> float:
        return self.scored.error_rate(self.scored.best_possible())

    @property
    def errors(self) -> Table:
        """The word error rate of the first pass, of each model, and of the best possible choices."""
        return n_best_figures.error_table(self.scored, self.settings)

    def sweep(self) -> Plot:
        """The word error rate by model weight. A weight that is chosen on this list flatters it."""
        return n_best_figures.weight_sweep(self.scored, self.settings)

    def __repr__(self) -> str:
        return f"<NBestResult of {len(self.scored.n_best.utterances):,} utterances>"

    def __str__(self) -> str:
        if self.scored.reference_words:
            return str(self.errors)
        return "\n".join(f"{utterance}\t{text}" for utterance, text in self.chosen.items())

    def _repr_html_(self) -> str | None:
        return (self.errors if self.scored.reference_words else self.hypotheses)._repr_html_()

    def _winners(self) -> Ints:
        return self.scored.best(self.scored.totals(self.scored.models[0], self.settings))


def rescore(
    model: Models,
    lines: str | Iterable[str] | os.PathLike[str],
    weight: float = 1.0,
    *,
    references: PathLike | None = None,
    encoding: str | None = None,
    monitor: Monitor = SILENT,
    **options: object,
) -> RescoringResult | NBestResult:
    """Rank the readings of lines such as "the {*big:0.4/pig:0.6} dog", or a file of them or an n-best list.

    A list may have a file of `references`, several models, and the options `penalty`, `base`, `scores`,
    `utterance_column`, `hypothesis_column`, `score_column` and `reference_column`.
    """
    check_options(options, NBestSettings, NBestReading)
    if isinstance(lines, str) and _names_a_file(lines):
        lines = Path(lines)
    if isinstance(lines, os.PathLike):
        protect_inputs([lines])
        if (table := n_best_table(lines, encoding)) is not None:
            n_best = read_n_best(table, options_of(NBestReading, _with_text_base(options)))
            if references is not None:
                protect_inputs([require_path("references", references)])
                n_best = with_references(n_best, references_table(references, encoding))
            settings = options_of(NBestSettings, {**options, "weight": weight})
            scored = score_list(n_best, named_models(model), monitor)
            for notice in n_best_figures.notices(scored):
                monitor.notice(notice)
            return NBestResult(scored, settings)
        lines = rescoring.read_lines(lines, encoding)
    if options or references is not None:
        raise UserError(
            f"“{min(options, default='references')}” is for an n-best list, not for lines in braces."
        )
    return _rescore_lines(named_model(model).model, string_list("lines", lines), weight, monitor)


def _names_a_file(text: str) -> bool:
    """A table's name counts even if there is no such file, so that the message says that."""
    return "{" not in text and (is_table(text) or os.path.isfile(text))  # noqa: PTH113 - any length will do


def _with_text_base(options: Mapping[str, object]) -> dict[str, object]:
    """A script writes base=10."""
    return {name: str(value) if name == "base" else value for name, value in options.items()}


def _rescore_lines(model: Model, lines: list[str], weight: float, monitor: Monitor) -> RescoringResult:
    weight = rescoring.RescoringSettings(weight).weight
    lattices = [rescoring.parse(line) for line in lines]
    ranked = rescoring.rank_all(model, lattices, weight, monitor)
    if not all(ranked):
        monitor.notice("The model gives every hypothesis of some lines a probability of zero.")
    return RescoringResult([ranking(each, weight) for each in ranked], rescoring.accuracy(lattices, ranked))
