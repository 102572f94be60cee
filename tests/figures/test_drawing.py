import itertools
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lmexplorer.figures.drawing.axes import ticks
from lmexplorer.figures.drawing.drawing import Drawing
from lmexplorer.figures.drawing.figure import draw_figure
from lmexplorer.figures.drawing.geometry import Rect
from lmexplorer.figures.drawing.graph import draw_graph
from lmexplorer.figures.drawing.shapes import DataLayers, Polygon, TextShape
from lmexplorer.figures.palette import LIGHT, marker
from lmexplorer.figures.spec import Axis, Bars, Column, Passage, Phrases, Plot, Table
from lmexplorer.figures.table_order import sorted_rows
from tests.figures import gallery

PAGE = Rect(0, 0, 900, 560)


def blank():
    return Drawing(LIGHT, 13, lambda text, bold: 0.55 * len(text))


def drawn(figure):
    drawing = blank()
    draw_figure(drawing, figure, PAGE)
    return drawing.shapes


def extent(text):
    width = 0.55 * len(text.text) * text.size
    return Rect.around(text.x + (0.5 - text.anchor) * width, text.y, width, 0.75 * text.size)


def overlap(a, b):
    return a.left < b.right and b.left < a.right and a.top < b.bottom and b.top < a.bottom


@pytest.mark.parametrize("make", gallery.ALL)
def test_labels_stay_apart_and_on_the_page(make):
    texts = [shape for shape in drawn(make()) if isinstance(shape, TextShape) and not shape.angle]
    assert len(texts) > 5
    assert [
        (a.text, b.text) for a, b in itertools.combinations(texts, 2) if overlap(extent(a), extent(b))
    ] == []
    assert all(PAGE.holds(*extent(text)[:2]) and PAGE.holds(*extent(text)[2:]) for text in texts)


def test_every_arrow_points_at_its_target_and_has_its_label():
    graph, drawing = gallery.chain(), blank()
    pills = draw_graph(drawing, graph, PAGE).pills
    tips = [shape.points[0] for shape in drawing.shapes if isinstance(shape, Polygon)]
    reached = [index for tip in tips for index, pill in enumerate(pills) if pill.grown(4).holds(*tip)]
    assert sorted(reached) == sorted(arc.target for arc in graph.arcs)
    labels = [
        shape.text for shape in drawing.shapes if isinstance(shape, TextShape) and shape.text[0].isdigit()
    ]
    assert sorted(map(float, labels)) == sorted(arc.probability for arc in graph.arcs)


def test_stacked_gains_pile_up_and_losses_down():
    plot = Plot([Bars([value], style=n) for n, value in enumerate([2, -1, 3, -4])], stacked=True)
    (data,) = (shape for shape in drawn(plot) if isinstance(shape, DataLayers))
    assert [layer.corners[0, 1::2].tolist() for layer in data.layers] == [[0, 2], [0, -1], [2, 5], [-1, -5]]


def test_no_two_models_share_both_colour_and_marker():
    assert len({(LIGHT.colour(style), marker(style)) for style in range(64)}) == 64


def test_ticks_say_what_they_stand_at():
    assert [tick.text for tick in ticks(Axis(), (0, 0.31), 4)] == ["0", "0.1", "0.2", "0.3"]
    assert [tick.text for tick in ticks(Axis(integer=True), (0.9, 3.1), 20)] == ["1", "2", "3"]
    assert [tick.text for tick in ticks(Axis(), (0, 4.6), 2)] == ["0", "2", "4"]
    assert ticks(Axis(log=True), (-6.2, 0), 3)[0] == (-6, "10⁻⁶")


@given(st.floats(-4, 4), st.floats(0.01, 3), st.booleans())
def test_any_range_gets_true_ticks(low, length, log):
    found = ticks(Axis(log=log), (low, low + length), 8)
    assert 2 <= len(found) <= 10
    for place, text in found:
        assert float(text.replace(",", "").replace("−", "-")) == pytest.approx(10**place if log else place)


def test_arabic_runs_from_the_right():
    first, second = (
        s for s in drawn(Passage(["مرحبا", "بكم"], [1, 2])) if isinstance(s, TextShape) and s.text.isalpha()
    )
    assert first.x > second.x > PAGE.centre[0]


def test_sorting():
    phrases = Phrases(np.array([[0, 1], [1, 0], [0, -1], [2, 2]]), ["b", "a", "C"])
    table = Table([Column("Phrase", phrases), Column("n", [10, None, 9, 10], "count")])
    assert [phrases[row] for row in sorted_rows(table, 0, False)] == ["a b", "b", "b a", "C C"]
    assert sorted_rows(table, 1, False).tolist() == [2, 0, 3, 1]
    assert sorted_rows(table, 1, True).tolist() == [0, 3, 2, 1]
    assert sorted_rows(replace(table, order=np.array([3, 2])), 1, False).tolist() == [2, 3]


@pytest.mark.parametrize("make", gallery.ALL)
def test_a_figure_with_no_room_is_still_drawn(make):
    drawing = blank()
    draw_figure(drawing, make(), Rect(0, 0, 40, 30))
    assert drawing.shapes
