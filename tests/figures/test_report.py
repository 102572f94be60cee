import re

import numpy as np
import pytest
from pypdf import PdfReader

from lmexplorer.api.projects import save_report
from lmexplorer.core import store
from lmexplorer.core.errors import UserError
from lmexplorer.figures.drawing.drawing import Drawing
from lmexplorer.figures.drawing.figure import draw_figure
from lmexplorer.figures.drawing.geometry import Rect
from lmexplorer.figures.drawing.shapes import DataLayers
from lmexplorer.figures.export import for_clipboard
from lmexplorer.figures.page import Page
from lmexplorer.figures.palette import LIGHT
from lmexplorer.figures.records import figure_from_record, figure_record
from lmexplorer.figures.spec import Column, Phrases, Table
from tests.figures import gallery

pytestmark = pytest.mark.filterwarnings("ignore:Glyph")


def long_table(rows=90):
    return Table(
        [Column("Word", Phrases(np.arange(rows)[:, None], [f"w{n}" for n in range(rows)]))], title="Long"
    )


def test_a_pdf_numbers_its_figures_and_carries_tables_over(tmp_path):
    save_report([gallery.log_bars(), long_table(), gallery.lines()], tmp_path / "report.pdf")
    pages = [page.extract_text() for page in PdfReader(tmp_path / "report.pdf").pages]
    text = "\n".join(pages)
    assert len(pages) > 1
    assert re.findall(r"(?:Figure|Table) \d\.", text) == ["Figure 1.", "Table 1.", "Figure 2."]
    assert "Table 1, continued" in pages[1]
    assert re.findall(r"w(\d+)", text) == [str(n) for n in range(90)]


@pytest.mark.parametrize("suffix", ["md", "tex"])
def test_a_page_links_to_its_pictures(tmp_path, suffix):
    path = tmp_path / f"my report.{suffix}"
    save_report([gallery.log_bars(), long_table(600), gallery.table()], path)
    text = path.read_text(encoding="utf-8")
    (link,) = re.findall(r"my-report-figures/figure-1\.\w+", text)
    assert (tmp_path / link).stat().st_size > 1000
    assert "The first 500 of 600 rows" in text
    assert len((tmp_path / "my-report-figures/table-1.csv").read_bytes().splitlines()) == 601
    assert (r"{\textBengali বাংলা}" in text) == (suffix == "tex")


def test_refusals(tmp_path):
    with pytest.raises(UserError, match="empty"):
        save_report([], tmp_path / "report.pdf")
    with pytest.raises(UserError, match="must end in"):
        save_report([long_table()], tmp_path / "report.doc")


@pytest.mark.parametrize("make", [*gallery.ALL, long_table])
def test_a_figure_is_the_same_after_saving(make, tmp_path):
    def look(figure):
        drawing = Drawing(LIGHT, 9, lambda text, bold: len(text) / 2)
        draw_figure(drawing, figure, Rect(0, 0, 500, 400))
        shapes = [shape.frame if isinstance(shape, DataLayers) else shape for shape in drawing.shapes]
        return shapes, for_clipboard(figure, "csv", Page())

    store.write(tmp_path / "saved", "project", figure_record(make()))
    with store.opened(tmp_path / "saved", "project") as record:
        figure = figure_from_record(record)
    assert look(figure) == look(make())


def test_a_record_can_name_only_parts_of_figures():
    with pytest.raises(KeyError):
        figure_from_record({"part": "shown", "value": 1})


def test_reports_whose_names_give_one_folder_keep_their_own_figures(tmp_path):
    save_report([long_table(3)], tmp_path / "lab 1.md")
    save_report([long_table(5)], tmp_path / "lab#1.md")
    rows = {path.parent.name: len(path.read_bytes().splitlines()) for path in tmp_path.glob("*/table-1.csv")}
    assert rows == {"lab-1-figures": 4, "lab-1-figures-2": 6}
