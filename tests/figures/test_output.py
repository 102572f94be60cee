import sys

import numpy as np
import pytest
from matplotlib.image import imread
from pypdf import PdfReader

from lmexplorer.core.errors import UserError
from lmexplorer.figures.spec import Axis, Bars, Column, Plot, Table

PLOT = Plot([Bars([9, 40, 200])], Axis(categories=["a", "b", "c"]), Axis("Count"), title="Counts")
TABLE = Table(
    [
        Column("Word", ["<s>", "$5 & $6", "c"]),
        Column("Count", np.array([3, 2, 1]), "count"),
        Column("Count", [0.5, None, 0.25], "probability"),
    ],
    order=np.array([1, 0, 2]),
    title="Words",
)


def test_a_figure_saves_itself_at_the_size_asked_for(tmp_path):
    PLOT.save(tmp_path / "a.png", width=2, height=1, unit="inches", dpi=100)
    assert imread(tmp_path / "a.png").shape[:2] == (100, 200)
    PLOT.save(tmp_path / "b.png", size="one column", dpi=254)
    assert imread(tmp_path / "b.png").shape[1] in (799, 800)
    PLOT.save(tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text("utf-8-sig").split() == ["Name,Count", "a,9", "b,40", "c,200"]


@pytest.mark.parametrize("options", [{"size": "huge"}, {"widht": 3}, {"dpi": 0}, {"unit": "feet"}])
def test_a_wrong_option_is_refused(tmp_path, options):
    with pytest.raises(UserError, match=next(iter(options))):
        PLOT.save(tmp_path / "a.png", **options)


def test_a_notebook_gets_a_picture_or_an_escaped_table():
    assert PLOT._repr_svg_().startswith("<svg")
    assert PLOT._repr_html_() is None
    assert TABLE._repr_svg_() is None
    assert "&lt;s&gt;" in TABLE._repr_html_()


def test_a_long_table_is_shown_shortened():
    table = Table([Column("N", np.arange(10**6), "count")], title="Many")
    assert repr(table) == "<Table 'Many', 1,000,000 × 1>"
    assert repr(PLOT) == "<Plot 'Counts'>"
    for shown in (table._repr_html_(), str(table)):
        assert "The first 30 of 1,000,000 rows." in shown
        assert len(shown) < 3000


def test_a_script_reads_the_rows_in_the_order_shown():
    assert len(TABLE) == 3
    assert TABLE.rows[1] == {"Word": "<s>", "Count": 3, "Count (2)": 0.5}
    assert type(TABLE.rows[1]["Count"]) is int
    assert TABLE.column("Count") == [2, 3, 1]
    with pytest.raises(UserError, match="Word, Count"):
        TABLE.column("word")


def test_numbers_reach_pandas_as_numbers():
    pytest.importorskip("pandas")
    frame = TABLE.to_pandas()
    assert [dtype.kind for dtype in frame.dtypes][1:] == ["i", "f"]
    assert frame["Count (2)"].sum() == 0.75
    assert PLOT.to_pandas()["Count"].tolist() == [9, 40, 200]


def test_without_pandas_the_error_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(UserError, match="pip install pandas"):
        TABLE.to_pandas()


def test_a_pdf_of_a_long_table_goes_on_over_pages(tmp_path):
    Table([Column("Word", [f"w{i}" for i in range(70)])]).save(tmp_path / "a.pdf", type_size=48)
    pages = [page.extract_text() for page in PdfReader(tmp_path / "a.pdf").pages]
    assert len(pages) > 1
    assert [word for page in pages for word in page.split() if word != "Word"] == [f"w{i}" for i in range(70)]
