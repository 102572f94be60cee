"""Figures as plain data. The window draws them, `export` writes them, and the same data gives the CSV.

All text is shown as it is, never as markup. Wherever there are `keys` or `tips`, there is one for each bar,
point, cell or token, or none at all. A key is anything that can be pickled; it comes back when its item
is clicked, and an item whose key is None cannot be clicked. A `style` is explained in `palette`.
"""

from lmexplorer.figures.spec.base import Figure, Output, Panels, Table
from lmexplorer.figures.spec.columns import Column, Phrases
from lmexplorer.figures.spec.graphs import Arc, Graph, Node
from lmexplorer.figures.spec.plots import Axis, Bars, Line, Mark, Plot, Points, Rule, Series
from lmexplorer.figures.spec.shaded import HeatMap, Links, Passage
from lmexplorer.figures.spec.values import Format, Numbers, Viewport, at, shown

__all__ = [
    "Arc",
    "Axis",
    "Bars",
    "Column",
    "Figure",
    "Format",
    "Graph",
    "HeatMap",
    "Line",
    "Links",
    "Mark",
    "Node",
    "Numbers",
    "Output",
    "Panels",
    "Passage",
    "Phrases",
    "Plot",
    "Points",
    "Rule",
    "Series",
    "Table",
    "Viewport",
    "at",
    "shown",
]
