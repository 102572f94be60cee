"""The size and look of an exported picture."""

from dataclasses import dataclass
from typing import Literal

from lmexplorer.core.errors import UserError
from lmexplorer.core.settings import Settings, setting

_POINTS = {"cm": 72 / 2.54, "inches": 72.0}
_MOST_PIXELS = 150_000_000
PRESETS = {"one column": (8.0, 6.5, 7.5), "full page": (16.0, 10.0, 9.0), "slide": (25.4, 14.3, 14.0)}
"""Width and height in centimetres, and type size."""


@dataclass(frozen=True)
class Page(Settings):
    width: float = setting(16.0, "The width of the picture.", low=1, high=200)
    height: float = setting(
        10.0, "The height of the picture. A caption adds to it; a table takes what it needs.", low=1, high=200
    )
    unit: Literal["cm", "inches"] = setting("cm", "The unit of the width and height.")
    dpi: int = setting(300, "Pixels to the inch in a PNG.", label="PNG dpi", low=30, high=1200)
    type_size: float = setting(9.0, "The size of the labels, in points.", low=4, high=48)
    title: str = setting("", "A title in place of the figure's own.")
    show_title: bool = setting(True, "Write the title above the picture.")
    show_caption: bool = setting(True, "Write the corpus, conventions and settings under the picture.")
    greyscale: bool = setting(False, "Draw without colour, for print.")

    @property
    def points(self) -> tuple[float, float]:
        return self.width * _POINTS[self.unit], self.height * _POINTS[self.unit]

    @property
    def preset(self) -> str | None:
        """The preset that has this size, if any."""
        return next((name for name in PRESETS if self.sized(name) == self), None)

    def sized(self, preset: str) -> "Page":
        width, height, type_size = PRESETS[preset]
        return self.replace(width=width, height=height, type_size=type_size, unit="cm").in_unit(self.unit)

    def in_unit(self, unit: str) -> "Page":
        """The same size in another unit."""
        width, height = (min(max(round(side / _POINTS[unit], 2), 1), 200) for side in self.points)
        return self.replace(width=width, height=height, unit=unit)


def check_pixels(width: float, height: float, dpi: float) -> None:
    if width * height * (dpi / 72) ** 2 > _MOST_PIXELS:
        raise UserError(
            f"That PNG would have over {_MOST_PIXELS // 10**6} million pixels: lower the dpi, or use PDF."
        )
