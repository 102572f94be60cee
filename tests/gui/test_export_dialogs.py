import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from lmexplorer.figures.report.contents import Report
from lmexplorer.gui.export.dialog import ExportDialog
from lmexplorer.gui.export.report import ReportDialog
from lmexplorer.gui.services import Services
from lmexplorer.project.session import Session
from tests.figures import gallery

LEFT, PATIENCE = Qt.MouseButton.LeftButton, 60_000


@pytest.fixture
def services(qtbot, pool):
    services = Services(Session(pool))
    yield services
    services.deleteLater()


def test_preview_copy_and_save(qtbot, services, tmp_path):
    dialog = ExportDialog(gallery.log_bars(), services)
    dialog.show()
    qtbot.keyClick(dialog.preset, Qt.Key.Key_Up)
    picture = dialog.preview.picture
    qtbot.waitUntil(lambda: abs(picture.image.height() - 1400 * 6.5 / 8) < 2, timeout=PATIENCE)
    qtbot.keyClick(dialog.form.editors["unit"].control, Qt.Key.Key_Down)
    assert (dialog.form.settings().width, dialog.preset.currentText()) == (3.15, "One column")

    width = dialog.form.editors["width"].control
    qtbot.keyClicks(width, "x")
    assert not dialog.save.isEnabled()
    qtbot.keyClick(width, Qt.Key.Key_Backspace)
    qtbot.mouseClick(dialog.copy, LEFT)
    qtbot.waitUntil(lambda: dialog.status.text() == "Copied.", timeout=PATIENCE)
    assert QApplication.clipboard().image().width() == pytest.approx(945, abs=1)
    QApplication.clipboard().clear()

    dialog.save_to(tmp_path / "missing" / "plot.png")
    qtbot.waitUntil(lambda: "Cannot write" in dialog.status.text(), timeout=PATIENCE)
    with qtbot.waitSignal(dialog.accepted, timeout=PATIENCE):
        dialog.save_to(tmp_path / "plot.png")
    assert QImage(str(tmp_path / "plot.png")).width() == pytest.approx(945, abs=1)

    again = ExportDialog(gallery.table(), services)
    assert again.form.settings().preset == "one column"
    qtbot.waitUntil(lambda: again.preview.text.toPlainText().startswith("Word & co,"), timeout=PATIENCE)
    again.close()


def test_reorder_remove_and_save_a_report(qtbot, services, tmp_path):
    report = Report(items=[gallery.table(), gallery.lines(), gallery.log_bars()])
    dialog = ReportDialog(report, services)
    dialog.show()
    with qtbot.waitSignal(dialog.changed):
        qtbot.mouseClick(dialog.down, LEFT)
    assert [figure.title for figure in report.items] == ["Perplexity against order", gallery.NASTY, "Counts"]
    qtbot.keyClick(dialog.contents, Qt.Key.Key_Up)
    qtbot.mouseClick(dialog.remove, LEFT)
    qtbot.keyClick(dialog.contents, Qt.Key.Key_Down)
    qtbot.mouseClick(dialog.remove, LEFT)
    assert dialog.editor.view.figure().title == gallery.NASTY
    with qtbot.waitSignal(dialog.accepted, timeout=PATIENCE):
        dialog.save_to(tmp_path / "report.md")
    assert (tmp_path / "report.md").read_text(encoding="utf-8").startswith("**Table 1. P(w")
