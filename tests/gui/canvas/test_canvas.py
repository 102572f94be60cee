import math
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QHelpEvent, QImage, QTextDocumentFragment
from PySide6.QtWidgets import QApplication, QPushButton, QTableView, QToolTip

from lmexplorer.figures.drawing.shapes import TextShape
from lmexplorer.figures.palette import DARK, LIGHT
from lmexplorer.figures.spec import Axis, Bars, Column, Passage, Phrases, Plot, Table
from lmexplorer.gui import theme
from lmexplorer.gui.canvas.view import FigureView
from tests.figures import gallery
from tests.figures.gallery import bar_heights, coloured

LEFT, Key = Qt.MouseButton.LeftButton, Qt.Key


@pytest.fixture
def view(qtbot):
    view = FigureView()
    qtbot.addWidget(view)
    view.resize(760, 480)
    view.show()
    view.keys = []
    view.clicked.connect(view.keys.append)
    return view


def shown(view, figure):
    view.show_figure(figure)
    QApplication.processEvents()
    return view.canvas()


def pixels(widget):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3]


def place_of(canvas, text):
    shape = next(
        shape for shape in canvas.drawing.shapes if isinstance(shape, TextShape) and shape.text == text
    )
    return QPoint(round(shape.x + 6 * (0.5 - shape.anchor)), round(shape.y))


@pytest.mark.parametrize("make", gallery.ALL)
def test_every_kind_shows_its_data(view, make):
    shown(view, make())
    assert (np.ptp(pixels(view), axis=2) > 20).mean() > 0.005
    assert view.figure().title == make().title


def test_log_bars_have_the_right_heights_and_can_be_clicked(view, qtbot):
    canvas = shown(view, gallery.log_bars())
    image = pixels(view)
    low, middle, high = bar_heights(image, theme.palette().colour(0))
    assert (middle - low) / (high - low) == pytest.approx(math.log(40 / 9) / math.log(200 / 9), abs=0.015)
    y, x = np.argwhere(coloured(image, theme.palette().colour(0)))[0].tolist()
    qtbot.mouseClick(canvas.viewport(), LEFT, pos=QPoint(x + 5, y + 5))
    assert view.keys == ["c"]


def test_infinite_points_are_marked(view):
    canvas = shown(view, gallery.lines())
    assert sum(isinstance(shape, TextShape) and shape.text == "∞" for shape in canvas.drawing.shapes) == 4


def test_names_take_clicks_and_tooltips_are_not_markup(view, qtbot):
    canvas = shown(view, gallery.bars())
    place = place_of(canvas, "<s>")
    qtbot.mouseClick(canvas.viewport(), LEFT, pos=place)
    assert view.keys == ["<s>"]
    QApplication.sendEvent(canvas.viewport(), QHelpEvent(QEvent.Type.ToolTip, place, place))
    assert QTextDocumentFragment.fromHtml(QToolTip.text()).toPlainText() == "<s>"
    QToolTip.hideText()


def test_arrows_and_enter(view, qtbot):
    canvas = shown(view, gallery.heat_map())
    for key in (Key.Key_Right, Key.Key_Return, Key.Key_Down, Key.Key_Right, Key.Key_Right, Key.Key_Return):
        qtbot.keyClick(canvas, key)
    canvas = shown(view, gallery.bars())
    qtbot.mouseClick(canvas.viewport(), LEFT, pos=QPoint(1, 1))
    for key in (Key.Key_Down, Key.Key_Down, Key.Key_Return):
        qtbot.keyClick(canvas, key)
    assert view.keys == [(0, 0), (1, 2), "great"]


def test_zoom_is_part_of_the_figure(view, qtbot):
    canvas = shown(view, gallery.lines())
    before = pixels(view)
    qtbot.keyClicks(canvas, "+++")
    low, high = view.figure().x.limits
    assert 1 < low < high < 5
    assert (pixels(view) != before).mean() > 0.01
    qtbot.mouseClick(canvas.findChild(QPushButton), LEFT)
    assert view.figure().x.limits is None


def test_a_drag_moves_one_node_and_clicks_nothing(view, qtbot):
    canvas = shown(view, gallery.chain())
    start, other, step = place_of(canvas, "am"), place_of(canvas, "very"), QPoint(30, 70)
    qtbot.mousePress(canvas.viewport(), LEFT, pos=start)
    qtbot.mouseMove(canvas.viewport(), start + step)
    qtbot.mouseRelease(canvas.viewport(), LEFT, pos=start + step)
    assert (place_of(canvas, "am"), place_of(canvas, "very")) == (start + step, other)
    assert view.figure().nodes[3].y > gallery.chain().nodes[3].y
    qtbot.mouseClick(canvas.viewport(), LEFT, pos=start + step)
    qtbot.mouseClick(canvas.viewport(), LEFT, pos=place_of(canvas, "0.750"))
    assert view.keys == ["am", (0, 1)]


