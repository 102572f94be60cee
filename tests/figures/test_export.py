import csv
import io
import math
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader

from lmexplorer.core.errors import UserError
from lmexplorer.figures import latex
from lmexplorer.figures.export import export, picture
from lmexplorer.figures.page import Page
from lmexplorer.figures.palette import LIGHT
from lmexplorer.figures.spec import (
    Axis,
    Bars,
    Column,
    Graph,
    HeatMap,
    Line,
    Node,
    Panels,
    Passage,
    Plot,
    Points,
    Table,
)
from tests.figures import gallery
from tests.figures.gallery import NASTY, bar_heights, coloured

pytestmark = pytest.mark.filterwarnings("ignore:Glyph", "error::RuntimeWarning")


def pixels(figure, **page):
    data = picture(figure, "png", Page(**{"dpi": 100} | page))
    return np.asarray(Image.open(io.BytesIO(data)).convert("RGB"))


def rows_of(figure, folder):
    export(figure, folder / "data.csv")
    with (folder / "data.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize(
    "make", [gallery.bars, gallery.points, gallery.heat_map, gallery.chain, gallery.passage]
)
def test_a_picture_shows_its_data_on_white(make):
    image = pixels(make())
    assert (np.ptp(image, axis=2) > 30).mean() > 0.01
    assert image[0, 0].tolist() == [255, 255, 255]


def test_a_png_has_the_text_inside_a_chain():
    blank, named = (pixels(Graph([Node(name, 0, 0)], []), dpi=200) for name in ("", "word"))
    assert coloured(blank, LIGHT.ink).sum() == 0
    assert coloured(named, LIGHT.ink).sum() > 100


def test_log_bars_have_the_right_heights():
    low, middle, high = bar_heights(pixels(gallery.log_bars()), LIGHT.colour(0))
    assert (middle - low) / (high - low) == pytest.approx(math.log(40 / 9) / math.log(200 / 9), abs=0.015)


def test_dpi_changes_only_sharpness():
    coarse, fine = (
        pixels(gallery.lines(), dpi=dpi, width=4, height=3, unit="inches", show_caption=False)
        for dpi in (100, 600)
    )
    assert (coarse.shape, fine.shape) == ((300, 400, 3), (1800, 2400, 3))
    coarse, fine = (
        255 - image.reshape(15, step, 20, step, 3).mean((1, 3, 4))
        for image, step in ((coarse, 20), (fine, 120))
    )
    assert fine.sum() == pytest.approx(coarse.sum(), rel=0.05)
    assert np.corrcoef(coarse.ravel(), fine.ravel())[0, 1] > 0.98


def test_greyscale_has_no_colour():
    image = pixels(gallery.panels(), greyscale=True)
    assert np.ptp(image, axis=2).max() == 0
    assert coloured(image, "#222222").sum() > 1000


def test_vector_files_hold_the_text_as_typed():
    texts = [node.text for node in ElementTree.fromstring(picture(gallery.bars(), "svg")).iter()]
    assert {NASTY, "_maxent", gallery.CAPTION, *gallery.WORDS} <= set(texts)
    page = PdfReader(io.BytesIO(picture(replace(gallery.lines(), title=NASTY), "pdf"))).pages[0]
    assert NASTY in page.extract_text()
    assert "∞" in page.extract_text()
    assert float(page.mediabox.width) == pytest.approx(16 / 2.54 * 72)


def test_the_page_chooses_title_and_caption():
    svg = picture(gallery.lines(), "svg", Page(title="Mine\x01", show_caption=False))
    texts = {node.text for node in ElementTree.fromstring(svg).iter()}
    assert "Mine␁" in texts
    assert not {gallery.CAPTION, gallery.lines().title} & texts


@pytest.mark.parametrize(
    "figure",
    [
        Plot([]),
        Plot([Bars([0, math.nan, math.inf])], y=Axis(log=True)),
        Plot([Line([1], [math.inf]), Points([0], [0], texts=["a"])], Axis(log=True)),
        HeatMap([], [], []),
        HeatMap(["a"], ["b"], [[0]], log=True),
        Graph([], []),
        Passage([], []),
        Table([Column("a", [])]),
        Panels([]),
    ],
)
def test_figures_with_next_to_nothing_in_them(figure, tmp_path):
    assert pixels(replace(figure, title="Title"), dpi=50).min() < 150
    assert rows_of(figure, tmp_path)


def test_csv_has_full_precision_and_runs_nothing(tmp_path):
    rows = rows_of(gallery.table(), tmp_path)
    assert rows[1][:2] == ["most", repr(1 / 3)]
    assert [row[0] for row in rows[1:13]] == [word.replace("=", "'=") for word in gallery.WORDS]
    assert rows[-1][1:] == ["", "inf"]
    signs = Table([Column("@a", ["-", "+1+cmd", 'a,"b"\n']), Column("n", np.array([-1.5, 2, 3]), "number")])
    assert rows_of(signs, tmp_path) == [["'@a", "n"], ["-", "-1.5"], ["'+1+cmd", "2.0"], ['a,"b"\n', "3.0"]]


def test_every_figure_gives_its_numbers(tmp_path):
    assert rows_of(gallery.log_bars(), tmp_path) == [["Name", "Count"], ["a", "9"], ["b", "40"], ["c", "200"]]
    assert rows_of(gallery.lines(), tmp_path)[-1] == ["Maximum likelihood", "5", "inf", "", ""]
    assert rows_of(gallery.chain(), tmp_path)[1] == ["<s>", "I", "0.75"]
    assert float(rows_of(gallery.heat_map(), tmp_path)[2][3]) == gallery.heat_map().values[1, 2]
    assert rows_of(gallery.passage(), tmp_path)[1] == ["the", str(gallery.passage().values[0]), "1"]
    assert len(rows_of(gallery.panels(), tmp_path)) == 1 + 3 + 15


def test_markdown_and_latex_are_escaped(tmp_path):
    for suffix, expected in {
        "md": ["| &lt;s&gt; | 0.200 | 1,411.9 |", r"| \_x |", r"\| \*c\*", "| a&amp;b |"],
        "tex": [r"\textless{}s\textgreater{} & 0.200 & 1,411.9 \\", r"100\% &", r"a\&b &", "{[}a{]} -{}- "],
    }.items():
        export(gallery.table(), tmp_path / f"table.{suffix}")
        text = (tmp_path / f"table.{suffix}").read_text(encoding="utf-8")
        assert [piece for piece in expected if piece not in text] == []
    assert latex.escape(r"\input{x}") == r"\textbackslash{}input\{x\}"


def test_refusals_leave_no_file(tmp_path):
    with pytest.raises(UserError, match="must end in"):
        export(gallery.log_bars(), tmp_path / "plot.bmp")
    with pytest.raises(UserError, match="million pixels"):
        export(gallery.log_bars(), tmp_path / "plot.png", Page(width=200, height=200))
    with pytest.raises(UserError, match="Cannot write"):
        export(gallery.log_bars(), tmp_path / "missing" / "plot.csv")
    assert not list(tmp_path.iterdir())


def test_presets_survive_a_change_of_unit():
    page = Page().sized("slide").in_unit("inches")
    assert (page.width, page.preset, page.replace(width=3).preset) == (10, "slide", None)
