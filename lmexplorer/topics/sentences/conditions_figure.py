"""Mean surprisal at each position of the stimuli, for each condition of an experiment."""

import math
from collections.abc import Sequence

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures.spec import Axis, Column, Format, Line, Panels, Plot, Table
from lmexplorer.topics.named_model import caption
from lmexplorer.topics.sentences.scores import ModelBits
from lmexplorer.topics.sentences.stimuli import Stimuli
from lmexplorer.topics.sentences.stored_table import StoredTable
from lmexplorer.topics.sentences.word_rows import CONDITION_NAMES

_MOST_CONDITIONS = 12
_MOST_NAMED = 25  # positions
_SAMPLE_ROWS = 1000
_COLUMNS: dict[str, Format] = {
    "model": "text",
    "condition": "text",
    "position": "count",
    "n": "count",
    "bits": "bits",
    "low": "bits",
    "high": "bits",
}


def condition_column(table: StoredTable, scored: int) -> int | None:
    """The one that is named so, or else the first with a few values that are not numbers."""
    if named := table.columns_named(CONDITION_NAMES):
        return named[0]
    for column, cells in enumerate(table.cells):
        values = set(cells[:_SAMPLE_ROWS])
        is_few = 1 < len(values) <= min(_MOST_CONDITIONS, len(table) - 1)
        if column != scored and is_few and not all(value.strip().isdecimal() for value in values):
            return column
    return None


def chosen_conditions(stimuli: Stimuli, column: str | None) -> tuple[int, list[str]]:
    """The column of conditions, which is guessed if None; and the condition of each row."""
    table = stimuli.table
    chosen = table.column(column) if column else condition_column(table, stimuli.column)
    if chosen is None:
        raise UserError("This needs a table with a column of conditions, beside the column of sentences.")
    labels = table.labels(chosen)
    if (count := len(set(labels))) > _MOST_CONDITIONS:
        raise UserError(
            f"The column “{table.columns[chosen]}” has {count:,} different values, "
            f"and {_MOST_CONDITIONS} conditions can be compared. Choose another column."
        )
    return chosen, labels


def conditions_plot(
    stimuli: Stimuli, results: Sequence[ModelBits], column: str | None = None, monitor: Monitor = SILENT
) -> Panels:
    """A panel for each model. `column` holds the conditions; None is a guess."""
    table = stimuli.table
    chosen, labels = chosen_conditions(stimuli, column)
    numbers = {name: number for number, name in enumerate(dict.fromkeys(labels))}
    conditions = np.array([numbers[label] for label in labels])[stimuli.row_of_word()]
    positions = stimuli.positions()
    shape = (len(numbers), int(positions.max()))
    cells, x_axis = conditions * shape[1] + positions - 1, _position_axis(stimuli, positions)
    x = np.arange(shape[1]) + (0 if x_axis.categories else 1)

    panels, rows, drawn = [], [], []
    for named_model, scores in results:
        counts, means, reaches = (
            each.reshape(shape) for each in _means(cells, scores.word_bits, math.prod(shape))
        )
        lines = []
        for name, n in numbers.items():
            band = (means[n] - reaches[n], means[n] + reaches[n])
            lines.append(Line(x, means[n], band=band, label=name, style=n))
            drawn += [means[n], *band]
            rows += [
                (named_model.label, name, at + 1, counts[n, at], means[n, at], band[0][at], band[1][at])
                for at in np.flatnonzero(counts[n]).tolist()
            ]
        panels.append((named_model.label, lines))
    y_axis = _shared_axis(np.concatenate(drawn))
    plots = [Plot(lines, x_axis, y_axis, title=label) for label, lines in panels]
    data = [
        Column(name, values, kind, verbatim=True)
        for (name, kind), values in zip(_COLUMNS.items(), zip(*rows, strict=True), strict=True)
    ]
    return Panels(
        plots,
        columns=2 if len(plots) == 4 else 3,
        title=f"Mean surprisal by position and “{table.columns[chosen]}” in {table.name}",
        subtitle="A band is the 95% interval of the mean. An unknown word pays for its spelling.",
        caption=caption([each.named_model for each in results]),
        data=Table(data),
    )


def _shared_axis(values: Floats) -> Axis:
    """One scale for all the models, so that a higher point is a larger surprisal across panels too."""
    highest = float(values[np.isfinite(values)].max(initial=1))
    return Axis("Mean surprisal (bits)", limits=(0, 1.04 * highest))


def _means(cells: Ints, bits: Floats, size: int) -> tuple[Ints, Floats, Floats]:
    """For each cell: how many words, their mean, and half the width of Student's interval around it."""
    from scipy.special import stdtrit

    cells, bits = cells[~np.isnan(bits)], bits[~np.isnan(bits)]
    counts = np.bincount(cells, minlength=size)
    with np.errstate(invalid="ignore", divide="ignore"):
        means = np.bincount(cells, bits, size) / counts
        variances = np.bincount(cells, (bits - means[cells]) ** 2, size) / (counts - 1)
        return counts, means, stdtrit(counts - 1, 0.975) * np.sqrt(variances / counts)


def _position_axis(stimuli: Stimuli, positions: Ints) -> Axis:
    """A position is named after its words where the stimuli have only one or two there."""
    if positions.max() > _MOST_NAMED:
        return Axis("Position", integer=True)
    names = []
    for position in range(1, positions.max() + 1):
        words = list(dict.fromkeys(stimuli.words[np.flatnonzero(positions == position)]))
        names.append(f"{position} {'/'.join(words)}" if len(words) <= 2 else str(position))
    return Axis("Position", categories=names)
