from pypdf import PdfReader

from lmexplorer.figures.report.contents import Heading, Paragraph
from tests.figures import gallery


def test_write_a_report_and_hand_in_a_pdf(app, tmp_path):
    project = app.session.project
    project.report.add(gallery.lines())
    revision = project.revision
    app.choose("File", "Report")
    dialog = app.dialog()
    app.type(dialog.title, "Lab 1")
    app.type(dialog.author, "Zoë")
    app.type(dialog.editor.name, "My curve")
    app.press("Add a heading")
    app.type(dialog.editor.text, "Results")
    app.press("Add a paragraph")
    app.type(dialog.editor.text, "It falls.\n\nThen it rises.")
    app.press("Remove")
    app.press("Put back")
    assert project.report.items[:2] == [Heading("Results"), Paragraph("It falls.\n\nThen it rises.")]
    assert dialog.contents.item(2).text() == "Figure 1. My curve" and project.revision > revision
    app.press("Save…")
    app.pick_file(tmp_path / "lab.pdf")
    app.settle()
    lines = PdfReader(tmp_path / "lab.pdf").pages[0].extract_text().splitlines()
    assert lines[:6] == ["Lab 1", "Zoë", "Results", "It falls.", "Then it rises.", "Figure 1. My curve"]
