"""States and the arcs between them."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

from lmexplorer.figures.palette import ACCENT
from lmexplorer.figures.spec.base import Figure
from lmexplorer.figures.spec.values import Viewport


@dataclass(frozen=True)
class Node:
    """A state. Positions are in any unit, with y downwards: the graph is stretched to its page."""

    label: str
    x: float
    y: float
    _: KW_ONLY
    kind: Literal["state", "start", "end"] = "state"
    current: bool = False
    expandable: bool = False
    highlighted: bool = False
    note: str = ""
    key: Any = None
    tip: str = ""


@dataclass(frozen=True)
class Arc:
    """`source` and `target` index the nodes. They are equal for a loop."""

    source: int
    target: int
    probability: float
    _: KW_ONLY
    label: str | None = None
    """None writes the probability."""
    width: float | None = None
    """From 0 to 1. None follows the probability."""
    dashed: bool = False
    highlighted: bool = False
    key: Any = None
    tip: str = ""


@dataclass(frozen=True, repr=False)
class Graph(Figure):
    nodes: Sequence[Node]
    arcs: Sequence[Arc]
    _: KW_ONLY
    style: int = ACCENT
    window: Viewport | None = None
    """What is shown, in the nodes' unit. None shows everything."""
