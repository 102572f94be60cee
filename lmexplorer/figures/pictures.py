"""Paints drawings into PNG, SVG and PDF with matplotlib, which is slow to import: import this late."""

from contextlib import suppress
from functools import cache, lru_cache
from typing import Any, BinaryIO

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findSystemFonts, fontManager
from matplotlib.markers import MarkerStyle
from matplotlib.patches import PathPatch, Rectangle
from matplotlib.patches import Polygon as PolygonPatch
from matplotlib.path import Path
from matplotlib.text import Text as Label
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Bbox, TransformedBbox

from lmexplorer.core.monitor import Monitor
from lmexplorer.figures.drawing.drawing import Drawing
from lmexplorer.figures.drawing.layers import OUTLINES, Band, Blocks, Curve, Dots, Layer
from lmexplorer.figures.drawing.shapes import BASELINE, Box, Clip, DataLayers, Polygon, Stroke, TextShape
from lmexplorer.figures.fonts import FONTS, LATIN, scripts_in
from lmexplorer.figures.page import Page, check_pixels
from lmexplorer.figures.palette import GREYSCALE, LIGHT

SizedDrawing = tuple[Drawing, float, float]
"""A drawing with its width and height in points."""

_QUARTER_TURNS = [np.asarray(Path.arc(90 * n, 90 * n + 90).vertices) for n in range(4)]

# Real text in vector files, and the same letter shapes at every dpi.
_STYLE: Any = {
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "text.hinting": "none",
    "svg.hashsalt": "lmexplorer",
}


def new_drawing(page: Page) -> Drawing:
    return Drawing(GREYSCALE if page.greyscale else LIGHT, page.type_size, _measure)


def write_picture(file: BinaryIO, page: SizedDrawing, kind: str, dpi: float) -> None:
    if kind == "png":
        check_pixels(*page[1:], dpi)
    with _styled([page]):
        _figure(*page).savefig(file, format=kind, dpi=dpi)


def write_pages(
    file: BinaryIO, pages: list[SizedDrawing], monitor: Monitor, metadata: dict[str, str] | None = None
) -> None:
    with _styled(pages), PdfPages(file, metadata=metadata) as pdf:
        for number, page in enumerate(pages):
            monitor.progress(number / len(pages), "Writing")
            pdf.savefig(_figure(*page))


def _styled(pages: list[SizedDrawing]) -> Any:
    """Whatever the user's own matplotlibrc says."""
    defaults: Any = {name: value for name, value in mpl.rcParamsDefault.items() if name != "backend"}
    text = "".join(
        shape.text for drawing, *_ in pages for shape in drawing.shapes if isinstance(shape, TextShape)
    )
    # Most CJK fonts are not TrueType, and make a faulty PDF if embedded as such. Type 3 is text too.
    cjk = {"pdf.fonttype": 3} if {"Han", "Hangul"} & set(scripts_in(text)) else {}
    return mpl.rc_context(defaults | _STYLE | cjk)


@cache
def _installed_fonts() -> set[str]:
    """matplotlib lists the fonts once and keeps the list on disk, so newer ones are added here."""
    for path in set(findSystemFonts()) - {font.fname for font in fontManager.ttflist}:
        with suppress(OSError, RuntimeError, ValueError):  # damaged, or of a kind that it cannot draw
            fontManager.addfont(path)
    return set(fontManager.get_font_names())


@cache
def _families(scripts: tuple[str, ...]) -> list[str]:
    installed = _installed_fonts()
    latin = [name for name in LATIN if name in installed][:1]
    others = [
        name for script in scripts for name in (*FONTS[script], "Arial Unicode MS") if name in installed
    ]
    return list(dict.fromkeys([*latin, *others, "DejaVu Sans"]))


def _font(text: str, size: float, bold: bool) -> FontProperties:
    return FontProperties(family=_families(scripts_in(text)), size=size, weight="bold" if bold else "normal")


@lru_cache(50_000)
def _measure(text: str, bold: bool) -> float:
    if text.endswith(" "):  # a space has no ink to measure
        return _measure(text[:-1], bold) + 0.27
    return text_to_path.get_text_width_height_descent(text, _font(text, 100, bold), False)[0] / 100


