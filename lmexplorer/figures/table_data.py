"""The numbers behind any figure, as a table."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from lmexplorer.figures.spec import (
    Axis,
    Bars,
    Column,
    Figure,
    Format,
    Graph,
    HeatMap,
    Line,
    Links,
    Panels,
    Passage,
    Plot,
    Points,
    Table,
    at,
)


def data_of(figure: Figure) -> Table:
    match figure:
        case Figure(data=Table() as given):
            return replace(given, title=figure.title, caption=figure.caption)
        case Table():
            return figure
        case Plot() if all(isinstance(series, Bars) for series in figure.series):
            columns = _bar_columns(figure)
        case Plot():
            columns = _joined("Series", [(s.label, _series_columns(figure, s)) for s in figure.series])
        case HeatMap():
            values = np.asarray(figure.values, float).reshape(len(figure.rows), len(figure.columns))
            columns = [Column(figure.row_label, figure.rows)]
            columns += [Column(name, values[:, i], figure.format) for i, name in enumerate(figure.columns)]
        case Links():
            sources, targets = np.tril_indices(len(figure.tokens))
            columns = [
                Column("From place", sources + 1, "count"),
                Column("From", [figure.tokens[place] for place in sources.tolist()]),
                Column("To place", targets + 1, "count"),
                Column("To", [figure.tokens[place] for place in targets.tolist()]),
                Column(figure.label, figure.weights[sources, targets], "probability"),
            ]
        case Graph():
            columns = [
                Column("From", [figure.nodes[arc.source].label for arc in figure.arcs]),
                Column("To", [figure.nodes[arc.target].label for arc in figure.arcs]),
                Column("Probability", [arc.probability for arc in figure.arcs], "probability"),
            ]
        case Passage():
            kept = [index for index, token in enumerate(figure.tokens) if token != "\n"]
            kept = sorted(set(kept) - set(figure.given))
            lines = 1 + np.cumsum([token == "\n" for token in figure.tokens], dtype=int)
            columns = [
                Column("Token", [figure.tokens[index] for index in kept]),
                Column(figure.label or "Value", [figure.values[index] for index in kept], figure.format),
                Column("Line", lines[kept], "count"),
            ]
            if figure.unknown:
                columns.append(Column("Unknown", np.isin(kept, figure.unknown).astype(int), "count"))
        case _:
            assert isinstance(figure, Panels)
            named = [
                (part.title or part.subtitle or str(number), data_of(part))
                for number, part in enumerate(figure.figures, 1)
            ]
            columns = _joined("Panel", named)
    return Table(columns, title=figure.title, subtitle=figure.subtitle, caption=figure.caption)


def _format(axis: Axis) -> Format:
    return "text" if len(axis.categories) else "percent" if axis.percent else "number"


def _bar_columns(plot: Plot) -> list[Column]:
    names, axis = (plot.y, plot.x) if len(plot.y.categories) else (plot.x, plot.y)
    bars = [series for series in plot.series if isinstance(series, Bars)]
    rows = range(max((len(series.values) for series in bars), default=0))
    return [Column(names.label or "Name", [at(names.categories, row, row) for row in rows])] + [
        Column(series.label or axis.label or "Value", [at(series.values, row) for row in rows], _format(axis))
        for series in bars
    ]


def _series_columns(plot: Plot, series: Bars | Line | Points) -> Table:
    def column(axis: Axis, name: str, values: Any) -> Column:
        if len(axis.categories):
            values = [at(axis.categories, int(v), v) if v >= 0 and v % 1 == 0 else v for v in values]
        return Column(axis.label or name, values, _format(axis))

    x: Any
    y: Any
    if isinstance(series, Bars):
        x, y = range(len(series.values)), series.values
        x, y = (y, x) if len(plot.y.categories) else (x, y)
    else:
        x, y = series.x, series.y
    columns = [column(plot.x, "x", x), column(plot.y, "y", y)]
    if isinstance(series, Points) and len(series.texts):
        columns.append(Column("Label", series.texts))
    if isinstance(series, Line) and series.band is not None:
        columns += [Column("Low", series.band[0], "number"), Column("High", series.band[1], "number")]
    return Table(columns)


def _joined(heading: str, parts: Sequence[tuple[str, Table]]) -> list[Column]:
    """Tables one under another, with columns of the same name lined up."""
    names: list[str] = []
    merged: dict[tuple[str, int], tuple[list[Any], Format]] = {}
    for name, table in parts:
        seen: list[str] = []
        for column in table.columns:
            values, _ = merged.setdefault((column.name, seen.count(column.name)), ([], column.format))
            values += [None] * (len(names) - len(values)) + [column.values[row] for row in table.row_numbers]
            seen.append(column.name)
        names += [name] * len(table)
    return [Column(heading, names)] + [
        Column(name, values + [None] * (len(names) - len(values)), format)
        for (name, _), (values, format) in merged.items()
    ]
