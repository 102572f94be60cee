"""Lays out a Markov chain whose nodes have been placed: pills, curved arrows, and labels kept apart."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from lmexplorer.core import formats
from lmexplorer.figures.drawing.arcs import along, route, trim
from lmexplorer.figures.drawing.drawing import Drawing
from lmexplorer.figures.drawing.free_space import FreeSpace
from lmexplorer.figures.drawing.geometry import Frame, Rect
from lmexplorer.figures.drawing.shapes import Box, Clip, Polygon, Stroke
from lmexplorer.figures.palette import ink_on, mix
from lmexplorer.figures.spec import Arc, Graph, Node, Viewport

_NOTE, _LABEL = 0.72, 0.8  # type sizes
_LONGEST_NAME = 14  # ems
_LABEL_PLACES = np.array([0.56, 0.64, 0.48, 0.4, 0.7, 0.3, 0.8, 0.2, 0.88, 0.12])


class GraphLayout(NamedTuple):
    """Where a graph was put, so that it can be drawn there again while the user drags it."""

    frame: Frame
    scale: float
    """Of the type."""
    pills: list[Rect]
    """The outline of each node."""


def whole(graph: Graph) -> Viewport:
    places = np.array([(node.x, node.y) for node in graph.nodes] or [(0, 0)], float)
    low, high = places.min(0), places.max(0)
    slack = np.where(high > low, 0, (high - low).max() / 2 or 1)
    (left, top), (right, bottom) = (low - slack).tolist(), (high + slack).tolist()
    return left, top, right, bottom


def draw_graph(
    drawing: Drawing, graph: Graph, rect: Rect, kept: GraphLayout | None = None, held: bool = False
) -> GraphLayout:
    """The type is as large as leaves room between the nodes.

    An earlier placing is `kept` if the nodes still fit in it, or while the pointer has `held` it.
    """
    names = [drawing.elide(node.label, _LONGEST_NAME * drawing.em) for node in graph.nodes]
    sizes = np.array([_size(drawing, *named) for named in zip(graph.nodes, names, strict=True)]).reshape(
        -1, 2
    )
    places = np.array([(node.x, node.y) for node in graph.nodes], float).reshape(-1, 2)
    label = drawing.widest(map(_text, graph.arcs), _LABEL) / drawing.em + 1.1
    for frame, trial in _trials(graph, rect, places, sizes, drawing.em, kept):
        em, halves = drawing.em * trial, sizes * trial / 2
        centres = np.column_stack(frame.place(*places.T))
        gaps = np.abs(centres[:, None] - centres) - halves[:, None] - halves
        # Side by side, two nodes need room for an arc and its label between them.
        needed = (label + 1, 2) if trial > 1.01 else (label, 0.25) if trial > 0.85 else (0.35, 0.1)
        apart = (gaps > np.array(needed) * em).any(-1)[np.triu_indices(len(names), 1)].all()
        uncut = rect.holds(*(centres - halves).T) & rect.holds(*(centres + halves).T)
        if held or (apart and uncut[frame.rect.grown(1).holds(*centres.T)].all()):
            break

    drawing = drawing.scaled(trial)
    pills = [Rect(*corners) for corners in np.hstack([centres - halves, centres + halves]).tolist()]
    space = FreeSpace(rect, em)
    for pill in pills:
        space.take(pill.grown(0.25 * em))
    drawing.add(Clip(rect))
    if graph.arcs:
        _draw_arcs(drawing, graph, centres, halves, space)
    for node, name, pill in zip(graph.nodes, names, pills, strict=True):
        _draw_node(drawing, node, name, pill, drawing.palette.colour(graph.style))
    drawing.add(Clip(None))
    drawing.target(pills, lambda i: graph.nodes[i].key, lambda i: graph.nodes[i].tip or graph.nodes[i].label)
    return GraphLayout(frame, trial, pills)


def _trials(
    graph: Graph, rect: Rect, places: np.ndarray, sizes: np.ndarray, em: float, kept: GraphLayout | None
) -> Iterator[tuple[Frame, float]]:
    """Frames with their type scales, the best first."""
    if kept:
        yield kept.frame, kept.scale
    spare = np.full(sizes.shape, (0.8, 0.5))  # in ems, for a halo, a badge or a loop
    spare[[arc.source for arc in graph.arcs if arc.source == arc.target], 1] = 3.8
    window = Rect(*graph.window or whole(graph))
    largest = min(max(rect.height / (16 * em), 0.7), 1.2 if len(graph.arcs) <= 10 else 1.0)
    # Only the nodes near an edge of the window need a margin there.
    inwards = np.hstack([places - window[:2], window[2:] - places])
    inwards = np.abs(inwards * np.tile([rect.width / window.width, rect.height / window.height], 2))
    for scale in np.arange(kept.scale if kept else largest, 0.55, -0.1).tolist():
        reach = np.tile(sizes / 2 + spare * em, 2) * scale
        margins = (reach - 0.6 * inwards).max(0, initial=em)
        yield Frame(rect.inset(*margins.tolist()), window), scale


def _size(drawing: Drawing, node: Node, name: str) -> tuple[float, float]:
    height = (2.7 if node.note else 2.0) * drawing.em
    text = max(drawing.width(name, bold=node.current), drawing.width(node.note, _NOTE))
    return max(text + (1.9 if node.note else 1.5) * drawing.em, height), height


def _draw_node(drawing: Drawing, node: Node, name: str, pill: Rect, colour: str) -> None:
    palette, em, (x, y) = drawing.palette, drawing.em, pill.centre
    colour = palette.highlight if node.highlighted else colour if node.kind == "state" else palette.ink
    solid = node.current or node.kind == "start"
    fill = colour if solid else palette.tint(colour, 0.05 if node.kind == "end" else 0.13)
    if node.current:
        halo = pill.grown(0.28 * em)
        drawing.add(Box(halo, palette.tint(colour, 0.25), radius=halo.height / 2))
    drawing.add(Box(pill, fill, colour, (2 if node.highlighted else 1.2) * drawing.hair, pill.height / 2))
    if node.kind == "end":  # the double ring of an accepting state
        ring = pill.grown(-0.2 * em)
        drawing.add(Box(ring, None, ink_on(fill) if solid else colour, drawing.hair, ring.height / 2))
    ink = ink_on(fill) if solid else palette.ink
    drawing.write(x, y - 0.45 * em if node.note else y, name, ink, anchor=0.5, bold=node.current)
    drawing.write(x, y + 0.65 * em, node.note, mix(fill, ink, 0.9 if solid else 0.75), size=_NOTE, anchor=0.5)
    if node.expandable:
        x, y, arm = pill.right - 0.12 * pill.height, pill.bottom - 0.17 * pill.height, 0.22 * em
        drawing.add(
            Box(Rect.around(x, y, 0.86 * em, 0.86 * em), palette.paper, colour, drawing.hair, 0.43 * em),
            Stroke([(x - arm, y), (x + arm, y)], colour, 1.2 * drawing.hair),
            Stroke([(x, y - arm), (x, y + arm)], colour, 1.2 * drawing.hair),
        )


def _text(arc: Arc) -> str:
    return formats.probability(arc.probability) if arc.label is None else arc.label


def _draw_arcs(
    drawing: Drawing, graph: Graph, centres: np.ndarray, halves: np.ndarray, space: FreeSpace
) -> None:
    palette, em = drawing.palette, drawing.em
    arcs = sorted(graph.arcs, key=lambda arc: (arc.highlighted, arc.probability))  # the likeliest on top
    pairs = np.array([(arc.source, arc.target) for arc in arcs])
    weights = np.array([max(arc.probability, 0) ** 0.5 if arc.width is None else arc.width for arc in arcs])
    weights = np.clip(np.nan_to_num(weights), 0, 1)
    curves = route(centres, halves, pairs, space, em)
    curves, heads = trim(curves, centres, halves, pairs, (0.55 + 0.7 * weights) * em, 0.18 * em)
    inks = []
    for arc, weight, curve, head in zip(arcs, weights.tolist(), curves.tolist(), heads.tolist(), strict=True):
        colour = palette.muted if arc.dashed else palette.colour(graph.style)
        colour, ink = palette.tint(colour, 0.45 + 0.4 * weight), palette.ink
        if arc.highlighted:
            colour = ink = palette.highlight
        width = (0.8 + 4.4 * weight + (0.6 if arc.highlighted else 0)) * drawing.hair
        drawing.add(
            Stroke(curve, colour, width, (3.5, 2.5) if arc.dashed else (), True), Polygon(head, colour)
        )
        inks.append(ink)
    for corners in np.hstack([heads.min(1), heads.max(1)]).tolist():
        space.take(Rect(*corners))

    # A label sits on its own arc, where it can away from the others. With no room it is left to the tooltip.
    spots = along(curves, _LABEL_PLACES)
    crowding = _crowding(spots, along(curves, np.linspace(0, 1, 40)), space.rect, em)
    spots = np.take_along_axis(spots, crowding.argsort(1, kind="stable")[..., None], 1)
    rects = []
    for arc, ink, places in reversed(list(zip(arcs, inks, spots.tolist(), strict=True))):
        text = _text(arc)
        width, height = max(drawing.width(text, _LABEL) + 0.4 * em, 1.2 * em), 1.05 * em
        # On a loop, a label would hide most of the line.
        lifts = [0, -0.8, 0.8, -1.3, 1.3, 2.0, -2.4, 2.4]
        if arc.source == arc.target:
            lifts = [0.8 if places[0][1] > centres[arc.source, 1] else -0.8, 0]
        choices = chain(
            (Rect.around(x, y + lift * em, width, height) for lift in lifts for x, y in places),
            (Rect.around(x + side * width, y, width, height) for side in (0.6, -0.6) for x, y in places),
        )
        if spot := space.claim(choices) if text else None:
            drawing.add(Box(spot, palette.paper, radius=0.3 * em))
            drawing.write(*spot.centre, text, ink, size=_LABEL, anchor=0.5)
        rects.append(spot or Rect.around(places[0][0], places[0][1], em, em))

    def tip(index: int) -> str:
        arc = arcs[index]
        step = f"{graph.nodes[arc.source].label} → {graph.nodes[arc.target].label}"
        return arc.tip or f"{step}: {formats.probability(arc.probability)}"

    indices = {id(arc): index for index, arc in enumerate(graph.arcs)}
    drawing.target(rects[::-1], lambda n: arcs[n].key, tip, lambda n: (0, indices[id(arcs[n])]))


def _crowding(spots: np.ndarray, paths: np.ndarray, rect: Rect, em: float) -> np.ndarray:
    """For each of an arc's spots, how many arcs pass through the same patch of the page."""

    def patch(points: np.ndarray) -> np.ndarray:
        cells = np.clip((points - rect[:2]) / (2.2 * em, 1.6 * em), 0, 255).astype(int)
        return cells[..., 0] * 256 + cells[..., 1]

    visited = np.sort(patch(paths), 1)
    counts = np.bincount(visited[np.diff(visited, prepend=-1) != 0], minlength=256 * 256)
    return np.maximum(counts[patch(spots)], 1)
