"""Lays out a sentence with arcs above it and a matrix below. The sentence names the matrix's columns."""

import numpy as np

from lmexplorer.figures.drawing.drawing import SMALL, Drawing
from lmexplorer.figures.drawing.geometry import Rect
from lmexplorer.figures.drawing.heading import draw_colour_scale
from lmexplorer.figures.drawing.shapes import Box, Polygon, Stroke
from lmexplorer.figures.palette import ink_on
from lmexplorer.figures.spec import Links, at

_FAINTEST = 0.05  # a lighter weight gets no arc and no number
_SMALLEST_NAME = 0.72  # of the type size; names that would need less are set on end
_ARCS_SHARE = 0.3  # of the height, above a matrix


def draw_links(drawing: Drawing, links: Links, rect: Rect) -> None:
    em, count = drawing.em, len(links.tokens)
    if links.matrix:
        names = min(drawing.widest(links.tokens, SMALL), 0.2 * rect.width)
        sentence_rect = rect.inset(names + 0.6 * em, 0, 0, 0)
    else:
        sentence_rect = rect
    edges, size, on_end = _columns(drawing, links, sentence_rect)
    depth = 1.7 * em
    if on_end:
        depth = min(drawing.widest(links.tokens, size) + 0.6 * em, 0.2 * rect.height)
    if not links.arcs:
        top = rect.top
    elif links.matrix:
        top = rect.top + _ARCS_SHARE * (rect.height - depth)
    else:
        top = rect.bottom - depth - 0.12 * rect.height
    band = Rect(edges[0], top, edges[-1], top + depth)

    if links.arcs:
        _draw_arcs(drawing, links, edges, rect._replace(bottom=band.top))
    for place, token in enumerate(links.tokens):
        x, colour = (edges[place] + edges[place + 1]) / 2, _colour(drawing, links, place)
        if on_end:
            token = drawing.elide(token, depth - 0.5 * em, size)
            drawing.write(x, band.centre[1], token, colour, size=size, anchor=0.5, angle=90)
        else:
            drawing.write(x, band.centre[1], token, colour, size=size, anchor=0.5)
    spots = [(edges[place], band.top, edges[place + 1], band.bottom) for place in range(count)]
    drawing.target(spots, lambda place: at(links.keys, place), lambda place: _strongest(links, place))
    if links.matrix:
        _draw_matrix(drawing, links, edges, rect.inset(0, band.bottom - rect.top, 0, 0))


def _columns(drawing: Drawing, links: Links, rect: Rect) -> tuple[list[float], float, bool]:
    """The columns' edges, the size of their names, and whether those stand on end.

    Columns are as even as they can be while each is as wide as its name.
    """
    count = len(links.tokens)
    needed = np.array([drawing.width(token) + 0.45 * drawing.em for token in links.tokens])
    size = min(1 if links.matrix else 1.3, rect.width / needed.sum())
    if size < _SMALLEST_NAME:
        size = min(SMALL, rect.width / count / drawing.em)
        return np.linspace(rect.left, rect.right, count + 1).tolist(), size, True
    widths = needed * size
    widest_first = np.sort(widths)[::-1]
    taken = np.cumsum(widest_first) - widest_first
    even = ((rect.width - taken) / np.arange(count, 0, -1)).min()
    return (rect.left + np.r_[0, np.cumsum(np.maximum(widths, even))]).tolist(), size, False


def _colour(drawing: Drawing, links: Links, place: int) -> str:
    if place == links.focus:
        return drawing.palette.highlight
    return drawing.palette.muted if place in links.given else drawing.palette.ink


def _strongest(links: Links, place: int) -> str:
    weights = links.weights[place]
    targets = [target for target in np.argsort(-weights)[:4].tolist() if weights[target] >= 0.005]
    return "\n".join(_reading(links, place, target) for target in targets)


def _reading(links: Links, source: int, target: int) -> str:
    return f"{links.tokens[source]} → {links.tokens[target]}: {links.weights[source, target]:.0%}"


