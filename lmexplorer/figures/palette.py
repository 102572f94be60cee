"""Colours, dashes and markers. A `style` is a small integer: a model's number, or one of the neutrals."""

from dataclasses import dataclass, replace

GREY, FAINT, INK, ACCENT, HIGHLIGHT = -1, -2, -3, -4, -5
"""The styles that belong to no model."""

_DASHES = ((), (5, 2), (1.2, 1.8), (6, 2, 1.2, 2), (9, 3))  # in line widths
_MARKERS = ("circle", "square", "triangle", "diamond", "down", "plus", "cross", "star")


@dataclass(frozen=True)
class Palette:
    """Every colour of a figure, as #rrggbb."""

    paper: str
    ink: str
    muted: str
    faint: str
    grid: str
    accent: str
    highlight: str
    models: tuple[str, ...]
    ramp: tuple[str, ...]
    """From least to most, for heat maps."""

    def colour(self, style: int) -> str:
        if style >= 0:
            return self.models[style % len(self.models)]
        neutrals = {GREY: self.muted, FAINT: self.faint, INK: self.ink, ACCENT: self.accent}
        return neutrals.get(style, self.highlight)

    def tint(self, colour: str, strength: float) -> str:
        """`colour` thinned with the paper."""
        return mix(self.paper, colour, strength)

    def heat(self, share: float) -> str:
        place = min(max(share, 0), 1) * (len(self.ramp) - 1)
        step = min(int(place), len(self.ramp) - 2)
        return mix(self.ramp[step], self.ramp[step + 1], place - step)


def channels(colour: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour[1:]))


def mix(start: str, end: str, share: float) -> str:
    pairs = zip(channels(start), channels(end), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


def ink_on(fill: str) -> str:
    """Near-black or white, whichever can be read on `fill`."""
    red, green, blue = channels(fill)
    return "#141414" if 0.299 * red + 0.587 * green + 0.114 * blue > 135 else "#ffffff"


def dash(style: int) -> tuple[float, ...]:
    return _DASHES[max(style, 0) % len(_DASHES)]


def marker(style: int) -> str:
    # When the colours come round again, the markers have moved on by one.
    return _MARKERS[sum(divmod(max(style, 0), len(_MARKERS))) % len(_MARKERS)]


# The hues are Okabe and Ito's, for colour-blind readers, with wine and indigo in place of yellow and black.
LIGHT = Palette(
    paper="#ffffff",
    ink="#1f2430",
    muted="#667085",
    faint="#b9c0cc",
    grid="#e8ebf0",
    accent="#2563c9",
    highlight="#d9480f",
    models=("#0072b2", "#e08e00", "#009e73", "#cc79a7", "#d55e00", "#4aa8de", "#882255", "#4b3c9e"),
    ramp=("#f4f8fc", "#bfdcee", "#6bb0d8", "#2675b5", "#12356b"),
)
DARK = Palette(
    paper="#1b1e25",
    ink="#e6e9ef",
    muted="#9aa3b5",
    faint="#545d6e",
    grid="#2c313c",
    accent="#6ea8fe",
    highlight="#ff9456",
    models=("#3d9be0", "#f0a830", "#22bd92", "#df92bd", "#f0733a", "#9ad6f7", "#c9507f", "#9488e8"),
    ramp=("#212733", "#1f446e", "#2675b5", "#6bb0d8", "#d9eefa"),
)
GREYSCALE = replace(
    LIGHT,
    ink="#000000",
    muted="#666666",
    faint="#bbbbbb",
    grid="#e8e8e8",
    accent="#444444",
    highlight="#000000",
    models=("#222222", "#999999", "#555555", "#bbbbbb", "#3a3a3a", "#808080", "#aaaaaa", "#6a6a6a"),
    ramp=("#f7f7f7", "#202020"),
)
