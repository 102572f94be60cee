from itertools import combinations

import networkx as nx
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from lmexplorer.figures.drawing.shapes import TextShape
from lmexplorer.topics.markov.graph_figure import StateKey, TransitionKey
from tests.gui.driver import LEFT
from tests.helpers import TOY, corpus_of, random_text


def places(graph):
    return {node.label: (node.x, node.y) for node in graph.nodes}


def lit(graph):
    return [graph.nodes[arc.target].label for arc in graph.arcs if arc.highlighted]


def drag(app, label, by):
    canvas = app.page.canvas.canvas()
    box = canvas.drawing.targets[-1].rects[[node.label for node in canvas.figure.nodes].index(label)]
    start = QPoint(*((box[:2] + box[2:]) / 2).astype(int).tolist())
    QTest.mousePress(canvas.viewport(), LEFT, pos=start)
    QTest.mouseMove(canvas.viewport(), start + by)
    QTest.mouseRelease(canvas.viewport(), LEFT, pos=start + by)


def test_exploring_a_chain(app, tmp_path):
    app.use(corpus_of(random_text(0)), "kneser-ney", context="w1 w2")
    page = app.go("markov/graph")
    first, sheet = app.figure, page.canvas.canvas().drawing
    assert [node.label for node in first.nodes if node.current] == ["w1 w2"]
    written = [shape.text for shape in sheet.shapes if isinstance(shape, TextShape)]
    assert all(f"{arc.probability:#.3g}" in written for arc in first.arcs)
    for a, b in combinations([box for group in sheet.targets for box in group.rects], 2):
        assert (a[:2] >= b[2:]).any() or (b[:2] >= a[2:]).any()

    drag(app, "w1 w2", QPoint(0, -30))
    dragged = places(app.figure)
    assert dragged["w1 w2"][1] < places(first)["w1 w2"][1]
    shut = next(node.key for node in first.nodes if node.expandable)
    app.click_key(lambda key: key == shut)
    assert dragged.items() < places(app.figure).items()
    app.click_key(lambda key: key == shut)
    assert places(app.figure) == dragged
    on_screen = page.canvas.canvas().drawing.targets[-1].rects[0].tolist()
    app.click_key(lambda key: key == first.nodes[1].key)
    assert page.canvas.canvas().drawing.targets[-1].rects[0].tolist() == on_screen
    app.choose(page.menu, "Undo expanding")
    assert places(app.figure) == places(first)

    app.type(page.bar.editors["find"].control, "w39 w38")
    assert lit(app.figure) == ["w2 w39", "w39 w38"]
    app.type(page.bar.editors["find"].control, "zebra")
    assert "“zebra” is not in the vocabulary" in app.figure.subtitle

    explained = []
    app.window.services.explain.connect(explained.append)
    app.click_key(lambda key: isinstance(key, TransitionKey), page.matrix)
    (arc,) = (arc for arc in app.figure.arcs if arc.highlighted)
    assert page.matrix.figure().highlighted == [(arc.source, arc.target)]
    assert explained[0].working().probability == pytest.approx(arc.probability)

    app.choose(page.menu, "Save as GraphML")
    app.pick_file(tmp_path / "chain.graphml")
    app.settle()
    saved = nx.read_graphml(tmp_path / "chain.graphml")
    assert [label for _, label in saved.nodes("label")] == list(places(app.figure))
    assert saved.edges[f"n{arc.source}", f"n{arc.target}"]["weight"] == arc.probability


def test_paths_walks_and_the_long_run_of_a_toy_chain(app):
    app.use(corpus_of(TOY), ("mle", {"order": 2}))
    page = app.go("markov/sentence")
    app.type(page.bar.editors["sentence"].control, "red fox sleeps")
    assert sorted(lit(app.figure)) == ["</s>", "fox", "red", "sleeps"]
    assert "0.667 × 0.500 × 0.500 × 1 = 0.167" in app.figure.subtitle
    app.type(page.bar.editors["sentence"].control, "blue hen runs")
    assert app.figure.title == "Rejected at token 2: no arc leads from “blue” to “hen”"

    page = app.go("markov/walk")
    still = places(app.figure)
    for _ in range(4):
        app.press("Step")
        assert places(app.figure) == still
    first = list(page.text.figure().tokens)
    assert first[0] in ("red", "blue") and first[3] == "</s>"
    page.set_options(page.options.replace(speed=10))
    app.press("Play")
    app.wait(lambda: len(page.text.figure().tokens) > 6)
    app.press("Pause")
    assert page.text.figure().tokens[:4] == first

    app.go("markov/long-run")
    assert "0.563 bits" in app.figure.title  # (H(1/3) + 2/3 + 2/3) / 4
    assert app.figure.series[0].values[0] == pytest.approx(1 / 4)


def test_another_kind_of_model_is_unrolled(app):
    app.use(corpus_of(TOY * 2), "maxent", context="red")
    app.go("markov/graph")
    assert "unrolled as a tree" in app.figure.subtitle
    count = len(app.figure.nodes)
    assert len(app.figure.arcs) == count - 1
    shut = next(node.key.state for node in app.figure.nodes if node.expandable)
    app.click_key(lambda key: key == StateKey(shut))
    assert len(app.figure.nodes) == count + 3
    assert "needs an n-gram model" in app.go("markov/long-run").canvas.message()


def test_drawing_a_chain(app):
    page = app.go("markov/draw")
    assert app.figure.title == "Entropy rate 1.0000, cross-entropy 1.2075 bits a step"

    def enter(line, column, text):
        page.table.setCurrentCell(line, column)
        QTest.keyClick(page.table, Qt.Key.Key_F2)
        app.type(page.table.findChild(QLineEdit), text + "\n")
        app.settle()

    app.press("Clear")
    app.press("Add state")
    app.press("Add state")
    for name in "AAABBABB":
        app.click_key(lambda key, name=name: key == name)
    assert app.figure.title == "Entropy rate 1.0000, cross-entropy 1.0000 bits a step"
    for line, m in enumerate(("3/4", "0.25", "0.75", "1/4")):
        enter(line, 3, m)
    assert "cross-entropy 1.2075" in app.figure.title
    enter(0, 2, "plenty")
    assert "from 0 to 1" in page.hint.text()
    enter(0, 0, "<rain>")
    drag(app, "B", QPoint(-40, 20))
    assert page.state["states"] == [[name, *place] for name, place in places(app.figure).items()]
    app.click_key(lambda key: key == "B")
    app.press("Remove")
    assert list(places(app.figure)) == ["<rain>"]
    app.press("Undo")
    assert "cross-entropy 1.2075" in app.figure.title
