"""Bars, lines and points on two axes."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

from lmexplorer.figures.palette import ACCENT, GREY, HIGHLIGHT
from lmexplorer.figures.spec.base import Figure
from lmexplorer.figures.spec.values import Numbers


@dataclass(frozen=True)
class Axis:
    label: str = ""
    _: KW_ONLY
    log: bool = False
    limits: tuple[float, float] | None = None
    categories: Sequence[str] = ()
    """Names at 0, 1, 2... On the y axis they run downwards, and bars lie flat."""
    keys: Sequence[Any] = ()
    """For clicks on the names."""
    integer: bool = False
    percent: bool = False
    """Values are shares, and ticks are written as percentages."""


@dataclass(frozen=True, kw_only=True)
class Series:
    label: str = ""
    """Its name in the legend, if any."""
    style: int = ACCENT
    keys: Sequence[Any] = ()
    tips: Sequence[str] = ()


@dataclass(frozen=True)
class Bars(Series):
    """A bar for each category. Several series stand side by side, unless the plot is `stacked`."""

    values: Numbers
    _: KW_ONLY
    texts: Sequence[str] = ()
    """Written at the ends of the bars (inside stacked ones), where there is room."""
    styles: Sequence[int] = ()
    """A style for each bar, in place of the series' own."""
    hollow: bool = False


@dataclass(frozen=True)
class Line(Series):
    """NaN leaves a gap. An infinite value is marked as such at the top of the plot."""

    x: Numbers
    y: Numbers
    _: KW_ONLY
    dashed: bool | None = None
    """None takes the style's own dash."""
    markers: bool = True
    """Left out anyway on a line of many points."""
    band: tuple[Numbers, Numbers] | None = None


@dataclass(frozen=True)
class Points(Series):
    x: Numbers
    y: Numbers
    _: KW_ONLY
    texts: Sequence[str] = ()
    """As many are written as fit without overlap: highlighted ones first, then in order. "" for none."""
    highlighted: Sequence[int] = ()


@dataclass(frozen=True)
class Rule:
    """A reference line across the plot, where `axis` has `value`."""

    axis: Literal["x", "y"]
    value: float
    label: str = ""
    style: int = GREY


@dataclass(frozen=True)
class Mark:
    """A ring around one place, such as the best point of a curve."""

    x: float
    y: float
    label: str = ""
    style: int = HIGHLIGHT
    key: Any = None


@dataclass(frozen=True, repr=False)
class Plot(Figure):
    series: Sequence[Bars | Line | Points]
    x: Axis = Axis()
    y: Axis = Axis()
    _: KW_ONLY
    stacked: bool = False
    rules: Sequence[Rule] = ()
    marks: Sequence[Mark] = ()
    legend: bool = True