def _draw_arcs(drawing: Drawing, links: Links, edges: list[float], rect: Rect) -> None:
    """An arc leaves from the left of its token, and its arrow lands on the right of the other."""
    palette, em = drawing.palette, drawing.em
    pairs = np.argwhere(np.tril(links.weights) >= _FAINTEST).tolist()
    pairs.sort(key=lambda pair: (pair[0] == links.focus, pair[1] not in links.given, links.weights[*pair]))
    lengths = [edges[source] - edges[target] for source, target in pairs if target not in links.given]
    longest = max([*lengths, rect.width / 4])
    for source, target in pairs:
        weight = float(links.weights[source, target])
        colour, strength, width = palette.accent, 0.15 + 0.85 * weight**0.7, (0.06 + 0.17 * weight) * em
        if source == links.focus:
            colour, strength = palette.highlight, 0.35 + 0.65 * weight**0.7
        elif target in links.given:
            colour, strength, width = palette.faint, 0.7 * strength, 0.4 * width
        elif links.focus is not None:
            strength *= 0.35
        colour, aside = palette.tint(colour, strength), min(0.35 * em, (edges[1] - edges[0]) / 4)
        start = (edges[source] + edges[source + 1]) / 2 - aside
        end = (edges[target] + edges[target + 1]) / 2 + aside
        head = 1.6 * width + 0.18 * em
        foot = rect.bottom - head
        length = edges[source] - edges[target]
        # The many arcs to a given token stay low, out of the way of the others.
        rise = 0.5 * (length / rect.width) ** 0.6 if target in links.given else (length / longest) ** 0.6
        height = max(min(rise * (foot - rect.top - 0.2 * em), 0.8 * length), 0.6 * em)
        control = foot - height * 4 / 3  # a cubic curve rises three quarters of the way to its controls
        curve = [(start, rect.bottom), (start, control), (end, control), (end, foot)]
        drawing.add(Stroke(curve, colour, width, curved=True))
        arrow = [(end - 0.6 * head, foot - 0.1 * em), (end + 0.6 * head, foot - 0.1 * em), (end, rect.bottom)]
        drawing.add(Polygon(arrow, colour))


def _draw_matrix(drawing: Drawing, links: Links, edges: list[float], rect: Rect) -> None:
    palette, em, count = drawing.palette, drawing.em, len(links.tokens)
    pitch, seam = min(rect.height / count, 3 * em), drawing.hair / 2
    size = min(SMALL, pitch / em / 1.05)
    cells, spots = [], []
    for source, token in enumerate(links.tokens):
        top = rect.top + source * pitch
        name = drawing.elide(token, edges[0] - rect.left - 0.5 * em, size)
        colour = _colour(drawing, links, source)
        drawing.write(edges[0] - 0.5 * em, top + pitch / 2, name, colour, size=size, anchor=1)
        for target in range(source + 1):
            weight = float(links.weights[source, target])
            cell, fill = Rect(edges[target], top, edges[target + 1], top + pitch), palette.heat(weight)
            drawing.add(Box(cell.grown(-seam), fill))
            cells.append((source, target))
            spots.append(cell)
            text = f"{100 * weight:.0f}"
            if weight >= 2 * _FAINTEST and size > 0.6 and drawing.width(text, 0.9 * size) < cell.width - seam:
                drawing.write(*cell.centre, text, ink_on(fill), size=0.9 * size, anchor=0.5)
    if links.focus is not None:
        top = rect.top + links.focus * pitch
        row = Rect(edges[0], top, edges[links.focus + 1], top + pitch)
        drawing.add(Box(row, None, palette.highlight, 1.5 * drawing.hair))
    drawing.target(
        spots,
        lambda n: at(links.keys, cells[n][0]),
        lambda n: _reading(links, *cells[n]),
        lambda n: cells[n][::-1],
    )
    # The scale stands in the empty corner above the diagonal.
    width = 12.5 * em + drawing.width(links.label, SMALL)
    corner = Rect(max(rect.right - width, edges[min(count // 4 + 2, count)]), rect.top + 0.4 * em, *rect[2:])
    if count > 2:
        draw_colour_scale(drawing, corner, palette.heat, "0", "100%", links.label)
