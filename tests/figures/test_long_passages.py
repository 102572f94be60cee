from lmexplorer.figures.drawing.drawing import Drawing
from lmexplorer.figures.drawing.figure import draw_figure
from lmexplorer.figures.drawing.geometry import Rect
from lmexplorer.figures.palette import LIGHT
from lmexplorer.figures.spec import Passage


def test_the_next_page_underlines_and_joins_the_same_tokens():
    tokens = ["the", "zyx", ",", "red", "fox", "ran", "off"] * 40
    passage = Passage(tokens, [1] * len(tokens), unknown=range(1, 280, 7), joined=range(2, 280, 7))
    drawing = Drawing(LIGHT, 10, lambda text, bold: 0.5 * len(text))
    rest = draw_figure(drawing, passage, Rect(0, 0, 200, 100)).rest
    assert 0 < len(rest.tokens) < len(tokens)
    assert rest.unknown == [place for place, token in enumerate(rest.tokens) if token == "zyx"]
    assert rest.joined == [place for place, token in enumerate(rest.tokens) if token == ","]