def test_a_long_passage_scrolls(view, qtbot):
    canvas = shown(view, Passage(["word"] * 2000, [0] * 1000 + [1] * 1000, keys=range(2000)))
    canvas.verticalScrollBar().setValue(canvas.verticalScrollBar().maximum())
    assert (np.ptp(pixels(view), axis=2) > 20).mean() > 0.3
    qtbot.mouseClick(canvas.viewport(), LEFT, pos=QPoint(30, 455))
    assert view.keys[0] > 1950


def test_a_long_table_sorts_and_gives_the_keys_of_its_rows(view, qtbot):
    rows = 200_000
    words = Phrases(np.arange(rows)[:, None] % 3, ["a", "b", "<s>"])
    table = Table([Column("Word", words), Column("Count", np.arange(rows)[::-1], "count")], keys=range(rows))
    grid = shown(view, table).grid
    header = grid.horizontalHeader()
    qtbot.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionPosition(1) + 30, 8))
    qtbot.waitUntil(lambda: grid.model().index(0, 1).data() == "0")
    qtbot.mouseClick(grid.viewport(), LEFT, pos=QPoint(20, 5))
    qtbot.keyClick(grid, Key.Key_Down)
    qtbot.keyClick(grid, Key.Key_Return)
    qtbot.keyClick(grid, Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert view.keys == [rows - 1, rows - 2]
    assert QApplication.clipboard().text().splitlines() == ["Word\tCount", "a\t1"]
    assert view.figure().row_numbers[0] == rows - 1


def test_panels_pass_on_clicks_and_zoom(view, qtbot):
    shown(view, replace(gallery.panels(), columns=1))
    canvas = shown(view, gallery.panels()).views[0].canvas()
    qtbot.mouseClick(canvas.viewport(), LEFT, pos=place_of(canvas, "b") - QPoint(0, 40))
    qtbot.keyClicks(canvas, "+")
    assert view.keys == ["b"]
    assert [plot.y.limits is None for plot in view.figure().figures] == [False, True]


def test_messages_and_progress_replace_the_figure(view, qtbot):
    shown(view, gallery.bars())
    view.show_progress("Counting", 0.5)
    assert (view.figure(), view.message()) == (None, "Counting")
    view.show_message("No <s> yet.", "Add", lambda: view.keys.append("added"))
    qtbot.mouseClick(view.canvas().button, LEFT)
    assert (view.keys, view.canvas().bar.isVisible()) == (["added"], False)


def test_canvases_follow_the_theme(view):
    canvas = shown(view, gallery.log_bars())
    sizes = []
    for mode, large, palette in (("dark", True, DARK), ("system", False, LIGHT)):
        theme.apply(mode, large)
        image = pixels(view)
        assert coloured(image, palette.paper).mean() > 0.5
        assert len(bar_heights(image, palette.colour(0))) == 3
        sizes.append(canvas.drawing.em)
    assert sizes[0] > 1.3 * sizes[1]


def test_long_names_of_models_wrap_in_a_table_that_is_too_narrow_for_them(view):
    def row_height(name):
        columns = [Column("Model", [name]), *(Column(f"A long heading {n}", [1.0]) for n in range(4))]
        shown(view, Table(columns, styles=[0]))
        return view.findChild(QTableView).rowHeight(0)

    short = row_height("Katz")
    assert row_height("Pride and Prejudice: Modified Kneser-Ney 7-gram, characters, 25% of it") > 1.2 * short
    assert row_height("Katz") == short


def test_a_long_table_is_not_wrapped_though_few_of_its_rows_have_a_colour(view):
    names = ["A name that is far too long for a narrow column, and would take several lines there"] * 100
    columns = [Column("Word", names), *(Column(f"A long heading {n}", [1.0] * 100) for n in range(4))]
    shown(view, Table(columns, styles=[0]))
    assert not view.findChild(QTableView).wordWrap()


def test_bars_that_are_redrawn_look_like_new_ones(view):
    def bars(values, style):
        return Plot([Bars(values, style=style)], y=Axis(categories=list("abcd"[: len(values)])))

    wanted = bars([0.1, 30, 7, 2], 1)
    fresh = pixels(shown(view, wanted))
    assert not np.array_equal(pixels(shown(view, bars([0.5, 0.2], 2))), fresh)
    assert np.array_equal(pixels(shown(view, wanted)), fresh)
