"""Any figure's numbers by row and column, so that one can be found again when the figure is made anew."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import takewhile
from numbers import Real
from typing import Any, NamedTuple

from lmexplorer.figures.spec import (
    Axis,
    Bars,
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
    shown,
)

_MOST_ROWS_SEARCHED = 2000
_MOST_NAMING_COLUMNS = 3


@dataclass(frozen=True)
class Cell:
    """Where a number is. The names decide; the indices tell apart those of the same name."""

    title: str
    column: str
    row: str
    column_index: int
    row_index: int
    style: int | None = None
    """That of the model whose series or row it is. An edit changes a model's name, but not its style."""


class CellValue(NamedTuple):
    value: float
    format: Format
    key: Any
    """What a click on it gives."""
    column_index: int
    row_index: int


class _Column(NamedTuple):
    """A column of a table or a heat map, a series of a plot, or all the arcs or tokens of a figure."""

    name: str
    length: int
    row_name: Callable[[int], str]
    value: Callable[[int], Any]
    format: Format
    key: Callable[[int], Any]


def cell_at(figure: Figure, column_index: int, row_index: int) -> Cell:
    column = _columns(figure)[column_index]
    styles = _model_styles(figure)
    style = styles.get(row_index if isinstance(figure, Table) else column_index)
    return Cell(figure.title, column.name, column.row_name(row_index), column_index, row_index, style)


def value_of(cell: Cell, figures: Iterable[Figure]) -> CellValue | None:
    """None if these figures have no such cell, or if it holds no number."""
    for figure in single_figures(figures):
        if figure.title != cell.title:
            continue
        columns, wanted = _columns(figure), _with_names_now(cell, figure)
        for index in sorted(range(len(columns)), key=lambda index: index != wanted.column_index):
            column = columns[index]
            if column.name == wanted.column and (row := _row_of(wanted, column)) is not None:
                value = column.value(row)
                if not isinstance(value, Real) or math.isnan(value):
                    return None
                return CellValue(float(value), column.format, column.key(row), index, row)
    return None


def single_figures(figures: Iterable[Figure]) -> Iterator[Figure]:
    """These, with panels taken apart."""
    for figure in figures:
        if isinstance(figure, Panels):
            yield from single_figures(figure.figures)
        else:
            yield figure


def _model_styles(figure: Figure) -> dict[int, int]:
    """By the index of a table's row or a plot's series, where that is the only one of its model."""
    styles: list[int | None] = []
    if isinstance(figure, Table):
        styles = list(figure.styles[:_MOST_ROWS_SEARCHED])
    elif isinstance(figure, Plot):
        styles = [series.style for series in figure.series]
    counts = Counter(styles)
    return {
        n: style for n, style in enumerate(styles) if style is not None and style >= 0 and counts[style] == 1
    }


def _with_names_now(cell: Cell, figure: Figure) -> Cell:
    index = next((n for n, style in _model_styles(figure).items() if style == cell.style), None)
    if index is None:
        return cell
    columns = _columns(figure)
    if isinstance(figure, Plot):
        return replace(cell, column=columns[index].name, column_index=index)
    named = next((column for column in columns if column.name == cell.column), None)
    return replace(cell, row=named.row_name(index), row_index=index) if named else cell


def _row_of(cell: Cell, column: _Column) -> int | None:
    rows = [cell.row_index, *range(min(column.length, _MOST_ROWS_SEARCHED))]
    return next((row for row in rows if 0 <= row < column.length and column.row_name(row) == cell.row), None)


def _columns(figure: Figure) -> list[_Column]:
    match figure:
        case Table():
            return [_table_column(figure, index) for index in range(len(figure.columns))]
        case Plot():
            return [_series_column(figure, series) for series in figure.series]
        case HeatMap():
            return [_heat_column(figure, index) for index in range(len(figure.columns))]
        case Links():
            return [_links_column(figure, index) for index in range(len(figure.tokens))]
        case Graph():
            return [_arcs_column(figure)]
        case Passage():
            return [_tokens_column(figure)]
    return []


def _table_column(table: Table, index: int) -> _Column:
    column = table.columns[index]
    others = table.columns[:index] or table.columns[1:]
    # Text further right, such as an interval, changes with the numbers.
    naming = list(takewhile(lambda each: each.format == "text", others[:_MOST_NAMING_COLUMNS])) or others[:1]
    keys = column.keys if len(column.keys) else table.keys
    return _Column(
        column.name,
        len(column.values),
        lambda row: " ".join(each.text(row) for each in naming).strip(),
        column.value,
        "number" if column.format == "text" else column.format,
        lambda row: at(keys, row),
    )


def _series_column(plot: Plot, series: Bars | Line | Points) -> _Column:
    is_flat = bool(len(plot.y.categories))
    names, scale = (plot.y, plot.x) if is_flat else (plot.x, plot.y)
    places: Any
    if isinstance(series, Bars):
        places, values = range(len(series.values)), series.values
    else:
        places, values = (series.y, series.x) if is_flat else (series.x, series.y)
    texts = series.texts if isinstance(series, Points) else ()
    return _Column(
        series.label or scale.label,
        len(values),
        lambda row: at(texts, row) or _place_name(names, places[row]),
        lambda row: values[row],
        "percent" if scale.percent else "number",
        lambda row: at(series.keys, row),
    )


def _place_name(axis: Axis, place: float) -> str:
    if 0 <= place < len(axis.categories):
        return str(axis.categories[int(place)])
    return f"{axis.label} {shown(place)}".strip()


def _heat_column(heat: HeatMap, index: int) -> _Column:
    return _Column(
        str(heat.columns[index]),
        len(heat.rows),
        lambda row: str(heat.rows[row]),
        lambda row: heat.values[row][index],
        heat.format,
        lambda row: at(at(heat.keys, row, ()), index),
    )


def _links_column(links: Links, index: int) -> _Column:
    return _Column(
        links.tokens[index],
        len(links.tokens),
        lambda row: links.tokens[row],
        lambda row: links.weights[row, index],
        "percent",
        lambda _: None,
    )


def _arcs_column(graph: Graph) -> _Column:
    arcs, nodes = graph.arcs, graph.nodes
    return _Column(
        "Probability",
        len(arcs),
        lambda row: f"{nodes[arcs[row].source].label} → {nodes[arcs[row].target].label}",
        lambda row: arcs[row].probability,
        "probability",
        lambda row: arcs[row].key,
    )


def _tokens_column(passage: Passage) -> _Column:
    return _Column(
        passage.label,
        len(passage.tokens),
        lambda row: passage.tokens[row],
        lambda row: passage.values[row],
        passage.format,
        lambda row: at(passage.keys, row),
    )
