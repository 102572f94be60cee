"""The numbers in a figure, and how they are written."""

import math
from collections.abc import Callable, Sequence
from typing import Any, Literal

import numpy as np

from lmexplorer.core import formats

Numbers = Sequence[float] | np.ndarray
Viewport = tuple[float, float, float, float]
"""Left, top, right, bottom."""
Format = Literal[
    "text", "number", "count", "probability", "perplexity", "bits", "percent", "size", "duration"
]
"""How values are shown: as they are, to four digits, or by that function of `core.formats`."""
_WRITERS: dict[Format, Callable[[float], str]] = {
    "count": formats.count,
    "probability": formats.probability,
    "perplexity": formats.perplexity,
    "bits": formats.bits,
    "percent": formats.percent,
    "size": formats.size,
    "duration": formats.duration,
}


def at(items: Any, index: int, default: Any = None) -> Any:
    """One of the optional keys, tips, texts or styles."""
    return items[index] if index < len(items) else default


def shown(value: Any, format: Format = "number") -> str:
    """A value as the user reads it. Text stays as it is, even among numbers."""
    if value is None:
        return "" if format == "text" else formats.MISSING
    if format == "text" or isinstance(value, str):
        return str(value)
    if not math.isfinite(value):
        return formats.MISSING if math.isnan(value) else "∞" if value > 0 else "−∞"
    if format == "number":
        return formats.count(value) if 1000 <= abs(value) < 1e12 else f"{value:.4g}"
    return _WRITERS[format](value)
