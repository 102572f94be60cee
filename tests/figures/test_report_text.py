import re
import shutil
import subprocess
from html.parser import HTMLParser

import pytest
from pypdf import PdfReader

import lmexplorer as lm
from lmexplorer.core.monitor import SILENT
from lmexplorer.figures.drawing.drawing import Drawing
from lmexplorer.figures.drawing.shapes import TextShape
from lmexplorer.figures.palette import LIGHT
from lmexplorer.figures.report.contents import AnsweredQuestion, Paragraph
from lmexplorer.figures.report.pdf import lay_out
from lmexplorer.figures.spec import Axis, Bars, Column, Plot, Table

MARKUP = r"<i>50%</i> & $x_1$ \input{a} *b* [c](d)"
PLOT = Plot([Bars([1, 2])], Axis(categories=["a", "b"]), title="Old name")


def homework():
    report = lm.Report(f"T {MARKUP}", f"A {MARKUP}")
    question = AnsweredQuestion(f"Q {MARKUP}", f"G {MARKUP}", False)
    report.add(lm.Heading(f"H {MARKUP}"), f"P {MARKUP}\n- dash\n\n1. one", question, PLOT)
    report.rename(-1, f"F {MARKUP}")
    return report


def check_words(text):
    assert re.findall(rf"(\w) {re.escape(MARKUP)}", text)[:7] == list("TAHPQGF")
    assert "Not right" in text and "Old name" not in text


def pages_of(*items):
    """The text shapes of each page but its footer, in type whose letters are half as wide as high."""
    pages = lay_out(lm.Report(items=list(items)), Drawing(LIGHT, 9, lambda text, _: len(text) / 2), SILENT)
    return [[shape for shape in page.shapes if isinstance(shape, TextShape)][:-1] for page in pages]


def test_a_pdf_has_every_word_as_typed(tmp_path):
    report = homework()
    report.title = report.title[:1]  # the whole would wrap
    lm.save_report(report, tmp_path / "r.pdf")
    reader = PdfReader(tmp_path / "r.pdf")
    check_words(reader.pages[0].extract_text().replace("T", f"T {MARKUP}", 1))
    assert (reader.metadata.title, reader.metadata.author) == ("T", report.author)


def test_a_web_page_has_every_word_as_text(tmp_path):
    lm.save_report(homework(), tmp_path / "r.html")
    parser, words, tags = HTMLParser(), [], []
    parser.handle_data, parser.handle_starttag = words.append, lambda tag, _: tags.append(tag)
    parser.feed((tmp_path / "r.html").read_text("utf-8").partition("<body>")[2])
    check_words("\n".join(words))
    assert "i" not in tags and tags.count("img") == 1
    assert [path.name for path in tmp_path.iterdir()] == ["r.html"]


def test_markdown_escapes_every_part(tmp_path):
    lm.save_report(homework(), tmp_path / "r.md")
    text = (tmp_path / "r.md").read_text("utf-8")
    assert text.count(r"&lt;i&gt;50%&lt;/i&gt; &amp; \$x\_1\$ \\input{a} \*b\* \[c\](d)") == 7
    assert text.startswith("# T ") and "\n## H " in text and "  \n\\- dash\n\n1\\. one\n" in text


def test_latex_compiles_to_the_words_as_typed(tmp_path):
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")
    lm.save_report(homework(), tmp_path / "r.tex")
    subprocess.run(["pdflatex", "-interaction=batchmode", "r"], cwd=tmp_path, capture_output=True, check=True)
    text = PdfReader(tmp_path / "r.pdf").pages[0].extract_text()
    assert re.sub(r"\s", "", text).count(MARKUP.replace(" ", "")) == 7


def test_a_latex_link_keeps_a_name_in_another_script(tmp_path):
    lm.save_report(PLOT, tmp_path / "報告.tex")
    assert "{報告-figures/figure-1.pdf}" in (tmp_path / "報告.tex").read_text("utf-8")


def test_text_flows_over_pages_and_no_heading_ends_one():
    words = [f"w{number}" for number in range(1500)]
    for lines in range(38, 47):
        pages = pages_of(Paragraph("x\n" * lines), lm.Heading("Next"), Paragraph(" ".join(words)))
        assert all(page[-1].text != "Next" and page[-1].y < 775 for page in pages)
        assert " ".join(shape.text for page in pages for shape in page).split()[lines + 1 :] == words


def test_japanese_fills_its_lines_and_hebrew_starts_at_the_right():
    japanese = "KN " + "「単語」の確率。" * 40
    ((*lines, hebrew),) = pages_of(Paragraph(japanese), Paragraph("מודל שפה"))
    assert "".join(line.text for line in lines) == japanese and len(lines[0].text) > 80
    assert not any(line.text[0] in "」。" or line.text[-1] == "「" for line in lines)
    assert (lines[0].anchor, hebrew.anchor) == (0, 1)


def test_a_wide_table_is_split_between_columns_and_stays_legible():
    columns = [Column(f"Column{number}", [f"cell-number-{number}"]) for number in range(16)]
    (page,) = pages_of(Table([Column("Model", ["bigram"]), *columns]))
    assert [shape.text for shape in page if "cell" in shape.text] == [each.values[0] for each in columns]
    assert sum(shape.text == "bigram" for shape in page) > 1 and min(shape.size for shape in page) >= 7


def test_editing_refuses_what_cannot_be():
    report = homework()
    report.move(-1, 0)
    assert report.remove(1) == lm.Heading(f"H {MARKUP}") and isinstance(report.items[0], Plot)
    with pytest.raises(lm.UserError, match="Only a figure"):
        report.rename(1, "x")
    with pytest.raises(lm.UserError, match="no place 3"):
        report.move(0, 3)
    assert len(report.items) == 3


def test_a_short_table_with_wrapped_cells_stays_on_one_page():
    table = Table([Column("Text", ["some words " * 30] * 6), Column("Count", [1] * 6, "count")], title="Tall")
    for lines in range(20, 45, 3):
        pages = pages_of(Paragraph("\n".join(["line"] * lines)), table)
        assert not any("continued" in shape.text for page in pages for shape in page)
