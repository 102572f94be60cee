import numpy as np
import pytest

from lmexplorer.figures.drawing.drawing import Drawing
from lmexplorer.figures.drawing.geometry import Rect
from lmexplorer.figures.drawing.plot import draw_plot
from lmexplorer.figures.drawing.shapes import TextShape
from lmexplorer.figures.palette import LIGHT
from lmexplorer.figures.spec import Mark, Plot, Points


def labels_over(plot, x, y):
    """The labels that are written, and those of them that cover one of these places."""
    drawing = Drawing(LIGHT, 12, lambda text, _: len(text) / 2)
    across, down = draw_plot(drawing, plot, Rect(0, 0, 600, 400)).place(x, y)
    labels = [each for each in drawing.shapes if isinstance(each, TextShape) and "word" in each.text]
    rects = [Rect.around(each.x, each.y, len(each.text) * each.size / 2, each.size) for each in labels]
    return labels, [rect for rect in rects if rect.holds(across, down).any()]


@pytest.mark.parametrize(("seed", "points"), [(0, 100), (1, 100), (2, 200)])
def test_no_label_covers_a_point_of_its_series(seed, points):
    x, y = np.random.default_rng(seed).normal(size=(2, points))
    labels, covering = labels_over(Plot([Points(x, y, texts=["a word", ""] * (points // 2))]), x, y)
    assert len(labels) > 25 and not covering


@pytest.mark.parametrize("seed", range(3))
def test_no_label_covers_a_ring(seed):
    x, y = np.random.default_rng(seed).normal(scale=0.1, size=(2, 6))
    marks = [Mark(*place, "a word") for place in zip(x, y, strict=True)]
    labels, covering = labels_over(Plot([Points([-1, 1], [-1, 1])], marks=marks), x, y)
    assert len(labels) > 4 and not covering
