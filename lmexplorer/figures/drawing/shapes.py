"""The few shapes that every figure is made of. Qt and matplotlib each know how to paint them."""

from collections.abc import Sequence
from typing import NamedTuple

from lmexplorer.figures.drawing.geometry import Frame, Rect
from lmexplorer.figures.drawing.layers import Layer

BASELINE = 0.36
"""How far a baseline lies under the middle of its text, as a share of the type size."""


class Box(NamedTuple):
    rect: Rect
    fill: str | None
    edge: str | None = None
    width: float = 0
    radius: float = 0


class Stroke(NamedTuple):
    points: Sequence[Sequence[float]]
    colour: str
    width: float
    dash: tuple[float, ...] = ()
    curved: bool = False
    """The points are the four of a cubic Bézier curve."""


class Polygon(NamedTuple):
    points: Sequence[Sequence[float]]
    fill: str


class TextShape(NamedTuple):
    """`anchor` is how far along the text x lies, from 0 to 1. y is the text's middle."""

    x: float
    y: float
    text: str
    colour: str
    size: float
    anchor: float
    bold: bool
    angle: float


class Clip(NamedTuple):
    """Confines the shapes that follow."""

    rect: Rect | None


class DataLayers(NamedTuple):
    """The series of a plot, which the plotting library draws."""

    frame: Frame
    layers: list[Layer]


Shape = Box | Stroke | Polygon | TextShape | Clip | DataLayers
