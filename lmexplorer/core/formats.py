"""One way to write each kind of number, in the window, on the command line and in exports."""

import math

MISSING = "–"


def probability(value: float) -> str:
    """Three significant digits."""
    if value in (0, 1):
        return f"{value:.0f}"
    return f"{value:#.3g}" if abs(value) >= 1e-4 else f"{value:.2e}".replace("e-0", "e-")


def perplexity(value: float | None) -> str:
    if value is None or math.isnan(value):
        return MISSING
    if math.isinf(value):
        return "∞"
    return f"{value:,.2f}" if value < 100 else f"{value:,.1f}" if value < 1e7 else f"{value:.2e}"


def bits(value: float) -> str:
    return MISSING if math.isnan(value) else "∞" if math.isinf(value) else f"{value + 0.0:,.3f}"


def percent(share: float) -> str:
    return MISSING if math.isnan(share) else "<0.1%" if 0 < share < 0.0005 else f"{share:.1%}"


def count(value: float) -> str:
    return f"{value:,.0f}"


def size(byte_count: float) -> str:
    for unit, scale in (("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if byte_count >= scale:
            return f"{byte_count / scale:.1f} {unit}"
    return f"{byte_count:.0f} B"


def duration(seconds: float) -> str:
    if seconds < 1:
        return f"{max(seconds * 1000, 1):.0f} ms"
    if seconds < 90:
        return f"{seconds:.1f} s" if seconds < 10 else f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