def _figure(drawing: Drawing, width: float, height: float) -> Figure:
    figure = Figure((width / 72, height / 72), facecolor=drawing.palette.paper)
    points = Affine2D().scale(1 / width, -1 / height).translate(0, 1) + figure.transFigure
    clip = None
    for depth, shape in enumerate(drawing.shapes):
        if isinstance(shape, Clip):
            clip = shape.rect and TransformedBbox(Bbox.from_extents(*shape.rect), points)
        elif isinstance(shape, DataLayers):
            rect, (left, top, right, bottom) = shape.frame
            place = (rect.left / width, 1 - rect.bottom / height, rect.width / width, rect.height / height)
            axes = figure.add_axes(
                place, zorder=depth, label=str(depth), xlim=(left, right), ylim=(bottom, top)
            )
            axes.set_axis_off()
            for layer in shape.layers:
                _plot(axes, layer)
        else:
            artist = _artist(shape)
            artist.set(transform=points, zorder=depth, clip_box=clip, clip_on=clip is not None)
            artist.set_snap(False)
            figure.add_artist(artist)
    return figure


def _dashes(dash: tuple[float, ...]) -> Any:
    return (0, dash) if dash else "solid"


def _artist(shape: Box | Stroke | Polygon | TextShape) -> Artist:
    if isinstance(shape, TextShape):
        drop, angle = BASELINE * shape.size, np.radians(shape.angle)
        return Label(
            shape.x + drop * np.sin(angle),
            shape.y + drop * np.cos(angle),
            shape.text,
            color=shape.colour,
            fontproperties=_font(shape.text, shape.size, shape.bold),
            horizontalalignment="left" if shape.anchor == 0 else "right" if shape.anchor == 1 else "center",
            rotation=shape.angle,
            rotation_mode="anchor",
            parse_math=False,
        )
    if isinstance(shape, Polygon):
        return PolygonPatch(shape.points, fc=shape.fill, lw=0)
    if isinstance(shape, Stroke):
        path = Path(shape.points, [Path.MOVETO, *[Path.CURVE4] * 3] if shape.curved else None)
        return PathPatch(path, fill=False, ec=shape.colour, lw=shape.width, ls=_dashes(shape.dash))
    look: Any = {"fc": shape.fill or "none", "ec": shape.edge or "none", "lw": shape.width}
    if not shape.radius:
        rect = shape.rect
        return Rectangle(rect[:2], rect.width, rect.height, **look)
    # A box grown from its core has truly round corners.
    core = shape.rect.grown(-shape.radius)
    corners = ((core.right, core.bottom), (core.left, core.bottom), core[:2], (core.right, core.top))
    turns = [turn * shape.radius + corner for turn, corner in zip(_QUARTER_TURNS, corners, strict=True)]
    codes = [code for turn in turns for code in (Path.LINETO, *[Path.CURVE4] * (len(turn) - 1))]
    path = Path(np.vstack([*turns, turns[0][:1]]), [Path.MOVETO, *codes[1:], Path.CLOSEPOLY])
    return PathPatch(path, **look)


def _plot(axes: Axes, layer: Layer) -> None:
    plain: Any = {"snap": False, "zorder": 1}
    if isinstance(layer, Blocks):
        outlines = layer.corners[:, [0, 1, 2, 1, 2, 3, 0, 3]].reshape(-1, 4, 2)
        look: Any = {"fc": layer.fill, "ec": layer.edge or "none", "lw": layer.width}
        axes.add_collection(PolyCollection(list(outlines), **look, **plain))
    elif isinstance(layer, Curve):
        axes.plot(layer.x, layer.y, color=layer.colour, lw=layer.width, ls=_dashes(layer.dash), **plain)
    elif isinstance(layer, Dots):
        outline = OUTLINES[layer.marker] * (1, -1)
        marker = MarkerStyle(Path(np.vstack([outline, outline[:1]]), closed=True))
        area = (layer.size * 2 * np.abs(outline).max()) ** 2
        axes.scatter(layer.x, layer.y, area, layer.colour, marker=marker, alpha=layer.opacity, lw=0, **plain)
    elif isinstance(layer, Band):
        axes.fill_between(layer.x, layer.low, layer.high, fc=layer.colour, alpha=layer.opacity, **plain)
    else:
        rows, columns, _ = layer.colours.shape
        edges = np.arange(columns + 1) - 0.5, np.arange(rows + 1) - 0.5
        axes.pcolormesh(*edges, layer.colours, rasterized=rows * columns > 10_000, **plain)
